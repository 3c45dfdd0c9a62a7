# Fission's own benchmark of v1.26.0 on kind, as recordings/fission-ci describes it. It is written as a user who
# has only the manifests would write it: no host, no CPU reading and no `fit` keys.
#
# Each level's 70 s are shortened to 25, but for the collapse at 500 clients. The Python row is left out, since
# no fitted test is of that function.
name: fission-ci
description: Fission v1.26.0 with a Node function on a 4-core kind node, behind a port-forward
model: fission-1.26
proxy: {spread: first}
cluster: {maxPods: 110}
function:
  server: node  # assumed
  startTime: 3s  # assumed
  fission: {requestsPerPod: 510, poolsize: 3}
load: {clients: 10, duration: 25s, warmup: 5s, timeout: 60s}
tested: {pods: 1}
replications: 4
measurements:
  - name: 10 clients
    use: fit
    set: {load.clients: 10}
    values: {goodput: 1576, ok_p50_ms: 5.899, ok_p95_ms: 10.53, ok_p99_ms: 14.26}
  - name: 50 clients
    use: fit
    set: {load.clients: 50}
    values: {goodput: 1928, ok_p50_ms: 23.28, ok_p95_ms: 48.48, ok_p99_ms: 71.81}
  - name: 100 clients
    use: check
    set: {load.clients: 100}
    values: {goodput: 1940, ok_p50_ms: 35.77, ok_p95_ms: 138.5, ok_p99_ms: 383}
  - name: 250 clients
    use: check
    set: {load.clients: 250}
    values: {goodput: 1942, ok_p50_ms: 40, ok_p95_ms: 914.4, ok_p99_ms: 1596}
  - name: 500 clients
    use: check
    set: {load.clients: 500, load.duration: 70s, load.warmup: 10s}
    values: {goodput: 261.1, ok_p50_ms: 80.58, ok_p95_ms: 637.4, ok_p99_ms: 1586}
  - name: 100 a second
    use: fit
    set: {load.rate: 100, load.arrivals: even, function.fission.requestsPerPod: 1010}
    values: {goodput: 100, ok_p50_ms: 2.203, ok_p95_ms: 3.371, ok_p99_ms: 5.575}
  - name: 250 a second
    use: check
    set: {load.rate: 250, load.arrivals: even, function.fission.requestsPerPod: 1010}
    values: {goodput: 250, ok_p50_ms: 2.035, ok_p95_ms: 2.727, ok_p99_ms: 4.175}
  - name: 500 a second
    use: check
    set: {load.rate: 500, load.arrivals: even, function.fission.requestsPerPod: 1010}
    values: {goodput: 500, ok_p50_ms: 1.953, ok_p95_ms: 2.985, ok_p99_ms: 5.155}
  - name: 1000 a second
    use: check
    set: {load.rate: 1000, load.arrivals: even, function.fission.requestsPerPod: 1010}
    values: {goodput: 973.5, ok_p50_ms: 2.591, ok_p95_ms: 7.655, ok_p99_ms: 112.8}
  - name: 1 KiB
    use: check
    set: {load.clients: 50, load.method: POST, load.bodySize: 1Ki, function.fission.requestsPerPod: 60}
    values: {goodput: 1802, ok_p50_ms: 24.78, ok_p95_ms: 50.17, ok_p99_ms: 82.37}
  - name: 10 KiB
    use: check
    set: {load.clients: 50, load.method: POST, load.bodySize: 10Ki, function.fission.requestsPerPod: 60}
    values: {goodput: 1601, ok_p50_ms: 27.86, ok_p95_ms: 58.53, ok_p99_ms: 91.07}
  - name: 100 KiB
    use: check
    set: {load.clients: 50, load.method: POST, load.bodySize: 100Ki, function.fission.requestsPerPod: 60}
    values: {goodput: 669.6, ok_p50_ms: 72.64, ok_p95_ms: 117.6, ok_p99_ms: 155.4}
