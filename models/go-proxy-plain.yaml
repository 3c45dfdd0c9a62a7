# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "The same Go reverse proxy with no added work"
model: go-proxy-loopback
proxy:
  cpu:
    perRequest: 121.5us
    perDial: 78.3us
    cores: 1
    idle: 15.28m
  transport:
    dialTime: 50us
calibration:
  range: {rps: [700.0, 700.0], in_flight: [28.6, 28.6]}  # the lightest and heaviest load of the fit
  residuals: {cpu: 0.082}  # unexplained error: 0.05 is about 5%
  values:
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to go-proxy-plain", value: 121.5us, low: 99.04us, high: 134.4us}
    proxy.cpu.perDial: {origin: fitted, source: "fitted to go-proxy-loopback", value: 78.3us, low: 46.66us, high: 104.9us, note: "the data cannot pin it down: anything from 46.65us to 104.9us fits"}
    proxy.cpu.idle: {origin: fitted, source: "fitted to go-proxy-loopback", value: 15.28m, low: 11.67m, high: 18.68m}
    network.clientRtt: {origin: fitted, source: "fitted to go-proxy-loopback", value: 10us, low: 10us, high: 48.39us, note: "the data cannot pin it down: anything from 10.78us to 48.4us fits; it sits on its lower bound, 10us; widen the bound, or look for a setting that is wrong"}
    network.podRtt: {origin: default, source: "assumed in go-proxy-loopback"}
    proxy.cpu.cores: {origin: measured, source: "stated in go-proxy-loopback"}
    proxy.transport.maxIdleConns: {origin: measured, source: "stated in go-proxy-loopback"}
    proxy.transport.maxIdleConnsPerHost: {origin: measured, source: "stated in go-proxy-loopback"}
    proxy.transport.dialTime: {origin: measured, source: "stated in go-proxy-loopback"}
    function.pods: {origin: measured, source: "stated in go-proxy-loopback"}
    function.serviceTime: {origin: measured, source: "stated in go-proxy-loopback"}
    function.overhead: {origin: measured, source: "stated in go-proxy-loopback"}
    proxy.replicas: {origin: default, source: go-proxy-loopback.yaml}
  draws:
    proxy.cpu.perRequest: [112.1us, 132.5us, 109.3us, 131.1us, 108.9us, 131us, 109.1us, 131.1us, 108.7us, 130.8us, 109.1us, 131us, 109.1us, 131.3us, 109.2us, 131us, 108.3us, 130.5us, 109.3us, 131.4us, 108.2us, 130.3us, 109.3us, 131.4us]
    proxy.cpu.perDial: [44.49us, 57.19us, 74.15us, 100.6us, 85.94us, 66.06us, 97.6us, 45.6us, 87.23us, 82.17us, 92.71us, 81.76us, 49.09us, 60.79us, 96.62us, 94.38us, 74.54us, 41.99us, 79.67us, 76.58us, 94.15us, 89.27us, 59.65us, 77.78us]
    proxy.cpu.idle: [13.52m, 12.87m, 13.1m, 15.28m, 18.25m, 17.44m, 14.43m, 11.83m, 14.78m, 12.81m, 15.4m, 18.62m, 12.83m, 16.39m, 14.97m, 18.62m, 13.05m, 14.12m, 16.9m, 12.47m, 18.96m, 14.55m, 15.62m, 15.24m]
    network.clientRtt: [12.3us, 45.35us, 10.42us, 19.64us, 34.39us, 11.14us, 11.21us, 24.78us, 45.82us, 12.72us, 20.84us, 12.13us, 10.71us, 44.78us, 32.1us, 12.56us, 24.98us, 19.37us, 47.6us, 10.65us, 15.38us, 23.24us, 18.09us, 28.99us]
