model: knative-1.23
function:
  - {name: transformer, workers: 40, calls: predictor}
  - {name: predictor, serviceTime: 1s}
load: {function: transformer, clients: 300, duration: 60s}
replications: 1
