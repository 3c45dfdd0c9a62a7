# Does a model fitted to hey's closed loop predict the tail of vegeta's open one?
#
# Its p95 holds up to 1,000 requests a second; its p99 is too high. The fitted bottleneck has rare, long pauses.
# Closed-loop clients wait one out, but an open loop queues behind it, so hey's figures could not show how long
# the longest are. Fit on the kind of load that you want to predict. Figures: knative/serving issue 4773.
description: The open-loop curve of July 2019, from 500 to 1,400 requests a second
model: knative-gke-2019
load: {rate: 500, arrivals: even, duration: 2m, warmup: 1s, timeout: 30s}
sweep:
  load.rate: [500, 600, 700, 800, 900, 1000, 1100, 1200, 1300, 1400]
measurements:
  - {use: check, tool: vegeta, set: {load.rate: 500}, values: {p95_ms: 49.43, p99_ms: 65.13}}
  - {use: check, tool: vegeta, set: {load.rate: 600}, values: {p95_ms: 50.08, p99_ms: 65.61}}
  - {use: check, tool: vegeta, set: {load.rate: 700}, values: {p95_ms: 53.39, p99_ms: 76.42}}
  - {use: check, tool: vegeta, set: {load.rate: 800}, values: {p95_ms: 52.49, p99_ms: 70.92}}
  - {use: check, tool: vegeta, set: {load.rate: 900}, values: {p95_ms: 56.05, p99_ms: 76.84}}
  - {use: check, tool: vegeta, set: {load.rate: 1000}, values: {p95_ms: 60.16, p99_ms: 86.81}}
  - {use: check, tool: vegeta, set: {load.rate: 1100}, values: {p95_ms: 61.84, p99_ms: 83.14}}
  - {use: check, tool: vegeta, set: {load.rate: 1200}, values: {p95_ms: 64.14, p99_ms: 86.48}}
  - {use: check, tool: vegeta, set: {load.rate: 1300}, values: {p95_ms: 69.41, p99_ms: 97.26}}
  - {use: check, tool: vegeta, set: {load.rate: 1400}, values: {p95_ms: 84.91, p99_ms: 129.51}}
replications: 4
