# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: The recorded server java-wait on one core, behind a Go proxy
model: go-proxy
network:
  clientRtt: 100us
  podRtt: 50us
proxy:
  ports: null
  cpu:
    perRequest: 213.3us
    perDial: 79.59us
    cores: 1
    perWake: 23.75us
  transport:
    maxIdleConns: 0
    dialTime: 50us
function:
  pods: 1
  server:
    kind: threads
    processes: 1
    threads: 200
  cpu:
    cores: 1
    perRequest: {lognormal: {mean: 1.221ms, sigma: 0.4791}}
    gc:
      share: 0.08
      cycle: 11.05ms
    perWake: 94.98us
  serviceTime: {lognormal: {mean: 9.594ms, sigma: 0.2427}}
calibration:
  routersim: 0.2.0
  range: {rps: [166.0, 914.0], in_flight: [2.0, 64.0], rps_per_pod: [166.0, 914.0], in_flight_per_pod: [2.0, 64.0], rps_per_replica: [166.0, 914.0]}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.14, latency: 0.16, tail: 0.11, cpu: 0.15}  # error on tests left out: 0.05 is about 5%
  kneeError: 0.068
  structures:
    - name: pod-cpu/threads
      description: the pod's CPU, under a pool of threads
      weight: 1.0
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [1]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [threads]
    function.server.processes: [1]
    function.server.threads: [200]
    load.bodySize: [0.0]
    loop: [closed]
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to java-wait, value: 213.3us, low: 155.4us, high: 293.1us}
    proxy.cpu.perWake: {origin: fitted, source: fitted to java-wait, value: 23.75us, low: 5.787us, high: 92.71us}
    function.cpu.perRequest.lognormal.mean: {origin: fitted, source: fitted to java-wait, value: 1.221ms, low: 1.065ms, high: 1.392ms}
    function.cpu.perRequest.lognormal.sigma: {origin: fitted, source: fitted to java-wait, value: 0.4791, low: 0.4127, high: 0.567}
    function.cpu.perWake: {origin: fitted, source: fitted to java-wait, value: 94.98us, low: 30.74us, high: 316.2us}
    function.cpu.gc.cycle: {origin: fitted, source: fitted to java-wait, value: 11.05ms, low: 5.856ms, high: 20.5ms}
    function.serviceTime.lognormal.mean: {origin: fitted, source: fitted to java-wait, value: 9.594ms, low: 8.48ms, high: 10.8ms}
    function.serviceTime.lognormal.sigma: {origin: fitted, source: fitted to java-wait, value: 0.2427, low: 0.1914, high: 0.3048}
    function.cpu.gc.share: {origin: fitted, source: fitted to java-wait, value: 0.08}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
    network.clientRtt: {origin: measured, source: stated in java-wait}
    network.podRtt: {origin: measured, source: stated in java-wait}
    proxy.cpu.cores: {origin: measured, source: stated in java-wait}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in java-wait}
    proxy.transport.dialTime: {origin: measured, source: stated in java-wait}
    function.pods: {origin: measured, source: stated in java-wait}
    function.server.kind: {origin: measured, source: stated in java-wait}
    function.server.processes: {origin: measured, source: stated in java-wait}
    function.server.threads: {origin: measured, source: stated in java-wait}
    function.cpu.cores: {origin: measured, source: stated in java-wait}
    proxy.replicas: {origin: default}
  draws:
    proxy.cpu.perRequest: [278.8us, 165us, 237.2us, 206.3us, 178.1us, 193.7us, 260.3us, 198.3us, 248us, 286.3us, 224.9us, 231.8us, 228us, 152.1us, 179.7us, 312.5us, 231.6us, 205.8us, 156.1us, 186.4us, 192.3us, 137.3us, 197.5us, 214.9us]
    proxy.cpu.perWake: [16.5us, 68.85us, 18.85us, 39.17us, 31.06us, 81.08us, 11.16us, 27.58us, 15.6us, 9.333us, 32.63us, 13.72us, 16.55us, 129us, 43.83us, 5.464us, 9.087us, 29.4us, 38.77us, 42.3us, 38.05us, 150us, 37.73us, 13.45us]
    function.cpu.perRequest.lognormal.mean: [1.374ms, 1.082ms, 1.235ms, 1.267ms, 1.135ms, 1.326ms, 1.168ms, 1.192ms, 1.247ms, 1.33ms, 1.096ms, 1.26ms, 1.327ms, 1.245ms, 1.147ms, 1.323ms, 1.207ms, 1.419ms, 1.072ms, 1.15ms, 1.056ms, 1.169ms, 1.185ms, 1.185ms]
    function.cpu.perRequest.lognormal.sigma: [0.4791, 0.4635, 0.4951, 0.4949, 0.4346, 0.4417, 0.4724, 0.5408, 0.457, 0.4851, 0.537, 0.4747, 0.5402, 0.4869, 0.4458, 0.5022, 0.4218, 0.4574, 0.443, 0.5909, 0.4477, 0.4542, 0.4222, 0.4842]
    function.cpu.perWake: [114us, 153.9us, 68.15us, 158.3us, 129.1us, 107us, 238.1us, 119.2us, 41.99us, 40.34us, 72.64us, 367.9us, 136.8us, 100.4us, 59.71us, 125.3us, 107.6us, 24.95us, 233.5us, 57.48us, 184.4us, 101.3us, 22.18us, 48.13us]
    function.cpu.gc.cycle: [11.25ms, 12.33ms, 12.41ms, 10.03ms, 14.54ms, 10.21ms, 9.381ms, 12.08ms, 13ms, 21.21ms, 14.74ms, 11.75ms, 3.714ms, 9.513ms, 16.64ms, 6.043ms, 12.27ms, 15.4ms, 6.354ms, 8.144ms, 21.71ms, 12.82ms, 13.62ms, 7.523ms]
    function.serviceTime.lognormal.mean: [9.632ms, 9.455ms, 9.526ms, 10.24ms, 9.327ms, 9.345ms, 8.881ms, 9.067ms, 10.49ms, 9.635ms, 10.42ms, 9.907ms, 9.06ms, 10.43ms, 9.52ms, 9.783ms, 8.259ms, 10.3ms, 9.966ms, 9.298ms, 9.533ms, 9.31ms, 10.37ms, 8.248ms]
    function.serviceTime.lognormal.sigma: [0.2513, 0.2469, 0.2393, 0.244, 0.2429, 0.264, 0.2454, 0.2069, 0.1881, 0.218, 0.243, 0.2483, 0.3077, 0.2099, 0.2979, 0.2867, 0.2234, 0.23, 0.2496, 0.2328, 0.2594, 0.2501, 0.2701, 0.2624]
