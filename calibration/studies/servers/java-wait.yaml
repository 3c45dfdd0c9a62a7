# Written from recordings/servers/points.csv by server_studies.py.
name: java-wait
description: The recorded server java-wait on one core, behind a Go proxy
model: go-proxy
network:
  clientRtt: 0.1ms
  podRtt: 0.05ms
proxy:
  cpu:
    cores: 1
  transport:
    maxIdleConns: 0
    dialTime: 0.05ms
  ports: null
function:
  pods: 1
  server:
    kind: threads
    processes: 1
    threads: 200
  cpu:
    cores: 1
load:
  clients: 1
  duration: 7s
  warmup: 1s
  timeout: 20s
replications: 4
measurements:
  - name: java-wait c64
    use: fit
    set: {load.clients: 64, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 761.5, ok_p50_ms: 72.81, ok_p95_ms: 171.7, ok_p99_ms: 251.6, pod_cpu_cores: 0.9968, proxy_cpu_cores: 0.206}
  - name: java-wait c2
    use: fit
    set: {load.clients: 2, load.duration: 5s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 165.5, ok_p50_ms: 11.97, ok_p95_ms: 16.97, ok_p99_ms: 19.31, pod_cpu_cores: 0.4536, proxy_cpu_cores: 0.0486}
  - name: java-wait c16
    use: fit
    set: {load.clients: 16, load.duration: 6s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 914.4, ok_p50_ms: 16.28, ok_p95_ms: 29.29, ok_p99_ms: 42.27, pod_cpu_cores: 0.9958, proxy_cpu_cores: 0.1797}
  - name: java-wait r50
    use: check
    set: {load.rate: 381, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 376.9, ok_p50_ms: 12.42, ok_p95_ms: 18.18, ok_p99_ms: 23.96}
  - name: java-wait r70
    use: check
    set: {load.rate: 533, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 531.4, ok_p50_ms: 13.41, ok_p95_ms: 27.64, ok_p99_ms: 52.45}
  - name: java-wait r85
    use: check
    set: {load.rate: 647, load.duration: 11s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 641.0, ok_p50_ms: 13.21, ok_p95_ms: 21.31, ok_p99_ms: 28.54}
  - name: java-wait c256
    use: check
    set: {load.clients: 256, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 962.5, ok_p50_ms: 236.6, ok_p95_ms: 541.9, ok_p99_ms: 684.8}
  - name: java-wait c256-idle512
    use: check
    set: {load.clients: 256, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 512}
    values: {goodput: 992.4, ok_p50_ms: 233.9, ok_p95_ms: 489.8, ok_p99_ms: 609.4}
