# Do the settings explain why 3,000 clients on five pods got 13% errors and no more throughput than one pod?
#
# They do not. With the costs of fission-gke-b.yaml, five pods carry about five times its rate with no error.
# The real run was limited by something that was not recorded; its connect times point to the load generator or
# the network. Figures: github.com/fission/benchmark, tests/19July2020.
description: Fission on GKE, 3,000 clients on five pods; a recorded run that the model does not reproduce
model: fission-1.10
network: {clientRtt: 0.15ms, podRtt: 0.15ms}
proxy:
  replicas: 4
  cpu: {cores: 2, perRequest: 760us, perDial: 165us}
function:
  serviceTime: 500ms
  cpu: {cores: 2, perRequest: 522us, request: 200m, limit: 400m}
  fission: {executor: newdeploy, minScale: 1, maxScale: 5, targetCPUPercent: 50}
load:
  stages:
    - {duration: 1m, target: 200}
    - {duration: 10m, target: 3000}
    - {duration: 30m, target: 3000}
    - {duration: 1m, target: 0}
  keepAlive: false
  timeout: 60s
  gracefulStop: 30s
measurements:
  - {use: check, tool: k6, values: {requests: 2052633, mean_ms: 3040, p50_ms: 1630, error_ratio: 0.1274}}
replications: 1
