# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Calibrated on the measurements of my"
model: go-proxy
proxy:
  cpu:
    perRequest: 834us
    perDial: 78.55us
  transport:
    maxIdleConns: 1000
    maxIdleConnsPerHost: 100
function:
  pods: 4
  serviceTime: {lognormal: {mean: 20.75ms, sigma: 0.3982}}
calibration:
  range: {rps: [231.0, 1200.0], in_flight: [5.0, 60.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.0093, latency: 0.0092, tail: 0.042}  # unexplained error: 0.05 is about 5%
  values:
    function.serviceTime.lognormal.mean: {origin: fitted, source: "fitted to my", value: 20.75ms, low: 20.55ms, high: 20.95ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: "fitted to my", value: 0.3982, low: 0.3699, high: 0.4179}
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to my", value: 834us, low: 825.1us, high: 841.5us}
    proxy.cpu.perDial: {origin: default, source: "taken from the model go-proxy-plain"}
    proxy.transport.maxIdleConns: {origin: default, source: "assumed in my.yaml"}
    proxy.transport.maxIdleConnsPerHost: {origin: default, source: "assumed in my.yaml"}
    function.pods: {origin: default, source: "assumed in my.yaml"}
    network.clientRtt: {origin: default}
    network.podRtt: {origin: default}
    proxy.replicas: {origin: default}
    proxy.cpu.cores: {origin: default}
  draws:
    function.serviceTime.lognormal.mean: [20.72ms, 20.8ms, 20.66ms, 20.97ms, 20.68ms, 20.75ms, 20.57ms, 20.74ms, 20.91ms, 20.82ms, 20.63ms, 20.58ms, 20.82ms, 20.96ms, 20.77ms, 20.64ms, 20.68ms, 20.89ms, 20.62ms, 20.82ms, 20.84ms, 20.54ms, 20.74ms, 20.83ms]
    function.serviceTime.lognormal.sigma: [0.388, 0.4109, 0.3883, 0.3891, 0.3873, 0.419, 0.3872, 0.377, 0.3884, 0.4179, 0.3939, 0.3906, 0.3673, 0.4031, 0.4004, 0.4032, 0.3699, 0.393, 0.3953, 0.413, 0.3774, 0.3869, 0.3806, 0.4144]
    proxy.cpu.perRequest: [835.4us, 832.8us, 825.1us, 832.4us, 839.8us, 835.2us, 828.5us, 838.6us, 827.6us, 834.8us, 824.3us, 838.1us, 833.4us, 835.3us, 823us, 834.4us, 830.1us, 838.6us, 837.8us, 828.1us, 827.6us, 827.3us, 840.2us, 836us]
