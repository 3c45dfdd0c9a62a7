# Written from recordings/blind-servers/points.csv by server_studies.py.
name: gunicorn-pages
description: The recorded server gunicorn-pages on one core, behind a Go proxy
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
    kind: gunicorn-threads
    processes: 1
    threads: 6
  cpu:
    cores: 1
load:
  clients: 1
  duration: 7s
  warmup: 1s
  timeout: 20s
replications: 4
measurements:
  - name: gunicorn-pages c2
    use: fit
    set: {load.clients: 2, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 85.0, ok_p50_ms: 21.51, ok_p95_ms: 43.44, ok_p99_ms: 51.34, pod_cpu_cores: 0.251, proxy_cpu_cores: 0.0285}
  - name: gunicorn-pages c16
    use: fit
    set: {load.clients: 16, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 243.5, ok_p50_ms: 64.85, ok_p95_ms: 86.91, ok_p99_ms: 97.5, pod_cpu_cores: 0.6889, proxy_cpu_cores: 0.0618}
  - name: gunicorn-pages c64
    use: fit
    set: {load.clients: 64, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 251.5, ok_p50_ms: 250.8, ok_p95_ms: 286.8, ok_p99_ms: 307.3, pod_cpu_cores: 0.6431, proxy_cpu_cores: 0.0702}
  - name: gunicorn-pages c256
    use: check
    set: {load.clients: 256, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 44.17, ok_p50_ms: 989.3, ok_p95_ms: 5960.0, ok_p99_ms: 5976.0}
  - name: gunicorn-pages c256-idle512
    use: check
    set: {load.clients: 256, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 512}
    values: {goodput: 75.67, ok_p50_ms: 1272.0, ok_p95_ms: 5179.0, ok_p99_ms: 5219.0}
  - name: gunicorn-pages r50
    use: check
    set: {load.rate: 126, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 123.2, ok_p50_ms: 27.74, ok_p95_ms: 50.47, ok_p99_ms: 61.54}
  - name: gunicorn-pages r70
    use: check
    set: {load.rate: 176, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 186.7, ok_p50_ms: 35.22, ok_p95_ms: 64.43, ok_p99_ms: 77.34}
  - name: gunicorn-pages r85
    use: check
    set: {load.rate: 214, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 211.8, ok_p50_ms: 57.57, ok_p95_ms: 113.5, ok_p99_ms: 128.1}
