# Written from recordings/fission/points.csv by fission_rig_studies.py.
name: fission-rig-admission
model: fission-rig
load:
  burst: 1
replications: 6
measurements:
  - name: B-index-rpp1-r1-warm
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 1, function.pods: 1, function.fission.requestsPerPod: 1, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 164.3, pods_final: 12.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-index-rpp1-r1-cold
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 1, function.pods: 0, function.fission.requestsPerPod: 1, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 188.3, pods_final: 13.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-index-rpp1-r3-warm
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 3, function.pods: 1, function.fission.requestsPerPod: 1, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 148.1, pods_final: 10.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-index-rpp1-r3-cold
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 3, function.pods: 0, function.fission.requestsPerPod: 1, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 175.0, pods_final: 12.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-index-rpp4-r1-warm
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 1, function.pods: 1, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 142.7, pods_final: 9.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-index-rpp4-r1-cold
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 1, function.pods: 0, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 175.1, pods_final: 12.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-index-rpp4-r3-warm
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 3, function.pods: 1, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 126.0, pods_final: 1.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-index-rpp4-r3-cold
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 3, function.pods: 0, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 174.8, pods_final: 12.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-rpc-rpp1-r1-warm
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, fission.router.endpointSliceCache.mode: "off", proxy.replicas: 1, function.pods: 1, function.fission.requestsPerPod: 1, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 179.8, pods_final: 14.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-rpc-rpp1-r1-cold
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, fission.router.endpointSliceCache.mode: "off", proxy.replicas: 1, function.pods: 0, function.fission.requestsPerPod: 1, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 196.5, pods_final: 14.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-rpc-rpp1-r3-warm
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, fission.router.endpointSliceCache.mode: "off", proxy.replicas: 3, function.pods: 1, function.fission.requestsPerPod: 1, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 177.6, pods_final: 13.5, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-rpc-rpp1-r3-cold
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, fission.router.endpointSliceCache.mode: "off", proxy.replicas: 3, function.pods: 0, function.fission.requestsPerPod: 1, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 194.8, pods_final: 13.5, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-rpc-rpp4-r1-warm
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, fission.router.endpointSliceCache.mode: "off", proxy.replicas: 1, function.pods: 1, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 143.5, pods_final: 9.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-rpc-rpp4-r1-cold
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, fission.router.endpointSliceCache.mode: "off", proxy.replicas: 1, function.pods: 0, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 179.0, pods_final: 12.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-rpc-rpp4-r3-warm
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, fission.router.endpointSliceCache.mode: "off", proxy.replicas: 3, function.pods: 1, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 145.5, pods_final: 9.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-rpc-rpp4-r3-cold
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, fission.router.endpointSliceCache.mode: "off", proxy.replicas: 3, function.pods: 0, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 178.8, pods_final: 12.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-strict-rpp4-r3-warm
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, function.fission.concurrency-enforcement: strict, proxy.replicas: 3, function.pods: 1, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 30s, load.clients: 12}
    values: {ok_mean_ms: 144.2, pods_final: 9.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-index-rpp4-r1-open
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 1, function.pods: 1, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 5s, load.rate: 48, load.arrivals: even}
    values: {ok_mean_ms: 133.1, pods_final: 4.5, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-index-rpp4-r3-open
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 3, function.pods: 1, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 5s, load.rate: 48, load.arrivals: even}
    values: {ok_mean_ms: 124.8, pods_final: 1.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-rpc-rpp4-r1-open
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, fission.router.endpointSliceCache.mode: "off", proxy.replicas: 1, function.pods: 1, function.fission.requestsPerPod: 4, load.duration: 12s, load.timeout: 5s, load.rate: 48, load.arrivals: even}
    values: {ok_mean_ms: 132.7, pods_final: 5.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-index-rpp1-r1-open
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, proxy.replicas: 1, function.pods: 1, function.fission.requestsPerPod: 1, load.duration: 12s, load.timeout: 5s, load.rate: 48, load.arrivals: even}
    values: {ok_mean_ms: 177.2, pods_final: 14.0, error_ratio: 0.07639}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: B-rpc-rpp1-r1-open
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, fission.router.endpointSliceCache.mode: "off", proxy.replicas: 1, function.pods: 1, function.fission.requestsPerPod: 1, load.duration: 12s, load.timeout: 5s, load.rate: 48, load.arrivals: even}
    values: {ok_mean_ms: 167.2, pods_final: 13.0, error_ratio: 0.07812}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: C-n10-p3
    use: check
    set: {function.serviceTime: 100ms, function.pods: 0, function.fission.requestsPerPod: 1, function.fission.poolsize: 3, load.timeout: 120s, load.burst: 10}
    values: {ok_mean_ms: 2750.0, pods_final: 10.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: C-n10-p10
    use: check
    set: {function.serviceTime: 100ms, function.pods: 0, function.fission.requestsPerPod: 1, function.fission.poolsize: 10, load.timeout: 120s, load.burst: 10}
    values: {ok_mean_ms: 291.5, pods_final: 10.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: C-n50-p3
    use: check
    set: {function.serviceTime: 100ms, function.pods: 0, function.fission.requestsPerPod: 1, function.fission.poolsize: 3, load.timeout: 120s, load.burst: 50}
    values: {ok_mean_ms: 16587.0, pods_final: 50.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: C-n100-p3
    use: check
    set: {function.serviceTime: 100ms, function.pods: 0, function.fission.requestsPerPod: 1, function.fission.poolsize: 3, load.timeout: 120s, load.burst: 100}
    values: {ok_mean_ms: 29645.0, pods_final: 87.5, error_ratio: 0.125}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: C-n120-p30
    use: check
    set: {function.serviceTime: 100ms, function.pods: 0, function.fission.requestsPerPod: 1, function.fission.poolsize: 30, load.timeout: 120s, load.burst: 120}
    values: {ok_mean_ms: 5398.0, pods_final: 120.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: C-n120-p30-qps200
    use: check
    set: {function.serviceTime: 100ms, function.pods: 0, function.fission.requestsPerPod: 1, function.fission.poolsize: 30, cluster.createQps: 200, cluster.createBurst: 300, load.timeout: 120s, load.burst: 120}
    values: {ok_mean_ms: 4795.0, pods_final: 120.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: C-n50-cap5-rpp1
    use: check
    set: {function.serviceTime: 100ms, function.pods: 0, function.fission.requestsPerPod: 1, function.fission.poolsize: 10, function.fission.concurrency: 5, load.timeout: 120s, load.burst: 50}
    values: {ok_mean_ms: 5369.0, pods_final: 5.0, error_ratio: 0.5}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: C-n20-cap5-warm
    use: check
    set: {function.serviceTime: 100ms, function.pods: 1, function.fission.requestsPerPod: 1, function.fission.poolsize: 10, function.fission.concurrency: 5, load.timeout: 120s, load.burst: 20}
    values: {ok_mean_ms: 223.8, pods_final: 5.0, error_ratio: 0.75}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: E-index-pod-get
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, cluster.endpointLag: 1s, events: [{at: 4s, kill: pods, replace: false}], function.pods: 4, function.fission.requestsPerPod: 4, load.arrivals: even, load.duration: 15s, load.timeout: 20s, load.rate: 48}
    values: {ok_mean_ms: 126.4, pods_final: 3.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: E-rpc-pod-get
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, cluster.endpointLag: 1s, events: [{at: 4s, kill: pods, replace: false}], fission.router.endpointSliceCache.mode: "off", function.pods: 4, function.fission.requestsPerPod: 4, load.arrivals: even, load.duration: 15s, load.timeout: 20s, load.rate: 48}
    values: {ok_mean_ms: 131.1, pods_final: 4.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: E-index-pod-at-cap
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, cluster.endpointLag: 1s, events: [{at: 4s, kill: pods, replace: false}], function.pods: 3, function.fission.requestsPerPod: 4, function.fission.concurrency: 3, load.duration: 15s, load.timeout: 20s, load.clients: 12}
    values: {ok_mean_ms: 125.9, pods_final: 2.0, error_ratio: 0.003685}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: E-index-executor-gone
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, cluster.endpointLag: 1s, events: [{at: 4s, kill: executor, replace: false}], function.pods: 4, function.fission.requestsPerPod: 4, load.arrivals: even, load.duration: 15s, load.timeout: 20s, load.rate: 48}
    values: {ok_mean_ms: 126.9, pods_final: 4.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: E-index-executor-adopt
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, cluster.endpointLag: 1s, events: [{at: 4s, kill: executor}], function.pods: 4, function.fission.requestsPerPod: 4, fission.executor.adoptExistingResources: true, load.arrivals: even, load.duration: 15s, load.timeout: 10s, load.rate: 48}
    values: {ok_mean_ms: 127.6, pods_final: 4.0, error_ratio: 0.0}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: E-rpc-executor-adopt
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, cluster.endpointLag: 1s, events: [{at: 4s, kill: executor}], fission.router.endpointSliceCache.mode: "off", function.pods: 4, function.fission.requestsPerPod: 4, fission.executor.adoptExistingResources: true, load.arrivals: even, load.duration: 15s, load.timeout: 10s, load.rate: 48}
    values: {ok_mean_ms: 1100.0, pods_final: 15.5, error_ratio: 0.1326}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: E-index-executor-adopt-at-cap
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, cluster.endpointLag: 1s, events: [{at: 4s, kill: executor}], function.pods: 3, function.fission.requestsPerPod: 4, function.fission.concurrency: 3, fission.executor.adoptExistingResources: true, load.duration: 18s, load.timeout: 20s, load.clients: 16}
    values: {ok_mean_ms: 152.7, pods_final: 6.0, error_ratio: 0.001125}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
  - name: E-index-executor-noadopt
    use: check
    set: {function.serviceTime: {uniform: [50ms, 200ms]}, cluster.endpointLag: 1s, events: [{at: 4s, kill: executor}], function.pods: 4, function.fission.requestsPerPod: 4, fission.executor.adoptExistingResources: false, load.arrivals: even, load.duration: 15s, load.timeout: 10s, load.rate: 48}
    values: {ok_mean_ms: 251.6, pods_final: 9.0, error_ratio: 0.1264}
    score: {tolerance: {ok_mean_ms: 0.15, pods_final: 0.15}, margin: {pods_final: 1, error_ratio: 0.02}}
