# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: The recorded server go-mixed on one core, behind a Go proxy
model: go-proxy
network:
  clientRtt: 87.56us
  podRtt: 50us
proxy:
  ports: null
  cpu:
    perRequest: 206.6us
    perDial: 79.59us
    cores: 1
    perWake: 18.57us
  transport:
    maxIdleConns: 0
    dialTime: 50us
function:
  pods: 1
  server:
    kind: go
    processes: 1
  cpu:
    cores: 1
    perRequest: {lognormal: {mean: 999.4us, sigma: 1.512}}
    gc:
      share: 0.08
      cycle: 11.75ms
    perWake: 55.41us
  serviceTime: 0s
calibration:
  routersim: 0.2.0
  range: {rps: [913.0, 1070.0], in_flight: [2.0, 64.0], rps_per_pod: [913.0, 1070.0], in_flight_per_pod: [2.0, 64.0], rps_per_replica: [913.0, 1070.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.11, latency: 0.13, tail: 0.19, cpu: 0.12}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.067
  structures:
    - name: pod-cpu/go/no-wait
      description: the pod's CPU, under Go's scheduler
      weight: 1.0
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [1]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [go]
    function.server.processes: [1]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed]
  replaces:
    network.clientRtt: 0.1ms
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to go-mixed, value: 206.6us, low: 170.3us, high: 252.5us}
    proxy.cpu.perWake: {origin: fitted, source: fitted to go-mixed, value: 18.57us, low: 4.075us, high: 88.12us}
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to go-mixed, value: 999.4us, low: 868.3us, high: 1.143ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to go-mixed, value: 1.512, low: 1.393, high: 1.655}
    function.cpu.perWake: {origin: fitted, source: fitted to go-mixed, value: 55.41us, low: 16.96us, high: 197.5us}
    function.cpu.gc.cycle: {origin: fitted, source: fitted to go-mixed, value: 11.75ms, low: 7.357ms, high: 19.45ms}
    network.clientRtt: {origin: fitted, source: fitted to go-mixed, value: 87.56us, low: 21.91us, high: 377.3us}
    function.cpu.gc.share: {origin: fitted, source: fitted to go-mixed, value: 0.08}
    function.serviceTime: {origin: fitted, source: fitted to go-mixed, value: 0s}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
    network.podRtt: {origin: measured, source: stated in go-mixed}
    proxy.cpu.cores: {origin: measured, source: stated in go-mixed}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in go-mixed}
    proxy.transport.dialTime: {origin: measured, source: stated in go-mixed}
    function.pods: {origin: measured, source: stated in go-mixed}
    function.server.kind: {origin: measured, source: stated in go-mixed}
    function.server.processes: {origin: measured, source: stated in go-mixed}
    function.cpu.cores: {origin: measured, source: stated in go-mixed}
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [246.3us, 175.6us, 210.2us, 194.7us, 213.1us, 223.2us, 190.2us, 242.9us, 224.7us, 186.8us, 173.6us, 190.3us, 196.9us, 221.9us, 192.6us, 160.4us, 260.5us, 199.9us, 223.4us, 199.1us, 211.1us, 232.5us, 195.8us, 208.4us]
    proxy.cpu.perWake: [17.25us, 28.72us, 11.36us, 34.73us, 51.65us, 22.82us, 59.41us, 7.384us, 21.02us, 13.31us, 48.14us, 23.34us, 7.728us, 88.12us, 36.92us, 80.09us, 3.213us, 4.075us, 11.55us, 14.31us, 8.769us, 6.695us, 91.04us, 40.4us]
    function.cpu.perRequest.lognormal.mean: [1.13ms, 870.9us, 996.8us, 986.1us, 1.009ms, 1.019ms, 1.025ms, 1.015ms, 1.139ms, 846.1us, 914.7us, 1.044ms, 997.1us, 1.127ms, 983.1us, 991.5us, 1.147ms, 969.6us, 1.075ms, 955.6us, 871.3us, 954.4us, 961.9us, 997.1us]
    function.cpu.perRequest.lognormal.sigma: [1.514, 1.516, 1.53, 1.465, 1.529, 1.577, 1.572, 1.391, 1.496, 1.53, 1.426, 1.38, 1.632, 1.603, 1.539, 1.481, 1.461, 1.555, 1.478, 1.661, 1.442, 1.458, 1.535, 1.514]
    function.cpu.perWake: [58.08us, 73.13us, 98.57us, 24.28us, 92.25us, 29.94us, 161.8us, 120.9us, 87.44us, 139.5us, 22.65us, 29.35us, 44.71us, 35.16us, 185.6us, 89.09us, 79.69us, 26.24us, 229.2us, 54.34us, 43.99us, 62.65us, 199.9us, 52.52us]
    function.cpu.gc.cycle: [12.15ms, 12.65ms, 11.95ms, 11.26ms, 16.18ms, 9.74ms, 8.264ms, 10.74ms, 15.63ms, 17.98ms, 11.52ms, 15.25ms, 9.918ms, 16.23ms, 10.92ms, 7.644ms, 9.997ms, 11.98ms, 15.52ms, 11.44ms, 19.56ms, 6.512ms, 12.3ms, 10.36ms]
    network.clientRtt: [121.1us, 136.9us, 123.2us, 131.2us, 24.38us, 263.9us, 175.8us, 45.23us, 311.5us, 111.9us, 259.1us, 15.35us, 87.67us, 59.39us, 355.5us, 102.7us, 48.04us, 368us, 36.89us, 47.45us, 67.94us, 73.12us, 34.94us, 470.3us]
