# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Knative's activator of July 2019 on GKE, with the path from a workstation outside the cluster"
model: knative-2019
network:
  clientRtt: {lognormal: {mean: 38.62ms, sigma: 0.09629}}
  podRtt: 300us
ingress:
  serviceTime: {lognormal: {mean: 529.2us, sigma: 1.733}}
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
  range: {rps: [236.0, 1570.0], in_flight: [10.0, 80.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.0069, tail: 0.014, cpu: 0.016}  # unexplained error: 0.05 is about 5%
  values:
    network.clientRtt.lognormal.mean: {origin: fitted, source: "fitted to knative-gke-2019", value: 38.62ms, low: 38.2ms, high: 39.04ms}
    network.clientRtt.lognormal.sigma: {origin: fitted, source: "fitted to knative-gke-2019", value: 0.09629, low: 0.0746, high: 0.113}
    ingress.serviceTime.lognormal.mean: {origin: fitted, source: "fitted to knative-gke-2019", value: 529.2us, low: 497.1us, high: 565us}
    ingress.serviceTime.lognormal.sigma: {origin: fitted, source: "fitted to knative-gke-2019", value: 1.733, low: 1.606, high: 1.835}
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
    network.podRtt: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    proxy.transport.dialTime: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    function.pods: {origin: measured, source: "stated in knative-gke-2019"}
    function.serviceTime: {origin: default, source: "assumed in knative-gke-2019.yaml"}
    function.knative.min-scale: {origin: measured, source: "stated in knative-gke-2019"}
    proxy.replicas: {origin: default}
  draws:
    network.clientRtt.lognormal.mean: [38.61ms, 38.87ms, 38.29ms, 38.62ms, 38.59ms, 38.61ms, 38.62ms, 38.85ms, 38.99ms, 38.3ms, 38.63ms, 38.29ms, 38.89ms, 38.43ms, 38.64ms, 39.05ms, 38.81ms, 38.59ms, 38.55ms, 39.04ms, 38.21ms, 38.22ms, 38.93ms, 38.67ms]
    network.clientRtt.lognormal.sigma: [0.09512, 0.08683, 0.09749, 0.1002, 0.115, 0.09659, 0.08397, 0.09157, 0.07913, 0.08075, 0.09118, 0.09728, 0.09315, 0.1112, 0.1153, 0.09118, 0.09332, 0.09438, 0.1117, 0.08131, 0.1037, 0.08358, 0.0744, 0.09642]
    ingress.serviceTime.lognormal.mean: [533.6us, 527us, 533.5us, 506.9us, 558.8us, 498.4us, 551.4us, 534.8us, 514.9us, 532.6us, 545.2us, 534.2us, 542.8us, 509.1us, 558.8us, 498.9us, 515.4us, 518.4us, 541.4us, 556.5us, 563.3us, 522.6us, 537.8us, 499.5us]
    ingress.serviceTime.lognormal.sigma: [1.719, 1.722, 1.72, 1.839, 1.644, 1.79, 1.661, 1.73, 1.747, 1.745, 1.63, 1.732, 1.688, 1.809, 1.646, 1.823, 1.715, 1.789, 1.725, 1.611, 1.621, 1.767, 1.715, 1.798]
    proxy.cpu.perRequest: [369.3us, 394.3us, 395.7us, 387us, 385.3us, 363.3us, 384.5us, 342.6us, 385.2us, 366.1us, 370us, 401.3us, 409.2us, 383.2us, 361.6us, 376us, 381.1us, 360.8us, 415.8us, 399.9us, 370.6us, 392.5us, 342us, 376.8us]
    proxy.cpu.idle: [165.8m, 147.9m, 149.5m, 150.8m, 154.1m, 164.8m, 143.1m, 186.9m, 162.1m, 167m, 168.4m, 156.1m, 135.9m, 152.4m, 176.5m, 166.2m, 152.7m, 158m, 126.5m, 137.9m, 164.6m, 148.7m, 180.8m, 154.4m]
