# Does another activator help, or strand pods?
#
# Each activator takes an equal part of the traffic, but only whole pods. With six pods, two or three activators
# split one queue into shorter ones, which costs some latency; with four, two have one pod for a
# quarter of the load, and overflow; five are close to it. Another activator helps only when CPU is the limit, as at
# 12ms a request here. activator-capacity is lowered because Knative would otherwise use only two of them.
description: More activators against slices of six pods, with cheap and dear requests
model: knative-1.23
knative: {activator-capacity: 1}
function:
  serviceTime: {exponential: 100ms}
  knative: {containerConcurrency: 2, min-scale: 6, max-scale: 6, target-burst-capacity: -1}
load: {rate: 90, duration: 2m, warmup: 10s, timeout: 5s}
sweep:
  proxy.replicas: [1, 2, 3, 4, 5, 6]
  proxy.cpu.perRequest: [200us, 12ms]
replications: 3
