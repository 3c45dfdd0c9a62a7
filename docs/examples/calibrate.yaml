model: go-proxy
proxy:
  cpu: {cores: 1}
  transport: {maxIdleConnsPerHost: 100}  # assumed
function: {pods: 4}
load: {clients: 30, duration: 15s}
measurements:
  - {file: k6/vus-05.json}
  - {file: k6/vus-15.json}
  - {file: k6/vus-60.json}
  - {file: k6/vus-30.json, use: check}
replications: 3
