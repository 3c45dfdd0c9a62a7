# When does MaxIdleConnsPerHost matter, and when does it not?
#
# It bounds idle connections, never busy ones, so all that it changes is how often the proxy dials. Where a dial
# is cheap (plain TCP, 100us of CPU), even Go's default of 2 costs next to nothing. Where it is dear (TLS, 700us)
# and CPU is short, dials saturate the proxy. Either way nothing is gained once the pool covers the swing in
# requests in flight: here 16 is enough, though about 20 are in flight on average and 40 at the peak.
description: Idle pool size against cheap and dear dials
model: go-proxy
network: {clientRtt: 0.3ms, podRtt: 0.1ms}
proxy:
  cpu: {cores: 1, perRequest: 700us}
  transport: {maxIdleConns: 1000, dialTime: 1ms}
function:
  pods: 1
  serviceTime: {exponential: 20ms}
load: {rate: 1000, duration: 30s, warmup: 2s}
sweep:
  proxy.transport.maxIdleConnsPerHost: [2, 4, 8, 16, 32, 100]
  proxy.cpu.perDial: [100us, 700us]
