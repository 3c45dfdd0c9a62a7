# Paths and commits are those of github.com/fission/fission. The other Fission models build on this one.
description: Fission v1.27.0, with the endpoint index, the shared transport and the untap leak. Costs are those of fission-rig
platform: fission
proxy:
  replicas: 1                    # charts/fission-all/values.yaml
  spread: connection             # kube-proxy picks a router for each client connection
  cpu:
    perRequest: {lognormal: {mean: 251.7us, sigma: 0.3}}
    perDial: 173.8us
    perAccept: 73us
  memory: {base: 96.1M, perFunction: 4.1k, perRequest: 111Ki}
  transport:                     # pkg/router/transport.go, ece5ee80
    maxIdleConns: 1024
    maxIdleConnsPerHost: 32
    idleConnTimeout: 30s
  termination: {preStop: 0s, drain: 30s}     # pkg/utils/httpserver/server.go
fission:
  router:
    roundTrip: {timeout: 50ms, timeoutExponent: 2, maxRetries: 10, jitter: 0.2}   # values.yaml, transport.go
    endpointSliceCache:
      mode: "on"                 # 8ca6fde7
      quarantineTTL: 30s         # 291d37b7
      strikes: 1                 # pkg/router/endpointcache/index.go
    rpc: {retries: 4, backoff: 1s, cpu: 425us}         # pkg/utils/httpretry
    sharedTransport: true        # ece5ee80
    untapLeak: true              # from v1.25.0 until 7806eb7a
    capStatus: 429               # 482a22dd
  executor:
    cpu: {perRequest: 595.3us}
    maxPendingSpecializations: 0 # no cap before 6a4cf3ca
    enqueueDelay: 100ms          # until cb2850d4
    firstPoll: 1s                # pkg/executor/util/deployment.go
    kubeClient: {qps: 200, burst: 500}       # values.yaml, b801c774
function:
  # A deleted pod sleeps in preStop for its Environment's terminationGracePeriod, for which the CLI writes 360.
  termination: {preStop: 360s, drain: 0s}
calibration:
  values:                        # `make models` keeps these up to date
    proxy.cpu.perRequest: {origin: default, source: taken from the model fission-rig}
    proxy.cpu.perDial: {origin: default, source: taken from the model fission-rig}
    proxy.cpu.perAccept: {origin: default, source: taken from the model fission-rig}
    proxy.memory.perRequest: {origin: default, source: taken from the model fission-rig}
    fission.router.rpc.cpu: {origin: default, source: taken from the model fission-rig}
    fission.executor.cpu.perRequest: {origin: default, source: taken from the model fission-rig}
    proxy.memory.base: {origin: default, source: taken from the model fission-kind-0014}
    proxy.memory.perFunction: {origin: default, source: taken from the model fission-kind-0014}
