# sim capacity capacity-proxy
description: How far above today's load can one proxy replica go, what stops it, and what would stop it next?
model: go-proxy
proxy:
  cpu: {cores: 1, perRequest: {exponential: 500us}}
  transport: {maxIdleConnsPerHost: 100}
function:
  pods: 4
  workers: 16
  serviceTime: {exponential: 20ms}
load: {rate: 1500, duration: 20s, warmup: 2s}
thresholds: ["p99_ms < 120", "error_ratio < 0.1%"]
