# Why do requests wait while one of five pods does nothing?
#
# Activators share no counts, so each keeps to its own slice of the pods. Before June 2023 each of two rounded
# its share of five slots down to two: 40 requests a second, and one pod idle. Later releases give the leftover
# pod to one of them. One activator has nothing to divide.
description: Two activators strand one of five pods
model: knative-1.23
knative: {slicing: shared}
proxy: {replicas: 2, spread: even}
function:
  serviceTime: 100ms
  knative: {containerConcurrency: 1, min-scale: 5, max-scale: 5, target-burst-capacity: -1}
load: {clients: 20, duration: 8m, warmup: 5s}
sweep:
  proxy.replicas: [2, 1]
  knative.slicing: [shared, exclusive]
replications: 3
