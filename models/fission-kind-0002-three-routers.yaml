# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: Fission just before v1.26 on the same kind cluster, with three routers and a client inside it
model: fission-kind-0002
proxy:
  ports: {}
  cpu:
    perRequest: {lognormal: {mean: 251.7us, sigma: 0.3}}
    perDial: 173.8us
    perAccept: 73us
    cores: 8
  memory:
    base: 96100k
    perFunction: '4100'
    perRequest: 111Ki
  transport:
    dialTime: 50us
  replicas: 3
  spread: connection
fission:
  router:
    rpc:
      cpu: 425us
    endpointSliceCache:
      quarantineTTL: 30s
  executor:
    cpu:
      perRequest: 595.3us
function:
  pods: 10
  cpu:
    perRequest: {lognormal: {mean: 688.4us, sigma: 0.7822}}
  fission:
    requestsPerPod: 2
calibration:
  routersim: 0.2.0
  range: {rps: [7170.0, 7170.0], in_flight: [30.0, 30.0], rps_per_pod: [717.0, 717.0], in_flight_per_pod: [3.0, 3.0], rps_per_replica: [2390.0, 2390.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.022, tail: 0.056}  # error on tests left out: 0.05 is about 5%
  tested:
    proxy.cpu.cores: [8]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [8]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [null]
    function.server.processes: [null]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed]
  replaces:
    function.cpu.perRequest: {lognormal: {mean: 1ms, sigma: 1}}
  values:
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to fission-kind-0002-three-routers, value: 688.4us, low: 617.2us, high: 749.8us}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to fission-kind-0002-three-routers, value: 0.7822, low: 0.5732, high: 0.9287}
    function.fission.specializationTime.lognormal.mean: {origin: fitted, source: fitted to fission-kind-0002, value: 109.6ms, low: 99.4ms, high: 118ms}
    function.fission.specializationTime.lognormal.sigma: {origin: fitted, source: fitted to fission-kind-0002, value: 0.1592, low: 0.02926, high: 0.2505, note: 'the data cannot pin it down: anything from 0.02926 to 0.2505 fits'}
    proxy.replicas: {origin: measured, source: stated in fission-kind-0002-three-routers}
    proxy.spread: {origin: measured, source: stated in fission-kind-0002-three-routers}
    proxy.cpu.perRequest: {origin: default, source: taken from the model fission-rig}
    proxy.cpu.perDial: {origin: default, source: taken from the model fission-rig}
    proxy.cpu.perAccept: {origin: default, source: taken from the model fission-rig}
    proxy.memory.base: {origin: measured, source: stated in fission-kind-0002}
    proxy.memory.perFunction: {origin: measured, source: stated in fission-kind-0002}
    proxy.memory.perRequest: {origin: default, source: taken from the model fission-rig}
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
    fission.router.endpointSliceCache.quarantineTTL: {origin: measured, source: stated in fission-kind-0002-three-routers}
    fission.router.endpointSliceCache.strikes: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.retries: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.backoff: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.cpu: {origin: default, source: taken from the model fission-rig}
    fission.router.sharedTransport: {origin: default, source: fission-rfc-0002.yaml}
    fission.router.untapLeak: {origin: default, source: fission-1.27.yaml}
    fission.router.capStatus: {origin: default, source: fission-1.26.yaml}
    fission.executor.cpu.perRequest: {origin: default, source: taken from the model fission-rig}
    fission.executor.maxPendingSpecializations: {origin: default, source: fission-1.27.yaml}
    fission.executor.enqueueDelay: {origin: default, source: fission-1.27.yaml}
    fission.executor.firstPoll: {origin: default, source: fission-1.27.yaml}
    fission.executor.kubeClient.qps: {origin: default, source: fission-1.27.yaml}
    fission.executor.kubeClient.burst: {origin: default, source: fission-1.27.yaml}
    function.termination.preStop: {origin: default, source: fission-1.27.yaml}
    function.termination.drain: {origin: default, source: fission-1.27.yaml}
    fission.executor.adoptExistingResources: {origin: default, source: fission-rfc-0002.yaml}
    network.clientRtt: {origin: default, source: assumed in fission-kind-0002.yaml}
    network.podRtt: {origin: default, source: assumed in fission-kind-0002.yaml}
    hosts.laptop.cores: {origin: measured, source: stated in fission-kind-0002}
    proxy.cpu.cores: {origin: measured, source: stated in fission-kind-0002}
    proxy.host: {origin: measured, source: stated in fission-kind-0002}
    proxy.transport.dialTime: {origin: default, source: assumed in fission-kind-0002.yaml}
    function.host: {origin: measured, source: stated in fission-kind-0002}
    function.pods: {origin: measured, source: stated in fission-kind-0002-three-routers}
    function.startTime: {origin: default, source: assumed in fission-kind-0002.yaml}
    function.cpu.cores: {origin: measured, source: stated in fission-kind-0002}
    function.fission.requestsPerPod: {origin: measured, source: stated in fission-kind-0002-three-routers}
    function.fission.poolsize: {origin: measured, source: stated in fission-kind-0002}
    function.serviceTime: {origin: default, source: fission-kind-0002.yaml}
  draws:
    function.cpu.perRequest.lognormal.mean: [750.9us, 617.4us, 657.6us, 735.5us, 699.5us, 621.8us, 708us, 732.8us, 633.7us, 661.1us, 752.9us, 656.7us, 650.5us, 745.4us, 665.6us, 636.9us, 735.9us, 706.1us, 615us, 692.5us, 740.2us, 642.9us, 738.2us, 649.5us]
    function.cpu.perRequest.lognormal.sigma: [0.6799, 0.8221, 0.7701, 0.6438, 0.9109, 0.8265, 0.6043, 0.8176, 0.9204, 0.6768, 0.6783, 0.9415, 0.6858, 0.6798, 0.9212, 0.7298, 0.6165, 0.8825, 0.8725, 0.6107, 0.7938, 0.9461, 0.6912, 0.6756]
    function.fission.specializationTime.lognormal.mean: [108.5ms, 112.6ms, 101.5ms, 119.1ms, 103.7ms, 104.8ms, 107.8ms, 104.5ms, 119ms, 99.47ms, 107.9ms, 112.1ms, 109.7ms, 109.8ms, 118.7ms, 100.3ms, 109.7ms, 105ms, 105.3ms, 117.6ms, 106.8ms, 107.7ms, 102ms, 115.3ms]
    function.fission.specializationTime.lognormal.sigma: [0.08524, 0.1145, 0.02435, 0.155, 0.2073, 0.09328, 0.1141, 0.03076, 0.2483, 0.1941, 0.1122, 0.07602, 0.03068, 0.2168, 0.1814, 0.07356, 0.02249, 0.09988, 0.1588, 0.1873, 0.1618, 0.07698, 0.08013, 0.1349]
