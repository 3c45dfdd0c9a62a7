# The router's base of 92 MiB leaves room for some 330 requests.
model: fission-1.27
proxy: {memory: {limit: 128Mi}}
function: {pods: 1, workers: 1, serviceTime: 1ms, fission: {executor: newdeploy}}
load: {burst: 1000}
thresholds: ["oom_kills == 0", "proxy_memory_mib < 128"]
replications: 1
