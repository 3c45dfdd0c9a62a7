# Written from recordings/servers/points.csv by server_studies.py.
name: fastapi-wait
description: The recorded server fastapi-wait on one core, behind a Go proxy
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
    kind: uvicorn
    processes: 1
  cpu:
    cores: 1
load:
  clients: 1
  duration: 7s
  warmup: 1s
  timeout: 20s
replications: 4
measurements:
  - name: fastapi-wait c64
    use: fit
    set: {load.clients: 64, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 764.0, ok_p50_ms: 79.57, ok_p95_ms: 108.2, ok_p99_ms: 123.8, pod_cpu_cores: 1.0016, proxy_cpu_cores: 0.1639}
  - name: fastapi-wait c2
    use: fit
    set: {load.clients: 2, load.duration: 5s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 110.5, ok_p50_ms: 18.11, ok_p95_ms: 25.43, ok_p99_ms: 26.59, pod_cpu_cores: 0.217, proxy_cpu_cores: 0.0445}
  - name: fastapi-wait c16
    use: fit
    set: {load.clients: 16, load.duration: 6s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 720.8, ok_p50_ms: 22.05, ok_p95_ms: 30.83, ok_p99_ms: 34.62, pod_cpu_cores: 0.9925, proxy_cpu_cores: 0.1617}
  - name: fastapi-wait r50
    use: check
    set: {load.rate: 382, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 374.4, ok_p50_ms: 19.07, ok_p95_ms: 26.95, ok_p99_ms: 30.32}
  - name: fastapi-wait r70
    use: check
    set: {load.rate: 535, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 533.1, ok_p50_ms: 21.65, ok_p95_ms: 42.47, ok_p99_ms: 58.99}
  - name: fastapi-wait r85
    use: check
    set: {load.rate: 649, load.duration: 11s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 644.1, ok_p50_ms: 27.76, ok_p95_ms: 60.37, ok_p99_ms: 105.3}
  - name: fastapi-wait c256
    use: check
    set: {load.clients: 256, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 707.4, ok_p50_ms: 177.4, ok_p95_ms: 252.8, ok_p99_ms: 3554.0}
  - name: fastapi-wait c256-idle512
    use: check
    set: {load.clients: 256, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 512}
    values: {goodput: 731.3, ok_p50_ms: 294.3, ok_p95_ms: 365.7, ok_p99_ms: 374.1}
