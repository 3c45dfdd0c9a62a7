# What does target-burst-capacity buy when the load jumps sixfold?
#
# With the activator in the path the surplus waits there until new pods are ready. Without it, each queue-proxy
# holds ten times its containerConcurrency and answers 503 to the rest. A low target has the activator out of the
# path when the jump comes, and puts it back only at the next tick or later. The price of keeping it in is its CPU.
description: Target burst capacity under a sudden jump in load
model: knative-1.23
proxy: {replicas: 2}
function:
  pods: 8
  startTime: 5s
  serviceTime: {lognormal: {mean: 100ms, sigma: 0.3}}
  knative: {containerConcurrency: 4, max-scale: 100}
load:
  rate: 200
  stages:
    - {duration: 70s, target: 200}
    - {duration: 0s, target: 1200}
    - {duration: 30s, target: 1200}
phases:
  - {name: before, duration: 70s}
  - {name: jump, duration: 30s}
sweep:
  function.knative.target-burst-capacity: [0, 5, 211, -1]
replications: 3
