# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Knative's activator of July 2019 on GKE, with the path from a workstation outside the cluster"
model: knative-2019
network:
  clientRtt: {lognormal: {mean: 38.26ms, sigma: 0.1027}}
  podRtt: 300us
ingress:
  serviceTime: {lognormal: {mean: 506.5us, sigma: 1.68}}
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
  range: {rps: [240.0, 1620.0], in_flight: [10.0, 80.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.012, tail: 0.026, cpu: 0.016}  # unexplained error: 0.05 is about 5%
  values:
    network.clientRtt.lognormal.mean: {origin: fitted, source: "fitted to knative-gke-2019", value: 38.26ms, low: 37.38ms, high: 39.4ms}
    network.clientRtt.lognormal.sigma: {origin: fitted, source: "fitted to knative-gke-2019", value: 0.1027, low: 0.06805, high: 0.1327}
    ingress.serviceTime.lognormal.mean: {origin: fitted, source: "fitted to knative-gke-2019", value: 506.5us, low: 364.4us, high: 666.3us, note: "the data cannot tell it apart from ingress.serviceTime.lognormal.sigma: a change in one is made up by the other"}
    ingress.serviceTime.lognormal.sigma: {origin: fitted, source: "fitted to knative-gke-2019", value: 1.68, low: 1.237, high: 2.213, note: "the data cannot tell it apart from ingress.serviceTime.lognormal.mean: a change in one is made up by the other"}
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
    network.podRtt: {origin: default, source: "assumed in knative-gke-2019"}
    proxy.transport.dialTime: {origin: default, source: "assumed in knative-gke-2019"}
    function.pods: {origin: measured, source: "stated in knative-gke-2019"}
    function.serviceTime: {origin: default, source: "assumed in knative-gke-2019"}
    function.knative.min-scale: {origin: measured, source: "stated in knative-gke-2019"}
    proxy.replicas: {origin: default}
  draws:
    network.clientRtt.lognormal.mean: [38.72ms, 38.41ms, 38.04ms, 37.54ms, 38.56ms, 38.78ms, 38.45ms, 38.98ms, 38.3ms, 37.05ms, 38.74ms, 38.41ms, 38.93ms, 38.68ms, 39.02ms, 37.33ms, 38.95ms, 38.41ms, 38.28ms, 39.05ms, 38.43ms, 38.9ms, 37.72ms, 39.59ms]
    network.clientRtt.lognormal.sigma: [0.1066, 0.08963, 0.09777, 0.1222, 0.0823, 0.08709, 0.1144, 0.112, 0.1224, 0.1024, 0.05819, 0.1034, 0.1218, 0.09958, 0.1273, 0.1113, 0.06446, 0.08556, 0.09458, 0.1147, 0.09953, 0.08323, 0.1384, 0.09067]
    ingress.serviceTime.lognormal.mean: [485us, 591.1us, 505.3us, 541.5us, 471.7us, 399.9us, 480.1us, 652.7us, 439.2us, 702.1us, 536.1us, 435us, 400.7us, 553.4us, 539.7us, 481.3us, 458.3us, 558.8us, 484.2us, 298.7us, 615.9us, 622.2us, 593.9us, 481.9us]
    ingress.serviceTime.lognormal.sigma: [1.825, 1.465, 1.738, 1.712, 1.928, 2.106, 1.677, 1.303, 2.004, 1.179, 1.688, 2.159, 1.998, 1.477, 1.71, 1.894, 1.874, 1.736, 1.822, 2.393, 1.298, 1.47, 1.464, 1.781]
    proxy.cpu.perRequest: [373.7us, 386.7us, 359.9us, 385.7us, 364us, 398.1us, 379.3us, 378.2us, 343.6us, 383.4us, 355.8us, 392.8us, 392us, 376.5us, 355.3us, 359.8us, 353.6us, 402.7us, 387.4us, 387.3us, 397.2us, 369.9us, 367.6us, 359.3us]
    proxy.cpu.idle: [161.6m, 151.7m, 174.9m, 150.5m, 159.3m, 151.7m, 152.6m, 159.9m, 186.5m, 161.1m, 175.9m, 141.4m, 156.3m, 149.1m, 177m, 166.9m, 175.8m, 137.4m, 163.3m, 153.1m, 141.5m, 168.7m, 167.5m, 169.9m]
