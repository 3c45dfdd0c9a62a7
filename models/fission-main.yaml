description: Fission's main branch at 920a4df0 (August 2026), with the untap leak fixed and two routers
model: fission-1.27
proxy:                           # charts/fission-all/values.yaml, e7e56aa4
  replicas: 2
  termination: {preStop: 5s, drain: 75s}
  rollout: {maxSurge: 1, maxUnavailable: 0}
  transport: {maxIdleConnsPerHost: 256}      # 647d0901
fission:
  router:
    untapLeak: false             # 7806eb7a
    endpointSliceCache: {strikes: 3}         # 6a4cf3ca
  executor:
    maxPendingSpecializations: 20            # 6a4cf3ca
    enqueueDelay: 10ms           # cb2850d4
    adoptExistingResources: true # 9da757b1
    backgroundWrites: true       # 70d6be61
    firstPoll: 50ms              # pkg/executor/util/deployment.go
function:
  termination: {preStop: 90s}    # f2ecd4e9
