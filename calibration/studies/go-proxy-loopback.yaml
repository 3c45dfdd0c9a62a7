# The rows of recordings/go-proxy/points.csv in which the proxy spins for 500 us on each request.
#
# Seven are fitted: light loads, the busiest, and two with keep-alives off, which alone show what a dial costs.
# All the rows with a small pool, a connection cap or a full backend are predicted. A `margin` is the row's own
# spread over its three repeats, where that is wider than the tolerance; for dials it is at least 0.05, or 0.1
# with a pool of 2. Dials under 0.005 a request are a large pool still growing, and are left out.
name: go-proxy-loopback
description: A real Go reverse proxy on one core that spins for 500 us on each request, over loopback
model: go-proxy
network: {clientRtt: 0.2ms, podRtt: 0.1ms}  # assumed
proxy:
  cpu: {cores: 1, perRequest: 600us, perDial: 100us, idle: 10m}
  transport: {maxIdleConns: 0, maxIdleConnsPerHost: 1000, dialTime: 0.05ms}
  ports: null  # loopback reuses them at once
function:
  pods: 4
  serviceTime: {lognormal: {mean: 40ms, sigma: 0.25}}
  overhead: 0.5ms  # the recorded overshoot of a sleep, which a dial's delay of 5 ms has too
load: {clients: 1, duration: 9s, warmup: 1s, timeout: 20s}
fit:
  proxy.cpu.perRequest: [100us, 2ms]
  proxy.cpu.perDial: [10us, 1ms]
  proxy.cpu.idle: [0, 100m]
  network.clientRtt: [10us, 2ms]
