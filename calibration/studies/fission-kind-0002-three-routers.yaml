# The addendum of RFC-0002's results: three routers, and k6 inside the cluster.
#
# Too much changed for the one-router fit to predict its rate and p99, so they are fitted: 430,231 requests in
# 60 s, on the 10 pods that were seen. The pods at the start were not recorded; one is assumed, as in the warm
# runs. A restart loses requests only while it lasts, so that run is shortened and its failures are counted:
# 0.02% of 345,000 were recorded, and 0.1% are allowed.
name: fission-kind-0002-three-routers
description: Fission just before v1.26 on the same kind cluster, with three routers and a client inside it
model: fission-kind-0002
fission:
  router: {endpointSliceCache: {quarantineTTL: 30s}}
proxy: {replicas: 3, spread: connection}
function:
  pods: 10
  cpu:
    perRequest: {lognormal: {mean: 1ms, sigma: 1}}
  fission: {requestsPerPod: 2}
load: {clients: 30, duration: 3s, timeout: 30s, gracefulStop: 30s}
replications: 4
fit:
  function.cpu.perRequest.lognormal.mean: [300us, 3ms]
  function.cpu.perRequest.lognormal.sigma: [0.2, 2.5]
measurements:
  - {name: three routers, tool: k6, values: {rps: 7171, p99_ms: 12.8}}
  - name: three routers, from one pod
    use: check
    set: {function.pods: 1, load.duration: 30s, replications: 2}
    values: {pods_final: 10}
    score:
      class: range
      between: {pods_final: [5, 15]}
      misses:
        pods_final: >-
          each request that finds no slot specializes a pod, so a start from one pod overshoots. The real start
          was not recorded; from five pods the simulation ends with about 10
  - name: three routers
    use: check
    set: {load.duration: 0.5s, replications: 20}
    values: {hit_ratio: 1}
    score:
      class: range
      between: {hit_ratio: [0.99, 1]}
      replicaShares: [0.386, 0.337, 0.277]  # 166k, 145k and 119k hits
  - name: rolling restart
    use: check
    set:
      events: [{at: 1s, restart: proxy}]
      load.duration: 16s
      replications: 3
    values: {failures: 69}
    score:
      class: range
      between: {failures: [0, 345]}
