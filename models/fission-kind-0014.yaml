# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Fission v1.26 on the same kind cluster, with the shared transport"
model: fission-kind-0002
proxy:
  cpu:
    perRequest: 89us
    perDial: 292.3us
    cores: 8
  memory:
    base: "96100k"
    perFunction: "4100"
  transport:
    dialTime: 50us
fission:
  router:
    sharedTransport: true
    endpointSliceCache:
      quarantineTTL: 30s
calibration:
  range: {rps: [3420.0, 3890.0], in_flight: [20.0, 20.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.032}  # unexplained error: 0.05 is about 5%
  values:
    proxy.cpu.perDial: {origin: fitted, source: "fitted to fission-kind-0014", value: 292.3us, low: 119.8us, high: 378.6us, note: "the data cannot pin it down: anything from 119.8us to 378.6us fits"}
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: "fitted to fission-kind-0002", value: 2.001ms, low: 1.795ms, high: 2.169ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: "fitted to fission-kind-0002", value: 1.35, low: 1.072, high: 1.524}
    function.fission.specializationTime.lognormal.mean: {origin: fitted, source: "fitted to fission-kind-0002", value: 110.3ms, low: 101ms, high: 119.2ms}
    function.fission.specializationTime.lognormal.sigma: {origin: fitted, source: "fitted to fission-kind-0002", value: 0.148, low: 0.02835, high: 0.2476, note: "the data cannot pin it down: anything from 0.02835 to 0.2476 fits"}
    proxy.replicas: {origin: default, source: fission-1.27.yaml}
    proxy.spread: {origin: measured, source: "stated in fission-kind-0002"}
    proxy.cpu.perRequest: {origin: measured, source: "stated in fission-kind-0002"}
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
    fission.router.endpointSliceCache.quarantineTTL: {origin: measured, source: "stated in fission-kind-0014"}
    fission.router.endpointSliceCache.strikes: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.retries: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.backoff: {origin: default, source: fission-1.27.yaml}
    fission.router.sharedTransport: {origin: measured, source: "stated in fission-kind-0014"}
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
    function.pods: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    function.startTime: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    function.cpu.cores: {origin: measured, source: "stated in fission-kind-0002"}
    function.fission.requestsPerPod: {origin: measured, source: "stated in fission-kind-0002"}
    function.fission.poolsize: {origin: measured, source: "stated in fission-kind-0002"}
    function.serviceTime: {origin: default, source: fission-kind-0002.yaml}
  draws:
    proxy.cpu.perDial: [220.9us, 363.4us, 202.3us, 353.6us, 199.2us, 352.9us, 197.6us, 351.9us, 199.3us, 352.2us, 197.2us, 350.8us, 199.5us, 354.4us, 200us, 350.6us, 195.9us, 354.8us, 200.7us, 350.5us, 196.8us, 349.9us, 196.6us, 355.3us]
    function.cpu.perRequest.lognormal.mean: [2.118ms, 1.868ms, 1.844ms, 1.88ms, 2.073ms, 2.114ms, 1.832ms, 1.935ms, 2.165ms, 1.873ms, 2.036ms, 2.033ms, 1.983ms, 2.058ms, 2.146ms, 1.797ms, 1.988ms, 1.939ms, 2.194ms, 1.862ms, 2.002ms, 1.955ms, 1.916ms, 2.055ms]
    function.cpu.perRequest.lognormal.sigma: [1.389, 1.278, 1.401, 1.002, 1.317, 1.388, 1.337, 1.187, 1.587, 1.323, 1.22, 1.567, 1.162, 1.449, 1.249, 1.114, 1.392, 1.506, 1.512, 1.289, 1.21, 1.193, 1.396, 1.375]
    function.fission.specializationTime.lognormal.mean: [114.5ms, 104.9ms, 116.5ms, 113.5ms, 102.3ms, 111.8ms, 104.8ms, 117.7ms, 114.7ms, 109.8ms, 101.2ms, 108.7ms, 114.2ms, 119.9ms, 108.6ms, 112.1ms, 101.8ms, 106.9ms, 114.4ms, 117.8ms, 112.8ms, 102.9ms, 108.6ms, 113.1ms]
    function.fission.specializationTime.lognormal.sigma: [0.03642, 0.03106, 0.1552, 0.1254, 0.1571, 0.02026, 0.0793, 0.1741, 0.2095, 0.2116, 0.1034, 0.02019, 0.03298, 0.1912, 0.1651, 0.1137, 0.02414, 0.2088, 0.08583, 0.09017, 0.2336, 0.07132, 0.1515, 0.125]
