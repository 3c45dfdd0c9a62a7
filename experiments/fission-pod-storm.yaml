# Why do 50 clients on a 4 ms function start 50 pods?
#
# At the default requestsPerPod of 1 each concurrent request needs a pod, and a request that has asked for one
# waits for that one even if another comes free. The pool supplies about one a second, so the last clients time
# out and ask again. With 60 slots a pod, the one pod that is warm serves them all.
description: The pod storm of 50 clients at requestsPerPod 1, which spoiled RFC-0002's first attempt
model: fission-1.27
proxy: {cpu: {cores: 4}}
function:
  pods: 1
  serviceTime: {lognormal: {mean: 4ms, sigma: 0.4}}
  fission: {poolsize: 3}
load: {clients: 50, duration: 60s, timeout: 30s, gracefulStop: 30s}
sweep:
  function.fission.requestsPerPod: [1, 10, 60]
replications: 3
