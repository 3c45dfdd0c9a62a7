# Written from recordings/servers/points.csv by server_studies.py.
name: go-mixed
description: The recorded server go-mixed on one core, behind a Go proxy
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
    kind: go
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
  - name: go-mixed c64
    use: fit
    set: {load.clients: 64, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 912.8, ok_p50_ms: 65.81, ok_p95_ms: 143.1, ok_p99_ms: 181.7, pod_cpu_cores: 0.9986, proxy_cpu_cores: 0.2512}
  - name: go-mixed c2
    use: fit
    set: {load.clients: 2, load.duration: 5s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 1074.0, ok_p50_ms: 0.9947, ok_p95_ms: 9.201, ok_p99_ms: 13.91, pod_cpu_cores: 0.9875, proxy_cpu_cores: 0.211}
  - name: go-mixed c16
    use: fit
    set: {load.clients: 16, load.duration: 6s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 983.2, ok_p50_ms: 14.65, ok_p95_ms: 36.47, ok_p99_ms: 47.6, pod_cpu_cores: 0.9657, proxy_cpu_cores: 0.1807}
  - name: go-mixed r50
    use: check
    set: {load.rate: 436, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 427.7, ok_p50_ms: 1.141, ok_p95_ms: 16.7, ok_p99_ms: 26.14}
  - name: go-mixed r70
    use: check
    set: {load.rate: 610, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 611.6, ok_p50_ms: 3.367, ok_p95_ms: 39.52, ok_p99_ms: 61.83}
  - name: go-mixed r85
    use: check
    set: {load.rate: 741, load.duration: 11s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 736.1, ok_p50_ms: 4.311, ok_p95_ms: 28.3, ok_p99_ms: 46.4}
  - name: go-mixed c256
    use: check
    set: {load.clients: 256, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 911.8, ok_p50_ms: 353.1, ok_p95_ms: 512.8, ok_p99_ms: 615.9}
  - name: go-mixed c256-idle512
    use: check
    set: {load.clients: 256, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 512}
    values: {goodput: 881.4, ok_p50_ms: 360.1, ok_p95_ms: 517.5, ok_p99_ms: 540.8}
