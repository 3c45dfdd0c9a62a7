model: knative-1.23
proxy: {replicas: 4}
function: {pods: 3, serviceTime: 1ms, cpu: {perRequest: 300us, limit: 1}, sidecar: {memory: {limit: 200Mi}}}
load: {rate: 6000, duration: 120s}
replications: 1
