model: fission-1.27
function: {serviceTime: 6s, startTime: 3s, fission: {requestsPerPod: 1, concurrency: 200}}
load: {clients: 200, timeout: 60s, duration: 5m}
phases: [{name: late, start: 240s, duration: 60s}]
replications: 1
thresholds:
  - phase.late.error_ratio > 50%
