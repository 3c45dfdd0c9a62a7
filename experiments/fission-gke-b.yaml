# What held the single pod of 19 July 2020 to under 800 requests a second?
#
# Its CPU limit can: 400m at 0.52 ms a request, which is read off the recorded count. The 1,000 clients then
# queue for the quota, and their latency follows. Figures: github.com/fission/benchmark, tests/19July2020.
description: Fission on GKE, 1,000 clients on one pod at its CPU limit
model: fission-1.10
network: {clientRtt: 0.15ms, podRtt: 0.15ms}
proxy:
  replicas: 4
  cpu: {cores: 2, perRequest: 760us, perDial: 165us}
function:
  serviceTime: 500ms
  cpu: {cores: 2, perRequest: 522us, request: 200m, limit: 400m}
  fission: {executor: newdeploy, minScale: 1}
load:
  stages:
    - {duration: 1m, target: 100}
    - {duration: 4m, target: 1000}
    - {duration: 30m, target: 1000}
    - {duration: 1m, target: 0}
  keepAlive: false
  timeout: 60s
  gracefulStop: 30s
measurements:
  - {use: fit, tool: k6, values: {requests: 1582901, mean_ms: 1240, p50_ms: 1200}}
replications: 1
