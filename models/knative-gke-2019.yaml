# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: Knative's activator of July 2019 on GKE, with the path from a workstation outside the cluster
model: knative-2019
network:
  clientRtt: {lognormal: {mean: 38.84ms, sigma: 0.09546}}
  podRtt: 300us
ingress:
  kind: istio
  replicas: 1
  cpu:
    cores: 1
    limit: null
    perRequest: {lognormal: {mean: 653.3us, sigma: 0.3}}
    gc:
      share: 0.1194
      cycle: 24.47ms
      slowdown: 1000.0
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
knative:
  probe-time: 300us
  probe-cpu: 100us
function:
  pods: 40
  serviceTime: 1ms
  sidecar:
    cpu:
      perRequest: 100us
  knative:
    min-scale: 40
calibration:
  routersim: 0.2.0
  range: {rps: [233.0, 1550.0], in_flight: [10.0, 80.0], rps_per_pod: [5.82, 38.7], in_flight_per_pod: [0.25, 2.0], rps_per_replica: [233.0, 1550.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.026, tail: 0.038, cpu: 0.031}  # error on tests left out: 0.05 is about 5%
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
    loop: [closed, open]
  replaces:
    network.clientRtt: {lognormal: {mean: 40ms, sigma: 0.1}}
    ingress.cpu.perRequest: {lognormal: {mean: 0.5ms, sigma: 0.3}}
    ingress.cpu.gc.share: 0.15
    ingress.cpu.gc.cycle: 15ms
    proxy.cpu.perRequest: 350us
    proxy.cpu.idle: 100m
  values:
    network.clientRtt.lognormal.mean: {origin: fitted, source: fitted to knative-gke-2019, value: 38.84ms, low: 38.2ms, high: 39.64ms}
    network.clientRtt.lognormal.sigma: {origin: fitted, source: fitted to knative-gke-2019, value: 0.09546, low: 0.0659, high: 0.1149}
    ingress.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to knative-gke-2019, value: 653.3us, low: 627.5us, high: 681.8us}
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
    proxy.replicas: {origin: default}
  draws:
    network.clientRtt.lognormal.mean: [39.44ms, 38.49ms, 38.89ms, 38.8ms, 38.67ms, 39.05ms, 39.03ms, 39.33ms, 38.99ms, 39.33ms, 37.82ms, 38.74ms, 38.96ms, 38.96ms, 38.55ms, 39.52ms, 38.76ms, 38.75ms, 38.19ms, 38.84ms, 38.42ms, 38.85ms, 38.37ms, 39.79ms]
    network.clientRtt.lognormal.sigma: [0.08697, 0.0885, 0.08745, 0.09771, 0.09063, 0.08795, 0.1022, 0.092, 0.05808, 0.08271, 0.1083, 0.1048, 0.09992, 0.07983, 0.07699, 0.09525, 0.09916, 0.0801, 0.09517, 0.09942, 0.09299, 0.05799, 0.1129, 0.08526]
    ingress.cpu.perRequest.lognormal.mean: [670.5us, 636.7us, 653us, 643.7us, 662.2us, 671.3us, 639.7us, 662us, 630.2us, 650.7us, 642.8us, 643.2us, 670.6us, 689.1us, 643.1us, 653.6us, 658.7us, 642.9us, 673.8us, 642us, 628.4us, 648.8us, 650.5us, 666.8us]
    ingress.cpu.gc.share: [0.09094, 0.1451, 0.1125, 0.1296, 0.1292, 0.1112, 0.1192, 0.08558, 0.1434, 0.1198, 0.1169, 0.1439, 0.1165, 0.1052, 0.1479, 0.08539, 0.1327, 0.1229, 0.09804, 0.1012, 0.1486, 0.139, 0.1384, 0.1226]
    ingress.cpu.gc.cycle: [26.83ms, 21.58ms, 24.56ms, 24.47ms, 21.21ms, 26.23ms, 24.46ms, 26.65ms, 21.88ms, 24.37ms, 26.21ms, 24.37ms, 20.68ms, 24.25ms, 20.97ms, 28.2ms, 24.24ms, 26.44ms, 26.24ms, 26.06ms, 19.69ms, 22.24ms, 24.37ms, 22.38ms]
    proxy.cpu.perRequest: [368.6us, 359.1us, 369.7us, 351.5us, 359.2us, 367.5us, 371.9us, 346us, 351.1us, 386.1us, 372.7us, 350.3us, 359.5us, 358.2us, 393.4us, 387.5us, 367.9us, 335us, 377.9us, 367.7us, 352.3us, 370us, 365.2us, 358.7us]
    proxy.cpu.idle: [164.3m, 166.6m, 160.9m, 172.5m, 171.4m, 169.9m, 173.4m, 178.7m, 178.1m, 143.3m, 156.3m, 165.4m, 166.5m, 167.8m, 146.1m, 145.1m, 175.5m, 184.4m, 153.8m, 180.7m, 174.5m, 169.6m, 174.2m, 166.6m]
