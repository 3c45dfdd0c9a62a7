# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: Fission v1.26.0 with a Node function on a 4-core kind node, behind a port-forward
model: fission-1.26
cluster:
  maxPods: 110
ingress:
  serviceTime: {lognormal: {mean: 526.5us, sigma: 0.5937}}
proxy:
  ports: {}
  cpu:
    perRequest: {lognormal: {mean: 251.7us, sigma: 0.3}}
    perDial: 173.8us
    perAccept: 73us
  memory:
    base: 96100k
    perFunction: '4100'
    perRequest: 111Ki
  spread: first
fission:
  router:
    rpc:
      cpu: 425us
  executor:
    cpu:
      perRequest: 595.3us
function:
  server:
    kind: node
  startTime: 3s
  fission:
    requestsPerPod: 510
    poolsize: 3
  cpu:
    cores: 1
    perRequest: {lognormal: {mean: 535.9us, sigma: 0.6374}}
    gc:
      share: 0.08
      cycle: 8.297ms
    perWake: 41.15us
  serviceTime: {lognormal: {mean: 877.7us, sigma: 0.5017}}
calibration:
  routersim: 0.2.0
  range: {rps: [100.0, 1930.0], in_flight: [0.22, 50.0], rps_per_pod: [100.0, 1930.0], in_flight_per_pod: [0.22, 50.0], rps_per_replica: [100.0, 1930.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.064, latency: 0.25, tail: 0.24}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.064
  structures:
    - name: pod-cpu+ingress/node
      description: the pod's CPU, under an event loop, and close to it something in front of the proxy
      weight: 1.0
  tested:
    proxy.cpu.cores: [4]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [1]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [node]
    function.server.processes: [1]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed, open]
  values:
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to fission-ci, value: 535.9us, low: 421.2us, high: 682.5us}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to fission-ci, value: 0.6374, low: 0.3368, high: 1.183}
    function.cpu.perWake: {origin: fitted, source: fitted to fission-ci, value: 41.15us, low: 10.52us, high: 141.3us}
    function.cpu.gc.cycle: {origin: fitted, source: fitted to fission-ci, value: 8.297ms, low: 5.705ms, high: 12.83ms}
    ingress.serviceTime.lognormal.mean: {origin: fitted, source: fitted to fission-ci, value: 526.5us, low: 400.3us, high: 695.8us}
    ingress.serviceTime.lognormal.sigma: {origin: fitted, source: fitted to fission-ci, value: 0.5937, low: 0.2829, high: 1.2}
    function.serviceTime.lognormal.mean: {origin: fitted, source: fitted to fission-ci, value: 877.7us, low: 620.6us, high: 1.266ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: fitted to fission-ci, value: 0.5017, low: 0.3148, high: 0.8052}
    function.cpu.cores: {origin: fitted, source: fitted to fission-ci, value: 1}
    function.cpu.gc.share: {origin: fitted, source: fitted to fission-ci, value: 0.08}
    proxy.replicas: {origin: default, source: fission-1.27.yaml}
    proxy.spread: {origin: measured, source: stated in fission-ci}
    proxy.cpu.perRequest: {origin: default, source: taken from the model fission-rig}
    proxy.cpu.perDial: {origin: default, source: taken from the model fission-rig}
    proxy.cpu.perAccept: {origin: default, source: taken from the model fission-rig}
    proxy.memory.base: {origin: default, source: taken from the model fission-kind-0014}
    proxy.memory.perFunction: {origin: default, source: taken from the model fission-kind-0014}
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
    fission.router.endpointSliceCache.mode: {origin: default, source: fission-1.27.yaml}
    fission.router.endpointSliceCache.quarantineTTL: {origin: default, source: fission-1.27.yaml}
    fission.router.endpointSliceCache.strikes: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.retries: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.backoff: {origin: default, source: fission-1.27.yaml}
    fission.router.rpc.cpu: {origin: default, source: taken from the model fission-rig}
    fission.router.sharedTransport: {origin: default, source: fission-1.27.yaml}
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
    cluster.maxPods: {origin: measured, source: stated in fission-ci}
    function.server.kind: {origin: default, source: assumed in fission-ci.yaml}
    function.startTime: {origin: default, source: assumed in fission-ci.yaml}
    function.fission.requestsPerPod: {origin: measured, source: stated in fission-ci}
    function.fission.poolsize: {origin: measured, source: stated in fission-ci}
    network.clientRtt: {origin: default}
    network.podRtt: {origin: default}
    proxy.cpu.cores: {origin: default}
  draws:
    function.cpu.perRequest.lognormal.mean: [581.9us, 478.2us, 501.5us, 564.5us, 611us, 569.8us, 466.6us, 443.9us, 563.1us, 541.4us, 517.4us, 695.3us, 481.1us, 575.9us, 513.4us, 652.7us, 483.7us, 523.8us, 530.1us, 443.7us, 504.4us, 712.4us, 578.3us, 475.2us]
    function.cpu.perRequest.lognormal.sigma: [0.6938, 0.6274, 0.7012, 0.7433, 0.5565, 0.6274, 0.7914, 1.213, 0.4075, 0.5698, 0.5752, 0.739, 0.5861, 0.4566, 0.5735, 0.4304, 1.135, 1.134, 0.6239, 0.9449, 0.6102, 0.3134, 0.4187, 0.492]
    function.cpu.perWake: [77.98us, 50.56us, 65.2us, 41.79us, 18.87us, 108.2us, 36.07us, 28.31us, 20.19us, 111.2us, 7.807us, 25.99us, 12.54us, 30.87us, 166.9us, 31.79us, 39.04us, 92.51us, 9.146us, 19.83us, 52.85us, 34.25us, 65.46us, 19.75us]
    function.cpu.gc.cycle: [9.053ms, 7.944ms, 8.224ms, 9.73ms, 6.395ms, 9.74ms, 9.15ms, 8.042ms, 9.17ms, 6.845ms, 12.9ms, 8.139ms, 5.791ms, 6.589ms, 8.674ms, 10.37ms, 6.652ms, 6.828ms, 7.208ms, 13.14ms, 8.494ms, 7.294ms, 11.77ms, 9.084ms]
    ingress.serviceTime.lognormal.mean: [623us, 480.9us, 544.5us, 527.9us, 458us, 546.6us, 667.1us, 617us, 590.9us, 529.4us, 501.3us, 509.9us, 493us, 363.6us, 543us, 430us, 634.4us, 511.8us, 512.9us, 640.5us, 709.9us, 386.7us, 521.3us, 537.4us]
    ingress.serviceTime.lognormal.sigma: [0.6955, 0.7136, 0.719, 0.6348, 0.6965, 0.6768, 0.4215, 0.5045, 1.2, 0.5279, 0.4275, 0.296, 0.5271, 0.9751, 0.7927, 0.7003, 0.519, 0.2468, 0.4303, 0.5602, 0.749, 0.9154, 0.9191, 0.6141]
    function.serviceTime.lognormal.mean: [867.3us, 851us, 911.7us, 778.6us, 1.044ms, 1.087ms, 849us, 1.039ms, 906us, 660.2us, 898.3us, 825.6us, 1.15ms, 726.9us, 781us, 1.26ms, 1.236ms, 882.9us, 966.4us, 806.6us, 808.2us, 662.6us, 1.271ms, 716.4us]
    function.serviceTime.lognormal.sigma: [0.5262, 0.5076, 0.4362, 0.532, 0.5122, 0.581, 0.5622, 0.4568, 0.4372, 0.8333, 0.681, 0.5882, 0.5799, 0.3768, 0.3422, 0.5132, 0.3096, 0.6233, 0.3799, 0.3975, 0.569, 0.5418, 0.4661, 0.8311]
