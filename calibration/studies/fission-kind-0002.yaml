# RFC-0002's warm and cold runs, with one router. Figures: fission/fission, docs/rfc/0002-perf-runbook-results.md
# and the raw data beside it.
#
# Everything shared one 8-CPU VM, and no CPU figure was recorded. So the function's CPU stands for all the work
# outside the router, the port-forward included. The warm run with the gates on is shortened from 60 s, and its
# 212,837 requests are compared as a rate.
name: fission-kind-0002
description: Fission at 29bc8644 on a laptop's kind cluster, with a Python function behind a port-forward
model: fission-rfc-0002
hosts:
  laptop: {cores: 8}
network: {clientRtt: 0.1ms, podRtt: 0.05ms}  # assumed
proxy:
  host: laptop
  spread: first
  cpu: {cores: 8}
  memory: {base: 96.1M, perFunction: 4.1k}  # the idle router's RSS, and the index's heap
  transport: {dialTime: 0.05ms}  # assumed
function:
  host: laptop
  pods: 1  # assumed
  startTime: 2s  # assumed
  cpu:
    cores: 8
    perRequest: {lognormal: {mean: 1.5ms, sigma: 1}}
  fission:
    requestsPerPod: 200
    poolsize: 3
    specializationTime: {lognormal: {mean: 80ms, sigma: 0.2}}
load: {clients: 20, duration: 5s, timeout: 30s, gracefulStop: 30s}
replications: 4
fit:
  function.cpu.perRequest.lognormal.mean: [500us, 5ms]
  function.cpu.perRequest.lognormal.sigma: [0.2, 2.5]
  function.fission.specializationTime.lognormal.mean: [10ms, 300ms]
  function.fission.specializationTime.lognormal.sigma: [0.02, 1]
measurements:
  - {name: "warm, gates on", tool: k6, values: {p50_ms: 4.62, p99_ms: 22.1}}
  - name: cold, gates on
    set: &cold
      function.count: 30
      function.pods: 0
      load: {clients: 1, requests: 30, thinkTime: 3s, duration: 10m, keepAlive: false}
    values: {mean_ms: 116.5, p50_ms: 109.9, p95_ms: 144.7}
  - name: warm, gates on
    use: check
    tool: k6
    values: {rps: 3547, p90_ms: 7.87, p95_ms: 10.27}
    score:
      class: weak
      tolerance: {rps: 0.15, p90_ms: 0.15, p95_ms: 0.15}
  - name: warm, gates off
    use: check
    tool: k6
    set: {fission.router.endpointSliceCache.mode: "off", load.duration: 60s}
    values: {requests: 12730, p50_ms: 4.4, p99_ms: 91.8, error_ratio: 0.0023}
    score:
      class: unexplained
      tolerance: {requests: 0.15, p50_ms: 0.15, p99_ms: 0.25, error_ratio: 0.5}
      misses:
        requests: &leak >-
          the untap leak gives a collapse of this kind, but its size turns on how fast the pool refilled and on
          how far the extra pods slowed the laptop, and neither was recorded
        p50_ms: *leak
        p99_ms: *leak
        error_ratio: *leak
  - name: cold, gates off
    use: check
    set: {<<: *cold, fission.router.endpointSliceCache.mode: "off"}
    values: {p50_ms: 123.9, p95_ms: 1154.7}
    score:
      class: unexplained
      tolerance: {p50_ms: 0.15, p95_ms: 0.25}
      misses:
        p95_ms: the first two of the 30 recorded starts took 9.4 s and 1.2 s, and the others under 0.24 s
  - name: index of 1,000 functions
    use: check
    set: {function.count: 1000, function.pods: 0, load.clients: 0, replications: 1}
    values: {proxy_memory_mib: 94.1}  # an RSS of 98.7 MB
    score:
      class: input
      tolerance: {proxy_memory_mib: 0.05}
