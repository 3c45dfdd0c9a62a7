# The recorded server, as a Fission user would describe it: one Node pod with one core.
apiVersion: fission.io/v1
kind: Environment
metadata: {name: nodejs, namespace: default}
spec:
  version: 3
  runtime: {image: ghcr.io/fission/node-env}
---
apiVersion: fission.io/v1
kind: Function
metadata: {name: rig, namespace: default}
spec:
  environment: {name: nodejs, namespace: default}
  InvokeStrategy:
    ExecutionStrategy: {ExecutorType: newdeploy, MinScale: 1, MaxScale: 1}
  resources:
    requests: {cpu: "1"}
    limits: {cpu: "1"}
