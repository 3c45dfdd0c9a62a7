# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Fission v1.10 on two c2-standard-4 nodes of GKE, with a Go function that writes to Redis"
model: fission-1.10
network:
  clientRtt: 150us
  podRtt: 150us
proxy:
  cpu:
    perRequest: 562.8us
    perDial: 164us
    cores: 4
  memory:
    base: "96100k"
    perFunction: "0"
  replicas: 2
  transport:
    dialTime: 150us
function:
  serviceTime: {lognormal: {mean: 762.4ms, sigma: 0.6704}}
  cpu:
    cores: 4
    perRequest: 1.224ms
    request: 200m
    limit: 400m
  fission:
    executor: newdeploy
    minScale: 1
    maxScale: 5
    targetCPUPercent: 50
calibration:
  range: {rps: [1210.0, 1320.0], in_flight: [917.0, 1000.0]}  # the lightest and heaviest load of the fit
  residuals: {latency: 0.049, cpu: 0.081}  # unexplained error: 0.05 is about 5%
  values:
    function.serviceTime.lognormal.mean: {origin: fitted, source: "fitted to fission-gke-2020-a", value: 762.4ms, low: 680.8ms, high: 817.1ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: "fitted to fission-gke-2020-a", value: 0.6704, low: 0.5046, high: 0.8039}
    function.cpu.perRequest: {origin: fitted, source: "fitted to fission-gke-2020-a", value: 1.224ms, low: 1.019ms, high: 1.421ms}
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to fission-gke-2020-a", value: 562.8us, low: 439.9us, high: 679.9us}
    proxy.replicas: {origin: measured, source: "stated in fission-gke-2020-a"}
    proxy.spread: {origin: default, source: fission-1.27.yaml}
    proxy.cpu.perDial: {origin: default, source: "assumed in fission-gke-2020-a.yaml"}
    proxy.memory.base: {origin: default, source: "taken from the model fission-kind-0014"}
    proxy.memory.perFunction: {origin: default, source: fission-1.25.yaml}
    proxy.transport.maxIdleConns: {origin: default, source: fission-1.27.yaml}
    proxy.transport.maxIdleConnsPerHost: {origin: default, source: fission-1.27.yaml}
    proxy.transport.idleConnTimeout: {origin: default, source: fission-1.27.yaml}
    proxy.termination.preStop: {origin: default, source: fission-1.27.yaml}
    proxy.termination.drain: {origin: default, source: fission-1.10.yaml}
    fission.router.roundTrip.timeout: {origin: default, source: fission-1.27.yaml}
    fission.router.roundTrip.timeoutExponent: {origin: default, source: fission-1.27.yaml}
    fission.router.roundTrip.maxRetries: {origin: default, source: fission-1.27.yaml}
    fission.router.roundTrip.jitter: {origin: default, source: fission-1.10.yaml}
    fission.router.endpointSliceCache.mode: {origin: default, source: fission-1.25.yaml}
    fission.router.endpointSliceCache.quarantineTTL: {origin: default, source: fission-1.27.yaml}
    fission.router.endpointSliceCache.strikes: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.retries: {origin: default, source: fission-1.10.yaml}
    fission.router.rpc.backoff: {origin: default, source: fission-1.27.yaml}
    fission.router.sharedTransport: {origin: default, source: fission-1.25.yaml}
    fission.router.untapLeak: {origin: default, source: fission-1.10.yaml}
    fission.router.capStatus: {origin: default, source: fission-1.26.yaml}
    fission.executor.maxPendingSpecializations: {origin: default, source: fission-1.27.yaml}
    fission.executor.enqueueDelay: {origin: default, source: fission-1.27.yaml}
    fission.executor.firstPoll: {origin: default, source: fission-1.27.yaml}
    function.termination.preStop: {origin: default, source: fission-1.10.yaml}
    function.termination.drain: {origin: default, source: fission-1.27.yaml}
    fission.router.singlePod: {origin: default, source: fission-1.10.yaml}
    fission.router.rpc.timeout: {origin: default, source: fission-1.10.yaml}
    fission.router.svcAddressMaxRetries: {origin: default, source: fission-1.10.yaml}
    fission.router.refusalDropsAddress: {origin: default, source: fission-1.10.yaml}
    fission.router.errorStatus: {origin: default, source: fission-1.10.yaml}
    function.sidecar.cpu.request: {origin: default, source: fission-1.10.yaml}
    network.clientRtt: {origin: default, source: "assumed in fission-gke-2020-a.yaml"}
    network.podRtt: {origin: default, source: "assumed in fission-gke-2020-a.yaml"}
    proxy.cpu.cores: {origin: default, source: "assumed in fission-gke-2020-a.yaml"}
    proxy.transport.dialTime: {origin: default, source: "assumed in fission-gke-2020-a.yaml"}
    function.cpu.cores: {origin: measured, source: "stated in fission-gke-2020-a"}
    function.cpu.request: {origin: measured, source: "stated in fission-gke-2020-a"}
    function.cpu.limit: {origin: measured, source: "stated in fission-gke-2020-a"}
    function.fission.executor: {origin: measured, source: "stated in fission-gke-2020-a"}
    function.fission.minScale: {origin: measured, source: "stated in fission-gke-2020-a"}
    function.fission.maxScale: {origin: measured, source: "stated in fission-gke-2020-a"}
    function.fission.targetCPUPercent: {origin: measured, source: "stated in fission-gke-2020-a"}
  draws:
    function.serviceTime.lognormal.mean: [768.8ms, 746ms, 734.7ms, 778.9ms, 675.3ms, 802.5ms, 773.9ms, 725.6ms, 818.6ms, 765.2ms, 670.2ms, 743.2ms, 756.1ms, 777.4ms, 821.3ms, 783ms, 743.6ms, 742.9ms, 654.5ms, 772.8ms, 780.2ms, 800.2ms, 750.6ms, 753.4ms]
    function.serviceTime.lognormal.sigma: [0.6563, 0.6566, 0.6629, 0.8205, 0.643, 0.6481, 0.6535, 0.5124, 0.7335, 0.5663, 0.5491, 0.7336, 0.6778, 0.8274, 0.5757, 0.7224, 0.6881, 0.679, 0.517, 0.5525, 0.6261, 0.6915, 0.7887, 0.6214]
    function.cpu.perRequest: [1.147ms, 1.264ms, 1.343ms, 1.258ms, 1.071ms, 1.049ms, 1.269ms, 1.232ms, 1.44ms, 1.074ms, 1.266ms, 1.055ms, 1.301ms, 1.35ms, 1.232ms, 1.039ms, 1.244ms, 1.416ms, 1.108ms, 1.183ms, 1.362ms, 1.088ms, 1.33ms, 1.132ms]
    proxy.cpu.perRequest: [560.6us, 484.4us, 638.2us, 575.8us, 470.6us, 590.6us, 451.5us, 565.8us, 700.7us, 572.9us, 553.7us, 515.5us, 445.6us, 639.3us, 640.4us, 479us, 648.4us, 511.5us, 520.7us, 514.9us, 662.9us, 595.8us, 559.2us, 405.4us]
