# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: A real Go reverse proxy on one core that spins for 500 us on each request, over loopback
model: go-proxy
network:
  clientRtt: 10us
  podRtt: 100us
proxy:
  ports: null
  cpu:
    perRequest: 609.3us
    perDial: 79.59us
    cores: 1
    idle: 15.46m
  transport:
    maxIdleConns: 0
    maxIdleConnsPerHost: 1000
    dialTime: 50us
function:
  pods: 4
  serviceTime: {lognormal: {mean: 40ms, sigma: 0.25}}
  overhead: 500us
calibration:
  routersim: 0.2.0
  range: {rps: [89.2, 1000.0], in_flight: [1.0, 41.5], rps_per_pod: [30.0, 700.0], in_flight_per_pod: [1.0, 16.0], rps_per_replica: [89.2, 1000.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.014, latency: 0.018, tail: 0.036, cpu: 0.043, ratios: 0.095}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.03
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false, true]
    function.cpu.cores: [4]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [null]
    function.server.processes: [null]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed, open]
  replaces:
    network.clientRtt: 0.2ms
    proxy.cpu.perRequest: 600us
    proxy.cpu.perDial: 100us
    proxy.cpu.idle: 10m
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to go-proxy-loopback, value: 609.3us, low: 582.8us, high: 630.6us}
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
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [601.6us, 610.1us, 603us, 598us, 626.2us, 617.4us, 610.4us, 598.3us, 585us, 618.5us, 618.3us, 594.9us, 605.2us, 583us, 632.1us, 603us, 621.7us, 606.5us, 624.7us, 593.5us, 594.3us, 597.5us, 622.8us, 608.4us]
    proxy.cpu.perDial: [91.15us, 58.19us, 69.93us, 98.84us, 66.98us, 78.78us, 79.85us, 50.45us, 102.8us, 58.12us, 76.46us, 84.14us, 107.5us, 76.28us, 40.65us, 63.91us, 67.53us, 87.62us, 84.81us, 102.6us, 76.92us, 71.96us, 44.51us, 104.3us]
    proxy.cpu.idle: [17.9m, 12.61m, 15.41m, 16.61m, 12.7m, 17.07m, 12.69m, 16.14m, 16.94m, 12.03m, 17.71m, 17.52m, 14.97m, 17.63m, 12.64m, 13.68m, 17.02m, 18.1m, 12.19m, 17.86m, 17.74m, 12.59m, 14.02m, 15.03m]
    network.clientRtt: [49us, 17.79us, 31.03us, 21.02us, 11.45us, 38.72us, 50.99us, 31.26us, 13.78us, 11.62us, 13.57us, 56.1us, 18.05us, 13.05us, 10.02us, 49.12us, 50.06us, 10.41us, 10.19us, 45.6us, 10.79us, 35.5us, 10.76us, 10.76us]
