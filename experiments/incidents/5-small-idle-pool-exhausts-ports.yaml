# Why do dials start failing with "cannot assign requested address" after 40 s of a healthy test?
#
# With 2 idle connections the proxy closes one for every third request, and each close keeps a port for 60 s.
# Linux's 28,232 ports sustain 470 closes a second to one address. A pool of 32 or 100 is the fix.
description: A small idle pool exhausts the ephemeral ports
model: go-proxy
network: {podRtt: 0.1ms}
proxy:
  cpu: {cores: 4, perRequest: 100us, perDial: 50us}
  transport: {maxIdleConnsPerHost: 2}
  ports: {count: 28232, timeWait: 60s}
function:
  pods: 1
  serviceTime: {exponential: 20ms}
load: {rate: 2000, duration: 60s}
sweep:
  proxy.transport.maxIdleConnsPerHost: [2, 32, 100]
replications: 3
