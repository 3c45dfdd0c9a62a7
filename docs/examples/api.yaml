description: Two proxy replicas in front of eight pods, at rising rates
model: go-proxy
network: {clientRtt: 0.3ms, podRtt: 0.1ms}
proxy:
  replicas: 2
  cpu: {cores: 1, perRequest: 590us}
  transport: {maxIdleConnsPerHost: 100}
function:
  pods: 8
  workers: 8
  serviceTime: {lognormal: {mean: 40ms, sigma: 0.25}}
load: {rate: 500, duration: 20s, warmup: 2s, timeout: 5s}
sweep: {load.rate: [500, 1000, 1400]}
thresholds: ["p99_ms < 200", "error_ratio < 0.1%"]
