# What does the endpoint index gain over asking the executor for every request?
#
# Without the untap leak, little: the time of one call. With it, as in v1.25 to v1.27, the executor never gets a
# slot back, so each pod serves 200 requests in its life and throughput follows the pool's refill. The median
# does not move, while stragglers wait out their 30 s. The index sends no UnTap and so hides the bug.
description: Index off against on, with and without the untap leak, as in RFC-0002's warm run
model: fission-rfc-0002
proxy: {spread: first, cpu: {cores: 4}}
function:
  pods: 1
  serviceTime: {lognormal: {mean: 4ms, sigma: 0.4}}
  startTime: 3s
  fission: {requestsPerPod: 200, poolsize: 3}
load: {clients: 20, duration: 60s, timeout: 30s, gracefulStop: 30s}
sweep:
  fission.router.endpointSliceCache.mode: ["off", "on"]
  fission.router.untapLeak: [true, false]
replications: 3
