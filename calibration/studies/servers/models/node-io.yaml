# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: The recorded server node-io on one core, behind a Go proxy
model: go-proxy
network:
  clientRtt: 100us
  podRtt: 50us
proxy:
  ports: null
  cpu:
    perRequest: 234us
    perDial: 79.59us
    cores: 1
    perWake: 57.37us
  transport:
    maxIdleConns: 0
    dialTime: 50us
function:
  pods: 1
  server:
    kind: node
    processes: 1
  cpu:
    cores: 1
    perRequest: {lognormal: {mean: 802.5us, sigma: 0.5353}}
    gc:
      share: 0.08
      cycle: 6.694ms
    perWake: 108.5us
  serviceTime: {lognormal: {mean: 7.681ms, sigma: 0.1857}}
calibration:
  routersim: 0.2.0
  range: {rps: [217.0, 1330.0], in_flight: [2.0, 64.0], rps_per_pod: [217.0, 1330.0], in_flight_per_pod: [2.0, 64.0], rps_per_replica: [217.0, 1330.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.14, latency: 0.13, tail: 0.17, cpu: 0.26}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.11
  structures:
    - name: pod-cpu/node
      description: the pod's CPU, under an event loop
      weight: 1.0
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [1]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [node]
    function.server.processes: [1]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed]
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to node-io, value: 234us, low: 192us, high: 285.4us}
    proxy.cpu.perWake: {origin: fitted, source: fitted to node-io, value: 57.37us, low: 40.07us, high: 83.4us}
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to node-io, value: 802.5us, low: 666.8us, high: 964.4us}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to node-io, value: 0.5353, low: 0.3017, high: 1.034}
    function.cpu.perWake: {origin: fitted, source: fitted to node-io, value: 108.5us, low: 62.82us, high: 186.9us}
    function.cpu.gc.cycle: {origin: fitted, source: fitted to node-io, value: 6.694ms, low: 4.142ms, high: 10.46ms}
    function.serviceTime.lognormal.mean: {origin: fitted, source: fitted to node-io, value: 7.681ms, low: 7.119ms, high: 8.256ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: fitted to node-io, value: 0.1857, low: 0.1426, high: 0.2403}
    function.cpu.gc.share: {origin: fitted, source: fitted to node-io, value: 0.08}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
    network.clientRtt: {origin: measured, source: stated in node-io}
    network.podRtt: {origin: measured, source: stated in node-io}
    proxy.cpu.cores: {origin: measured, source: stated in node-io}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in node-io}
    proxy.transport.dialTime: {origin: measured, source: stated in node-io}
    function.pods: {origin: measured, source: stated in node-io}
    function.server.kind: {origin: measured, source: stated in node-io}
    function.server.processes: {origin: measured, source: stated in node-io}
    function.cpu.cores: {origin: measured, source: stated in node-io}
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [283.7us, 192.8us, 241.8us, 232.1us, 218.8us, 260.6us, 235.3us, 251.6us, 245.7us, 199us, 195.9us, 255.3us, 200.4us, 223.4us, 278us, 253.5us, 193.4us, 267.4us, 223.2us, 272.6us, 260.4us, 206.5us, 232.5us, 247.6us]
    proxy.cpu.perWake: [53.54us, 62.3us, 56.06us, 58.91us, 50.87us, 58.37us, 59.21us, 68.16us, 68.73us, 51.96us, 75.57us, 35.37us, 68.03us, 43.45us, 59.44us, 64.22us, 82.02us, 65.79us, 44.61us, 46.15us, 48.12us, 62.13us, 48.67us, 48.78us]
    function.cpu.perRequest.lognormal.mean: [957.3us, 665.5us, 818.9us, 786.7us, 744.1us, 878.8us, 850.1us, 837.8us, 915.4us, 709.8us, 658.6us, 818us, 680.4us, 714.4us, 905.4us, 915.3us, 700.7us, 891.4us, 798.1us, 866.7us, 876.1us, 755.2us, 793.3us, 866.3us]
    function.cpu.perRequest.lognormal.sigma: [0.5662, 0.5307, 0.4316, 0.8447, 0.5508, 0.7527, 0.4291, 0.4508, 0.5924, 0.6437, 0.2917, 0.4676, 1.102, 0.7615, 0.6569, 0.5899, 0.4215, 0.5909, 0.387, 0.4948, 0.4251, 0.399, 0.7948, 1.041]
    function.cpu.perWake: [96.65us, 127.6us, 106.9us, 109us, 102us, 166.6us, 113.6us, 121.2us, 84.7us, 134.9us, 163.1us, 61.1us, 133us, 115.2us, 70.22us, 111.7us, 70.27us, 166.6us, 64.91us, 78.12us, 106us, 179us, 55.44us, 126.3us]
    function.cpu.gc.cycle: [6.646ms, 7.239ms, 8.046ms, 6.117ms, 5.754ms, 4.925ms, 9.198ms, 7.157ms, 5.108ms, 6.749ms, 9.642ms, 7.077ms, 5.473ms, 4.378ms, 7.004ms, 9.938ms, 8.124ms, 5.117ms, 7.495ms, 9.529ms, 5.49ms, 10.26ms, 5.879ms, 4.682ms]
    function.serviceTime.lognormal.mean: [7.653ms, 7.748ms, 7.644ms, 7.659ms, 7.611ms, 7.656ms, 7.982ms, 8.339ms, 7.455ms, 7.968ms, 7.746ms, 7.134ms, 7.541ms, 7.634ms, 7.925ms, 7.786ms, 7.782ms, 7.672ms, 7.018ms, 7.548ms, 7.631ms, 8.256ms, 7.991ms, 7.31ms]
    function.serviceTime.lognormal.sigma: [0.184, 0.1946, 0.1834, 0.1608, 0.2101, 0.1769, 0.2119, 0.1976, 0.1832, 0.1438, 0.203, 0.1656, 0.1393, 0.2129, 0.1512, 0.2061, 0.2108, 0.1615, 0.1848, 0.2016, 0.2501, 0.1912, 0.1385, 0.1638]
