# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Fission v1.10 on mixed nodes of GKE, with one function pod at its CPU limit"
model: fission-1.10
network:
  clientRtt: 400us
  podRtt: 400us
proxy:
  cpu:
    perRequest: 761.7us
    perDial: 164us
    cores: 2
  memory:
    base: "96100k"
    perFunction: "0"
  replicas: 4
  transport:
    dialTime: 400us
function:
  serviceTime: 500ms
  cpu:
    cores: 2
    perRequest: 502.7us
    request: 200m
    limit: 400m
  fission:
    executor: newdeploy
    minScale: 1
calibration:
  range: {rps: [770.0, 796.0], in_flight: [918.0, 1000.0]}  # the lightest and heaviest load of the fit
  residuals: {latency: 0.044, cpu: 0.083}  # unexplained error: 0.05 is about 5%
  values:
    function.cpu.perRequest: {origin: fitted, source: "fitted to fission-gke-2020-b", value: 502.7us, low: 477.9us, high: 537.2us}
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to fission-gke-2020-b", value: 761.7us, low: 589.3us, high: 935.8us}
    proxy.replicas: {origin: measured, source: "stated in fission-gke-2020-b"}
    proxy.spread: {origin: default, source: fission-1.27.yaml}
    proxy.cpu.perDial: {origin: default, source: "assumed in fission-gke-2020-b.yaml"}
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
    network.clientRtt: {origin: default, source: "assumed in fission-gke-2020-b.yaml"}
    network.podRtt: {origin: default, source: "assumed in fission-gke-2020-b.yaml"}
    proxy.cpu.cores: {origin: default, source: "assumed in fission-gke-2020-b.yaml"}
    proxy.transport.dialTime: {origin: default, source: "assumed in fission-gke-2020-b.yaml"}
    function.serviceTime: {origin: default, source: "assumed in fission-gke-2020-b.yaml"}
    function.cpu.cores: {origin: measured, source: "stated in fission-gke-2020-b"}
    function.cpu.request: {origin: measured, source: "stated in fission-gke-2020-b"}
    function.cpu.limit: {origin: measured, source: "stated in fission-gke-2020-b"}
    function.fission.executor: {origin: measured, source: "stated in fission-gke-2020-b"}
    function.fission.minScale: {origin: measured, source: "stated in fission-gke-2020-b"}
  draws:
    function.cpu.perRequest: [502.3us, 530.7us, 491us, 494.9us, 533.9us, 496.7us, 487.1us, 531.6us, 507.9us, 483.1us, 528.8us, 520.1us, 482.1us, 515us, 527.9us, 484.7us, 493.2us, 532.6us, 503us, 484.5us, 528.8us, 522.5us, 484.3us, 508.5us]
    proxy.cpu.perRequest: [696.2us, 857.3us, 874.5us, 603.7us, 815.4us, 884.2us, 635.4us, 778.3us, 933.8us, 666.5us, 716.4us, 941.8us, 729.2us, 643.1us, 901.1us, 819.9us, 599.2us, 816.2us, 923.9us, 677.1us, 725.6us, 936.8us, 758.3us, 610.5us]
