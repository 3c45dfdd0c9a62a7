# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Knative's activator of July 2019 on GKE, with the path from a client inside the cluster"
model: knative-gke-2019
network:
  clientRtt: 300us
ingress:
  serviceTime: {lognormal: {mean: 404.2us, sigma: 1.323}}
proxy:
  cpu:
    cores: 4
    request: 300m
    perRequest: 383.2us
    perDial: 100us
    idle: 155.1m
  memory:
    request: 60Mi
    base: 13Mi
    perRequest: 60Ki
  transport:
    dialTime: 300us
calibration:
  range: {rps: [1800.0, 2000.0], in_flight: [10.0, 13.6]}  # the lightest and heaviest load of the fit
  residuals: {tail: 0.2}  # unexplained error: 0.05 is about 5%
  values:
    ingress.serviceTime.lognormal.mean: {origin: fitted, source: "fitted to knative-gke-2019-in-cluster", value: 404.2us, low: 330.7us, high: 477.8us, note: "the data cannot tell it apart from ingress.serviceTime.lognormal.sigma: a change in one is made up by the other"}
    ingress.serviceTime.lognormal.sigma: {origin: fitted, source: "fitted to knative-gke-2019-in-cluster", value: 1.323, low: 1.11, high: 1.754, note: "the data cannot tell it apart from ingress.serviceTime.lognormal.mean: a change in one is made up by the other"}
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to knative-gke-2019", value: 383.2us, low: 345.6us, high: 403us}
    proxy.cpu.idle: {origin: fitted, source: "fitted to knative-gke-2019", value: 155.1m, low: 138.5m, high: 182.2m}
    knative.activator: {origin: default, source: knative-2019.yaml}
    knative.probe-cache: {origin: default, source: knative-2019.yaml}
    knative.probe-time: {origin: default, source: "assumed in knative-gke-2019"}
    knative.probe-cpu: {origin: default, source: "assumed in knative-gke-2019"}
    knative.target-burst-capacity: {origin: default, source: knative-2019.yaml}
    proxy.cpu.cores: {origin: default, source: "assumed in knative-gke-2019"}
    proxy.cpu.request: {origin: default, source: knative-2019.yaml}
    proxy.cpu.perDial: {origin: default, source: "assumed in knative-gke-2019"}
    proxy.memory.request: {origin: default, source: knative-2019.yaml}
    proxy.memory.base: {origin: default, source: knative-2019.yaml}
    proxy.memory.perRequest: {origin: default, source: knative-2019.yaml}
    proxy.transport.maxIdleConns: {origin: default, source: knative-2019.yaml}
    proxy.transport.maxIdleConnsPerHost: {origin: default, source: knative-2019.yaml}
    proxy.transport.idleConnTimeout: {origin: default, source: knative-2019.yaml}
    function.sidecar.cpu.cores: {origin: default, source: knative-2019.yaml}
    function.sidecar.cpu.request: {origin: default, source: knative-2019.yaml}
    function.sidecar.cpu.perRequest: {origin: default, source: "assumed in knative-gke-2019"}
    function.termination.quietPeriod: {origin: default, source: knative-2019.yaml}
    function.termination.drain: {origin: default, source: knative-2019.yaml}
    network.clientRtt: {origin: default, source: "assumed in knative-gke-2019-in-cluster"}
    network.podRtt: {origin: default, source: "assumed in knative-gke-2019"}
    proxy.transport.dialTime: {origin: default, source: "assumed in knative-gke-2019"}
    function.pods: {origin: measured, source: "stated in knative-gke-2019"}
    function.serviceTime: {origin: default, source: "assumed in knative-gke-2019"}
    function.knative.min-scale: {origin: measured, source: "stated in knative-gke-2019"}
    proxy.replicas: {origin: default, source: knative-gke-2019.yaml}
  draws:
    ingress.serviceTime.lognormal.mean: [433.3us, 352.5us, 395.1us, 471.9us, 377.6us, 365.2us, 463.9us, 414.8us, 343us, 432.6us, 451.8us, 344.7us, 403.2us, 469us, 371.7us, 367.7us, 467.1us, 398.9us, 345.8us, 456.2us, 425.1us, 342.6us, 431.9us, 448.4us]
    ingress.serviceTime.lognormal.sigma: [1.346, 1.662, 1.336, 1.187, 1.638, 1.501, 1.15, 1.5, 1.653, 1.213, 1.324, 1.699, 1.317, 1.209, 1.652, 1.486, 1.155, 1.567, 1.593, 1.153, 1.452, 1.66, 1.211, 1.342]
    proxy.cpu.perRequest: [359.3us, 367.6us, 369.9us, 397.2us, 387.3us, 387.4us, 402.7us, 353.6us, 359.8us, 355.3us, 376.5us, 392us, 392.8us, 355.8us, 383.4us, 343.6us, 378.2us, 379.3us, 398.1us, 364us, 385.7us, 359.9us, 386.7us, 373.7us]
    proxy.cpu.idle: [169.9m, 167.5m, 168.7m, 141.5m, 153.1m, 163.3m, 137.4m, 175.8m, 166.9m, 177m, 149.1m, 156.3m, 141.4m, 175.9m, 161.1m, 186.5m, 159.9m, 152.6m, 151.7m, 159.3m, 150.5m, 174.9m, 151.7m, 161.6m]
