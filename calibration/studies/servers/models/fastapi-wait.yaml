# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: The recorded server fastapi-wait on one core, behind a Go proxy
model: go-proxy
network:
  clientRtt: 100us
  podRtt: 50us
proxy:
  ports: null
  cpu:
    perRequest: 214.7us
    perDial: 79.59us
    cores: 1
    perWake: 52us
  transport:
    maxIdleConns: 0
    dialTime: 50us
function:
  pods: 1
  server:
    kind: uvicorn
    processes: 1
  cpu:
    cores: 1
    perRequest: {lognormal: {mean: 1.345ms, sigma: 0.4079}}
    gc:
      share: 0.08
      cycle: 8.706ms
    perWake: 310.5us
  serviceTime: {lognormal: {mean: 15.05ms, sigma: 0.1892}}
calibration:
  routersim: 0.2.0
  range: {rps: [110.0, 764.0], in_flight: [2.0, 64.0], rps_per_pod: [110.0, 764.0], in_flight_per_pod: [2.0, 64.0], rps_per_replica: [110.0, 764.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.051, latency: 0.052, tail: 0.069, cpu: 0.19}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.05
  structures:
    - name: pod-cpu/uvicorn
      description: the pod's CPU, under an event loop
      weight: 1.0
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [1]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [uvicorn]
    function.server.processes: [1]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed]
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to fastapi-wait, value: 214.7us, low: 189us, high: 244us}
    proxy.cpu.perWake: {origin: fitted, source: fitted to fastapi-wait, value: 52us, low: 31.34us, high: 84.97us}
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to fastapi-wait, value: 1.345ms, low: 1.211ms, high: 1.483ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to fastapi-wait, value: 0.4079, low: 0.1871, high: 1.003}
    function.cpu.perWake: {origin: fitted, source: fitted to fastapi-wait, value: 310.5us, low: 206.4us, high: 467.5us}
    function.cpu.gc.cycle: {origin: fitted, source: fitted to fastapi-wait, value: 8.706ms, low: 4.847ms, high: 15.01ms}
    function.serviceTime.lognormal.mean: {origin: fitted, source: fitted to fastapi-wait, value: 15.05ms, low: 13.94ms, high: 16.23ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: fitted to fastapi-wait, value: 0.1892, low: 0.1578, high: 0.2282}
    function.cpu.gc.share: {origin: fitted, source: fitted to fastapi-wait, value: 0.08}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
    network.clientRtt: {origin: measured, source: stated in fastapi-wait}
    network.podRtt: {origin: measured, source: stated in fastapi-wait}
    proxy.cpu.cores: {origin: measured, source: stated in fastapi-wait}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in fastapi-wait}
    proxy.transport.dialTime: {origin: measured, source: stated in fastapi-wait}
    function.pods: {origin: measured, source: stated in fastapi-wait}
    function.server.kind: {origin: measured, source: stated in fastapi-wait}
    function.server.processes: {origin: measured, source: stated in fastapi-wait}
    function.cpu.cores: {origin: measured, source: stated in fastapi-wait}
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [241.2us, 189.6us, 217.2us, 213.6us, 205.6us, 230.1us, 230.5us, 197.3us, 226.1us, 225.3us, 203.8us, 202.6us, 215.9us, 207.6us, 202us, 244.5us, 232us, 197.7us, 214.3us, 237.7us, 219.8us, 187.6us, 195.1us, 236.2us]
    proxy.cpu.perWake: [45.92us, 66.88us, 58.18us, 53.9us, 46.26us, 50.63us, 36.13us, 50.03us, 57.59us, 42.75us, 69.4us, 86.97us, 47.4us, 77.17us, 46.37us, 42.83us, 44.05us, 41.45us, 47.8us, 33.44us, 34.84us, 49.32us, 48.37us, 36.97us]
    function.cpu.perRequest.lognormal.mean: [1.485ms, 1.219ms, 1.371ms, 1.326ms, 1.291ms, 1.405ms, 1.346ms, 1.307ms, 1.46ms, 1.373ms, 1.262ms, 1.335ms, 1.406ms, 1.306ms, 1.33ms, 1.528ms, 1.333ms, 1.23ms, 1.272ms, 1.378ms, 1.348ms, 1.211ms, 1.25ms, 1.382ms]
    function.cpu.perRequest.lognormal.sigma: [0.3826, 0.5142, 0.2984, 0.7681, 0.4176, 0.6282, 0.336, 0.3423, 0.4178, 0.5035, 0.2743, 0.2714, 0.2256, 1.003, 0.6083, 0.2989, 0.3141, 0.6187, 1.003, 0.4273, 0.638, 0.4017, 0.1814, 0.495]
    function.cpu.perWake: [270.9us, 366.1us, 296.1us, 312.6us, 310us, 414.8us, 337.3us, 415.2us, 305.1us, 204.4us, 380.1us, 295.8us, 304.7us, 379.7us, 258.2us, 280.9us, 229.3us, 270.6us, 489.7us, 245.7us, 267.5us, 474.6us, 405.1us, 389.5us]
    function.cpu.gc.cycle: [9.22ms, 9.115ms, 10.92ms, 7.355ms, 7.662ms, 5.812ms, 12.2ms, 11.25ms, 13.58ms, 8.856ms, 13.86ms, 9.421ms, 9.813ms, 4.928ms, 10.95ms, 6.587ms, 9.179ms, 6.726ms, 5.104ms, 13.02ms, 7.086ms, 7.116ms, 18.44ms, 7.731ms]
    function.serviceTime.lognormal.mean: [14.89ms, 15.14ms, 14.99ms, 14.97ms, 15.01ms, 15.02ms, 15.77ms, 15.33ms, 15.31ms, 13.54ms, 15.06ms, 15.28ms, 14.49ms, 15.17ms, 15.86ms, 14.94ms, 15.44ms, 13.79ms, 15.65ms, 13.87ms, 14.61ms, 15.26ms, 16.39ms, 15.7ms]
    function.serviceTime.lognormal.sigma: [0.1916, 0.1932, 0.185, 0.1741, 0.2104, 0.1928, 0.1829, 0.1726, 0.195, 0.1832, 0.1983, 0.1845, 0.2398, 0.1956, 0.1578, 0.1931, 0.2029, 0.1839, 0.1779, 0.175, 0.23, 0.1997, 0.1791, 0.1582]
