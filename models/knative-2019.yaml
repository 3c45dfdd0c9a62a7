description: Knative Serving of 22 July 2019, with the activator always in the path. Costs are those of knative-gke-2019
platform: knative
knative:
  activator: july-2019
  probe-cache: false
  probe-time: 300us
  probe-cpu: 100us
  target-burst-capacity: -1
proxy:
  # Go ran a thread for each of the node's CPUs. The limit of 400m is left out, as in the tests of that month.
  cpu: {cores: 4, request: 300m, perRequest: 360.8us, perDial: 100us, idle: 169m}
  memory: {request: 60Mi, base: 13Mi, perRequest: 60Ki}
  transport: {maxIdleConns: 1000, maxIdleConnsPerHost: 100, idleConnTimeout: 5s}
function:
  sidecar:
    cpu: {cores: 4, request: 25m, perRequest: 100us}
  termination: {quietPeriod: 30s, drain: 744h}
calibration:
  values:                        # `make models` keeps these up to date
    proxy.cpu.perRequest: {origin: default, source: taken from the model knative-gke-2019}
    proxy.cpu.idle: {origin: default, source: taken from the model knative-gke-2019}