measurements:
  - name: A-hey-c5
    use: fit
    set:
      load.clients: 5
    values: {goodput: 120, ok_mean_ms: 41.67, ok_p50_ms: 40.45, ok_p99_ms: 71.55, proxy_cpu_cores: 0.0893}
  - name: A-hey-c10
    use: fit
    set:
      load.clients: 10
    values: {goodput: 240.1, ok_mean_ms: 41.64, ok_p50_ms: 40.26, ok_p99_ms: 71.1, proxy_cpu_cores: 0.1665}
  - name: A-hey-c20
    use: fit
    set:
      load.clients: 20
    values: {goodput: 485.2, ok_mean_ms: 41.21, ok_p50_ms: 40.17, ok_p99_ms: 70.21, proxy_cpu_cores: 0.3121}
  - name: A-hey-c30
    use: check
    set:
      load.clients: 30
    values: {goodput: 723.5, ok_mean_ms: 41.46, ok_p50_ms: 40.09, ok_p99_ms: 70.91, proxy_cpu_cores: 0.4461}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
  - name: A-hey-c40
    use: check
    set:
      load.clients: 40
    values: {goodput: 961.8, ok_mean_ms: 41.6, ok_p50_ms: 40.42, ok_p99_ms: 71, proxy_cpu_cores: 0.5821}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
  - name: A-veg-r200
    use: check
    set:
      load.rate: 200
      load.arrivals: even
    values: {goodput: 200, ok_mean_ms: 41.45, ok_p50_ms: 40.33, ok_p99_ms: 71.93, proxy_cpu_cores: 0.1491}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
  - name: A-veg-r400
    use: check
    set:
      load.rate: 400
      load.arrivals: even
    values: {goodput: 400.2, ok_mean_ms: 41.34, ok_p50_ms: 40.13, ok_p99_ms: 71.45, proxy_cpu_cores: 0.267}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
  - name: A-veg-r700
    use: check
    set:
      load.rate: 700
      load.arrivals: even
    values: {goodput: 699.8, ok_mean_ms: 41.17, ok_p50_ms: 39.99, ok_p99_ms: 70.44, proxy_cpu_cores: 0.4327}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
  - name: A-veg-r1000
    use: fit
    set:
      load.rate: 1000
      load.arrivals: even
    values: {goodput: 1000, ok_mean_ms: 41.45, ok_p50_ms: 40.22, ok_p99_ms: 70.65, proxy_cpu_cores: 0.6204}
  - name: A-wrk-c20
    use: check
    set:
      load.clients: 20
      load.warmup: 0s
    values: {goodput: 480.1, ok_mean_ms: 41.55, ok_p50_ms: 40.39, ok_p99_ms: 70.42, proxy_cpu_cores: 0.3121}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
  - name: A-hey-c1-const10
    use: fit
    set:
      load.clients: 1
      function.pods: 1
      function.serviceTime: 10ms
    values: {goodput: 89.2, ok_mean_ms: 11.21, ok_p50_ms: 11.17, ok_p99_ms: 11.84, proxy_cpu_cores: 0.069}
  - name: B-hey-c16-n1-idle2
    use: check
    set:
      load.clients: 16
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      proxy.transport: {maxIdleConnsPerHost: 2, dialTime: 5.5ms}
    values: {goodput: 743.1, ok_mean_ms: 21.52, ok_p50_ms: 15.47, ok_p99_ms: 94.06, proxy_cpu_cores: 0.4834, dials_per_request: 0.1798}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
      margin: {dials_per_request: 0.1}
  - name: B-veg-r700-n1-idle2
    use: check
    set:
      load.rate: 700
      load.arrivals: even
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      proxy.transport: {maxIdleConnsPerHost: 2, dialTime: 5.5ms}
    values: {goodput: 700.5, ok_mean_ms: 22.08, ok_p50_ms: 16.17, ok_p99_ms: 94, proxy_cpu_cores: 0.4588, dials_per_request: 0.3116}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
      margin: {dials_per_request: 0.1}
  - name: B-hey-c16-n1-idle100
    use: check
    set:
      load.clients: 16
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      proxy.transport: {maxIdleConnsPerHost: 100, dialTime: 5.5ms}
    values: {goodput: 747, ok_mean_ms: 21.42, ok_p50_ms: 15.3, ok_p99_ms: 92.87, proxy_cpu_cores: 0.4409, dials_per_request: 0}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
      margin: {dials_per_request: 0.05}
  - name: B-veg-r700-n1-idle100
    use: check
    set:
      load.rate: 700
      load.arrivals: even
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      proxy.transport: {maxIdleConnsPerHost: 100, dialTime: 5.5ms}
    values: {goodput: 699.5, ok_mean_ms: 21.17, ok_p50_ms: 15, ok_p99_ms: 92.51, proxy_cpu_cores: 0.421, dials_per_request: 0.0013}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
      margin: {dials_per_request: 0.05}
  - name: B-hey-c16-n1-idleoff
    use: fit
    set:
      load.clients: 16
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      proxy.transport: {disableKeepAlives: true, dialTime: 5.5ms}
    values: {goodput: 592.5, ok_mean_ms: 26.97, ok_p50_ms: 20.88, ok_p99_ms: 96.81, proxy_cpu_cores: 0.4373, dials_per_request: 1.0004}
  - name: B-veg-r700-n1-idleoff
    use: check
    set:
      load.rate: 700
      load.arrivals: even
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      proxy.transport: {disableKeepAlives: true, dialTime: 5.5ms}
    values: {goodput: 699.9, ok_mean_ms: 27.41, ok_p50_ms: 21.1, ok_p99_ms: 100.88, proxy_cpu_cores: 0.4856, dials_per_request: 1.0002}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
      margin: {dials_per_request: 0.05}
  - name: B-hey-c16-n1-idle2-dial0
    use: check
    set:
      load.clients: 16
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      proxy.transport: {maxIdleConnsPerHost: 2}
    values: {goodput: 751, ok_mean_ms: 21.31, ok_p50_ms: 15.16, ok_p99_ms: 94.73, proxy_cpu_cores: 0.4484, dials_per_request: 0.0581}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
      margin: {dials_per_request: 0.1}
  - name: B-veg-r700-n1-idleoff-dial0
    use: fit
    set:
      load.rate: 700
      load.arrivals: even
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      proxy.transport: {disableKeepAlives: true}
    values: {goodput: 699.9, ok_mean_ms: 21.28, ok_p50_ms: 15.35, ok_p99_ms: 90.86, proxy_cpu_cores: 0.4868, dials_per_request: 1}
  - name: C-hey-c16-n1-maxconns8
    use: check
    set:
      load.clients: 16
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      proxy.transport: {maxConnsPerHost: 8}
    values: {goodput: 380.6, ok_mean_ms: 42.02, ok_p50_ms: 37.43, ok_p99_ms: 114.26, proxy_cpu_cores: 0.2422, dials_per_request: 0}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
      margin: {goodput: 21.7, ok_mean_ms: 2.29, dials_per_request: 0.05}
  - name: C-hey-c16-n1-limit8
    use: check
    set:
      load.clients: 16
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      function.workers: 8
    values: {goodput: 383.6, ok_mean_ms: 41.64, ok_p50_ms: 36.56, ok_p99_ms: 114.28, proxy_cpu_cores: 0.2443, dials_per_request: 0}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
      margin: {dials_per_request: 0.05}
  - name: C-veg-r300-n1-limit8
    use: check
    set:
      load.rate: 300
      load.arrivals: even
      function.pods: 1
      function.serviceTime: {exponential: 20ms}
      function.workers: 8
    values: {goodput: 300.5, ok_mean_ms: 22.19, ok_p50_ms: 16.38, ok_p99_ms: 91.98, proxy_cpu_cores: 0.1983, dials_per_request: 0.0013}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}
      margin: {ok_mean_ms: 2.97, ok_p50_ms: 2.24, dials_per_request: 0.05}
  - name: C-hey-c40-n4-limit2-queue10
    use: check
    set:
      load.clients: 40
      load.timeout: 1s
      function.serviceTime: {lognormal: {mean: 130ms, sigma: 0.8}}
      function.workers: 2
      function.queue: 10
      replications: 30
    values: {goodput: 53.1, ok_mean_ms: 632.96, ok_p50_ms: 621.03, ok_p99_ms: 985.67, proxy_cpu_cores: 0.0635, dials_per_request: 0.0826, error_ratio: 0.3172}
    score:
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15, error_ratio: 0.1}
      margin: {goodput: 7.4, ok_mean_ms: 38.2, dials_per_request: 0.05, error_ratio: 0.0665}
