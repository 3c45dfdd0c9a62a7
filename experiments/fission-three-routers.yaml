# How many pods do 30 clients at requestsPerPod 2 end up with behind three routers?
#
# Each router counts only its own requests, so a pod can hold 6, and the router with the most connections
# decides how many pods are enough: about 6. But each request that finds no slot specializes a pod and waits for
# it, so a start from fewer pods overshoots: by as many as were refused, or as the pool supplies before their
# clients give up. Whatever the count, it then holds. RFC-0002 recorded 10, but neither its start nor its refill.
description: Per-replica admission behind three routers, as in RFC-0002's addendum
model: fission-rfc-0002
fission:
  router: {endpointSliceCache: {quarantineTTL: 30s}}
proxy: {replicas: 3, cpu: {cores: 2}}
function:
  pods: 5
  serviceTime: {lognormal: {mean: 3.7ms, sigma: 0.5}}
  fission: {requestsPerPod: 2, poolsize: 3}
load: {clients: 30, duration: 60s, timeout: 30s, gracefulStop: 30s}
sweep:
  function.pods: [1, 5]
  function.startTime: [3s, 8s]
