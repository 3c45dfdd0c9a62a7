apiVersion: serving.kserve.io/v1beta1
kind: InferenceService
metadata: {name: chat, namespace: models}
spec:
  predictor:
    minReplicas: 1
    maxReplicas: 12
    containerConcurrency: 32
    scaleTarget: 24
    timeout: 120
    model:
      modelFormat: {name: huggingface}
      storageUri: s3://example-models/chat
      readinessProbe:
        httpGet: {path: /v2/health/ready, port: 8080}
      resources:
        requests: {cpu: "4", memory: 24Gi}
        limits: {cpu: "4", memory: 24Gi, nvidia.com/gpu: "1"}
