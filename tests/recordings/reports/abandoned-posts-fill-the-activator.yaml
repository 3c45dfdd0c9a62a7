model: knative-1.23
function:
  serviceTime: 30s
  knative: {containerConcurrency: 2, max-scale: 1}
load: {rate: 200, method: POST, timeout: 1s, duration: 17m}
replications: 1
thresholds:
  - oom_kills >= 1
