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
    ingress.serviceTime.lognormal.mean: {origin: fitted, source: "fitted to knative-gke-2019-in-cluster", value: 370.6us, low: 231.1us, high: 434.9us, note: "the data cannot tell it apart from ingress.serviceTime.lognormal.sigma: a change in one is made up by the other"}
    ingress.serviceTime.lognormal.sigma: {origin: fitted, source: "fitted to knative-gke-2019-in-cluster", value: 1.564, low: 0.7471, high: 1.839, note: "the data cannot tell it apart from ingress.serviceTime.lognormal.mean: a change in one is made up by the other"}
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
    ingress.serviceTime.lognormal.mean: [394.7us, 300.1us, 294.9us, 434.1us, 333.1us, 268us, 422.1us, 376.9us, 267.3us, 403.2us, 412.6us, 271us, 357us, 436us, 283.4us, 313.2us, 435.4us, 300.4us, 292.8us, 433.3us, 347.7us, 268.8us, 414.4us, 396.2us]
    ingress.serviceTime.lognormal.sigma: [0.9593, 1.53, 1.315, 0.7195, 1.411, 1.52, 0.7208, 1.19, 1.566, 0.7719, 0.977, 1.617, 0.9849, 0.7859, 1.616, 1.218, 0.7588, 1.559, 1.353, 0.7287, 1.351, 1.518, 0.7343, 1.05]
    proxy.cpu.perRequest: [376.8us, 342us, 392.5us, 370.6us, 399.9us, 415.8us, 360.8us, 381.1us, 376us, 361.6us, 383.2us, 409.2us, 401.3us, 370us, 366.1us, 385.2us, 342.6us, 384.5us, 363.3us, 385.3us, 387us, 395.7us, 394.3us, 369.3us]
    proxy.cpu.idle: [154.4m, 180.8m, 148.7m, 164.6m, 137.9m, 126.5m, 158m, 152.7m, 166.2m, 176.5m, 152.4m, 135.9m, 156.1m, 168.4m, 167m, 162.1m, 186.9m, 143.1m, 164.8m, 154.1m, 150.8m, 149.5m, 147.9m, 165.8m]
