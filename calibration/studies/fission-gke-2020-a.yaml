# Run A, of 20 July 2020: 1,000 clients on a function that scales to five pods. Figures: fission/benchmark,
# tests/19July2020; its CPU figures are read from charts.
#
# Latency is fitted on the same stages at a fortieth of their length, with the five pods there from the start.
# The request count is then simulated in full. Given the stages it follows from the mean, so it checks only the
# load model.
name: fission-gke-2020-a
description: Fission v1.10 on two c2-standard-4 nodes of GKE, with a Go function that writes to Redis
model: fission-1.10
network: {clientRtt: 0.15ms, podRtt: 0.15ms}  # assumed
proxy:
  replicas: 2
  cpu: {cores: 4, perRequest: 500us, perDial: 164us}  # assumed
  transport: {dialTime: 0.15ms}  # assumed
function:
  serviceTime: {lognormal: {mean: 600ms, sigma: 0.5}}
  cpu: {cores: 4, perRequest: 1ms, request: 200m, limit: 400m}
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
replications: 3
fit:
  function.serviceTime.lognormal.mean: [200ms, 2s]
  function.serviceTime.lognormal.sigma: [0.1, 1.5]
  function.cpu.perRequest: [200us, 2ms]
  proxy.cpu.perRequest: [100us, 2ms]
measurements:
  - name: A, shortened
    tool: k6
    set:
      function.fission.minScale: 5
      load.stages:
        - {duration: 1.5s, target: 100}
        - {duration: 6s, target: 1000}
        - {duration: 45s, target: 1000}
        - {duration: 1.5s, target: 0}
    values: {mean_ms: 765.21, p50_ms: 612.16}
  - name: A, plateau
    set: {function.fission.minScale: 5, load: {stages: [], clients: 1000, duration: 10s, warmup: 5s}}
    values: {proxy_cpu_cores: 0.95, pod_cpu_cores: 1.6}
  - name: A
    use: check
    tool: k6
    set: {replications: 1}
    values: {requests: 2566250}
    score:
      class: arithmetic
      tolerance: {requests: 0.02}
