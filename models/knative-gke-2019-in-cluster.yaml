# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: Knative's activator of July 2019 on GKE, with the path from a client inside the cluster
model: knative-gke-2019
network:
  clientRtt: {lognormal: {mean: 38.84ms, sigma: 0.09546}}
ingress:
  cpu:
    perRequest: {lognormal: {mean: 191.9us, sigma: 0.3}}
    gc:
      share: 0.03438
      cycle: 9.919ms
proxy:
  ports: {}
  cpu:
    cores: 4
    request: 300m
    perRequest: 360.8us
    perDial: 100us
    idle: 169m
  memory:
    request: 60Mi
    base: 13Mi
    perRequest: 60Ki
  transport:
    dialTime: 300us
calibration:
  routersim: 0.2.0
  range: {rps: [1800.0, 2000.0], in_flight: [40.9, 48.0], rps_per_pod: [45.0, 50.0], in_flight_per_pod: [1.02, 1.2], rps_per_replica: [1800.0, 2000.0]}  # the lightest and heaviest load of the fit
  residuals: {tail: 0.42}  # error on tests left out: 0.05 is about 5%
  tested:
    proxy.cpu.cores: [4]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [4]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [null]
    function.server.processes: [null]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [open]
  replaces:
    ingress.cpu.perRequest: {lognormal: {mean: 0.3ms, sigma: 0.3}}
  values:
    ingress.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to knative-gke-2019-in-cluster, value: 191.9us, low: 55.78us, high: 427.8us, note: 'the data cannot pin it down: anything from 55.78us to 427.8us fits'}
    ingress.cpu.gc.share: {origin: fitted, source: fitted to knative-gke-2019-in-cluster, value: 0.03438, low: 0.0113, high: 0.2833, note: 'the data cannot pin it down: anything from 0.0113 to 0.2833 fits'}
    ingress.cpu.gc.cycle: {origin: fitted, source: fitted to knative-gke-2019-in-cluster, value: 9.919ms, low: 2.319ms, high: 67.36ms, note: 'the data cannot pin it down: anything from 2.319ms to 67.36ms fits'}
    network.clientRtt.lognormal.mean: {origin: fitted, source: fitted to knative-gke-2019, value: 38.84ms, low: 38.2ms, high: 39.64ms}
    network.clientRtt.lognormal.sigma: {origin: fitted, source: fitted to knative-gke-2019, value: 0.09546, low: 0.0659, high: 0.1149}
    proxy.cpu.perRequest: {origin: fitted, source: fitted to knative-gke-2019, value: 360.8us, low: 337.3us, high: 390.1us}
    proxy.cpu.idle: {origin: fitted, source: fitted to knative-gke-2019, value: 169m, low: 145.2m, high: 187.2m}
    knative.activator: {origin: default, source: knative-2019.yaml}
    knative.probe-cache: {origin: default, source: knative-2019.yaml}
    knative.probe-time: {origin: default, source: assumed in knative-gke-2019.yaml}
    knative.probe-cpu: {origin: default, source: assumed in knative-gke-2019.yaml}
    knative.target-burst-capacity: {origin: default, source: knative-2019.yaml}
    proxy.cpu.cores: {origin: default, source: assumed in knative-gke-2019.yaml}
    proxy.cpu.request: {origin: default, source: knative-2019.yaml}
    proxy.cpu.perDial: {origin: default, source: assumed in knative-gke-2019.yaml}
    proxy.memory.request: {origin: default, source: knative-2019.yaml}
    proxy.memory.base: {origin: default, source: knative-2019.yaml}
    proxy.memory.perRequest: {origin: default, source: knative-2019.yaml}
    proxy.transport.maxIdleConns: {origin: default, source: knative-2019.yaml}
    proxy.transport.maxIdleConnsPerHost: {origin: default, source: knative-2019.yaml}
    proxy.transport.idleConnTimeout: {origin: default, source: knative-2019.yaml}
    function.sidecar.cpu.cores: {origin: default, source: knative-2019.yaml}
    function.sidecar.cpu.request: {origin: default, source: knative-2019.yaml}
    function.sidecar.cpu.perRequest: {origin: default, source: assumed in knative-gke-2019.yaml}
    function.termination.quietPeriod: {origin: default, source: knative-2019.yaml}
    function.termination.drain: {origin: default, source: knative-2019.yaml}
    network.podRtt: {origin: default, source: assumed in knative-gke-2019.yaml}
    ingress.kind: {origin: measured, source: stated in knative-gke-2019}
    ingress.replicas: {origin: measured, source: stated in knative-gke-2019}
    ingress.cpu.cores: {origin: measured, source: stated in knative-gke-2019}
    ingress.cpu.gc.slowdown: {origin: measured, source: stated in knative-gke-2019}
    proxy.transport.dialTime: {origin: default, source: assumed in knative-gke-2019.yaml}
    function.pods: {origin: measured, source: stated in knative-gke-2019}
    function.serviceTime: {origin: default, source: assumed in knative-gke-2019.yaml}
    function.knative.min-scale: {origin: measured, source: stated in knative-gke-2019}
    proxy.replicas: {origin: default, source: knative-gke-2019.yaml}
  draws:
    ingress.cpu.perRequest.lognormal.mean: [261.5us, 62.21us, 172.9us, 190.7us, 349.7us, 55.15us, 149us, 52.18us, 120.8us, 340.4us, 279.5us, 52.08us, 312us, 212us, 50.82us, 51.46us, 321.1us, 79.42us, 163.4us, 368.2us, 232.1us, 50us, 153.6us, 348.1us]
    ingress.cpu.gc.share: [0.05524, 0.07221, 0.1073, 0.1195, 0.01003, 0.01063, 0.2083, 0.01086, 0.1149, 0.01151, 0.2305, 0.05659, 0.01338, 0.01536, 0.01597, 0.2062, 0.1475, 0.01122, 0.05037, 0.01308, 0.2546, 0.04679, 0.01033, 0.01472]
    ingress.cpu.gc.cycle: [59.2ms, 3.959ms, 6.285ms, 41.99ms, 17.38ms, 30.13ms, 7.05ms, 2.596ms, 58.74ms, 21.67ms, 6.93ms, 2.12ms, 2.349ms, 57.24ms, 3.195ms, 19.16ms, 2.811ms, 2.186ms, 58.01ms, 5.984ms, 21.21ms, 2.793ms, 56.65ms, 8.055ms]
    network.clientRtt.lognormal.mean: [39.79ms, 38.37ms, 38.85ms, 38.42ms, 38.84ms, 38.19ms, 38.75ms, 38.76ms, 39.52ms, 38.55ms, 38.96ms, 38.96ms, 38.74ms, 37.82ms, 39.33ms, 38.99ms, 39.33ms, 39.03ms, 39.05ms, 38.67ms, 38.8ms, 38.89ms, 38.49ms, 39.44ms]
    network.clientRtt.lognormal.sigma: [0.08526, 0.1129, 0.05799, 0.09299, 0.09942, 0.09517, 0.0801, 0.09916, 0.09525, 0.07699, 0.07983, 0.09992, 0.1048, 0.1083, 0.08271, 0.05808, 0.092, 0.1022, 0.08795, 0.09063, 0.09771, 0.08745, 0.0885, 0.08697]
    proxy.cpu.perRequest: [358.7us, 365.2us, 370us, 352.3us, 367.7us, 377.9us, 335us, 367.9us, 387.5us, 393.4us, 358.2us, 359.5us, 350.3us, 372.7us, 386.1us, 351.1us, 346us, 371.9us, 367.5us, 359.2us, 351.5us, 369.7us, 359.1us, 368.6us]
    proxy.cpu.idle: [166.6m, 174.2m, 169.6m, 174.5m, 180.7m, 153.8m, 184.4m, 175.5m, 145.1m, 146.1m, 167.8m, 166.5m, 165.4m, 156.3m, 143.3m, 178.1m, 178.7m, 173.4m, 169.9m, 171.4m, 172.5m, 160.9m, 166.6m, 164.3m]
