model: go-proxy
proxy:
  cpu: {cores: 1}
  transport: {maxIdleConnsPerHost: 100}  # assumed
function:
  pods: 4
  serviceTime: {lognormal: {mean: 10ms, sigma: 0.5}}
load: {clients: 30, duration: 15s}
fit:
  function.serviceTime.lognormal.mean: [5ms, 100ms]
  function.serviceTime.lognormal.sigma: [0.05, 1.5]
  proxy.cpu.perRequest: [50us, 5ms]
measurements:
  - {file: k6/vus-05.json}
  - {file: k6/vus-60.json}
  - {file: k6/vus-30.json, use: check}
replications: 3
