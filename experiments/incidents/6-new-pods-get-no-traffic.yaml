# Why do five new pods get nothing after a scale-up?
#
# kube-proxy picks a pod for each connection to a Service. One connection carries this whole load and is never
# idle long enough to close, so the first pod keeps all of it. Picking a pod for each request gives each a
# sixth. See fission-service-balancing.yaml for the same on Fission's router.
description: Connections kept alive to a Service starve new pods
model: go-proxy
function:
  pods: 1
  serviceTime: 20ms
load: {rate: 15, arrivals: even, duration: 140s, warmup: 20s}
events:
  - {at: 10s, scale: pods, to: 6}
sweep:
  proxy.balancing: [service, round-robin]
replications: 3
