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
    function.serviceTime.lognormal.mean: {origin: fitted, source: "fitted to fission-gke-2020-a", value: 762.4ms, low: 591.1ms, high: 853.2ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: "fitted to fission-gke-2020-a", value: 0.6704, low: 0.1497, high: 1.17, note: "the data cannot pin it down: anything from 0.1497 to 1.17 fits"}
    function.cpu.perRequest: {origin: fitted, source: "fitted to fission-gke-2020-a", value: 1.224ms, low: 927.5us, high: 1.413ms}
    proxy.cpu.perRequest: {origin: fitted, source: "fitted to fission-gke-2020-a", value: 562.8us, low: 384.7us, high: 689.8us}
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
    function.serviceTime.lognormal.mean: [781.3ms, 669.1ms, 706.2ms, 675.3ms, 794.3ms, 821.3ms, 591.1ms, 750.8ms, 688.6ms, 867ms, 656.2ms, 735.1ms, 677.2ms, 693.6ms, 883.3ms, 775ms, 687.2ms, 723.3ms, 645.9ms, 684.8ms, 873.7ms, 689.5ms, 718.8ms, 800.1ms]
    function.serviceTime.lognormal.sigma: [0.6899, 0.4748, 0.9406, 0.2678, 0.5242, 0.8716, 0.3761, 1.282, 0.3889, 0.7882, 0.4401, 0.5893, 0.9134, 0.1202, 0.9432, 0.6963, 0.4654, 1.147, 0.4017, 0.3461, 1.008, 0.9296, 0.3626, 0.5808]
    function.cpu.perRequest: [1.223ms, 1.07ms, 1.106ms, 1.21ms, 963.3us, 1.451ms, 1.089ms, 1.204ms, 1.265ms, 1.176ms, 891.7us, 1.302ms, 1.248ms, 1.196ms, 1.274ms, 993.3us, 852.6us, 1.214ms, 1.178ms, 1.285ms, 1.368ms, 1.193ms, 1.279ms, 984.2us]
    proxy.cpu.perRequest: [563.1us, 429.4us, 567.6us, 588.5us, 493.3us, 571.6us, 362.8us, 578.3us, 677.7us, 574.1us, 413.8us, 479.7us, 602.1us, 570us, 642.7us, 397.9us, 513.5us, 556.1us, 391us, 654.2us, 634.3us, 562.7us, 484.9us, 505.2us]
