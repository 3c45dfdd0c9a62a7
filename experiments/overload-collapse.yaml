# What happens to goodput when an open loop offers more than the proxy can take?
#
# The proxy's ceiling is 1,000 a second. Past it the queue for its core grows until every client has left
# before its turn comes. The proxy still pays for those requests, so goodput collapses instead of levelling off.
description: Goodput collapses when a saturated proxy works for clients that have left
model: go-proxy
proxy:
  cpu: {cores: 1, perRequest: 1ms}
  transport: {maxIdleConnsPerHost: 100}
function: {pods: 4, serviceTime: 20ms}
load: {rate: 500, duration: 60s, warmup: 20s, timeout: 1s}
sweep:
  load.rate: [500, 800, 950, 1100, 1500, 2500]
replications: 3
