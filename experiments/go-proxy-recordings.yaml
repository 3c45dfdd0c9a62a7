# Where does a one-core Go reverse proxy run out of breath, and does the simulation match the real one?
#
# The measurements are rows A-hey-c5 to A-hey-c40 of calibration/recordings/go-proxy/points.csv. The real
# proxy was driven to 40 clients; the points beyond are predictions.
description: A one-core Go reverse proxy under more and more clients, beside its recordings
model: go-proxy
network: {clientRtt: 0.15ms, podRtt: 0.1ms}
proxy:
  cpu: {cores: 1, perRequest: 600us, perDial: 90us, idle: 20m}  # 500us of it is the recording's own burn
  transport: {maxIdleConns: 0, maxIdleConnsPerHost: 1000}
function:
  pods: 4
  serviceTime: {lognormal: {mean: 40ms, sigma: 0.25}}
  overhead: 0.5ms  # Go's time.Sleep overshoots
load: {clients: 5, duration: 12s, warmup: 1s, timeout: 20s}  # the recordings lasted 9s, too short for p99 at 5 clients
sweep:
  load.clients: [5, 10, 20, 30, 40, 55, 70, 85, 100, 130]
replications: 10
measurements:
  - {set: {load.clients: 5}, use: fit, values: {goodput: 120.0, ok_p50_ms: 40.45, ok_p99_ms: 71.55, proxy_cpu_cores: 0.0893}}
  - {set: {load.clients: 10}, use: fit, values: {goodput: 240.1, ok_p50_ms: 40.26, ok_p99_ms: 71.10, proxy_cpu_cores: 0.1665}}
  - {set: {load.clients: 20}, use: fit, values: {goodput: 485.2, ok_p50_ms: 40.17, ok_p99_ms: 70.21, proxy_cpu_cores: 0.3121}}
  - {set: {load.clients: 30}, use: fit, values: {goodput: 723.5, ok_p50_ms: 40.09, ok_p99_ms: 70.91, proxy_cpu_cores: 0.4461}}
  - {set: {load.clients: 40}, use: fit, values: {goodput: 961.8, ok_p50_ms: 40.42, ok_p99_ms: 71.00, proxy_cpu_cores: 0.5821}}
