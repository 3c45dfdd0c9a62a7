# Why does a 1 ms call take 100 ms through a sidecar that is nearly idle?
#
# A limit of 40m is 4 ms of CPU in each 100 ms. Requests run at full speed until that is spent, then all wait
# for the next period. At 200m the mean falls and the median collapses, but the tail stays near the period.
description: A CPU limit on a per-pod proxy adds 100 ms to a 1 ms call
model: go-proxy
proxy:
  cpu: {cores: 2, limit: 40m, perRequest: 133us, perDial: 0s}
  transport: {maxIdleConnsPerHost: 100}
function:
  pods: 1
  serviceTime: 1ms
load: {clients: 30, duration: 12s, warmup: 2s}
sweep:
  proxy.cpu.limit: [40m, 200m, 1000m, 2000m]
replications: 3
