# Why did hey level off near 1,650 requests a second through one activator in July 2019?
#
# The model was fitted to the tests of up to 80 clients, and predicts the rest, up to a tenth too high. The
# limit is taken to be the way into the cluster, `ingress`, since the activator used little more than one core
# and later took 2,400 a second from inside the cluster. Figures: knative/serving issue 4773.
description: The closed-loop curve of July 2019, from 10 to 120 clients
model: knative-gke-2019
load: {clients: 10, duration: 30s, warmup: 1s, timeout: 60s}
sweep:
  load.clients: [10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120]
measurements:
  - {use: fit, tool: hey, set: {load.clients: 10}, values: {rps: 232.72, p95_ms: 49.9}}
  - {use: fit, tool: hey, set: {load.clients: 20}, values: {rps: 462.25, p95_ms: 51.3}}
  - {use: fit, tool: hey, set: {load.clients: 30}, values: {rps: 685.59, p95_ms: 53.4}}
  - {use: fit, tool: hey, set: {load.clients: 40}, values: {rps: 885.58, p95_ms: 58.9}}
  - {use: fit, tool: hey, set: {load.clients: 50}, values: {rps: 1070.92, p95_ms: 65.4}}
  - {use: fit, tool: hey, set: {load.clients: 60}, values: {rps: 1273.51, p95_ms: 66}}
  - {use: fit, tool: hey, set: {load.clients: 70}, values: {rps: 1396.08, p95_ms: 75.2}}
  - {use: fit, tool: hey, set: {load.clients: 80}, values: {rps: 1548.65, p95_ms: 79}}
  - {use: check, tool: hey, set: {load.clients: 90}, values: {rps: 1602.16, p95_ms: 87.4}}
  - {use: check, tool: hey, set: {load.clients: 100}, values: {rps: 1632.17, p95_ms: 94.5}}
  - {use: check, tool: hey, set: {load.clients: 110}, values: {rps: 1627.67, p95_ms: 105.8}}
  - {use: check, tool: hey, set: {load.clients: 120}, values: {rps: 1682.81, p95_ms: 112.8}}
replications: 3
