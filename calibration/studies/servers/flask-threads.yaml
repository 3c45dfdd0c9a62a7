# Written from recordings/servers/points.csv by server_studies.py.
name: flask-threads
description: The recorded server flask-threads on one core, behind a Go proxy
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
    threads: 16
  cpu:
    cores: 1
load:
  clients: 1
  duration: 7s
  warmup: 1s
  timeout: 20s
replications: 4
measurements:
  - name: flask-threads c64
    use: fit
    set: {load.clients: 64, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 563.8, ok_p50_ms: 111.5, ok_p95_ms: 138.4, ok_p99_ms: 155.3, pod_cpu_cores: 0.9974, proxy_cpu_cores: 0.1875}
  - name: flask-threads c2
    use: fit
    set: {load.clients: 2, load.duration: 5s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 154.8, ok_p50_ms: 12.85, ok_p95_ms: 17.83, ok_p99_ms: 18.71, pod_cpu_cores: 0.3509, proxy_cpu_cores: 0.0573}
  - name: flask-threads c16
    use: fit
    set: {load.clients: 16, load.duration: 6s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 543.8, ok_p50_ms: 28.68, ok_p95_ms: 42.06, ok_p99_ms: 52.78, pod_cpu_cores: 0.9968, proxy_cpu_cores: 0.1443}
  - name: flask-threads r50
    use: check
    set: {load.rate: 282, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 291.6, ok_p50_ms: 15.09, ok_p95_ms: 27.17, ok_p99_ms: 40.84}
  - name: flask-threads r70
    use: check
    set: {load.rate: 395, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 386.8, ok_p50_ms: 17.05, ok_p95_ms: 36.66, ok_p99_ms: 148.0}
  - name: flask-threads r85
    use: check
    set: {load.rate: 479, load.duration: 11s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 472.8, ok_p50_ms: 25.8, ok_p95_ms: 213.0, ok_p99_ms: 237.6}
  - name: flask-threads c256
    use: check
    set: {load.clients: 256, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 508.0, ok_p50_ms: 505.0, ok_p95_ms: 565.9, ok_p99_ms: 583.2}
  - name: flask-threads c256-idle512
    use: check
    set: {load.clients: 256, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 512}
    values: {goodput: 506.7, ok_p50_ms: 496.7, ok_p95_ms: 564.1, ok_p99_ms: 588.1}
