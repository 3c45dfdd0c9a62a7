# What does MaxIdleConnsPerHost do to the latency of a busy event loop?
#
# Node accepts one connection in each turn of its loop. Its responses leave in batches, which overflow a small idle
# pool, and each connection that is closed is replaced by one that waits in the accept queue. So with 32 idle
# connections a few clients go round quickly while the others wait for seconds. With 512 all wait alike.
# The measurements are the real server's; the model was fitted on at most 64 clients.
description: A small idle pool in front of a saturated Node server
model: ../calibration/studies/servers/models/node-io.yaml
load: {clients: 256, duration: 25s, warmup: 1s, timeout: 20s}
sweep:
  proxy.transport.maxIdleConnsPerHost: [16, 32, 64, 128, 256, 512]
replications: 3
measurements:
  - {use: check, set: {proxy.transport.maxIdleConnsPerHost: 32}, values: {p50_ms: 50.39, p99_ms: 4263}}
  - {use: check, set: {proxy.transport.maxIdleConnsPerHost: 512}, values: {p50_ms: 197.4, p99_ms: 318.8}}
