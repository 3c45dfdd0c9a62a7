model: knative-1.23
cluster: {maxPods: 3, nodeStartTime: 90s}
function: {pods: 0, serviceTime: 5ms}
load: {clients: 200, requests: 100000}
replications: 1
