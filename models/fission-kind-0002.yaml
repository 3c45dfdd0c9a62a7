# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: "Fission at 29bc8644 on a laptop's kind cluster, with a Python function behind a port-forward"
model: fission-rfc-0002
network:
  clientRtt: 100us
  podRtt: 50us
hosts:
  laptop:
    cores: 8
proxy:
  cpu:
    perRequest: 89us
    perDial: 164us
    cores: 8
  memory:
    base: "96100k"
    perFunction: "4100"
  host: laptop
  spread: first
  transport:
    dialTime: 50us
function:
  host: laptop
  pods: 1
  startTime: 2s
  cpu:
    cores: 8
    perRequest: {lognormal: {mean: 2.001ms, sigma: 1.35}}
  fission:
    requestsPerPod: 200
    poolsize: 3
    specializationTime: {lognormal: {mean: 110.3ms, sigma: 0.148}}
calibration:
  range: {rps: [0.333, 3610.0], in_flight: [0.0357, 20.0]}  # the lightest and heaviest load of the fit
  residuals: {latency: 0.041, tail: 0.075}  # unexplained error: 0.05 is about 5%
  values:
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: "fitted to fission-kind-0002", value: 2.001ms, low: 1.795ms, high: 2.169ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: "fitted to fission-kind-0002", value: 1.35, low: 1.072, high: 1.524}
    function.fission.specializationTime.lognormal.mean: {origin: fitted, source: "fitted to fission-kind-0002", value: 110.3ms, low: 101ms, high: 119.2ms}
    function.fission.specializationTime.lognormal.sigma: {origin: fitted, source: "fitted to fission-kind-0002", value: 0.148, low: 0.02835, high: 0.2476, note: "the data cannot pin it down: anything from 0.02835 to 0.2476 fits"}
    proxy.replicas: {origin: default, source: fission-1.27.yaml}
    proxy.spread: {origin: measured, source: "stated in fission-kind-0002"}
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
    fission.router.endpointSliceCache.quarantineTTL: {origin: default, source: fission-rfc-0002.yaml}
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
    hosts.laptop.cores: {origin: measured, source: "stated in fission-kind-0002"}
    network.clientRtt: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    network.podRtt: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    proxy.host: {origin: measured, source: "stated in fission-kind-0002"}
    proxy.cpu.cores: {origin: measured, source: "stated in fission-kind-0002"}
    proxy.transport.dialTime: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    function.host: {origin: measured, source: "stated in fission-kind-0002"}
    function.pods: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    function.startTime: {origin: default, source: "assumed in fission-kind-0002.yaml"}
    function.cpu.cores: {origin: measured, source: "stated in fission-kind-0002"}
    function.fission.requestsPerPod: {origin: measured, source: "stated in fission-kind-0002"}
    function.fission.poolsize: {origin: measured, source: "stated in fission-kind-0002"}
    function.serviceTime: {origin: default}
  draws:
    function.cpu.perRequest.lognormal.mean: [2.055ms, 1.916ms, 1.955ms, 2.002ms, 1.862ms, 2.194ms, 1.939ms, 1.988ms, 1.797ms, 2.146ms, 2.058ms, 1.983ms, 2.033ms, 2.036ms, 1.873ms, 2.165ms, 1.935ms, 1.832ms, 2.114ms, 2.073ms, 1.88ms, 1.844ms, 1.868ms, 2.118ms]
    function.cpu.perRequest.lognormal.sigma: [1.375, 1.396, 1.193, 1.21, 1.289, 1.512, 1.506, 1.392, 1.114, 1.249, 1.449, 1.162, 1.567, 1.22, 1.323, 1.587, 1.187, 1.337, 1.388, 1.317, 1.002, 1.401, 1.278, 1.389]
    function.fission.specializationTime.lognormal.mean: [113.1ms, 108.6ms, 102.9ms, 112.8ms, 117.8ms, 114.4ms, 106.9ms, 101.8ms, 112.1ms, 108.6ms, 119.9ms, 114.2ms, 108.7ms, 101.2ms, 109.8ms, 114.7ms, 117.7ms, 104.8ms, 111.8ms, 102.3ms, 113.5ms, 116.5ms, 104.9ms, 114.5ms]
    function.fission.specializationTime.lognormal.sigma: [0.125, 0.1515, 0.07132, 0.2336, 0.09017, 0.08583, 0.2088, 0.02414, 0.1137, 0.1651, 0.1912, 0.03298, 0.02019, 0.1034, 0.2116, 0.2095, 0.1741, 0.0793, 0.02026, 0.1571, 0.1254, 0.1552, 0.03106, 0.03642]
