# Written from recordings/fission/points.csv by fission_rig_studies.py.
name: fission-rig
description: Fission main at 920a4df0, its real router and executor, on a rig of two cores
model: fission-main
hosts:
  machine:
    cores: 2
    busy: 0.02
network:
  clientRtt: 0s
  podRtt: 0s
proxy:
  replicas: 1
  spread: even
  host: machine
  cpu:
    cores: 2
    perRequest:
      lognormal:
        mean: 250us
        sigma: 0.3
    perWake: 30us
    gc:
      share: 0.15
      cycle: 10ms
    perDial: 170us
    perAccept: 73us
  memory:
    base: 67.6Mi
    perRequest: 111Ki
  transport:
    dialTime: 0.05ms
  ports: null
fission:
  router:
    rpc:
      cpu: 450us
    endpointSliceCache:
      publicationLag: 36ms
  executor:
    host: machine
    startTime: 4.32s
    cpu:
      cores: 2
      perRequest: 550us
function:
  host: machine
  startTime: 2.042s
  cpu:
    cores: 2
    perRequest:
      lognormal:
        mean: 193us
        sigma: 0.3
    gc:
      share: 0.15
      cycle: 10ms
  fission:
    specializationTime: 120ms
load:
  burst: 1
replications: 3
fit:
  proxy.cpu.perRequest.lognormal.mean: [100us, 500us]
  proxy.cpu.perWake: [1us, 200us]
  proxy.cpu.gc.share: [0.02, 0.4]
  proxy.cpu.gc.cycle: [1ms, 50ms]
  proxy.cpu.perDial: [50us, 500us]
  fission.router.rpc.cpu: [100us, 1ms]
  fission.executor.cpu.perRequest: [100us, 1ms]
  function.fission.specializationTime: [100ms, 200ms]
