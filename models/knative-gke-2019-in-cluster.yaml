# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: Knative's activator of July 2019 on GKE, with the path from a client inside the cluster
model: knative-gke-2019
network:
  clientRtt: {lognormal: {mean: 38.84ms, sigma: 0.09546}}
ingress:
  cpu:
    perRequest: {lognormal: {mean: 83.28us, sigma: 0.3}}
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
  residuals: {tail: 0.43}  # error on tests left out: 0.05 is about 5%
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
    ingress.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to knative-gke-2019-in-cluster, value: 83.28us, low: 52.84us, high: 265.6us, note: 'the data cannot pin it down: anything from 52.84us to 265.6us fits'}
    network.clientRtt.lognormal.mean: {origin: fitted, source: fitted to knative-gke-2019, value: 38.84ms, low: 38.2ms, high: 39.64ms}
    network.clientRtt.lognormal.sigma: {origin: fitted, source: fitted to knative-gke-2019, value: 0.09546, low: 0.0659, high: 0.1149}
    ingress.cpu.gc.share: {origin: fitted, source: fitted to knative-gke-2019, value: 0.1194, low: 0.08389, high: 0.152}
    ingress.cpu.gc.cycle: {origin: fitted, source: fitted to knative-gke-2019, value: 24.47ms, low: 20.16ms, high: 28.28ms}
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
    ingress.cpu.perRequest.lognormal.mean: [269us, 52.8us, 70.21us, 201.6us, 52.42us, 192.4us, 50.11us, 191.6us, 50.12us, 192.1us, 50.16us, 191.4us, 50.33us, 190.2us, 50.51us, 194.1us, 50.55us, 190.1us, 50.57us, 194.4us, 50.65us, 189.5us, 50.65us, 194.5us]
    network.clientRtt.lognormal.mean: [39.79ms, 38.37ms, 38.85ms, 38.42ms, 38.84ms, 38.19ms, 38.75ms, 38.76ms, 39.52ms, 38.55ms, 38.96ms, 38.96ms, 38.74ms, 37.82ms, 39.33ms, 38.99ms, 39.33ms, 39.03ms, 39.05ms, 38.67ms, 38.8ms, 38.89ms, 38.49ms, 39.44ms]
    network.clientRtt.lognormal.sigma: [0.08526, 0.1129, 0.05799, 0.09299, 0.09942, 0.09517, 0.0801, 0.09916, 0.09525, 0.07699, 0.07983, 0.09992, 0.1048, 0.1083, 0.08271, 0.05808, 0.092, 0.1022, 0.08795, 0.09063, 0.09771, 0.08745, 0.0885, 0.08697]
    ingress.cpu.gc.share: [0.1226, 0.1384, 0.139, 0.1486, 0.1012, 0.09804, 0.1229, 0.1327, 0.08539, 0.1479, 0.1052, 0.1165, 0.1439, 0.1169, 0.1198, 0.1434, 0.08558, 0.1192, 0.1112, 0.1292, 0.1296, 0.1125, 0.1451, 0.09094]
    ingress.cpu.gc.cycle: [22.38ms, 24.37ms, 22.24ms, 19.69ms, 26.06ms, 26.24ms, 26.44ms, 24.24ms, 28.2ms, 20.97ms, 24.25ms, 20.68ms, 24.37ms, 26.21ms, 24.37ms, 21.88ms, 26.65ms, 24.46ms, 26.23ms, 21.21ms, 24.47ms, 24.56ms, 21.58ms, 26.83ms]
    proxy.cpu.perRequest: [358.7us, 365.2us, 370us, 352.3us, 367.7us, 377.9us, 335us, 367.9us, 387.5us, 393.4us, 358.2us, 359.5us, 350.3us, 372.7us, 386.1us, 351.1us, 346us, 371.9us, 367.5us, 359.2us, 351.5us, 369.7us, 359.1us, 368.6us]
    proxy.cpu.idle: [166.6m, 174.2m, 169.6m, 174.5m, 180.7m, 153.8m, 184.4m, 175.5m, 145.1m, 146.1m, 167.8m, 166.5m, 165.4m, 156.3m, 143.3m, 178.1m, 178.7m, 173.4m, 169.9m, 171.4m, 172.5m, 160.9m, 166.6m, 164.3m]
