# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Knative's activator of July 2019 on GKE, with the path from a client inside the cluster"
model: knative-gke-2019
network:
  clientRtt: 300us
ingress:
  serviceTime: {lognormal: {mean: 370.6us, sigma: 1.564}}
proxy:
  cpu:
    cores: 4
    request: 300m
    perRequest: 380.8us
    perDial: 100us
    idle: 157.2m
  memory:
    request: 60Mi
    base: 13Mi
    perRequest: 60Ki
  transport:
    dialTime: 300us
calibration:
  range: {rps: [1800.0, 2000.0], in_flight: [12.4, 16.6]}  # the lightest and heaviest load of the fit
  residuals: {tail: 0.12}  # unexplained error: 0.05 is about 5%
  values:
    ingress.serviceTime.lognormal.mean: {origin: fitted, source: "fitted to knative-gke-2019-in-cluster", value: 370.6us, low: 335.1us, high: 391.1us}
    ingress.serviceTime.lognormal.sigma: {origin: fitted, source: "fitted to knative-gke-2019-in-cluster", value: 1.564, low: 1.406, high: 1.729}
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to knative-gke-2019", value: 380.8us, low: 348us, high: 409.8us, note: "the data cannot tell it apart from proxy.cpu.idle: a change in one is made up by the other"}
    proxy.cpu.idle: {origin: fitted, source: "fitted to knative-gke-2019", value: 157.2m, low: 135.1m, high: 181.5m, note: "the data cannot tell it apart from proxy.cpu.perRequest: a change in one is made up by the other"}
    knative.activator: {origin: default, source: knative-2019.yaml}
    knative.probe-cache: {origin: default, source: knative-2019.yaml}
    knative.probe-time: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    knative.probe-cpu: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    knative.target-burst-capacity: {origin: default, source: knative-2019.yaml}
    proxy.cpu.cores: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    proxy.cpu.request: {origin: default, source: knative-2019.yaml}
    proxy.cpu.perDial: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    proxy.memory.request: {origin: default, source: knative-2019.yaml}
    proxy.memory.base: {origin: default, source: knative-2019.yaml}
    proxy.memory.perRequest: {origin: default, source: knative-2019.yaml}
    proxy.transport.maxIdleConns: {origin: default, source: knative-2019.yaml}
    proxy.transport.maxIdleConnsPerHost: {origin: default, source: knative-2019.yaml}
    proxy.transport.idleConnTimeout: {origin: default, source: knative-2019.yaml}
    function.sidecar.cpu.cores: {origin: default, source: knative-2019.yaml}
    function.sidecar.cpu.request: {origin: default, source: knative-2019.yaml}
    function.sidecar.cpu.perRequest: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    function.termination.quietPeriod: {origin: default, source: knative-2019.yaml}
    function.termination.drain: {origin: default, source: knative-2019.yaml}
    network.clientRtt: {origin: default, source: "assumed in knative-gke-2019-in-cluster.yaml"}
    network.podRtt: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    proxy.transport.dialTime: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    function.pods: {origin: measured, source: "stated in knative-gke-2019"}
    function.serviceTime: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    function.knative.min-scale: {origin: measured, source: "stated in knative-gke-2019"}
    proxy.replicas: {origin: default, source: knative-gke-2019.yaml}
  draws:
    ingress.serviceTime.lognormal.mean: [368.6us, 373.6us, 334.7us, 365us, 383.9us, 344.8us, 357.9us, 392.1us, 353.6us, 342.6us, 382.6us, 367.1us, 336us, 373.4us, 380us, 340.9us, 362us, 389.1us, 346.9us, 355.3us, 390.3us, 357.3us, 341.5us, 382.6us]
    ingress.serviceTime.lognormal.sigma: [1.585, 1.476, 1.691, 1.64, 1.447, 1.624, 1.676, 1.441, 1.563, 1.721, 1.527, 1.488, 1.709, 1.593, 1.452, 1.653, 1.654, 1.429, 1.599, 1.679, 1.447, 1.537, 1.719, 1.54]
    proxy.cpu.perRequest: [376.8us, 342us, 392.5us, 370.6us, 399.9us, 415.8us, 360.8us, 381.1us, 376us, 361.6us, 383.2us, 409.2us, 401.3us, 370us, 366.1us, 385.2us, 342.6us, 384.5us, 363.3us, 385.3us, 387us, 395.7us, 394.3us, 369.3us]
    proxy.cpu.idle: [154.4m, 180.8m, 148.7m, 164.6m, 137.9m, 126.5m, 158m, 152.7m, 166.2m, 176.5m, 152.4m, 135.9m, 156.1m, 168.4m, 167m, 162.1m, 186.9m, 143.1m, 164.8m, 154.1m, 150.8m, 149.5m, 147.9m, 165.8m]
