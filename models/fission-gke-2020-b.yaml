# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: Fission v1.10 on mixed nodes of GKE, with one function pod at its CPU limit
model: fission-1.10
network:
  clientRtt: 400us
  podRtt: 400us
proxy:
  ports: {}
  cpu:
    perRequest: 703.7us
    perDial: 164us
    perAccept: 73us
    cores: 2
  memory:
    base: 96100k
    perFunction: '0'
    perRequest: 111Ki
  replicas: 4
  transport:
    dialTime: 400us
fission:
  router:
    rpc:
      cpu: 425us
  executor:
    cpu:
      perRequest: 595.3us
function:
  serviceTime: 500ms
  cpu:
    cores: 2
    perRequest: 502.6us
    request: 200m
    limit: 400m
  fission:
    executor: newdeploy
    minScale: 1
calibration:
  routersim: 0.2.0
  range: {}  # the lightest and heaviest load of the fit
  residuals: {latency: 0.038, cpu: 0.27}  # error on tests left out: 0.05 is about 5%
  tested:
    proxy.cpu.cores: [2]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [2]
    function.cpu.limit: [400m]
    function.workers: [null]
    function.server.kind: [null]
    function.server.processes: [null]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed]
  replaces:
    proxy.cpu.perRequest: 500us
    function.cpu.perRequest: 400us
  values:
    function.cpu.perRequest: {origin: fitted, source: fitted to fission-gke-2020-b, value: 502.6us, low: 478.3us, high: 535us}
    proxy.cpu.perRequest: {origin: fitted, source: fitted to fission-gke-2020-b, value: 703.7us, low: 521.6us, high: 871.2us}
    proxy.replicas: {origin: measured, source: stated in fission-gke-2020-b}
    proxy.spread: {origin: default, source: fission-1.27.yaml}
    proxy.cpu.perDial: {origin: default, source: assumed in fission-gke-2020-b.yaml}
    proxy.cpu.perAccept: {origin: default, source: taken from the model fission-rig}
    proxy.memory.base: {origin: default, source: taken from the model fission-kind-0014}
    proxy.memory.perFunction: {origin: default, source: fission-1.25.yaml}
    proxy.memory.perRequest: {origin: default, source: taken from the model fission-rig}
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
    fission.router.rpc.cpu: {origin: default, source: taken from the model fission-rig}
    fission.router.sharedTransport: {origin: default, source: fission-1.25.yaml}
    fission.router.untapLeak: {origin: default, source: fission-1.10.yaml}
    fission.router.capStatus: {origin: default, source: fission-1.26.yaml}
    fission.executor.cpu.perRequest: {origin: default, source: taken from the model fission-rig}
    fission.executor.maxPendingSpecializations: {origin: default, source: fission-1.27.yaml}
    fission.executor.enqueueDelay: {origin: default, source: fission-1.27.yaml}
    fission.executor.firstPoll: {origin: default, source: fission-1.27.yaml}
    fission.executor.kubeClient.qps: {origin: default, source: fission-1.10.yaml}
    fission.executor.kubeClient.burst: {origin: default, source: fission-1.10.yaml}
    function.termination.preStop: {origin: default, source: fission-1.27.yaml}
    function.termination.drain: {origin: default, source: fission-1.27.yaml}
    fission.router.singlePod: {origin: default, source: fission-1.10.yaml}
    fission.router.rpc.timeout: {origin: default, source: fission-1.10.yaml}
    fission.router.svcAddressMaxRetries: {origin: default, source: fission-1.10.yaml}
    fission.router.refusalDropsAddress: {origin: default, source: fission-1.10.yaml}
    fission.router.errorStatus: {origin: default, source: fission-1.10.yaml}
    fission.executor.hpaCountsSidecar: {origin: default, source: fission-1.10.yaml}
    fission.executor.kubeClient.callsPerSpecialization: {origin: default, source: fission-1.10.yaml}
    function.sidecar.cpu.request: {origin: default, source: fission-1.10.yaml}
    network.clientRtt: {origin: default, source: assumed in fission-gke-2020-b.yaml}
    network.podRtt: {origin: default, source: assumed in fission-gke-2020-b.yaml}
    proxy.cpu.cores: {origin: default, source: assumed in fission-gke-2020-b.yaml}
    proxy.transport.dialTime: {origin: default, source: assumed in fission-gke-2020-b.yaml}
    function.serviceTime: {origin: default, source: assumed in fission-gke-2020-b.yaml}
    function.cpu.cores: {origin: measured, source: stated in fission-gke-2020-b}
    function.cpu.request: {origin: measured, source: stated in fission-gke-2020-b}
    function.cpu.limit: {origin: measured, source: stated in fission-gke-2020-b}
    function.fission.executor: {origin: measured, source: stated in fission-gke-2020-b}
    function.fission.minScale: {origin: measured, source: stated in fission-gke-2020-b}
  draws:
    function.cpu.perRequest: [531.7us, 480.8us, 520.7us, 487.4us, 497.5us, 536us, 499.2us, 487us, 532us, 512.9us, 479.4us, 517.9us, 529.8us, 481.3us, 501.4us, 528.4us, 485.7us, 488.5us, 531.4us, 510.1us, 481.2us, 522.2us, 518.7us, 478.6us]
    proxy.cpu.perRequest: [868.9us, 530us, 757.7us, 740.4us, 526.4us, 807.5us, 850.2us, 561.1us, 684us, 870us, 602.2us, 581.2us, 853.4us, 722.3us, 541.9us, 829.7us, 785.4us, 543.9us, 733.8us, 878.1us, 614.5us, 625.5us, 881.3us, 659.5us]
