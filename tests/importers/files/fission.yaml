apiVersion: fission.io/v1
kind: Function
metadata: {name: resize}
spec:
  InvokeStrategy: {ExecutionStrategy: {ExecutorType: poolmgr, MinScale: 0, MaxScale: 0}}
  environment: {name: node}
  requestsPerPod: 4
  concurrency: 20
---
apiVersion: fission.io/v1
kind: Function
metadata: {name: api.v2}
spec:
  InvokeStrategy: {ExecutionStrategy: {ExecutorType: newdeploy, MinScale: 2, MaxScale: 6, TargetCPUPercent: 60}}
  environment: {name: node}
  concurrency: 500
  resources: {requests: {cpu: 200m}}
---
apiVersion: fission.io/v1
kind: Environment
metadata: {name: node}
spec: {version: 3, poolsize: 5}
---
kubernetesClientQPS: 50
router:
  replicas: 2
  displayAccessLog: true
  resources: {limits: {cpu: 1500m, memory: 512Mi}}
  roundTrip: {maxIdleConnsPerHost: 64, timeout: 80ms}
