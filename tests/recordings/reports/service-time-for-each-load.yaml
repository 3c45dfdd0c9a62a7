model: knative-1.23
function: {pods: 1, serviceTime: 20s, knative: {containerConcurrency: 5, timeoutSeconds: 86400}}
load:
  - {name: long, burst: 1, serviceTime: 600s}
  - {name: short, burst: 29, start: 1s}
replications: 1
