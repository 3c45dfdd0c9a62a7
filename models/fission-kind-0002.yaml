# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: Fission at 29bc8644 on a laptop's kind cluster, with a Python function behind a port-forward
model: fission-rfc-0002
network:
  clientRtt: 100us
  podRtt: 50us
hosts:
  laptop:
    cores: 8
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
  host: laptop
  spread: first
  transport:
    dialTime: 50us
fission:
  router:
    rpc:
      cpu: 425us
  executor:
    cpu:
      perRequest: 595.3us
function:
  host: laptop
  pods: 1
  startTime: 2s
  cpu:
    cores: 8
    perRequest: {lognormal: {mean: 1.829ms, sigma: 1.264}}
  fission:
    requestsPerPod: 200
    poolsize: 3
    specializationTime: {lognormal: {mean: 109.6ms, sigma: 0.1592}}
calibration:
  routersim: 0.2.0
  range: {rps: [0.321, 4330.0], in_flight: [0.0374, 20.0], rps_per_pod: [0.0107, 4330.0], in_flight_per_pod: [0.00125, 20.0], rps_per_replica: [0.321, 4330.0]}  # the lightest and heaviest load of the fit
  residuals: {latency: 0.1, tail: 0.17}  # error on tests left out: 0.05 is about 5%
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
    function.cpu.perRequest: {lognormal: {mean: 1.5ms, sigma: 1}}
    function.fission.specializationTime: {lognormal: {mean: 80ms, sigma: 0.2}}
  values:
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to fission-kind-0002, value: 1.829ms, low: 1.623ms, high: 1.987ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to fission-kind-0002, value: 1.264, low: 1.028, high: 1.423}
    function.fission.specializationTime.lognormal.mean: {origin: fitted, source: fitted to fission-kind-0002, value: 109.6ms, low: 99.4ms, high: 118ms}
    function.fission.specializationTime.lognormal.sigma: {origin: fitted, source: fitted to fission-kind-0002, value: 0.1592, low: 0.02926, high: 0.2505, note: 'the data cannot pin it down: anything from 0.02926 to 0.2505 fits'}
    proxy.replicas: {origin: default, source: fission-1.27.yaml}
    proxy.spread: {origin: measured, source: stated in fission-kind-0002}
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
    fission.router.endpointSliceCache.quarantineTTL: {origin: default, source: fission-rfc-0002.yaml}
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
    hosts.laptop.cores: {origin: measured, source: stated in fission-kind-0002}
    network.clientRtt: {origin: default, source: assumed in fission-kind-0002.yaml}
    network.podRtt: {origin: default, source: assumed in fission-kind-0002.yaml}
    proxy.host: {origin: measured, source: stated in fission-kind-0002}
    proxy.cpu.cores: {origin: measured, source: stated in fission-kind-0002}
    proxy.transport.dialTime: {origin: default, source: assumed in fission-kind-0002.yaml}
    function.host: {origin: measured, source: stated in fission-kind-0002}
    function.pods: {origin: default, source: assumed in fission-kind-0002.yaml}
    function.startTime: {origin: default, source: assumed in fission-kind-0002.yaml}
    function.cpu.cores: {origin: measured, source: stated in fission-kind-0002}
    function.fission.requestsPerPod: {origin: measured, source: stated in fission-kind-0002}
    function.fission.poolsize: {origin: measured, source: stated in fission-kind-0002}
    function.serviceTime: {origin: default}
  draws:
    function.cpu.perRequest.lognormal.mean: [1.954ms, 1.682ms, 1.835ms, 1.726ms, 1.854ms, 1.931ms, 1.956ms, 1.845ms, 1.678ms, 1.724ms, 1.832ms, 1.666ms, 2.051ms, 1.904ms, 1.832ms, 1.796ms, 1.714ms, 1.66ms, 1.941ms, 1.783ms, 1.865ms, 1.881ms, 1.58ms, 1.918ms]
    function.cpu.perRequest.lognormal.sigma: [1.295, 1.163, 1.252, 1.144, 1.277, 1.425, 1.135, 1.34, 1.18, 1.075, 1.438, 1.24, 1.446, 1.097, 1.268, 1.217, 1.042, 1.316, 1.444, 1.164, 1.172, 1.095, 1.133, 1.473]
    function.fission.specializationTime.lognormal.mean: [115.3ms, 102ms, 107.7ms, 106.8ms, 117.6ms, 105.3ms, 105ms, 109.7ms, 100.3ms, 118.7ms, 109.8ms, 109.7ms, 112.1ms, 107.9ms, 99.47ms, 119ms, 104.5ms, 107.8ms, 104.8ms, 103.7ms, 119.1ms, 101.5ms, 112.6ms, 108.5ms]
    function.fission.specializationTime.lognormal.sigma: [0.1349, 0.08013, 0.07698, 0.1618, 0.1873, 0.1588, 0.09988, 0.02249, 0.07356, 0.1814, 0.2168, 0.03068, 0.07602, 0.1122, 0.1941, 0.2483, 0.03076, 0.1141, 0.09328, 0.2073, 0.155, 0.02435, 0.1145, 0.08524]
