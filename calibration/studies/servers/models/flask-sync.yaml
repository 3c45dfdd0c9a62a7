# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: The recorded server flask-sync on one core, behind a Go proxy
model: go-proxy
network:
  clientRtt: 100us
  podRtt: 50us
proxy:
  ports: null
  cpu:
    perRequest: 330.2us
    perDial: 79.59us
    cores: 1
    perWake: 58.83us
  transport:
    maxIdleConns: 0
    dialTime: 50us
function:
  pods: 1
  server:
    kind: gunicorn-sync
    processes: 4
  cpu:
    cores: 1
    perRequest: {lognormal: {mean: 1.946ms, sigma: 0.3662}}
    gc:
      share: 0.08
      cycle: 6.241ms
    perWake: 194.8us
  serviceTime: {lognormal: {mean: 7.784ms, sigma: 0.1929}}
calibration:
  routersim: 0.2.0
  range: {rps: [178.0, 347.0], in_flight: [2.0, 64.0], rps_per_pod: [178.0, 347.0], in_flight_per_pod: [2.0, 64.0], rps_per_replica: [178.0, 347.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.018, latency: 0.031, tail: 0.052, cpu: 0.06}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.03
  structures:
    - name: as-stated
      description: one that the file states
      weight: 1.0
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [1]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [gunicorn-sync]
    function.server.processes: [4]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed]
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to flask-sync, value: 330.2us, low: 216.2us, high: 505us}
    proxy.cpu.perWake: {origin: fitted, source: fitted to flask-sync, value: 58.83us, low: 24.86us, high: 139.5us}
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to flask-sync, value: 1.946ms, low: 1.754ms, high: 2.132ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to flask-sync, value: 0.3662, low: 0.1762, high: 0.8226}
    function.cpu.perWake: {origin: fitted, source: fitted to flask-sync, value: 194.8us, low: 96.22us, high: 415.6us}
    function.cpu.gc.cycle: {origin: fitted, source: fitted to flask-sync, value: 6.241ms, low: 3.741ms, high: 10.33ms}
    function.serviceTime.lognormal.mean: {origin: fitted, source: fitted to flask-sync, value: 7.784ms, low: 7.462ms, high: 8.147ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: fitted to flask-sync, value: 0.1929, low: 0.145, high: 0.2519}
    function.cpu.gc.share: {origin: fitted, source: fitted to flask-sync, value: 0.08}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
    network.clientRtt: {origin: measured, source: stated in flask-sync}
    network.podRtt: {origin: measured, source: stated in flask-sync}
    proxy.cpu.cores: {origin: measured, source: stated in flask-sync}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in flask-sync}
    proxy.transport.dialTime: {origin: measured, source: stated in flask-sync}
    function.pods: {origin: measured, source: stated in flask-sync}
    function.server.kind: {origin: measured, source: stated in flask-sync}
    function.server.processes: {origin: measured, source: stated in flask-sync}
    function.cpu.cores: {origin: measured, source: stated in flask-sync}
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [479.2us, 245.5us, 368.9us, 317.9us, 269us, 380.8us, 489.7us, 430.8us, 372.1us, 362.5us, 205.8us, 356.4us, 276us, 259.4us, 385.2us, 376us, 545.7us, 249.2us, 388.3us, 238.5us, 394.9us, 309.9us, 270.4us, 308.8us]
    proxy.cpu.perWake: [33.28us, 107us, 51.94us, 60.94us, 98.19us, 47.11us, 31.66us, 34.59us, 45.06us, 49.44us, 146.8us, 40.03us, 77.72us, 117.1us, 42.12us, 41.86us, 23.93us, 95.16us, 44.93us, 141.4us, 53.82us, 83.98us, 77.75us, 56.21us]
    function.cpu.perRequest.lognormal.mean: [2.088ms, 1.783ms, 2.002ms, 1.867ms, 1.965ms, 1.837ms, 1.991ms, 1.929ms, 2.076ms, 2.022ms, 1.879ms, 1.982ms, 1.746ms, 2.147ms, 1.808ms, 1.977ms, 1.923ms, 1.94ms, 2.045ms, 1.89ms, 2.136ms, 2.068ms, 1.913ms, 1.857ms]
    function.cpu.perRequest.lognormal.sigma: [0.389, 0.4215, 0.392, 0.4967, 0.3337, 0.2506, 0.4733, 0.1512, 0.2399, 0.796, 0.5372, 0.3143, 0.5063, 0.4304, 0.272, 0.5101, 0.3196, 0.3862, 0.7971, 0.8242, 0.3032, 0.1674, 0.2859, 0.3641]
    function.cpu.perWake: [145.9us, 346.5us, 156.2us, 233.4us, 279.1us, 252.5us, 180.6us, 255us, 116.5us, 201.2us, 213.8us, 59.09us, 409.6us, 215.5us, 421.6us, 121.4us, 167.2us, 152.7us, 89.97us, 270us, 268.7us, 134.4us, 221.6us, 339.4us]
    function.cpu.gc.cycle: [5.549ms, 7.206ms, 6.756ms, 6.02ms, 8.212ms, 8.089ms, 4.786ms, 8.147ms, 3.531ms, 4.529ms, 7.726ms, 9.042ms, 5.212ms, 7.139ms, 7.974ms, 5.99ms, 4.559ms, 3.842ms, 4.166ms, 5.852ms, 5.433ms, 12.48ms, 7.669ms, 7.415ms]
    function.serviceTime.lognormal.mean: [7.83ms, 7.655ms, 7.754ms, 7.803ms, 7.88ms, 7.876ms, 8.001ms, 7.474ms, 7.776ms, 7.65ms, 7.649ms, 8.019ms, 7.792ms, 7.72ms, 7.936ms, 7.231ms, 7.845ms, 7.868ms, 7.98ms, 7.873ms, 7.91ms, 7.931ms, 7.763ms, 7.32ms]
    function.serviceTime.lognormal.sigma: [0.194, 0.2171, 0.1915, 0.1782, 0.1918, 0.2275, 0.1788, 0.1814, 0.2176, 0.187, 0.2202, 0.1413, 0.1783, 0.1822, 0.2523, 0.1756, 0.1976, 0.2373, 0.1914, 0.1615, 0.2132, 0.1898, 0.1434, 0.2513]
