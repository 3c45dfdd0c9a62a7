# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: The recorded server flask-threads on one core, behind a Go proxy
model: go-proxy
network:
  clientRtt: 100us
  podRtt: 50us
proxy:
  ports: null
  cpu:
    perRequest: 312.8us
    perDial: 79.59us
    cores: 1
    perWake: 29.35us
  transport:
    maxIdleConns: 0
    dialTime: 50us
function:
  pods: 1
  server:
    kind: gunicorn-threads
    processes: 1
    threads: 16
  cpu:
    cores: 1
    perRequest: {lognormal: {mean: 1.781ms, sigma: 0.6993}}
    gc:
      share: 0.08
      cycle: 8.037ms
    perWake: 276.7us
  serviceTime: {lognormal: {mean: 9.935ms, sigma: 0.1606}}
calibration:
  routersim: 0.2.0
  range: {rps: [155.0, 564.0], in_flight: [2.0, 64.0], rps_per_pod: [155.0, 564.0], in_flight_per_pod: [2.0, 64.0], rps_per_replica: [155.0, 564.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.045, latency: 0.04, tail: 0.085, cpu: 0.15}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.032
  structures:
    - name: pod-cpu/gunicorn-threads
      description: the pod's CPU, under threads under one lock
      weight: 1.0
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [1]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [gunicorn-threads]
    function.server.processes: [1]
    function.server.threads: [16]
    load.bodySize: [0.0]
    loop: [closed]
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to flask-threads, value: 312.8us, low: 278.5us, high: 351.5us}
    proxy.cpu.perWake: {origin: fitted, source: fitted to flask-threads, value: 29.35us, low: 12.94us, high: 64.64us}
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to flask-threads, value: 1.781ms, low: 1.648ms, high: 1.915ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to flask-threads, value: 0.6993, low: 0.5946, high: 0.8405}
    function.cpu.perWake: {origin: fitted, source: fitted to flask-threads, value: 276.7us, low: 171.2us, high: 453.3us}
    function.cpu.gc.cycle: {origin: fitted, source: fitted to flask-threads, value: 8.037ms, low: 5.09ms, high: 12.6ms}
    function.serviceTime.lognormal.mean: {origin: fitted, source: fitted to flask-threads, value: 9.935ms, low: 9.199ms, high: 10.68ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: fitted to flask-threads, value: 0.1606, low: 0.1082, high: 0.2353}
    function.cpu.gc.share: {origin: fitted, source: fitted to flask-threads, value: 0.08}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
    network.clientRtt: {origin: measured, source: stated in flask-threads}
    network.podRtt: {origin: measured, source: stated in flask-threads}
    proxy.cpu.cores: {origin: measured, source: stated in flask-threads}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in flask-threads}
    proxy.transport.dialTime: {origin: measured, source: stated in flask-threads}
    function.pods: {origin: measured, source: stated in flask-threads}
    function.server.kind: {origin: measured, source: stated in flask-threads}
    function.server.processes: {origin: measured, source: stated in flask-threads}
    function.server.threads: {origin: measured, source: stated in flask-threads}
    function.cpu.cores: {origin: measured, source: stated in flask-threads}
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [347.6us, 282us, 325.2us, 302.9us, 328.1us, 287us, 302.6us, 339.8us, 298.3us, 339us, 349.6us, 303.6us, 333.7us, 297.8us, 319.6us, 294.1us, 311.8us, 282.9us, 303.3us, 307us, 322.2us, 323.5us, 274.7us, 361.8us]
    proxy.cpu.perWake: [21.01us, 48.33us, 28.85us, 33.74us, 22.98us, 58.01us, 27.66us, 17.55us, 47.87us, 13.12us, 32.42us, 27.31us, 13.5us, 70.74us, 30.21us, 39.77us, 58.71us, 34.9us, 12.62us, 23.42us, 28.17us, 28.08us, 47.93us, 15.7us]
    function.cpu.perRequest.lognormal.mean: [1.905ms, 1.66ms, 1.786ms, 1.791ms, 1.853ms, 1.733ms, 1.682ms, 1.786ms, 1.699ms, 1.844ms, 1.885ms, 1.819ms, 1.755ms, 1.763ms, 1.811ms, 1.731ms, 1.923ms, 1.694ms, 1.803ms, 1.682ms, 1.882ms, 1.81ms, 1.683ms, 1.857ms]
    function.cpu.perRequest.lognormal.sigma: [0.6912, 0.6987, 0.72, 0.6986, 0.7204, 0.7046, 0.7818, 0.6989, 0.6144, 0.6055, 0.7427, 0.6572, 0.7409, 0.7556, 0.8349, 0.7558, 0.6896, 0.7719, 0.7132, 0.5975, 0.7537, 0.5631, 0.7503, 0.7917]
    function.cpu.perWake: [240.9us, 337.7us, 256us, 262.6us, 325.3us, 329us, 372.5us, 279.5us, 371us, 223.1us, 385.2us, 226.5us, 144.5us, 259.1us, 305.3us, 350.1us, 302.6us, 435.1us, 126.8us, 319.3us, 277.8us, 380.7us, 287.1us, 238.9us]
    function.cpu.gc.cycle: [7.945ms, 8.926ms, 7.827ms, 9.716ms, 6.616ms, 7.324ms, 7.373ms, 7.621ms, 11.98ms, 7.312ms, 9.412ms, 13.29ms, 7.976ms, 9.51ms, 4.558ms, 6.114ms, 5.6ms, 7.736ms, 9.78ms, 8.168ms, 7.643ms, 13.39ms, 9.176ms, 6.015ms]
    function.serviceTime.lognormal.mean: [9.897ms, 9.834ms, 9.832ms, 10.04ms, 9.771ms, 10.2ms, 9.731ms, 10.65ms, 9.778ms, 9.674ms, 10.18ms, 10.15ms, 9.403ms, 10.57ms, 9.555ms, 10.92ms, 9.91ms, 9.375ms, 9.488ms, 10.12ms, 10.58ms, 10.04ms, 9.702ms, 9.875ms]
    function.serviceTime.lognormal.sigma: [0.165, 0.1775, 0.1588, 0.1487, 0.1923, 0.1858, 0.1334, 0.1818, 0.1873, 0.1379, 0.1135, 0.1326, 0.1408, 0.1145, 0.215, 0.1411, 0.1807, 0.1376, 0.1172, 0.2242, 0.199, 0.1845, 0.1932, 0.2161]
