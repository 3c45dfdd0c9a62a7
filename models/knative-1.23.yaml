description: Knative Serving 1.23 as installed, without the activator's HPA. The cost of a request is that of knative-gke-2019
platform: knative
proxy:
  # config/core/deployments/activator.yaml. Go 1.25 runs two threads under a limit of one core.
  cpu: {cores: 2, request: 300m, limit: 1000m, perRequest: 380.8us, perDial: 100us}
  memory: {request: 60Mi, limit: 600Mi, base: 13Mi, perRequest: 60Ki}
  transport: {maxIdleConns: 1000, maxIdleConnsPerHost: 100, idleConnTimeout: 90s}
  termination: {preStop: 45s, drain: 555s}
function:
  sidecar:
    cpu: {cores: 4, request: 25m, perRequest: 100us}
  # A pod's grace period is the revision's timeoutSeconds, which cuts these two short.
  termination: {quietPeriod: 30s, drain: 570s}
calibration:
  values:                        # `make models` keeps these up to date
    proxy.cpu.perRequest: {origin: default, source: taken from the model knative-gke-2019}
