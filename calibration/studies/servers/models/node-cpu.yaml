# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: The recorded server node-cpu on one core, behind a Go proxy
model: go-proxy
network:
  clientRtt: 483.5us
  podRtt: 50us
proxy:
  ports: null
  cpu:
    perRequest: 205.5us
    perDial: 79.59us
    cores: 1
    perWake: 19.01us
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
    perRequest: {lognormal: {mean: 1.164ms, sigma: 0.3115}}
    gc:
      share: 0.08
      cycle: 14.53ms
    perWake: 96.37us
  serviceTime: 0s
calibration:
  routersim: 0.2.0
  range: {rps: [820.0, 870.0], in_flight: [2.0, 64.0], rps_per_pod: [820.0, 870.0], in_flight_per_pod: [2.0, 64.0], rps_per_replica: [820.0, 870.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.046, latency: 0.051, tail: 0.28, cpu: 0.074}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.03
  structures:
    - name: pod-cpu/node/no-wait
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
  replaces:
    network.clientRtt: 0.1ms
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to node-cpu, value: 205.5us, low: 150us, high: 284.9us}
    proxy.cpu.perWake: {origin: fitted, source: fitted to node-cpu, value: 19.01us, low: 4.271us, high: 83.74us}
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to node-cpu, value: 1.164ms, low: 1.058ms, high: 1.278ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to node-cpu, value: 0.3115, low: 0.2366, high: 0.419}
    function.cpu.perWake: {origin: fitted, source: fitted to node-cpu, value: 96.37us, low: 27.84us, high: 332.5us}
    function.cpu.gc.cycle: {origin: fitted, source: fitted to node-cpu, value: 14.53ms, low: 10.91ms, high: 19.54ms}
    network.clientRtt: {origin: fitted, source: fitted to node-cpu, value: 483.5us, low: 264.8us, high: 874.7us}
    function.cpu.gc.share: {origin: fitted, source: fitted to node-cpu, value: 0.08}
    function.serviceTime: {origin: fitted, source: fitted to node-cpu, value: 0s}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
    network.podRtt: {origin: measured, source: stated in node-cpu}
    proxy.cpu.cores: {origin: measured, source: stated in node-cpu}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in node-cpu}
    proxy.transport.dialTime: {origin: measured, source: stated in node-cpu}
    function.pods: {origin: measured, source: stated in node-cpu}
    function.server.kind: {origin: measured, source: stated in node-cpu}
    function.server.processes: {origin: measured, source: stated in node-cpu}
    function.cpu.cores: {origin: measured, source: stated in node-cpu}
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [272.4us, 159.6us, 210.6us, 245.3us, 170.4us, 200.4us, 166.5us, 252.6us, 176.9us, 208.7us, 146.4us, 296.9us, 235.6us, 198.3us, 185.8us, 219.1us, 157.7us, 261.8us, 202.7us, 196.9us, 151.3us, 273.6us, 181.7us, 183.7us]
    proxy.cpu.perWake: [10.64us, 64.9us, 20.44us, 11.23us, 51.42us, 30.94us, 36.52us, 8.45us, 20.18us, 21.81us, 117.6us, 4.652us, 13.25us, 23.24us, 33.1us, 11.6us, 63.76us, 5.992us, 29.63us, 18.33us, 102.8us, 3.772us, 13.61us, 18.23us]
    function.cpu.perRequest.lognormal.mean: [1.246ms, 1.074ms, 1.158ms, 1.18ms, 1.164ms, 1.189ms, 1.172ms, 1.219ms, 1.015ms, 1.178ms, 1.201ms, 1.154ms, 1.275ms, 1.232ms, 1.155ms, 1.112ms, 1.066ms, 1.176ms, 1.27ms, 1.172ms, 1.099ms, 1.105ms, 1.084ms, 1.137ms]
    function.cpu.perRequest.lognormal.sigma: [0.3019, 0.3349, 0.351, 0.2862, 0.3149, 0.2448, 0.2951, 0.329, 0.3297, 0.4283, 0.3359, 0.3294, 0.2807, 0.2534, 0.4123, 0.3602, 0.2854, 0.2393, 0.2836, 0.2802, 0.3406, 0.3634, 0.2541, 0.4009]
    function.cpu.perWake: [105.4us, 164.2us, 159.7us, 165.6us, 47.78us, 26.17us, 298us, 18.06us, 58.07us, 54.32us, 121.6us, 294.2us, 166.5us, 122us, 294.6us, 74.8us, 229.6us, 52.18us, 41.23us, 421.1us, 86.26us, 115.7us, 86.66us, 81.4us]
    function.cpu.gc.cycle: [15.06ms, 14.02ms, 14.42ms, 15.31ms, 16.69ms, 13.37ms, 16.01ms, 19.52ms, 15.45ms, 12.66ms, 15.16ms, 12.37ms, 18.38ms, 10.91ms, 15.85ms, 13.35ms, 14.09ms, 17.55ms, 11.68ms, 13.14ms, 11.36ms, 12.29ms, 18.31ms, 15.91ms]
    network.clientRtt: [492.7us, 552.4us, 451.2us, 623us, 650us, 404.6us, 335.5us, 306.5us, 656.2us, 558.7us, 582.4us, 603.6us, 737us, 505.1us, 215us, 965.5us, 558.8us, 395.3us, 223.2us, 433.5us, 499.5us, 422.6us, 361.4us, 290.3us]
