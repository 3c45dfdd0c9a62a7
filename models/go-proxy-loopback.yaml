# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "A real Go reverse proxy on one core that spins for 500 us on each request, over loopback"
model: go-proxy
network:
  clientRtt: 10us
  podRtt: 100us
proxy:
  cpu:
    perRequest: 609.7us
    perDial: 78.55us
    cores: 1
    idle: 15.3m
  transport:
    maxIdleConns: 0
    maxIdleConnsPerHost: 1000
    dialTime: 50us
function:
  pods: 4
  serviceTime: {lognormal: {mean: 40ms, sigma: 0.25}}
  overhead: 500us
calibration:
  range: {rps: [89.0, 1000.0], in_flight: [1.0, 41.5]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.0054, latency: 0.0041, tail: 0.031, cpu: 0.03, ratios: 0.023}  # unexplained error: 0.05 is about 5%
  values:
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to go-proxy-loopback", value: 609.7us, low: 582.4us, high: 630.9us}
    proxy.cpu.perDial: {origin: fitted, source: "fitted to go-proxy-loopback", value: 78.55us, low: 45.95us, high: 104.3us, note: "the data cannot pin it down: anything from 45.95us to 104.3us fits"}
    proxy.cpu.idle: {origin: fitted, source: "fitted to go-proxy-loopback", value: 15.3m, low: 11.8m, high: 18.91m}
    network.clientRtt: {origin: fitted, source: "fitted to go-proxy-loopback", value: 10us, low: 10us, high: 53.02us, note: "the data cannot pin it down: anything from 10us to 53.02us fits; it sits on its lower bound, 10us; widen the bound, or look for a setting that is wrong"}
    network.podRtt: {origin: default, source: "assumed in go-proxy-loopback.yaml"}
    proxy.cpu.cores: {origin: measured, source: "stated in go-proxy-loopback"}
    proxy.transport.maxIdleConns: {origin: measured, source: "stated in go-proxy-loopback"}
    proxy.transport.maxIdleConnsPerHost: {origin: measured, source: "stated in go-proxy-loopback"}
    proxy.transport.dialTime: {origin: measured, source: "stated in go-proxy-loopback"}
    function.pods: {origin: measured, source: "stated in go-proxy-loopback"}
    function.serviceTime: {origin: measured, source: "stated in go-proxy-loopback"}
    function.overhead: {origin: measured, source: "stated in go-proxy-loopback"}
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [614.9us, 607.9us, 598.8us, 593.7us, 593.8us, 632.5us, 611.2us, 613.3us, 587.7us, 624.1us, 604us, 603.6us, 609.8us, 576.2us, 615.2us, 621.8us, 623.5us, 599us, 594.7us, 596.3us, 605.1us, 633.5us, 618.6us, 599us]
    proxy.cpu.perDial: [76.43us, 65.62us, 83.09us, 71.23us, 117us, 62.9us, 58.1us, 78.5us, 74.94us, 64.35us, 54.68us, 104us, 67.92us, 96.55us, 81.46us, 47.76us, 92.27us, 85.94us, 87us, 87.38us, 45.95us, 57.31us, 75.69us, 105.2us]
    proxy.cpu.idle: [14.21m, 16.06m, 17.69m, 14.05m, 16.59m, 11.87m, 16.36m, 16.75m, 14.77m, 11.6m, 16.3m, 18.54m, 16.26m, 17.02m, 12.26m, 13.62m, 14.82m, 12.73m, 18.44m, 17.31m, 13.73m, 14.81m, 12.33m, 16.19m]
    network.clientRtt: [24.06us, 12us, 40.23us, 31.04us, 10.03us, 22.37us, 10.15us, 43.32us, 33.42us, 14.47us, 10.25us, 13.07us, 55.98us, 28.01us, 33.72us, 10.08us, 11.99us, 11.13us, 11.72us, 52.44us, 28.41us, 15.72us, 43.99us, 14.21us]
