# Written from recordings/servers/points.csv by server_studies.py.
name: node-io
description: The recorded server node-io on one core, behind a Go proxy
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
  - name: node-io c64
    use: fit
    set: {load.clients: 64, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 1333.0, ok_p50_ms: 44.91, ok_p95_ms: 67.1, ok_p99_ms: 75.78, pod_cpu_cores: 1.0117, proxy_cpu_cores: 0.3038}
  - name: node-io c2
    use: fit
    set: {load.clients: 2, load.duration: 5s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 217.0, ok_p50_ms: 9.231, ok_p95_ms: 12.74, ok_p99_ms: 13.72, pod_cpu_cores: 0.2177, proxy_cpu_cores: 0.0748}
  - name: node-io c16
    use: fit
    set: {load.clients: 16, load.duration: 6s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 1154.0, ok_p50_ms: 13.73, ok_p95_ms: 19.8, ok_p99_ms: 23.73, pod_cpu_cores: 0.9893, proxy_cpu_cores: 0.2377}
  - name: node-io r50
    use: check
    set: {load.rate: 666, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 669.3, ok_p50_ms: 9.748, ok_p95_ms: 14.09, ok_p99_ms: 18.33}
  - name: node-io r70
    use: check
    set: {load.rate: 933, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 934.4, ok_p50_ms: 10.49, ok_p95_ms: 16.58, ok_p99_ms: 24.62}
  - name: node-io r85
    use: check
    set: {load.rate: 1133, load.duration: 11s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 1130.0, ok_p50_ms: 15.09, ok_p95_ms: 45.47, ok_p99_ms: 338.9}
  - name: node-io c256
    use: check
    set: {load.clients: 256, load.duration: 25s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 1328.0, ok_p50_ms: 50.39, ok_p95_ms: 83.17, ok_p99_ms: 4263.0}
  - name: node-io c256-idle512
    use: check
    set: {load.clients: 256, load.duration: 25s, proxy.transport.maxIdleConnsPerHost: 512}
    values: {goodput: 1262.0, ok_p50_ms: 197.4, ok_p95_ms: 257.9, ok_p99_ms: 318.8}
