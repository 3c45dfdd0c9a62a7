version: 1
name: released
description: Format version 1, as its first release wrote and read it
model: model.yaml
hosts:
  node: {cores: 4}
ingress: {serviceTime: 50us, workers: 2}
network: {clientRtt: {uniform: [0.2ms, 0.4ms]}}
proxy:
  replicas: 2
  spread: connection
  host: node
  cpu: {perRequest: 1ms, request: 300m, limit: 1000m}
  memory: {limit: 600Mi, base: 13Mi, perRequest: 60Ki}
  transport: {maxIdleConnsPerHost: 8, idleConnTimeout: 1m30s, disableKeepAlives: false}
function:
  - {name: api, pods: 4, workers: 8, queue: 10}
  - {name: tenant, count: 3, serviceTime: {p50: 9ms, p99: 80ms}}
rateLimits:
  polite: {qps: 50, burst: 10}
load:
  - {name: users, function: api, clients: 8, thinkTime: {exponential: 5ms}, duration: 6s, warmup: 1s, timeout: 2s}
  - name: batch
    function: tenant
    rate: 20
    arrivals: even
    stages: [{duration: 6s, target: 60}]
    rateLimit: polite
    retries: {attempts: 2}
events:
  - {at: 3s, kill: pods, function: api}
phases:
  - {name: steady, duration: 3s}
  - {name: shaken, duration: 3s}
sweep: {load.users.clients: [8, 32]}
thresholds: ["p99_ms < 500", "phase.steady.error_ratio < 0.1%"]
measurements:
  - {set: {load.users.clients: 8}, use: fit, values: {goodput: 340, ok_p50_ms: 20.5}}
  - {set: {load.users.clients: 32}, use: check, tool: k6, values: {rps: 1150}}
fit: {proxy.cpu.perRequest: [100us, 2ms]}
plan:
  vary: {proxy.replicas: [1, 2, 3]}
  stresses: [{replicasLost: 1}]
  prices: {cpu: 0.04, memory: 0.005}
replications: 2
seed: 7
