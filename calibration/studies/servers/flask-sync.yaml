# Written from recordings/servers/points.csv by server_studies.py.
name: flask-sync
description: The recorded server flask-sync on one core, behind a Go proxy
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
    kind: gunicorn-sync
    processes: 4
  cpu:
    cores: 1
load:
  clients: 1
  duration: 7s
  warmup: 1s
  timeout: 20s
replications: 4
measurements:
  - name: flask-sync c64
    use: fit
    set: {load.clients: 64, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 343.7, ok_p50_ms: 186.0, ok_p95_ms: 201.2, ok_p99_ms: 206.9, pod_cpu_cores: 0.7341, proxy_cpu_cores: 0.1992}
  - name: flask-sync c2
    use: fit
    set: {load.clients: 2, load.duration: 5s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 178.0, ok_p50_ms: 11.17, ok_p95_ms: 15.08, ok_p99_ms: 16.19, pod_cpu_cores: 0.3966, proxy_cpu_cores: 0.101}
  - name: flask-sync c16
    use: fit
    set: {load.clients: 16, load.duration: 6s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 346.8, ok_p50_ms: 45.88, ok_p95_ms: 53.76, ok_p99_ms: 57.36, pod_cpu_cores: 0.7113, proxy_cpu_cores: 0.1808}
  - name: flask-sync r50
    use: check
    set: {load.rate: 170, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 173.4, ok_p50_ms: 12.07, ok_p95_ms: 17.03, ok_p99_ms: 21.3}
  - name: flask-sync r70
    use: check
    set: {load.rate: 238, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 237.2, ok_p50_ms: 13.04, ok_p95_ms: 22.07, ok_p99_ms: 27.02}
  - name: flask-sync r85
    use: check
    set: {load.rate: 289, load.duration: 11s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 294.8, ok_p50_ms: 15.23, ok_p95_ms: 40.43, ok_p99_ms: 51.42}
  - name: flask-sync c256
    use: check
    set: {load.clients: 256, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 348.1, ok_p50_ms: 731.1, ok_p95_ms: 755.0, ok_p99_ms: 759.6}
  - name: flask-sync c256-idle512
    use: check
    set: {load.clients: 256, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 512}
    values: {goodput: 344.4, ok_p50_ms: 734.6, ok_p95_ms: 789.3, ok_p99_ms: 799.6}
