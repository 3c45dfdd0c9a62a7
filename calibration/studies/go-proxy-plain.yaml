# The one row of recordings/go-proxy/points.csv with no added work, which gives the proxy's own cost.
name: go-proxy-plain
description: The same Go reverse proxy with no added work
model: go-proxy-loopback
proxy: {cpu: {perRequest: 100us}}
load: {clients: 1, duration: 9s, warmup: 1s, timeout: 20s}
fit:
  proxy.cpu.perRequest: [10us, 1ms]
measurements:
  - name: A-veg-r700-burn0
    use: fit
    set:
      load.rate: 700
      load.arrivals: even
    values: {proxy_cpu_cores: 0.1004}
  - name: A-veg-r700-burn0
    use: check
    set:
      load.rate: 700
      load.arrivals: even
    values: {goodput: 700.1, ok_mean_ms: 40.82, ok_p50_ms: 39.6, ok_p99_ms: 70.85}
    score:
      class: weak
      tolerance: {goodput: 0.03, ok_mean_ms: 0.05, ok_p50_ms: 0.1, ok_p99_ms: 0.15}
