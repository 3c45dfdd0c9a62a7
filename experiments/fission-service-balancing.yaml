# After a newdeploy function grows from one pod to six, which of them get traffic?
#
# Through the Service, kept connections stay with the first pod. With keep-alive off, as before v1.26, each gets a
# sixth. endpointLB picks the pod with the fewest in flight and breaks ties by list order, so it spreads the
# load only as far as requests overlap: not at all at 15 a second.
description: Service against endpointLB balancing after a scale-up
model: fission-1.27
function:
  pods: 1
  serviceTime: 20ms
  fission: {executor: newdeploy}
load: {rate: 15, arrivals: even, duration: 80s, warmup: 20s}
events:
  - {at: 10s, scale: pods, to: 6}
sweep:
  load.rate: [15, 600]
  fission.router.endpointSliceCache.endpointLB: [false, true]
  proxy.transport.disableKeepAlives: [false, true]
replications: 3
