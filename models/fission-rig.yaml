# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: Fission main at 920a4df0, its real router and executor, on a rig of two cores
model: fission-main
network:
  clientRtt: 0s
  podRtt: 0s
hosts:
  machine:
    cores: 2
    busy: 20m
proxy:
  ports: null
  cpu:
    perRequest: {lognormal: {mean: 251.7us, sigma: 0.3}}
    perDial: 173.8us
    perAccept: 73us
    cores: 2
    perWake: 22.87us
    gc:
      share: 0.1897
      cycle: 16.49ms
  memory:
    base: '70883737.6'
    perFunction: '4100'
    perRequest: 111Ki
  replicas: 1
  spread: even
  host: machine
  transport:
    dialTime: 50us
fission:
  router:
    rpc:
      cpu: 425us
    endpointSliceCache:
      publicationLag: 36ms
  executor:
    cpu:
      perRequest: 595.3us
      cores: 2
    host: machine
    startTime: 4.32s
function:
  host: machine
  startTime: 2.042s
  cpu:
    cores: 2
    perRequest: {lognormal: {mean: 193us, sigma: 0.3}}
    gc:
      share: 0.15
      cycle: 10ms
  fission:
    specializationTime: 121.4ms
calibration:
  routersim: 0.2.0
  range: {rps: [1260.0, 3910.0], in_flight: [1.0, 100.0], rps_per_pod: [1260.0, 3910.0], in_flight_per_pod: [1.0, 100.0], rps_per_replica: [1260.0, 3910.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.03, latency: 0.14, tail: 0.072, cpu: 0.11}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.03
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false, true]
    function.cpu.cores: [2]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [null]
    function.server.processes: [null]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed]
  replaces:
    proxy.cpu.perRequest: {lognormal: {mean: 250us, sigma: 0.3}}
    proxy.cpu.perWake: 30us
    proxy.cpu.gc.share: 0.15
    proxy.cpu.gc.cycle: 10ms
    proxy.cpu.perDial: 170us
    fission.router.rpc.cpu: 450us
    fission.executor.cpu.perRequest: 550us
    function.fission.specializationTime: 120ms
  values:
    proxy.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to fission-rig, value: 251.7us, low: 243.8us, high: 264.5us}
    proxy.cpu.perWake: {origin: fitted, source: fitted to fission-rig, value: 22.87us, low: 1.188us, high: 60.47us, note: 'the data cannot pin it down: anything from 1.188us to 60.47us fits'}
    proxy.cpu.gc.share: {origin: fitted, source: fitted to fission-rig, value: 0.1897, low: 0.09614, high: 0.2563, note: 'the data cannot pin it down: anything from 0.09614 to 0.2563 fits'}
    proxy.cpu.gc.cycle: {origin: fitted, source: fitted to fission-rig, value: 16.49ms, low: 10.19ms, high: 21.64ms, note: 'the data cannot pin it down: anything from 10.19ms to 21.64ms fits'}
    proxy.cpu.perDial: {origin: fitted, source: fitted to fission-rig, value: 173.8us, low: 152.1us, high: 186.9us}
    fission.router.rpc.cpu: {origin: fitted, source: fitted to fission-rig, value: 425us, low: 293.1us, high: 594.8us, note: 'the data cannot pin it down: anything from 293.1us to 594.8us fits'}
    fission.executor.cpu.perRequest: {origin: fitted, source: fitted to fission-rig, value: 595.3us, low: 507us, high: 637us}
    function.fission.specializationTime: {origin: fitted, source: fitted to fission-rig, value: 121.4ms, low: 104.3ms, high: 140.3ms}
    proxy.replicas: {origin: measured, source: stated in fission-rig}
    proxy.spread: {origin: measured, source: stated in fission-rig}
    proxy.cpu.perAccept: {origin: measured, source: stated in fission-rig}
    proxy.memory.base: {origin: measured, source: stated in fission-rig}
    proxy.memory.perFunction: {origin: default, source: taken from the model fission-kind-0014}
    proxy.memory.perRequest: {origin: measured, source: stated in fission-rig}
    proxy.transport.maxIdleConns: {origin: default, source: fission-1.27.yaml}
    proxy.transport.maxIdleConnsPerHost: {origin: default, source: fission-main.yaml}
    proxy.transport.idleConnTimeout: {origin: default, source: fission-1.27.yaml}
    proxy.termination.preStop: {origin: default, source: fission-main.yaml}
    proxy.termination.drain: {origin: default, source: fission-main.yaml}
    fission.router.roundTrip.timeout: {origin: default, source: fission-1.27.yaml}
    fission.router.roundTrip.timeoutExponent: {origin: default, source: fission-1.27.yaml}
    fission.router.roundTrip.maxRetries: {origin: default, source: fission-1.27.yaml}
    fission.router.roundTrip.jitter: {origin: default, source: fission-1.27.yaml}
    fission.router.endpointSliceCache.mode: {origin: default, source: fission-1.27.yaml}
    fission.router.endpointSliceCache.quarantineTTL: {origin: default, source: fission-1.27.yaml}
    fission.router.endpointSliceCache.strikes: {origin: default, source: fission-main.yaml}
    fission.router.rpc.retries: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.backoff: {origin: default, source: fission-1.27.yaml}
    fission.router.sharedTransport: {origin: default, source: fission-1.27.yaml}
    fission.router.untapLeak: {origin: default, source: fission-main.yaml}
    fission.router.capStatus: {origin: default, source: fission-1.27.yaml}
    fission.executor.maxPendingSpecializations: {origin: default, source: fission-main.yaml}
    fission.executor.enqueueDelay: {origin: default, source: fission-main.yaml}
    fission.executor.firstPoll: {origin: default, source: fission-main.yaml}
    fission.executor.kubeClient.qps: {origin: default, source: fission-1.27.yaml}
    fission.executor.kubeClient.burst: {origin: default, source: fission-1.27.yaml}
    function.termination.preStop: {origin: default, source: fission-main.yaml}
    function.termination.drain: {origin: default, source: fission-1.27.yaml}
    proxy.rollout.maxSurge: {origin: default, source: fission-main.yaml}
    proxy.rollout.maxUnavailable: {origin: default, source: fission-main.yaml}
    fission.executor.adoptExistingResources: {origin: default, source: fission-main.yaml}
    fission.executor.backgroundWrites: {origin: default, source: fission-main.yaml}
    hosts.machine.cores: {origin: measured, source: stated in fission-rig}
    hosts.machine.busy: {origin: measured, source: stated in fission-rig}
    network.clientRtt: {origin: measured, source: stated in fission-rig}
    network.podRtt: {origin: measured, source: stated in fission-rig}
    proxy.host: {origin: measured, source: stated in fission-rig}
    proxy.cpu.cores: {origin: measured, source: stated in fission-rig}
    proxy.transport.dialTime: {origin: measured, source: stated in fission-rig}
    fission.router.endpointSliceCache.publicationLag: {origin: measured, source: stated in fission-rig}
    fission.executor.host: {origin: measured, source: stated in fission-rig}
    fission.executor.startTime: {origin: measured, source: stated in fission-rig}
    fission.executor.cpu.cores: {origin: measured, source: stated in fission-rig}
    function.host: {origin: measured, source: stated in fission-rig}
    function.startTime: {origin: measured, source: stated in fission-rig}
    function.cpu.cores: {origin: measured, source: stated in fission-rig}
    function.cpu.perRequest: {origin: measured, source: stated in fission-rig}
    function.cpu.gc.share: {origin: measured, source: stated in fission-rig}
    function.cpu.gc.cycle: {origin: measured, source: stated in fission-rig}
    function.serviceTime: {origin: default}
  draws:
    proxy.cpu.perRequest.lognormal.mean: [250.3us, 253.8us, 254.8us, 255.5us, 261.1us, 251.6us, 249.3us, 257.5us, 246.8us, 254.9us, 247.8us, 250.3us, 263.1us, 256us, 247.3us, 266.5us, 260.5us, 249.1us, 251.8us, 249.7us, 260.2us, 254.7us, 251us, 258.8us]
    proxy.cpu.perWake: [53.44us, 3.781us, 12.7us, 2.85us, 6.283us, 42.48us, 25.8us, 37.99us, 3.85us, 1.562us, 42.21us, 3.12us, 1.503us, 7.111us, 44.49us, 14.37us, 8.247us, 2.332us, 1.865us, 64.32us, 1.597us, 40.14us, 1.352us, 1.57us]
    proxy.cpu.gc.share: [0.2307, 0.1511, 0.1799, 0.1598, 0.1326, 0.2006, 0.1952, 0.242, 0.09846, 0.1964, 0.1968, 0.1783, 0.1481, 0.09256, 0.1958, 0.2164, 0.1611, 0.1436, 0.221, 0.2839, 0.1841, 0.1822, 0.1087, 0.1114]
    proxy.cpu.gc.cycle: [19.29ms, 12.26ms, 13.74ms, 16.6ms, 13.12ms, 16.69ms, 19.37ms, 17.02ms, 15.56ms, 11.8ms, 19.35ms, 14.35ms, 17.69ms, 10.63ms, 14.37ms, 12.85ms, 15.89ms, 18.82ms, 10.48ms, 19.26ms, 9.988ms, 12.35ms, 11.45ms, 12.83ms]
    proxy.cpu.perDial: [180.8us, 160.8us, 164.7us, 167.1us, 166.3us, 171.3us, 175us, 179us, 179.8us, 177.4us, 182.6us, 156.2us, 146.7us, 165.3us, 170.1us, 159.5us, 161.7us, 176.1us, 166.5us, 189.5us, 164.6us, 163.3us, 156.4us, 183.7us]
    fission.router.rpc.cpu: [412.5us, 440.7us, 476.5us, 451.5us, 396.5us, 424.9us, 266.5us, 517.7us, 523.2us, 432.4us, 430.8us, 460us, 474.2us, 363.5us, 481.8us, 534.1us, 242.6us, 494.4us, 400.8us, 427.6us, 631us, 444.7us, 431.2us, 477.8us]
    fission.executor.cpu.perRequest: [615.9us, 553.3us, 554us, 562us, 591.6us, 591.8us, 629.3us, 557.4us, 539.3us, 552us, 634.5us, 560.3us, 552.8us, 596.5us, 559.8us, 547.3us, 625.2us, 566.4us, 563.5us, 583.8us, 490.3us, 603us, 534.9us, 566.2us]
    function.fission.specializationTime: [127.9ms, 113.4ms, 116.8ms, 128.2ms, 119.8ms, 136.4ms, 114.8ms, 116.5ms, 114.6ms, 135.5ms, 128.9ms, 116.5ms, 136.9ms, 124.7ms, 117.9ms, 102.2ms, 112.6ms, 109.6ms, 120.5ms, 118.7ms, 141.4ms, 120.7ms, 123.9ms, 119.9ms]
