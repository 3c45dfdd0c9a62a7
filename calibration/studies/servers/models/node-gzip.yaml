# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: The recorded server node-gzip on one core, behind a Go proxy
model: go-proxy
network:
  clientRtt: 100us
  podRtt: 50us
proxy:
  ports: null
  cpu:
    perRequest: 191.2us
    perDial: 79.59us
    cores: 1
    perWake: 52.08us
  transport:
    maxIdleConns: 0
    dialTime: 50us
function:
  pods: 1
  server:
    kind: node
    processes: 1
  cpu:
    cores: 1
    perRequest: {lognormal: {mean: 1.053ms, sigma: 1.129}}
    gc:
      share: 0.08
      cycle: 6.097ms
    perWake: 151.6us
  serviceTime: {lognormal: {mean: 11.28ms, sigma: 0.6289}}
calibration:
  routersim: 0.2.0
  range: {rps: [147.0, 1020.0], in_flight: [2.0, 64.0], rps_per_pod: [147.0, 1020.0], in_flight_per_pod: [2.0, 64.0], rps_per_replica: [147.0, 1020.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.12, latency: 0.19, tail: 0.095, cpu: 0.32}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.12
  structures:
    - name: pod-cpu/node
      description: the pod's CPU, under an event loop
      weight: 1.0
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [1]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [node]
    function.server.processes: [1]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed]
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to node-gzip, value: 191.2us, low: 151.1us, high: 242.1us}
    proxy.cpu.perWake: {origin: fitted, source: fitted to node-gzip, value: 52.08us, low: 33.82us, high: 80.85us}
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to node-gzip, value: 1.053ms, low: 851.5us, high: 1.293ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to node-gzip, value: 1.129, low: 0.9848, high: 1.309}
    function.cpu.perWake: {origin: fitted, source: fitted to node-gzip, value: 151.6us, low: 79.67us, high: 289.9us}
    function.cpu.gc.cycle: {origin: fitted, source: fitted to node-gzip, value: 6.097ms, low: 2.252ms, high: 15.42ms}
    function.serviceTime.lognormal.mean: {origin: fitted, source: fitted to node-gzip, value: 11.28ms, low: 10.2ms, high: 12.41ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: fitted to node-gzip, value: 0.6289, low: 0.5837, high: 0.6783}
    function.cpu.gc.share: {origin: fitted, source: fitted to node-gzip, value: 0.08}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
    network.clientRtt: {origin: measured, source: stated in node-gzip}
    network.podRtt: {origin: measured, source: stated in node-gzip}
    proxy.cpu.cores: {origin: measured, source: stated in node-gzip}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in node-gzip}
    proxy.transport.dialTime: {origin: measured, source: stated in node-gzip}
    function.pods: {origin: measured, source: stated in node-gzip}
    function.server.kind: {origin: measured, source: stated in node-gzip}
    function.server.processes: {origin: measured, source: stated in node-gzip}
    function.cpu.cores: {origin: measured, source: stated in node-gzip}
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [239.1us, 151.8us, 198.8us, 171.2us, 210.6us, 175.5us, 215.8us, 170.4us, 157.7us, 220.7us, 200.6us, 200.2us, 152.4us, 201.4us, 203.2us, 177.4us, 229.3us, 158.4us, 194us, 260.7us, 189us, 166.5us, 231.8us, 208.5us]
    proxy.cpu.perWake: [47.55us, 59.39us, 50.49us, 65.77us, 47.77us, 41.98us, 62.94us, 69.12us, 47.4us, 54.91us, 38.21us, 30.67us, 80.84us, 37.16us, 70.87us, 56.62us, 39.66us, 51.7us, 39.52us, 43.24us, 53.61us, 60.96us, 41.07us, 74.79us]
    function.cpu.perRequest.lognormal.mean: [1.285ms, 857.2us, 1.074ms, 982.3us, 1.176ms, 906.5us, 1.101ms, 1.006ms, 928.7us, 1.177ms, 1.141ms, 973.2us, 911us, 1.092ms, 1.148ms, 850.5us, 1.132ms, 928.3us, 1.067ms, 1.414ms, 1.103ms, 993.4us, 1.202ms, 1.272ms]
    function.cpu.perRequest.lognormal.sigma: [1.138, 1.115, 1.07, 1.174, 1.166, 1.151, 1.119, 1.101, 1.188, 1.228, 0.982, 0.9628, 1.09, 1.255, 1.073, 1.189, 1.079, 0.9972, 1.277, 1.057, 1.359, 1.088, 1.15, 1.208]
    function.cpu.perWake: [133.2us, 191.1us, 151.4us, 157.1us, 193.4us, 167.5us, 236.7us, 220.6us, 199.8us, 94.6us, 79.44us, 114us, 93.01us, 122.9us, 254.7us, 232.7us, 99.89us, 241.3us, 121.8us, 87.31us, 195.1us, 109.2us, 251.4us, 193.9us]
    function.cpu.gc.cycle: [6.814ms, 7.148ms, 9.091ms, 3.806ms, 4.334ms, 10.76ms, 6.048ms, 13.15ms, 6.856ms, 8.699ms, 12.65ms, 5.731ms, 6.964ms, 1.941ms, 4.33ms, 2.899ms, 18.93ms, 11.84ms, 3.81ms, 5.712ms, 1.552ms, 13.36ms, 11.12ms, 4.994ms]
    function.serviceTime.lognormal.mean: [11.16ms, 11.44ms, 11.21ms, 11.4ms, 11.07ms, 11.09ms, 12.35ms, 11.07ms, 11.73ms, 11.02ms, 11.5ms, 10.56ms, 11.42ms, 10.08ms, 11.83ms, 11.97ms, 10.85ms, 11.26ms, 11.7ms, 10.98ms, 9.844ms, 11.28ms, 11.85ms, 12.28ms]
    function.serviceTime.lognormal.sigma: [0.6257, 0.6358, 0.6271, 0.6234, 0.644, 0.6462, 0.6148, 0.6201, 0.5794, 0.5941, 0.6565, 0.628, 0.6476, 0.6202, 0.6591, 0.6189, 0.6545, 0.6914, 0.6218, 0.6499, 0.6101, 0.6012, 0.6138, 0.6271]
