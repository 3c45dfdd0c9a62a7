# What did the probe before each request cost the activator of July 2019?
#
# Each probe opened a new connection, whatever the pool's size, until a cache made it a single probe. Without the
# cache, latency at light load is 60% longer, and the CPU limit of that month, 400m, is reached sooner.
# knative/serving issue 4773 reports a doubling, but no figures. Only the sum of the CPU costs is fitted: the
# probe's part of it, and the times here, are assumed.
description: The activator of July 2019 with and without its probe cache
model: knative-2019
network: {clientRtt: 0s, podRtt: 0.3ms}  # latency as the activator sees it
knative: {probe-time: 300us, probe-cpu: 100us}  # assumed
proxy:
  cpu: {limit: 400m}
  transport: {dialTime: 0.3ms}  # assumed
function:
  pods: 40
  serviceTime: 1ms  # assumed
  knative: {min-scale: 40}
load: {rate: 100, duration: 20s, warmup: 2s, timeout: 5s}
sweep:
  knative.probe-cache: [false, true]
  load.rate: [100, 200, 300, 400, 500, 600]
replications: 3
