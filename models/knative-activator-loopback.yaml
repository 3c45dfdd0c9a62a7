# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: Knative's real activator and queue-proxy in one process, over loopback
model: knative-1.23
network:
  clientRtt: 876.4us
  podRtt: 410.3us
ingress: null
proxy:
  ports: null
  cpu:
    request: 300m
    limit: 1000m
    perRequest: 0s
    perDial: 0s
  memory:
    request: 60Mi
    limit: 600Mi
    base: 13Mi
    perRequest: 60Ki
  hpa: null
  spread: random
  transport:
    dialTime: 50us
knative:
  target-burst-capacity: -1.0
  activator-capacity: 1.0
  ingress-balancing: random
function:
  overhead: 260us
  sidecar:
    cpu:
      perRequest: 0s
calibration:
  routersim: 0.2.0
  range: {rps: [156.0, 350.0], in_flight: [30.0, 36.0], rps_per_pod: [31.2, 70.0], in_flight_per_pod: [6.0, 7.19], rps_per_replica: [77.9, 175.0]}  # the lightest and heaviest load of the fit
  residuals: {latency: 0.029, tail: 0.051, throughput: 0.022}  # error on tests left out: 0.05 is about 5%
  tested:
    proxy.cpu.cores: [2]
    proxy.cpu.limit: [1000m]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [4]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [null]
    function.server.processes: [null]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [open, closed]
  replaces:
    network.clientRtt: 0.5ms
    network.podRtt: 0.2ms
  values:
    network.clientRtt: {origin: fitted, source: fitted to knative-activator-loopback, value: 876.4us, low: 12.95us, high: 1.773ms, note: 'the data cannot pin it down: anything from 12.95us to 1.773ms fits'}
    network.podRtt: {origin: fitted, source: fitted to knative-activator-loopback, value: 410.3us, low: 15.85us, high: 657.5us, note: 'the data cannot pin it down: anything from 15.85us to 657.5us fits'}
    proxy.cpu.request: {origin: default, source: knative-1.23.yaml}
    proxy.cpu.limit: {origin: default, source: knative-1.23.yaml}
    proxy.cpu.perRequest: {origin: default, source: assumed in knative-activator-loopback.yaml}
    proxy.cpu.perDial: {origin: default, source: assumed in knative-activator-loopback.yaml}
    proxy.memory.request: {origin: default, source: knative-1.23.yaml}
    proxy.memory.limit: {origin: default, source: knative-1.23.yaml}
    proxy.memory.base: {origin: default, source: knative-1.23.yaml}
    proxy.memory.perRequest: {origin: default, source: knative-1.23.yaml}
    proxy.transport.maxIdleConns: {origin: default, source: knative-1.23.yaml}
    proxy.transport.maxIdleConnsPerHost: {origin: default, source: knative-1.23.yaml}
    proxy.transport.idleConnTimeout: {origin: default, source: knative-1.23.yaml}
    proxy.termination.preStop: {origin: default, source: knative-1.23.yaml}
    proxy.termination.drain: {origin: default, source: knative-1.23.yaml}
    function.sidecar.cpu.request: {origin: default, source: knative-1.23.yaml}
    function.sidecar.cpu.perRequest: {origin: default, source: assumed in knative-activator-loopback.yaml}
    function.sidecar.memory.base: {origin: default, source: knative-1.23.yaml}
    function.sidecar.memory.perRequest: {origin: default, source: knative-1.23.yaml}
    function.termination.quietPeriod: {origin: default, source: knative-1.23.yaml}
    function.termination.drain: {origin: default, source: knative-1.23.yaml}
    knative.target-burst-capacity: {origin: measured, source: stated in knative-activator-loopback}
    knative.activator-capacity: {origin: measured, source: stated in knative-activator-loopback}
    knative.ingress-balancing: {origin: measured, source: stated in knative-activator-loopback}
    proxy.spread: {origin: measured, source: stated in knative-activator-loopback}
    proxy.transport.dialTime: {origin: default, source: assumed in knative-activator-loopback.yaml}
    function.overhead: {origin: measured, source: stated in knative-activator-loopback}
    proxy.replicas: {origin: default}
    proxy.cpu.cores: {origin: default}
    function.serviceTime: {origin: default}
  draws:
    network.clientRtt: [1.419ms, 74.61us, 23.18us, 1.088ms, 633us, 10.14us, 1.355ms, 56.4us, 10.42us, 1.248ms, 10.7us, 14.1us, 1.344ms, 12.6us, 10.15us, 10.83us, 1.494ms, 10.78us, 12.13us, 13.65us, 1.565ms, 19.43us, 13.57us, 10.59us]
    network.podRtt: [500.1us, 28.66us, 221.2us, 148.1us, 563.2us, 77.76us, 119us, 560.4us, 45.68us, 367.1us, 548.2us, 80.08us, 223.5us, 552.2us, 22.54us, 469us, 240.3us, 10.41us, 539.7us, 111.1us, 257us, 588.9us, 56.54us, 437.1us]
