# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Knative's real activator and queue-proxy in one process, over loopback"
model: knative-1.23
network:
  clientRtt: 491.3us
  podRtt: 384.2us
proxy:
  cpu:
    cores: 2
    request: 300m
    limit: 1000m
    perRequest: 0s
    perDial: 0s
  memory:
    request: 60Mi
    limit: 600Mi
    base: 13Mi
    perRequest: 60Ki
  transport:
    dialTime: 50us
knative:
  target-burst-capacity: -1.0
  activator-capacity: 1.0
function:
  overhead: 260us
  sidecar:
    cpu:
      perRequest: 0s
calibration:
  range: {rps: [156.0, 350.0], in_flight: [30.0, 35.8]}  # the lightest and heaviest load of the fit
  residuals: {latency: 0.0094, tail: 0.016, throughput: 0.017}  # unexplained error: 0.05 is about 5%
  values:
    network.clientRtt: {origin: fitted, source: "fitted to knative-activator-loopback", value: 491.3us, low: 12.38us, high: 1.486ms, note: "the data cannot pin it down: anything from 12.38us to 1.486ms fits"}
    network.podRtt: {origin: fitted, source: "fitted to knative-activator-loopback", value: 384.2us, low: 16.66us, high: 619us, note: "the data cannot pin it down: anything from 16.66us to 619us fits"}
    proxy.cpu.cores: {origin: default, source: knative-1.23.yaml}
    proxy.cpu.request: {origin: default, source: knative-1.23.yaml}
    proxy.cpu.limit: {origin: default, source: knative-1.23.yaml}
    proxy.cpu.perRequest: {origin: default, source: "assumed in knative-activator-loopback.yaml"}
    proxy.cpu.perDial: {origin: default, source: "assumed in knative-activator-loopback.yaml"}
    proxy.memory.request: {origin: default, source: knative-1.23.yaml}
    proxy.memory.limit: {origin: default, source: knative-1.23.yaml}
    proxy.memory.base: {origin: default, source: knative-1.23.yaml}
    proxy.memory.perRequest: {origin: default, source: knative-1.23.yaml}
    proxy.transport.maxIdleConns: {origin: default, source: knative-1.23.yaml}
    proxy.transport.maxIdleConnsPerHost: {origin: default, source: knative-1.23.yaml}
    proxy.transport.idleConnTimeout: {origin: default, source: knative-1.23.yaml}
    proxy.termination.preStop: {origin: default, source: knative-1.23.yaml}
    proxy.termination.drain: {origin: default, source: knative-1.23.yaml}
    function.sidecar.cpu.cores: {origin: default, source: knative-1.23.yaml}
    function.sidecar.cpu.request: {origin: default, source: knative-1.23.yaml}
    function.sidecar.cpu.perRequest: {origin: default, source: "assumed in knative-activator-loopback.yaml"}
    function.termination.quietPeriod: {origin: default, source: knative-1.23.yaml}
    function.termination.drain: {origin: default, source: knative-1.23.yaml}
    knative.target-burst-capacity: {origin: measured, source: "stated in knative-activator-loopback"}
    knative.activator-capacity: {origin: measured, source: "stated in knative-activator-loopback"}
    proxy.transport.dialTime: {origin: default, source: "assumed in knative-activator-loopback.yaml"}
    function.overhead: {origin: measured, source: "stated in knative-activator-loopback"}
    proxy.replicas: {origin: default}
    function.serviceTime: {origin: default}
  draws:
    network.clientRtt: [112.8us, 181.5us, 1.195ms, 70.4us, 11.71us, 1.16ms, 151.4us, 10.84us, 1.217ms, 15.61us, 10.43us, 10.24us, 1.247ms, 15.1us, 10.98us, 1.152ms, 22.99us, 10.65us, 1.058ms, 17.32us, 11.3us, 1.158ms, 17.84us, 16.46us]
    network.podRtt: [381.7us, 46.99us, 250us, 546.8us, 72.17us, 213us, 535.9us, 50.68us, 242.9us, 504.4us, 48.56us, 452.4us, 235.9us, 10.06us, 497.1us, 266.4us, 30.62us, 525.6us, 239.1us, 52.07us, 546.2us, 271.1us, 59.55us, 495.2us]
