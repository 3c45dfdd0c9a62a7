model: knative-1.23
function: {serviceTime: 1s, batch: {maxBatchSize: 10, maxLatency: 5s}}
load: {clients: 4, duration: 60s}
replications: 1