measurements:
  - name: A-pinned-c1
    use: fit
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 2.5s, load.warmup: 0.5s, load.timeout: 10s, load.clients: 1}
    values: {goodput: 2116.0, ok_p50_ms: 0.4258, ok_p99_ms: 1.394, proxy_cpu_cores: 0.6912}
  - name: A-pinned-c50
    use: fit
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 2.5s, load.warmup: 0.5s, load.timeout: 10s, load.clients: 50}
    values: {goodput: 3913.0, ok_p50_ms: 10.24, ok_p95_ms: 24.48, ok_p99_ms: 29.57, proxy_cpu_cores: 0.983}
  - name: A-pinned-rpc-c50
    use: fit
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.endpointSliceCache.mode: "off", load.duration: 2.5s, load.warmup: 0.5s, load.timeout: 10s, load.clients: 50}
    values: {goodput: 1260.0, ok_p50_ms: 39.07, proxy_cpu_cores: 0.8845}
  - name: C-n1-p3
    use: fit
    set: {function.serviceTime: 100ms, function.pods: 0, function.fission.requestsPerPod: 1, function.fission.poolsize: 3, load.timeout: 120s, load.burst: 1}
    values: {ok_mean_ms: 223.9}
  - name: D-c100-nokeepalive
    use: fit
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, proxy.transport.disableKeepAlives: true, load.duration: 2.5s, load.warmup: 0.5s, load.timeout: 10s, load.clients: 100}
    values: {goodput: 2356.0}
  - name: A-pinned-c4
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 4}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-pinned-c4
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 4}
    values: {goodput: 3042.0, ok_p50_ms: 1.092, ok_p99_ms: 4.613}
  - name: A-pinned-c100
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 100}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-pinned-c100
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 100}
    values: {goodput: 3951.0, ok_p50_ms: 21.28, ok_p99_ms: 51.03}
  - name: A-pinned-c250
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 250}
    values: {pods_final: 16.0}
    score: {class: range, between: {pods_final: [2, 500]}}
  - name: A-pinned-c500
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 500}
    values: {pods_final: 16.0}
    score: {class: range, between: {pods_final: [2, 500]}}
  - name: A-pinned-k30
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 1170, load.arrivals: even}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-pinned-k30
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 1170, load.arrivals: even}
    values: {goodput: 1170.0, ok_p50_ms: 0.6107, ok_p99_ms: 12.42}
  - name: A-pinned-k90
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 3510, load.arrivals: even}
    values: {pods_final: 11.5}
    score: {class: range, between: {pods_final: [2, 500]}}
  - name: A-pinned-k110
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 4290, load.arrivals: even}
    values: {pods_final: 10.5}
    score: {class: range, between: {pods_final: [2, 500]}}
  - name: A-shared-c1
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 1}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-shared-c1
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 1}
    values: {goodput: 1616.0, ok_p50_ms: 0.5677, ok_p99_ms: 1.676}
  - name: A-shared-c10
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 10}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-shared-c10
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 10}
    values: {goodput: 3211.0, ok_p50_ms: 2.621, ok_p99_ms: 9.229}
  - name: A-shared-c50
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 50}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-shared-c50
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 50}
    values: {goodput: 3706.0, ok_p50_ms: 11.52, ok_p99_ms: 34.93}
  - name: A-shared-k30
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 1140, load.arrivals: even}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-shared-k30
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 1140, load.arrivals: even}
    values: {goodput: 1140.0, ok_p50_ms: 0.7026, ok_p99_ms: 3.731}
  - name: A-shared-k70
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 2660, load.arrivals: even}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-shared-k70
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 2660, load.arrivals: even}
    values: {goodput: 2660.0, ok_p50_ms: 1.072, ok_p99_ms: 39.44}
  - name: A-pinned-c250-dial5s
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 250}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-pinned-c250-dial5s
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 250}
    values: {goodput: 3945.0, ok_p50_ms: 61.79, ok_p99_ms: 110.7}
  - name: A-pinned-c500-dial5s
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 500}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-pinned-c500-dial5s
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 500}
    values: {goodput: 3974.0, ok_p50_ms: 128.8, ok_p99_ms: 176.8}
  - name: A-pinned-k110-dial5s
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 4290, load.arrivals: even}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-pinned-k110-dial5s
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 4290, load.arrivals: even}
    values: {goodput: 1905.0, ok_p50_ms: 3414.0, ok_p99_ms: 5851.0}
  - name: A-pinned-rpc-c1
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.endpointSliceCache.mode: "off", load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 1}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-pinned-rpc-c1
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.endpointSliceCache.mode: "off", load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 1}
    values: {goodput: 796.5, ok_p50_ms: 1.021, ok_p99_ms: 4.314}
  - name: A-shared-rpc-c50
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, fission.router.endpointSliceCache.mode: "off", load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 50}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-shared-rpc-c50
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, fission.router.endpointSliceCache.mode: "off", load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 50}
    values: {goodput: 1196.0, ok_p50_ms: 39.46, ok_p99_ms: 89.22}
  - name: A-shared-hey-c50
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 10s, load.warmup: 0s, load.timeout: 10s, load.clients: 50}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: A-shared-hey-c50
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, load.duration: 10s, load.warmup: 0s, load.timeout: 10s, load.clients: 50}
    values: {goodput: 4208.0, ok_p50_ms: 10.75, ok_p99_ms: 30.85}
  - name: D-c100-idle2
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, proxy.transport.maxIdleConnsPerHost: 2, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 100}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: D-c100-idle2
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, proxy.transport.maxIdleConnsPerHost: 2, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 100}
    values: {goodput: 2696.0, ok_p50_ms: 35.38, ok_p99_ms: 67.89}
  - name: D-c100-idle256
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, proxy.transport.maxIdleConnsPerHost: 256, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 100}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: D-c100-idle256
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, proxy.transport.maxIdleConnsPerHost: 256, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.clients: 100}
    values: {goodput: 3932.0, ok_p50_ms: 21.43, ok_p99_ms: 55.26}
  - name: D-r1500-idle256
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, proxy.transport.maxIdleConnsPerHost: 256, function.serviceTime: {uniform: [10ms, 50ms]}, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 1500, load.arrivals: even}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: D-r1500-idle256
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, proxy.transport.maxIdleConnsPerHost: 256, function.serviceTime: {uniform: [10ms, 50ms]}, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 1500, load.arrivals: even}
    values: {goodput: 1500.0, ok_p50_ms: 32.13, ok_p99_ms: 54.78}
  - name: D-r1500-nokeepalive
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, proxy.transport.disableKeepAlives: true, function.serviceTime: {uniform: [10ms, 50ms]}, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 1500, load.arrivals: even}
    values: {pods_final: 1.0}
    score: {class: range, between: {pods_final: [1, 1]}}
  - name: D-r1500-nokeepalive
    use: check
    set: {function.pods: 1, function.fission.requestsPerPod: 100000, hosts.machine.cores: 1, proxy.host: null, proxy.cpu.cores: 1, fission.router.roundTrip.timeout: 5000ms, proxy.transport.disableKeepAlives: true, function.serviceTime: {uniform: [10ms, 50ms]}, load.duration: 11s, load.warmup: 1s, load.timeout: 10s, load.rate: 1500, load.arrivals: even}
    values: {goodput: 1500.0, ok_p50_ms: 35.12, ok_p99_ms: 63.49}
