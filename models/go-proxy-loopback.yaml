# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "A real Go reverse proxy on one core that spins for 500 us on each request, over loopback"
model: go-proxy
network:
  clientRtt: 10us
  podRtt: 100us
proxy:
  cpu:
    perRequest: 609.9us
    perDial: 78.3us
    cores: 1
    idle: 15.28m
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
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to go-proxy-loopback", value: 609.9us, low: 583.2us, high: 629.9us}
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
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [611.1us, 605.3us, 592.2us, 594us, 628.4us, 602.3us, 618.9us, 590us, 585.2us, 614.3us, 604.2us, 629.2us, 597.5us, 619.7us, 600.2us, 596.9us, 630.8us, 616.2us, 597.1us, 606.9us, 583us, 627.8us, 620us, 610.8us]
    proxy.cpu.perDial: [77.78us, 59.65us, 89.27us, 94.15us, 76.58us, 79.67us, 41.99us, 74.54us, 94.38us, 96.62us, 60.79us, 49.09us, 81.76us, 92.71us, 82.17us, 87.23us, 45.6us, 97.6us, 66.06us, 85.94us, 100.6us, 74.15us, 57.19us, 44.49us]
    proxy.cpu.idle: [15.24m, 15.62m, 14.55m, 18.96m, 12.47m, 16.9m, 14.12m, 13.05m, 18.62m, 14.97m, 16.39m, 12.83m, 18.62m, 15.4m, 12.81m, 14.78m, 11.83m, 14.43m, 17.44m, 18.25m, 15.28m, 13.1m, 12.87m, 13.52m]
    network.clientRtt: [28.99us, 18.09us, 23.24us, 15.38us, 10.65us, 47.6us, 19.37us, 24.98us, 12.56us, 32.1us, 44.78us, 10.71us, 12.13us, 20.84us, 12.72us, 45.82us, 24.78us, 11.21us, 11.14us, 34.39us, 19.64us, 10.42us, 45.35us, 12.3us]
