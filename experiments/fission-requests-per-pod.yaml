# What should requestsPerPod be for a runtime that serves one request at a time?
#
# Fission enforces nothing inside the pod. A low value buys a pod for every peak in the requests in flight, and
# the request that meets the peak waits for it. A high value lets requests queue inside the pods before any is
# added; then every request that arrives until the new pod is listed adds another, so the count overshoots.
description: requestsPerPod trades pods against queueing in a single-threaded runtime
model: fission-1.27
function:
  serviceTime: {lognormal: {mean: 50ms, sigma: 0.5}}
  workers: 1
  fission: {poolsize: 3}
load:
  rate: 1
  stages: [{duration: 60s, target: 100}, {duration: 120s, target: 100}]
  warmup: 60s
  timeout: 30s
sweep:
  function.fission.requestsPerPod: [1, 2, 4, 8, 16, 32]
