# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Calibrated on the measurements of my"
model: go-proxy
proxy:
  cpu:
    perRequest: 834.2us
    perDial: 78.3us
  transport:
    maxIdleConns: 1000
    maxIdleConnsPerHost: 100
function:
  pods: 4
  serviceTime: {lognormal: {mean: 20.75ms, sigma: 0.3977}}
calibration:
  range: {rps: [231.0, 1200.0], in_flight: [5.0, 60.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.0094, latency: 0.0093, tail: 0.042}  # unexplained error: 0.05 is about 5%
  values:
    function.serviceTime.lognormal.mean: {origin: fitted, source: "fitted to my", value: 20.75ms, low: 20.56ms, high: 20.95ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: "fitted to my", value: 0.3977, low: 0.3704, high: 0.4183}
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to my", value: 834.2us, low: 824.8us, high: 841.6us}
    proxy.cpu.perDial: {origin: default, source: "taken from the model go-proxy-plain"}
    proxy.transport.maxIdleConns: {origin: default, source: "assumed in my.yaml"}
    proxy.transport.maxIdleConnsPerHost: {origin: default, source: "assumed in my.yaml"}
    function.pods: {origin: default, source: "assumed in my.yaml"}
    network.clientRtt: {origin: default}
    network.podRtt: {origin: default}
    proxy.replicas: {origin: default}
    proxy.cpu.cores: {origin: default}
  draws:
    function.serviceTime.lognormal.mean: [20.82ms, 20.74ms, 20.58ms, 20.87ms, 20.82ms, 20.83ms, 20.53ms, 20.79ms, 20.76ms, 20.92ms, 20.58ms, 20.71ms, 20.89ms, 20.89ms, 20.65ms, 20.57ms, 20.8ms, 20.9ms, 20.85ms, 20.66ms, 20.57ms, 20.89ms, 20.88ms, 20.63ms]
    function.serviceTime.lognormal.sigma: [0.393, 0.4096, 0.3811, 0.38, 0.3883, 0.418, 0.3916, 0.3928, 0.4181, 0.3865, 0.3855, 0.3832, 0.412, 0.3782, 0.4014, 0.3801, 0.4096, 0.3823, 0.4149, 0.3808, 0.4002, 0.3781, 0.4144, 0.3887]
    proxy.cpu.perRequest: [830.4us, 835.2us, 832us, 839.2us, 823.3us, 832.8us, 832.3us, 840.5us, 831.3us, 828.2us, 827.3us, 838.5us, 834.3us, 829.3us, 824.8us, 837us, 838.6us, 835.5us, 829.3us, 825us, 838.4us, 837.7us, 830.7us, 825.2us]
