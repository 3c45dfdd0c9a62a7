# What does a rolling restart of three routers cost under load, and what does losing one?
#
# v1.27 has no preStop, so a router stops listening while kube-proxy still sends it new connections, and those
# are refused; what it holds is drained. A killed router also resets what it holds. RFC-0002 recorded 0.02% for
# a restart. Try `--set proxy.termination.preStop=5s`, main's default, which lets a restart lose nothing.
description: A rolling restart of three routers against killing one
model: fission-1.27
network: {clientRtt: 0.3ms, podRtt: 0.1ms}
proxy: {replicas: 3, cpu: {cores: 2}}
function:
  pods: 10
  serviceTime: {lognormal: {mean: 4ms, sigma: 0.5}}
  fission: {requestsPerPod: 2}
load: {clients: 30, duration: 60s, timeout: 30s}
sweep:
  events:
    - [{at: 20s, restart: proxy}]
    - [{at: 20s, kill: proxy}]
