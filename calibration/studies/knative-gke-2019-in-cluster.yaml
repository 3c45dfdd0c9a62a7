# The same activator, loaded from inside the cluster. Figures: knative/serving issue 4773.
#
# The path is another, so the gateway is fitted afresh, to the two lower rates.
# "The tail about doubles" is taken to mean 1.5 to 3 times the figures at 2,000 a second. The backlog began
# near 2,500 a second, which is compared with what the simulation serves when it is offered twice that.
name: knative-gke-2019-in-cluster
description: Knative's activator of July 2019 on GKE, with the path from a client inside the cluster
model: knative-gke-2019
network: {clientRtt: 0.3ms}  # assumed
ingress:
  cpu: {perRequest: {lognormal: {mean: 0.3ms, sigma: 0.3}}}
load: {rate: 1800, arrivals: even, duration: 20s, warmup: 1s, timeout: 30s}
replications: 4
fit:
  ingress.cpu.perRequest.lognormal.mean: [50us, 500us]
  ingress.cpu.gc.share: [0.01, 0.5]
  ingress.cpu.gc.cycle: [2ms, 100ms]
measurements:
  - {name: in-cluster 1800, tool: vegeta, set: {load.rate: 1800}, values: {p95_ms: 22.75, p99_ms: 45.08}}
  - {name: in-cluster 2000, tool: vegeta, set: {load.rate: 2000}, values: {p95_ms: 23.98, p99_ms: 42.51}}
  - name: in-cluster 2200
    use: check
    tool: vegeta
    set: {load.rate: 2200}
    values: {p95_ms: 39.9, p99_ms: 89.2}
    score:
      between: {p95_ms: [36, 72], p99_ms: [64, 128]}
  - name: in-cluster 2400
    use: check
    tool: vegeta
    set: {load.rate: 2400}
    values: {p95_ms: 47.52, p99_ms: 85.88}
    score:
      between: {p95_ms: [36, 72], p99_ms: [64, 128]}
  - name: onset of the backlog
    use: check
    set: {load.rate: 5000, load.duration: 6s}
    values: {goodput: 2500}
    score:
      tolerance: {goodput: 0.2}
