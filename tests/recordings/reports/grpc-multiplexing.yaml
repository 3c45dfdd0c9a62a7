model: knative-1.23
knative: {ingress-balancing: service}
function: {serviceTime: 1ms, knative: {min-scale: 2, max-scale: 2, target-burst-capacity: 0}}
load: {clients: 20, protocol: h2, requests: 100}
replications: 1
