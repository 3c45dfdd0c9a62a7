# sim plan plan-fission
description: The cheapest routers, requestsPerPod and warm pool that hold at twice the load, and with a router lost
model: fission-main
proxy:
  cpu: {request: 500m}
  memory: {request: 128Mi}
function:
  name: api
  serviceTime: {exponential: 30ms}
  workers: 8
  cpu: {request: 250m}
  memory: {request: 128Mi}
load: {rate: 100, duration: 30s, warmup: 2s, timeout: 10s}
thresholds: ["p99_ms < 250", "error_ratio < 0.1%"]
plan:
  vary:
    proxy.replicas: [1, 2, 3]
    function.fission.requestsPerPod: [1, 4, 8]
    function.fission.poolsize: [1, 3]
  stresses:
    - {loadFactor: 2}
    - {replicasLost: 1}
