# What does a rolling restart of three routers cost under load, and what does losing one?
#
# With main's preStop of 5 s a restart loses nothing. With none, as up to v1.27, a router stops listening while
# kube-proxy still sends it connections, and those are refused; RFC-0002 recorded 0.02%. A killed router does
# that too, whatever its preStop, and also resets what it holds.
description: A rolling restart of three routers against killing one
model: fission-main
network: {clientRtt: 0.3ms, podRtt: 0.1ms}
proxy: {replicas: 3, cpu: {cores: 2}}
function:
  pods: 10
  serviceTime: {lognormal: {mean: 4ms, sigma: 0.5}}
  fission: {requestsPerPod: 2}
load: {clients: 30, duration: 40s, timeout: 30s}
sweep:
  proxy.termination.preStop: [5s, 0s]
  events:
    - [{at: 10s, restart: proxy}]
    - [{at: 10s, kill: proxy}]
