# Written from recordings/blind-servers/points.csv by server_studies.py.
name: node-gzip
description: The recorded server node-gzip on one core, behind a Go proxy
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
    kind: node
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
  - name: node-gzip c2
    use: fit
    set: {load.clients: 2, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 146.7, ok_p50_ms: 11.16, ok_p95_ms: 30.49, ok_p99_ms: 45.9, pod_cpu_cores: 0.1956, proxy_cpu_cores: 0.045}
  - name: node-gzip c16
    use: fit
    set: {load.clients: 16, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 802.2, ok_p50_ms: 17.98, ok_p95_ms: 37.81, ok_p99_ms: 50.41, pod_cpu_cores: 0.8503, proxy_cpu_cores: 0.1397}
  - name: node-gzip c64
    use: fit
    set: {load.clients: 64, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 1015.0, ok_p50_ms: 59.49, ok_p95_ms: 110.8, ok_p99_ms: 135.5, pod_cpu_cores: 0.9598, proxy_cpu_cores: 0.1863}
  - name: node-gzip c256
    use: check
    set: {load.clients: 256, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 1012.0, ok_p50_ms: 247.7, ok_p95_ms: 421.4, ok_p99_ms: 488.4}
  - name: node-gzip c256-idle512
    use: check
    set: {load.clients: 256, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 512}
    values: {goodput: 1177.0, ok_p50_ms: 214.2, ok_p95_ms: 358.6, ok_p99_ms: 404.0}
  - name: node-gzip r50
    use: check
    set: {load.rate: 508, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 495.0, ok_p50_ms: 13.23, ok_p95_ms: 33.02, ok_p99_ms: 44.56}
  - name: node-gzip r70
    use: check
    set: {load.rate: 710, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 703.7, ok_p50_ms: 16.82, ok_p95_ms: 41.8, ok_p99_ms: 54.51}
  - name: node-gzip r85
    use: check
    set: {load.rate: 863, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 856.0, ok_p50_ms: 47.72, ok_p95_ms: 116.5, ok_p99_ms: 151.8}
