# Written from recordings/servers/points.csv by server_studies.py.
name: node-cpu
description: The recorded server node-cpu on one core, behind a Go proxy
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
  - name: node-cpu c64
    use: fit
    set: {load.clients: 64, load.duration: 7s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 869.8, ok_p50_ms: 71.4, ok_p95_ms: 84.45, ok_p99_ms: 139.8, pod_cpu_cores: 1.0098, proxy_cpu_cores: 0.2174}
  - name: node-cpu c2
    use: fit
    set: {load.clients: 2, load.duration: 5s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 820.2, ok_p50_ms: 2.363, ok_p95_ms: 3.544, ok_p99_ms: 4.373, pod_cpu_cores: 0.9867, proxy_cpu_cores: 0.1994}
  - name: node-cpu c16
    use: fit
    set: {load.clients: 16, load.duration: 6s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 863.0, ok_p50_ms: 17.13, ok_p95_ms: 32.21, ok_p99_ms: 37.71, pod_cpu_cores: 0.9942, proxy_cpu_cores: 0.1878}
  - name: node-cpu r50
    use: check
    set: {load.rate: 435, load.duration: 8s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 439.0, ok_p50_ms: 2.152, ok_p95_ms: 6.362, ok_p99_ms: 10.24}
  - name: node-cpu r70
    use: check
    set: {load.rate: 609, load.duration: 9s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 605.9, ok_p50_ms: 2.693, ok_p95_ms: 9.423, ok_p99_ms: 13.85}
  - name: node-cpu r85
    use: check
    set: {load.rate: 739, load.duration: 11s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 742.5, ok_p50_ms: 5.632, ok_p95_ms: 33.87, ok_p99_ms: 67.4}
  - name: node-cpu c256
    use: check
    set: {load.clients: 256, load.duration: 25s, proxy.transport.maxIdleConnsPerHost: 32}
    values: {goodput: 838.6, ok_p50_ms: 206.2, ok_p95_ms: 295.9, ok_p99_ms: 310.9}
  - name: node-cpu c256-idle512
    use: check
    set: {load.clients: 256, load.duration: 25s, proxy.transport.maxIdleConnsPerHost: 512}
    values: {goodput: 815.5, ok_p50_ms: 192.9, ok_p95_ms: 303.4, ok_p99_ms: 327.2}
