# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Fission just before v1.26 on the same kind cluster, with three routers and a client inside it"
model: fission-kind-0002
proxy:
  cpu:
    perRequest: 89us
    perDial: 164us
    cores: 8
  memory:
    base: "96100k"
    perFunction: "4100"
  transport:
    dialTime: 50us
  replicas: 3
  spread: connection
fission:
  router:
    endpointSliceCache:
      quarantineTTL: 30s
function:
  pods: 10
  cpu:
    perRequest: {lognormal: {mean: 863.5us, sigma: 1.538}}
  fission:
    requestsPerPod: 2
calibration:
  range: {rps: [7340.0, 7340.0], in_flight: [30.0, 30.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.033, tail: 0.082}  # unexplained error: 0.05 is about 5%
  values:
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: "fitted to fission-kind-0002-three-routers", value: 863.5us, low: 778.3us, high: 923.2us}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: "fitted to fission-kind-0002-three-routers", value: 1.538, low: 1.16, high: 1.991}
    function.fission.specializationTime.lognormal.mean: {origin: fitted, source: "fitted to fission-kind-0002", value: 110.3ms, low: 101ms, high: 119.2ms}
    function.fission.specializationTime.lognormal.sigma: {origin: fitted, source: "fitted to fission-kind-0002", value: 0.148, low: 0.02835, high: 0.2476, note: "the data cannot pin it down: anything from 0.02835 to 0.2476 fits"}
    proxy.replicas: {origin: measured, source: "stated in fission-kind-0002-three-routers"}
    proxy.spread: {origin: measured, source: "stated in fission-kind-0002-three-routers"}
    proxy.cpu.perRequest: {origin: measured, source: "stated in fission-kind-0002"}
    proxy.cpu.perDial: {origin: measured, source: "stated in fission-kind-0002"}
    proxy.memory.base: {origin: measured, source: "stated in fission-kind-0002"}
    proxy.memory.perFunction: {origin: measured, source: "stated in fission-kind-0002"}
    proxy.transport.maxIdleConns: {origin: default, source: fission-1.27.yaml}
    proxy.transport.maxIdleConnsPerHost: {origin: default, source: fission-1.27.yaml}
    proxy.transport.idleConnTimeout: {origin: default, source: fission-1.27.yaml}
    proxy.termination.preStop: {origin: default, source: fission-1.27.yaml}
    proxy.termination.drain: {origin: default, source: fission-1.27.yaml}
    fission.router.roundTrip.timeout: {origin: default, source: fission-1.27.yaml}
    fission.router.roundTrip.timeoutExponent: {origin: default, source: fission-1.27.yaml}
    fission.router.roundTrip.maxRetries: {origin: default, source: fission-1.27.yaml}
    fission.router.roundTrip.jitter: {origin: default, source: fission-1.27.yaml}
    fission.router.endpointSliceCache.mode: {origin: default, source: fission-rfc-0002.yaml}
    fission.router.endpointSliceCache.quarantineTTL: {origin: measured, source: "stated in fission-kind-0002-three-routers"}
    fission.router.endpointSliceCache.strikes: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.retries: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.backoff: {origin: default, source: fission-1.27.yaml}
    fission.router.sharedTransport: {origin: default, source: fission-rfc-0002.yaml}
    fission.router.untapLeak: {origin: default, source: fission-1.27.yaml}
    fission.router.capStatus: {origin: default, source: fission-1.26.yaml}
    fission.executor.maxPendingSpecializations: {origin: default, source: fission-1.27.yaml}
    fission.executor.enqueueDelay: {origin: default, source: fission-1.27.yaml}
    fission.executor.firstPoll: {origin: default, source: fission-1.27.yaml}
    function.termination.preStop: {origin: default, source: fission-1.27.yaml}
    function.termination.drain: {origin: default, source: fission-1.27.yaml}
    fission.executor.adoptExistingResources: {origin: default, source: fission-rfc-0002.yaml}
    network.clientRtt: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    network.podRtt: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    hosts.laptop.cores: {origin: measured, source: "stated in fission-kind-0002"}
    proxy.cpu.cores: {origin: measured, source: "stated in fission-kind-0002"}
    proxy.host: {origin: measured, source: "stated in fission-kind-0002"}
    proxy.transport.dialTime: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    function.host: {origin: measured, source: "stated in fission-kind-0002"}
    function.pods: {origin: measured, source: "stated in fission-kind-0002-three-routers"}
    function.startTime: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    function.cpu.cores: {origin: measured, source: "stated in fission-kind-0002"}
    function.fission.requestsPerPod: {origin: measured, source: "stated in fission-kind-0002-three-routers"}
    function.fission.poolsize: {origin: measured, source: "stated in fission-kind-0002"}
    function.serviceTime: {origin: default, source: fission-kind-0002.yaml}
  draws:
    function.cpu.perRequest.lognormal.mean: [861us, 899.6us, 798.7us, 850us, 929.8us, 813.9us, 820.3us, 921.1us, 856.2us, 788.3us, 898.2us, 878us, 793.2us, 885.9us, 912.1us, 799.2us, 852.2us, 918.3us, 811us, 817us, 924.9us, 840.2us, 811.1us, 917.7us]
    function.cpu.perRequest.lognormal.sigma: [1.708, 1.293, 1.422, 1.895, 1.388, 1.338, 1.875, 1.585, 1.201, 1.766, 1.745, 1.217, 1.595, 1.805, 1.236, 1.478, 1.898, 1.405, 1.326, 1.89, 1.483, 1.234, 1.761, 1.64]
    function.fission.specializationTime.lognormal.mean: [114.5ms, 104.9ms, 116.5ms, 113.5ms, 102.3ms, 111.8ms, 104.8ms, 117.7ms, 114.7ms, 109.8ms, 101.2ms, 108.7ms, 114.2ms, 119.9ms, 108.6ms, 112.1ms, 101.8ms, 106.9ms, 114.4ms, 117.8ms, 112.8ms, 102.9ms, 108.6ms, 113.1ms]
    function.fission.specializationTime.lognormal.sigma: [0.03642, 0.03106, 0.1552, 0.1254, 0.1571, 0.02026, 0.0793, 0.1741, 0.2095, 0.2116, 0.1034, 0.02019, 0.03298, 0.1912, 0.1651, 0.1137, 0.02414, 0.2088, 0.08583, 0.09017, 0.2336, 0.07132, 0.1515, 0.125]
