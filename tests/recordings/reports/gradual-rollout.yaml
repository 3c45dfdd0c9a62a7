model: knative-1.23
function: {serviceTime: 20ms, knative: {min-scale: 1, rollout-duration: 390s}}
load: {clients: 10, duration: 60s}
replications: 1
