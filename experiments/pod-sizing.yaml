# What requests and limits should the proxy's pods have?
#
# Name the phases of a typical day. The recipe takes requests from the steady phase and limits from the peak.
description: Requests and limits for a proxy that serves 500 tenants, from a baseline, a burst and a steady phase
model: go-proxy
network: {clientRtt: 1ms, podRtt: 0.2ms}
proxy:
  replicas: 2
  cpu: {cores: 4, perRequest: 400us, perDial: 100us, idle: 15m}
  memory: {base: 40Mi, perFunction: 4Ki, perRequest: 60Ki, perConnection: 30Ki}
  transport: {maxIdleConns: 1000, maxIdleConnsPerHost: 100}
function:
  count: 500
  serviceTime: {p50: 40ms, p99: 400ms}
load:
  rate: 50
  tenants: {spread: zipf}
  stages:
    - {duration: 20s, target: 50}
    - {duration: 2s, target: 6000}
    - {duration: 8s, target: 6000}
    - {duration: 0s, target: 1200}
    - {duration: 40s, target: 1200}
phases:
  - {name: baseline, duration: 20s}
  - {name: burst, duration: 15s}
  - {name: steady, duration: 35s}
replications: 3
