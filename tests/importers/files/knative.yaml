apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: checkout
  annotations: {autoscaling.knative.dev/window: 10s}
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/minScale: "2"
        autoscaling.knative.dev/max-scale: "8"
        autoscaling.knative.dev/targetUtilizationPercentage: "80"
    spec:
      containerConcurrency: 10
      timeoutSeconds: 30
      containers:
        - image: example/checkout
          resources: {requests: {cpu: 250m, memory: 128Mi}, limits: {cpu: "2"}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-autoscaler}
data:
  stable-window: 30s
  container-concurrency-target-percentage: "0.6"
  _example: |
    # Only an example.
    max-scale: "99"
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata: {name: activator}
spec:
  scaleTargetRef: {kind: Deployment, name: activator}
  minReplicas: 2
  maxReplicas: 6
  metrics: [{type: Resource, resource: {name: cpu, targetAverageUtilization: 90}}]
