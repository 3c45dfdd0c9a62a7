manifests: [isvc.yaml]
function: {startTime: 2m}
load:
  rate: 4
  stages: [{duration: 3m, target: 4}, {duration: 10m, target: 16}, {duration: 2m, target: 16}]
  warmStart: true
  method: POST
  timeout: 60s
thresholds: ["ttfb_p99_ms < 1000", "error_ratio < 0.1%"]
plan:
  vary:
    function.knative.min-scale: [2, 4]
    function.knative.target: [16, 24]
    function.knative.rollout-duration: [0s, 10m]
  stresses: [{deploy: true}]
  prices: {cpu: 0.04, memory: 0.005, gpu: 2.5, currency: USD}
replications: 2
