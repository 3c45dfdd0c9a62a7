# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: Fission v1.10 on two c2-standard-4 nodes of GKE, with a Go function that writes to Redis
model: fission-1.10
network:
  clientRtt: 150us
  podRtt: 150us
proxy:
  ports: {}
  cpu:
    perRequest: 490.1us
    perDial: 164us
    perAccept: 73us
    cores: 4
  memory:
    base: 96100k
    perFunction: '0'
    perRequest: 111Ki
  replicas: 2
  transport:
    dialTime: 150us
fission:
  router:
    rpc:
      cpu: 425us
  executor:
    cpu:
      perRequest: 595.3us
function:
  serviceTime: {lognormal: {mean: 762.2ms, sigma: 0.6685}}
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
  routersim: 0.2.0
  range: {}  # the lightest and heaviest load of the fit
  residuals: {latency: 0.034, cpu: 0.056}  # error on tests left out: 0.05 is about 5%
  tested:
    proxy.cpu.cores: [4]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [4]
    function.cpu.limit: [400m]
    function.workers: [null]
    function.server.kind: [null]
    function.server.processes: [null]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed]
  replaces:
    proxy.cpu.perRequest: 500us
    function.serviceTime: {lognormal: {mean: 600ms, sigma: 0.5}}
    function.cpu.perRequest: 1ms
  values:
    function.serviceTime.lognormal.mean: {origin: fitted, source: fitted to fission-gke-2020-a, value: 762.2ms, low: 583.8ms, high: 848.9ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: fitted to fission-gke-2020-a, value: 0.6685, low: 0.1552, high: 1.112, note: 'the data cannot pin it down: anything from 0.1552 to 1.112 fits'}
    function.cpu.perRequest: {origin: fitted, source: fitted to fission-gke-2020-a, value: 1.224ms, low: 892.2us, high: 1.399ms}
    proxy.cpu.perRequest: {origin: fitted, source: fitted to fission-gke-2020-a, value: 490.1us, low: 299.6us, high: 600.8us, note: 'the data cannot pin it down: anything from 299.6us to 600.8us fits'}
    proxy.replicas: {origin: measured, source: stated in fission-gke-2020-a}
    proxy.spread: {origin: default, source: fission-1.27.yaml}
    proxy.cpu.perDial: {origin: default, source: assumed in fission-gke-2020-a.yaml}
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
    network.clientRtt: {origin: default, source: assumed in fission-gke-2020-a.yaml}
    network.podRtt: {origin: default, source: assumed in fission-gke-2020-a.yaml}
    proxy.cpu.cores: {origin: default, source: assumed in fission-gke-2020-a.yaml}
    proxy.transport.dialTime: {origin: default, source: assumed in fission-gke-2020-a.yaml}
    function.cpu.cores: {origin: measured, source: stated in fission-gke-2020-a}
    function.cpu.request: {origin: measured, source: stated in fission-gke-2020-a}
    function.cpu.limit: {origin: measured, source: stated in fission-gke-2020-a}
    function.fission.executor: {origin: measured, source: stated in fission-gke-2020-a}
    function.fission.minScale: {origin: measured, source: stated in fission-gke-2020-a}
    function.fission.maxScale: {origin: measured, source: stated in fission-gke-2020-a}
    function.fission.targetCPUPercent: {origin: measured, source: stated in fission-gke-2020-a}
  draws:
    function.serviceTime.lognormal.mean: [805.2ms, 608.2ms, 681.4ms, 727.3ms, 820.6ms, 755.4ms, 814.4ms, 645.9ms, 638.4ms, 772ms, 659.1ms, 834.8ms, 647ms, 620.4ms, 810.1ms, 670.7ms, 801ms, 748.6ms, 821ms, 574.6ms, 705.7ms, 791.2ms, 730.1ms, 787.5ms]
    function.serviceTime.lognormal.sigma: [0.8379, 0.3894, 0.4366, 0.9337, 0.7252, 0.4753, 0.7971, 0.1215, 0.8677, 0.6097, 0.4733, 1.127, 0.3451, 0.4655, 0.464, 0.7867, 1.089, 0.4091, 0.9314, 0.3456, 0.1864, 0.8591, 0.9015, 0.5931]
    function.cpu.perRequest: [1.355ms, 933.9us, 1.124ms, 1.16ms, 1.349ms, 929.8us, 1.146ms, 1.149ms, 1.251ms, 1.302ms, 801.3us, 1.202ms, 1.128ms, 1.178ms, 1.387ms, 1.361ms, 1.167ms, 924.1us, 1.198ms, 932.7us, 1.151ms, 1.059ms, 1.378ms, 1.184ms]
    proxy.cpu.perRequest: [594.7us, 334.3us, 424.7us, 465.4us, 559.6us, 455us, 359.3us, 342.6us, 485us, 603.7us, 366.1us, 439.1us, 333.6us, 553.4us, 545.5us, 468.3us, 584.5us, 359.3us, 402.4us, 301.2us, 493.9us, 535.6us, 562.4us, 355.6us]
