# Runs B and C, of 19 July 2020. Figures: fission/benchmark, tests/19July2020; its CPU figures are read from charts.
#
# B's one pod ran at its CPU limit, and no request took under 503 ms, which is taken as the function's own time.
# B is shortened and checked as A is. Its stages are A's, which alone agree with its count and rate. C, at a
# twentieth of its length, is what the same costs make of 3,000 clients on five pods.
name: fission-gke-2020-b
description: Fission v1.10 on mixed nodes of GKE, with one function pod at its CPU limit
model: fission-1.10
network: {clientRtt: 0.4ms, podRtt: 0.4ms}  # assumed
proxy:
  replicas: 4
  cpu: {cores: 2, perRequest: 500us, perDial: 164us}  # assumed
  transport: {dialTime: 0.4ms}  # assumed
function:
  serviceTime: 500ms  # assumed
  cpu: {cores: 2, perRequest: 400us, request: 200m, limit: 400m}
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
replications: 3
fit:
  function.cpu.perRequest: [200us, 2ms]
  proxy.cpu.perRequest: [100us, 2ms]
measurements:
  - name: B, shortened
    tool: k6
    set:
      load.stages:
        - {duration: 1.5s, target: 100}
        - {duration: 6s, target: 1000}
        - {duration: 45s, target: 1000}
        - {duration: 1.5s, target: 0}
    values: {mean_ms: 1240, p50_ms: 1200}
  - name: B, plateau
    set: {load: {stages: [], clients: 1000, duration: 10s, warmup: 5s}}
    values: {proxy_cpu_cores: 0.75}
  - name: B
    use: check
    tool: k6
    set: {replications: 1}
    values: {requests: 1582901}
    score:
      class: arithmetic
      tolerance: {requests: 0.02}
      misses:
        requests: >-
          the count follows the mean latency, which the fit leaves 4% low. The recorded mean lies above the
          median, while the simulated one, lowered by the ramp, lies below it
  - name: C, shortened
    use: check
    tool: k6
    set:
      function.fission.minScale: 5
      replications: 1
      load.stages:
        - {duration: 3s, target: 200}
        - {duration: 30s, target: 3000}
        - {duration: 90s, target: 3000}
        - {duration: 3s, target: 0}
    values: {rps: 805.6, mean_ms: 3040, p50_ms: 1630, error_ratio: 0.1274}
    score:
      class: unexplained
      tolerance: {rps: 0.1, mean_ms: 0.15, p50_ms: 0.15, error_ratio: 0.5}
      misses:
        rps: &unrecorded >-
          five pods served less than one had, for a reason that was never found. The connect times point to the
          load generator or the network
        mean_ms: *unrecorded
        p50_ms: *unrecorded
        error_ratio: *unrecorded
