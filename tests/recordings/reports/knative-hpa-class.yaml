model: knative-1.23
function: {serviceTime: 0s, cpu: {perRequest: 110ms, request: 1}, knative: {class: hpa.autoscaling.knative.dev, metric: cpu, target: 60}}
load: {rate: 10, duration: 60s}
replications: 1
