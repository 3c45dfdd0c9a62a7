# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "The same Go reverse proxy with no added work"
model: go-proxy-loopback
proxy:
  cpu:
    perRequest: 121.4us
    perDial: 78.55us
    cores: 1
    idle: 15.3m
  transport:
    dialTime: 50us
calibration:
  range: {rps: [700.0, 700.0], in_flight: [28.6, 28.6]}  # the lightest and heaviest load of the fit
  residuals: {cpu: 0.082}  # unexplained error: 0.05 is about 5%
  values:
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to go-proxy-plain", value: 121.4us, low: 98.95us, high: 134.3us}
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
    proxy.replicas: {origin: default, source: go-proxy-loopback.yaml}
  draws:
    proxy.cpu.perRequest: [127.7us, 107.3us, 130.3us, 109us, 130.9us, 109us, 131us, 109.1us, 130.9us, 109.1us, 131.2us, 109.2us, 130.7us, 108.6us, 130.7us, 109.2us, 131.2us, 109.3us, 130.6us, 108.6us, 130.6us, 109.3us, 131.3us, 109.3us]
    proxy.cpu.perDial: [105.2us, 75.69us, 57.31us, 45.95us, 87.38us, 87us, 85.94us, 92.27us, 47.76us, 81.46us, 96.55us, 67.92us, 104us, 54.68us, 64.35us, 74.94us, 78.5us, 58.1us, 62.9us, 117us, 71.23us, 83.09us, 65.62us, 76.43us]
    proxy.cpu.idle: [16.19m, 12.33m, 14.81m, 13.73m, 17.31m, 18.44m, 12.73m, 14.82m, 13.62m, 12.26m, 17.02m, 16.26m, 18.54m, 16.3m, 11.6m, 14.77m, 16.75m, 16.36m, 11.87m, 16.59m, 14.05m, 17.69m, 16.06m, 14.21m]
    network.clientRtt: [14.21us, 43.99us, 15.72us, 28.41us, 52.44us, 11.72us, 11.13us, 11.99us, 10.08us, 33.72us, 28.01us, 55.98us, 13.07us, 10.25us, 14.47us, 33.42us, 43.32us, 10.15us, 22.37us, 10.03us, 31.04us, 40.23us, 12us, 24.06us]
