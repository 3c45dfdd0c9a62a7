# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: The same Go reverse proxy with no added work
model: go-proxy-loopback
proxy:
  ports: null
  cpu:
    perRequest: 121.2us
    perDial: 79.59us
    cores: 1
    idle: 15.46m
  transport:
    dialTime: 50us
calibration:
  routersim: 0.2.0
  range: {rps: [700.0, 700.0], rps_per_pod: [175.0, 175.0], rps_per_replica: [700.0, 700.0]}  # the lightest and heaviest load of the fit
  residuals: {cpu: 0.056}  # error on tests left out: 0.05 is about 5%
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [4]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [null]
    function.server.processes: [null]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [open]
  replaces:
    proxy.cpu.perRequest: 100us
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to go-proxy-plain, value: 121.2us, low: 98.75us, high: 134us}
    proxy.cpu.perDial: {origin: fitted, source: fitted to go-proxy-loopback, value: 79.59us, low: 48.42us, high: 105.6us, note: 'the data cannot pin it down: anything from 48.42us to 105.6us fits'}
    proxy.cpu.idle: {origin: fitted, source: fitted to go-proxy-loopback, value: 15.46m, low: 11.89m, high: 19.21m}
    network.clientRtt: {origin: fitted, source: fitted to go-proxy-loopback, value: 10us, low: 10us, high: 60.61us, note: 'the data cannot pin it down: anything from 10us to 60.61us fits; it sits on its lower bound, 10us; widen the bound, or look for a setting that is wrong'}
    network.podRtt: {origin: default, source: assumed in go-proxy-loopback.yaml}
    proxy.cpu.cores: {origin: measured, source: stated in go-proxy-loopback}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in go-proxy-loopback}
    proxy.transport.maxIdleConnsPerHost: {origin: measured, source: stated in go-proxy-loopback}
    proxy.transport.dialTime: {origin: measured, source: stated in go-proxy-loopback}
    function.pods: {origin: measured, source: stated in go-proxy-loopback}
    function.serviceTime: {origin: measured, source: stated in go-proxy-loopback}
    function.overhead: {origin: measured, source: stated in go-proxy-loopback}
    proxy.replicas: {origin: default, source: go-proxy-loopback.yaml}
  draws:
    proxy.cpu.perRequest: [134us, 98.3us, 112us, 132.3us, 109.2us, 131us, 108.8us, 130.7us, 108.8us, 130.8us, 108.4us, 130.5us, 108.9us, 130.8us, 108.9us, 130.8us, 108.4us, 130.5us, 109us, 131us, 109us, 130.7us, 108us, 130.3us]
    proxy.cpu.perDial: [104.3us, 44.51us, 71.96us, 76.92us, 102.6us, 84.81us, 87.62us, 67.53us, 63.91us, 40.65us, 76.28us, 107.5us, 84.14us, 76.46us, 58.12us, 102.8us, 50.45us, 79.85us, 78.78us, 66.98us, 98.84us, 69.93us, 58.19us, 91.15us]
    proxy.cpu.idle: [15.03m, 14.02m, 12.59m, 17.74m, 17.86m, 12.19m, 18.1m, 17.02m, 13.68m, 12.64m, 17.63m, 14.97m, 17.52m, 17.71m, 12.03m, 16.94m, 16.14m, 12.69m, 17.07m, 12.7m, 16.61m, 15.41m, 12.61m, 17.9m]
    network.clientRtt: [10.76us, 10.76us, 35.5us, 10.79us, 45.6us, 10.19us, 10.41us, 50.06us, 49.12us, 10.02us, 13.05us, 18.05us, 56.1us, 13.57us, 11.62us, 13.78us, 31.26us, 50.99us, 38.72us, 11.45us, 21.02us, 31.03us, 17.79us, 49us]
