description: The cheapest proxy that holds the SLO at the daily peak, with one replica lost
load: {rate: 2000, duration: 20s, warmup: 2s, timeout: 5s}
proxy:
  replicas: 2
thresholds: ["p99_ms < 100", "error_ratio < 0.1%"]
plan:
  vary:
    proxy.replicas: [1, 2, 3, 4]
    proxy.cpu.cores: [1, 2]
  stresses: [{replicasLost: 1}]
