# What does restarting or losing the executor do to a warm function?
#
# The index admits without the executor, so its absence goes unnoticed. The harm comes with its successor, which
# by the chart's default deletes the pods that it finds, the warm pool's too. Every request then asks for a pod
# of its own, until the first is listed, and waits for that one. With adoptExistingResources nothing is lost.
description: An executor restart with and without adopting the pods
model: fission-main
function:
  pods: 3
  serviceTime: {lognormal: {mean: 40ms, sigma: 0.25}}
  fission: {requestsPerPod: 10}
load: {rate: 50, duration: 60s, timeout: 10s}
sweep:
  fission.executor.adoptExistingResources: [false, true]
  events:
    - [{at: 10s, restart: executor}]
    - [{at: 10s, kill: executor}]
replications: 3
