description: Knative Serving 1.23 as installed. The cost of a request is that of knative-gke-2019
platform: knative
ingress: {kind: kourier}
proxy:
  # config/core/deployments/activator.yaml and activator-hpa.yaml
  hpa: {minReplicas: 1, maxReplicas: 20, cpuUtilization: 100}
  cpu: {request: 300m, limit: 1000m, perRequest: 360.8us, perDial: 100us}
  memory: {request: 60Mi, limit: 600Mi, base: 13Mi, perRequest: 60Ki}
  transport: {maxIdleConns: 1000, maxIdleConnsPerHost: 100, idleConnTimeout: 90s}
  termination: {preStop: 45s, drain: 555s}
function:
  sidecar:
    cpu: {request: 25m, perRequest: 100us}
    memory: {base: 13Mi, perRequest: 60Ki}    # assumed: the same Go reverse proxy as the activator
  # A pod's grace period is the revision's timeoutSeconds, which cuts these two short.
  termination: {quietPeriod: 30s, drain: 744h}
calibration:
  values:                        # `make models` keeps these up to date
    proxy.cpu.perRequest: {origin: default, source: taken from the model knative-gke-2019}
