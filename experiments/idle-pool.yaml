# When does MaxIdleConnsPerHost matter, and when does it not?
#
# It bounds idle connections, never busy ones, so its only effect is on how often the proxy dials. With
# cheap dials (the same node) even Go's default of 2 costs a little CPU and no latency to speak of. With
# slow ones (TLS, another zone) it costs milliseconds. Either way nothing is gained once the pool covers the
# swing in requests in flight, here about 16, though some 20 are in flight on average and 40 at the peak.
description: Idle pool size against cheap and slow dials
model: go-proxy
network: {clientRtt: 0.3ms, podRtt: 0.1ms}
proxy:
  cpu: {cores: 1, perRequest: 500us, perDial: 300us}
  transport: {maxIdleConns: 1000}
function:
  pods: 1
  serviceTime: {exponential: 20ms}
load: {rate: 1000, duration: 30s, warmup: 2s}
sweep:
  proxy.transport.maxIdleConnsPerHost: [1, 2, 4, 8, 16, 32, 100]
  proxy.transport.dialTime: [0.1ms, 10ms]
