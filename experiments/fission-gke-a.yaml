# Does the 36-minute GKE run of 20 July 2020 replay: 1,000 clients, and 2,566,250 requests?
#
# The service time is read off the recorded median and mean, so the count checks only the load model. The HPA
# takes the function from 1 pod to 5. Figures: github.com/fission/benchmark, tests/19July2020.
description: Fission on GKE, 1,000 clients on a function that scales to five pods
model: fission-1.10
network: {clientRtt: 0.15ms, podRtt: 0.15ms}
proxy:
  replicas: 2
  cpu: {cores: 2, perRequest: 570us, perDial: 165us}
function:
  serviceTime: {lognormal: {mean: 760ms, sigma: 0.67}}
  cpu: {cores: 4, perRequest: 1.2ms, request: 200m, limit: 400m}
  fission: {executor: newdeploy, minScale: 1, maxScale: 5, targetCPUPercent: 50}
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
  - {use: fit, tool: k6, values: {requests: 2566250, mean_ms: 765.21, p50_ms: 612.16}}
replications: 1
