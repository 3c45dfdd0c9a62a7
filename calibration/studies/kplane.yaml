# kplane's benchmark of an API server, which is no router: nothing is fitted and no model comes of it. Figures:
# kplane-dev/bench, README.md.
#
# Its mixed-hot table checks the client-side token bucket, on client-go's defaults and with one client assumed
# for each hot tenant. Its heap table checks memory for each tenant: the published 2 MiB, on the 120 MiB that its
# smallest run leaves over.
name: kplane
description: kplane's mixed-hot table from client-go's token bucket, and its heap for each tenant
model: go-proxy
proxy:
  cpu: {cores: 8, perRequest: 100us, perDial: 100us}
  memory: {base: 120Mi, perFunction: 2Mi, perRequest: 0, perConnection: 0}
  transport: {dialTime: 0s}
  ports: null
function: {count: 200, serviceTime: 3ms}
rateLimits:
  client-go: {qps: 5, burst: 10}
load:
  - &hot
    name: read
    clients: 20
    ratePerClient: 20
    rateLimit: client-go
    tenants: {spread: hot, hot: 0.1, sticky: true}
    duration: 120.001s  # so that the tick at exactly 120 s is still sent, and refused
    gracefulStop: 0s
  - {<<: *hot, name: write, ratePerClient: 5, calls: 2}
replications: 1
measurements:
  - name: mixed-hot
    use: check
    values:
      load.write.requests: 3080
      load.write.failures: 60
      load.write.p50_ms: 799.7
      load.read.requests: 6220
      load.read.failures: 80
      load.read.p50_ms: 399.8
    score:
      class: arithmetic
      tolerance:
        load.write.requests: 0.02
        load.write.failures: 0.02
        load.write.p50_ms: 0.02
        load.read.requests: 0.02
        load.read.failures: 0.02
        load.read.p50_ms: 0.02
  - {name: 200 tenants, use: check, set: {function.count: 200, load.duration: 1s},
     values: {proxy_memory_mib: 500}, score: &heap {class: input, tolerance: {proxy_memory_mib: 0.05}}}
  - {name: 500 tenants, use: check, set: {function.count: 500, load.duration: 1s},
     values: {proxy_memory_mib: 1157}, score: *heap}
  - {name: 2000 tenants, use: check, set: {function.count: 2000, load.duration: 1s},
     values: {proxy_memory_mib: 4147}, score: *heap}
