# Does a client-side rate limit alone explain the mixed-hot table of kplane-dev/bench?
#
# Each of 20 hot tenants has a writer (a Get, then an Update) and a reader on tickers. They share client-go's
# default bucket of 5 calls a second, so they take turns at one token in 200 ms, however fast the server is.
# Published: 3,080 writes (60 failed) at a median of 799.7 ms; 6,220 reads (80 failed) at 399.8 ms.
description: kplane's mixed-hot table from client-go's token bucket alone
model: go-proxy
proxy:
  cpu: {cores: 8}
function: {name: control-plane, count: 200, serviceTime: 3ms}
rateLimits:
  client-go: {qps: 5, burst: 10}
load:
  - name: write
    clients: 20
    ratePerClient: 5
    calls: 2
    rateLimit: client-go
    tenants: {spread: hot, hot: 0.1, sticky: true}
    duration: 120.001s  # so that the tick at exactly 120 s is still sent, and refused
    gracefulStop: 0s
  - name: read
    clients: 20
    ratePerClient: 20
    rateLimit: client-go
    tenants: {spread: hot, hot: 0.1, sticky: true}
    duration: 120.001s
    gracefulStop: 0s
replications: 1
