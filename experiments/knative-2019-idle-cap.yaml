# What would have to be true for MaxIdleConnsPerHost to explain 1,683 to 1,959 requests a second (+16%)?
#
# That gain, from one rerun of 120 clients in knative/serving issue 4773, is unexplained. The cap bounds idle
# connections, so a cap of 100 closes one only when 100 lie idle, and the next wave must dial again. To give the
# cap every chance, the fitted bottleneck on the way in is left out here. It then takes three things at once:
#   - stalls that gather the clients into waves, as when the pods freeze for half of every 100 ms;
#   - a dial that costs 3 to 4 ms of CPU, over thirty times a plain one;
#   - the probe cache, or each request would pay for such a dial under either cap.
# The record has none of them: the cache was off, and a whole request cost 0.76 ms of CPU.
description: The idle cap at 120 clients, against stalls, dial cost and the probe cache
model: knative-2019
network:
  clientRtt: {lognormal: {mean: 38.6ms, sigma: 0.1}}
  podRtt: 0.3ms
proxy:
  transport: {dialTime: 0.3ms}
function:
  pods: 40
  serviceTime: 1ms
  knative: {min-scale: 40}
load: {clients: 120, duration: 8s, warmup: 2s, timeout: 60s}
events:
  - {at: 0s, stall: pods, duration: 50ms, every: 2s}
sweep:
  knative.probe-cache: [false, true]
  events.0.every: [2s, 100ms]
  proxy.cpu.perDial: [100us, 1ms, 2ms, 3ms, 4ms, 5ms]
  proxy.transport.maxIdleConnsPerHost: [100, 1000]
replications: 2
