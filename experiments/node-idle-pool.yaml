# What does MaxIdleConnsPerHost do to the latency of a busy event loop?
#
# Node accepts one connection in each turn of its loop. Its responses leave in batches, which overflow a small idle
# pool, and each connection that is closed is replaced by one that waits in the accept queue. So with 32 idle
# connections a few clients go round quickly while the others wait for seconds. With 512 all wait alike.
# The real server gave a p50 of 50 ms and a p99 of 4.3 s with 32, and 197 and 319 ms with 512.
description: A small idle pool in front of a saturated Node server
model: ../calibration/studies/servers/models/node-io.yaml
load: {clients: 256, duration: 25s, warmup: 1s, timeout: 20s}
sweep:
  proxy.transport.maxIdleConnsPerHost: [16, 32, 64, 128, 256, 512]
replications: 3
