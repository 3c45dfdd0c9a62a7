# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: The recorded server gunicorn-pages on one core, behind a Go proxy
model: go-proxy
network:
  clientRtt: 100us
  podRtt: 50us
proxy:
  ports: null
  cpu:
    perRequest: 191.9us
    perDial: 79.59us
    cores: 1
    perWake: 62.56us
  transport:
    maxIdleConns: 0
    dialTime: 50us
function:
  pods: 1
  server:
    kind: gunicorn-threads
    processes: 1
    threads: 6
  cpu:
    cores: 1
    perRequest: {lognormal: {mean: 2.687ms, sigma: 0.6696}}
    gc:
      share: 0.08
      cycle: 12.55ms
    perWake: 187.1us
  serviceTime: {lognormal: {mean: 19.25ms, sigma: 0.4156}}
calibration:
  routersim: 0.2.0
  range: {rps: [85.0, 252.0], in_flight: [2.0, 64.0], rps_per_pod: [85.0, 252.0], in_flight_per_pod: [2.0, 64.0], rps_per_replica: [85.0, 252.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.031, latency: 0.034, tail: 0.074, cpu: 0.072}  # error on tests left out: 0.05 is about 5%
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
    function.server.kind: [gunicorn-threads]
    function.server.processes: [1]
    function.server.threads: [6]
    load.bodySize: [0.0]
    loop: [closed]
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to gunicorn-pages, value: 191.9us, low: 103.4us, high: 356.9us}
    proxy.cpu.perWake: {origin: fitted, source: fitted to gunicorn-pages, value: 62.56us, low: 28.6us, high: 138us}
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to gunicorn-pages, value: 2.687ms, low: 2.418ms, high: 2.955ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to gunicorn-pages, value: 0.6696, low: 0.5517, high: 0.8374}
    function.cpu.perWake: {origin: fitted, source: fitted to gunicorn-pages, value: 187.1us, low: 83.4us, high: 437.9us}
    function.cpu.gc.cycle: {origin: fitted, source: fitted to gunicorn-pages, value: 12.55ms, low: 5.438ms, high: 29.08ms}
    function.serviceTime.lognormal.mean: {origin: fitted, source: fitted to gunicorn-pages, value: 19.25ms, low: 18.38ms, high: 20.14ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: fitted to gunicorn-pages, value: 0.4156, low: 0.3713, high: 0.4659}
    function.cpu.gc.share: {origin: fitted, source: fitted to gunicorn-pages, value: 0.08}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
    network.clientRtt: {origin: measured, source: stated in gunicorn-pages}
    network.podRtt: {origin: measured, source: stated in gunicorn-pages}
    proxy.cpu.cores: {origin: measured, source: stated in gunicorn-pages}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in gunicorn-pages}
    proxy.transport.dialTime: {origin: measured, source: stated in gunicorn-pages}
    function.pods: {origin: measured, source: stated in gunicorn-pages}
    function.server.kind: {origin: measured, source: stated in gunicorn-pages}
    function.server.processes: {origin: measured, source: stated in gunicorn-pages}
    function.server.threads: {origin: measured, source: stated in gunicorn-pages}
    function.cpu.cores: {origin: measured, source: stated in gunicorn-pages}
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [323.3us, 134.7us, 236us, 168.5us, 146.2us, 119.7us, 299.7us, 244.7us, 283us, 174.9us, 270.9us, 170.6us, 105.3us, 179.8us, 369.9us, 160.1us, 90.01us, 170.7us, 199.3us, 374.4us, 154.2us, 141.7us, 153.1us, 242.4us]
    proxy.cpu.perWake: [38.41us, 105.6us, 50.4us, 88.2us, 77.92us, 113.1us, 32.9us, 49.91us, 38.43us, 85.57us, 35.5us, 68.15us, 141.6us, 73.4us, 28.86us, 73.12us, 164.9us, 61.7us, 53.45us, 32.38us, 71.48us, 84.64us, 86.55us, 45.63us]
    function.cpu.perRequest.lognormal.mean: [2.857ms, 2.474ms, 2.631ms, 2.865ms, 2.588ms, 2.612ms, 2.648ms, 2.837ms, 2.622ms, 2.867ms, 2.505ms, 2.837ms, 2.701ms, 2.428ms, 2.741ms, 2.871ms, 2.791ms, 2.566ms, 2.692ms, 2.709ms, 2.389ms, 2.859ms, 2.678ms, 2.907ms]
    function.cpu.perRequest.lognormal.sigma: [0.6654, 0.6951, 0.6999, 0.6778, 0.7283, 0.6008, 0.6496, 0.6635, 0.542, 0.5262, 0.7338, 0.646, 0.7178, 0.7131, 0.8462, 0.7071, 0.6805, 0.5856, 0.7986, 0.6964, 0.7426, 0.7795, 0.7164, 0.5418]
    function.cpu.perWake: [161.1us, 318.7us, 188.6us, 157us, 300.7us, 212.8us, 303.6us, 193.1us, 247.9us, 97.52us, 103.5us, 127.7us, 221.1us, 535.3us, 190us, 177.5us, 161.4us, 124.8us, 160.3us, 302.9us, 390.4us, 315.1us, 249.8us, 101.4us]
    function.cpu.gc.cycle: [12.94ms, 14.35ms, 14.08ms, 12.51ms, 21.77ms, 9.805ms, 15.99ms, 8.441ms, 15.31ms, 30.3ms, 16.96ms, 9.973ms, 19.04ms, 16.26ms, 19.39ms, 15.37ms, 3.917ms, 17.81ms, 10.66ms, 6.288ms, 8.192ms, 6.518ms, 32.65ms, 8.094ms]
    function.serviceTime.lognormal.mean: [19.34ms, 19.12ms, 19.13ms, 19.29ms, 19.33ms, 19.48ms, 20.05ms, 18.87ms, 18.76ms, 19.98ms, 18.63ms, 19.62ms, 18.7ms, 19.45ms, 18.92ms, 18.38ms, 19.26ms, 18.8ms, 19.61ms, 19.36ms, 18.65ms, 18.99ms, 20.29ms, 19.99ms]
    function.serviceTime.lognormal.sigma: [0.4155, 0.4215, 0.413, 0.405, 0.4004, 0.4361, 0.4115, 0.4659, 0.4149, 0.3946, 0.4084, 0.3745, 0.3935, 0.4237, 0.3829, 0.4141, 0.446, 0.4668, 0.4158, 0.4287, 0.4299, 0.4257, 0.3776, 0.4263]
