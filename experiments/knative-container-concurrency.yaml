# Which containerConcurrency suits an application that has four workers?
#
# Below four, workers idle and the autoscaler runs more pods than the work needs. Above four, it believes in
# capacity that is not there: it removes pods until requests queue, panics, orders too many, and starts over.
description: containerConcurrency against pods and latency, for four workers a pod
model: knative-1.23
proxy: {replicas: 2}
function:
  pods: 8
  workers: 4
  serviceTime: {exponential: 100ms}
  knative: {target-burst-capacity: -1}
load: {rate: 200, duration: 6m, warmup: 3m, timeout: 30s}
sweep:
  function.knative.containerConcurrency: [1, 2, 4, 8, 16, 0]
replications: 3
