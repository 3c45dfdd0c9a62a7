description: Does checkout take 400 requests a second after five idle minutes?
model: knative-1.23              # or the model that `sim calibrate` wrote, in place of `function`
manifests: [service.yaml]
function: {serviceTime: {p50: 15ms, p99: 35ms}, workers: 8, startTime: 25s}
load: {rate: 400, start: 5m, duration: 30s, timeout: 10s}
thresholds: ["p99_ms < 500"]
replications: 3
plan:
  vary:
    function.knative.min-scale: [0, 1, 2]
