# What did v1.26's shared transport gain over a connection for each request?
#
# While the router has CPU to spare, one dial's time on each request. Once it has none, the dial's share of
# that CPU, so the ceiling moves. The idle cap of 32 never holds a request back, but a saturated router
# swings by more than that and dials again; `--set proxy.transport.maxIdleConnsPerHost=256` is main's cure.
description: Shared transport off against on, as in RFC-0014
model: fission-1.26
network: {clientRtt: 0.3ms, podRtt: 0.2ms}
proxy: {cpu: {cores: 1}}
function:
  pods: 1
  serviceTime: {lognormal: {mean: 10ms, sigma: 0.4}}
  fission: {requestsPerPod: 200}
load: {clients: 20, duration: 12s, warmup: 2s}
sweep:
  load.clients: [10, 20, 40, 80, 160]
  fission.router.sharedTransport: [false, true]
replications: 3
