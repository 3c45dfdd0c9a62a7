# sim plan plan-knative
description: The cheapest minimum scale and containerConcurrency that ride out a sudden rise in traffic
model: knative-1.23
function:
  name: api
  serviceTime: {lognormal: {mean: 80ms, sigma: 0.4}}
  startTime: 4s
  cpu: {cores: 1, request: 500m, perRequest: 10ms}
  memory: {request: 256Mi}
  knative: {containerConcurrency: 4, min-scale: 1}
load:
  rate: 40
  stages:
    - {duration: 30s, target: 40}
    - {duration: 2s, target: 200}
    - {duration: 28s, target: 200}
  timeout: 10s
thresholds: ["p99_ms < 400", "error_ratio < 0.1%"]
replications: 3
plan:
  vary:
    function.knative.min-scale: [1, 2, 3, 4]
    function.knative.containerConcurrency: [4, 8]
  prices: {cpu: 0.04, memory: 0.005}
