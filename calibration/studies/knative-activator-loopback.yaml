# The rows of recordings/knative-activator/points.csv: Knative's own admission code, with sleeping backends.
#
# They say nothing about CPU, so it is free here, and only the two round trips are fitted, to the two proxied
# rows with a constant service time. Each `margin` is 2% plus three standard errors of the row's six repeats.
name: knative-activator-loopback
description: Knative's real activator and queue-proxy in one process, over loopback
model: knative-1.23
network: {clientRtt: 0.5ms, podRtt: 0.2ms}
knative: {target-burst-capacity: -1, activator-capacity: 1, ingress-balancing: random}  # as the rig chooses
ingress: null
proxy:
  hpa: null
  spread: random
  ports: null  # loopback reuses them at once
  cpu: {perRequest: 0s, perDial: 0s}  # assumed
  transport: {dialTime: 0.05ms}  # assumed
function:
  overhead: 0.26ms  # the recorded time for which queue-proxy's slot is held beyond the sleep
  sidecar: {cpu: {perRequest: 0s}}  # assumed
load: {clients: 1, duration: 20s, warmup: 2s}
fit:
  network.clientRtt: [10us, 5ms]
  network.podRtt: [10us, 5ms]
measurements:
  - name: a01
    use: check
    set:
      load.rate: 200
      load.arrivals: even
      proxy.replicas: 1
      function.pods: 5
      function.serviceTime: {exponential: 20ms}
      function.knative: {containerConcurrency: 1, min-scale: 5, max-scale: 5}
      replications: 20
    values: {goodput: 199.88, ok_mean_ms: 25.28, ok_p50_ms: 19.43, ok_p95_ms: 68.71, ok_p99_ms: 100.21}
    score:
      margin: {goodput: 4.38, ok_mean_ms: 2.04, ok_p50_ms: 2.05, ok_p95_ms: 3.85, ok_p99_ms: 6.16}
  - name: a02
    use: check
    set:
      load.rate: 150
      load.arrivals: even
      proxy.replicas: 3
      function.pods: 5
      function.serviceTime: {exponential: 50ms}
      function.knative: {containerConcurrency: 3, min-scale: 5, max-scale: 5}
      replications: 20
    values: {goodput: 150.12, ok_mean_ms: 69.38, ok_p50_ms: 47.23, ok_p95_ms: 211.65, ok_p99_ms: 304.48}
    score:
      margin: {goodput: 3.39, ok_mean_ms: 12.4, ok_p50_ms: 4.44, ok_p95_ms: 55.4, ok_p99_ms: 83.5}
  - name: a03
    use: fit
    set:
      load.rate: 350
      load.arrivals: even
      proxy.replicas: 2
      function.pods: 5
      function.serviceTime: 100ms
      function.knative: {containerConcurrency: 10, min-scale: 5, max-scale: 5}
    values: {goodput: 350.02, ok_mean_ms: 102.71, ok_p50_ms: 100.78, ok_p95_ms: 115.25, ok_p99_ms: 132.37}
  - name: a04
    use: check
    set:
      load.rate: 160
      load.arrivals: even
      proxy.replicas: 4
      function.pods: 2
      function.serviceTime: {exponential: 30ms}
      function.knative: {containerConcurrency: 3, min-scale: 2, max-scale: 2}
      replications: 20
    values: {goodput: 160.03, ok_mean_ms: 54.08, ok_p50_ms: 39.48, ok_p95_ms: 157.73, ok_p99_ms: 232.51}
    score:
      margin: {goodput: 3.49, ok_mean_ms: 14, ok_p50_ms: 4.49, ok_p95_ms: 73.1, ok_p99_ms: 97.9}
  - name: a05
    use: check
    set:
      load.rate: 192
      load.arrivals: even
      proxy.replicas: 2
      function.pods: 6
      function.serviceTime: {exponential: 25ms}
      function.workers: 1
      function.knative: {containerConcurrency: 0, min-scale: 6, max-scale: 6}
      replications: 20
    values: {goodput: 191.85, ok_mean_ms: 51.62, ok_p50_ms: 40.65, ok_p95_ms: 136.63, ok_p99_ms: 190.47}
    score:
      margin: {goodput: 4.33, ok_mean_ms: 5.39, ok_p50_ms: 4.89, ok_p95_ms: 11, ok_p99_ms: 24.9}
  - name: a06
    use: fit
    set:
      load.clients: 30
      proxy.replicas: 2
      function.pods: 5
      function.serviceTime: 25ms
      function.knative: {containerConcurrency: 1, min-scale: 5, max-scale: 5}
    values: {goodput: 155.8, ok_mean_ms: 192.48, ok_p95_ms: 382.47, ok_p99_ms: 385.32}
  - name: a07
    use: check
    set:
      load.clients: 30
      proxy.replicas: 3
      proxy.spread: even
      function.pods: 5
      function.serviceTime: {exponential: 60ms}
      function.knative: {containerConcurrency: 3, min-scale: 5, max-scale: 5}
      replications: 20
    values: {goodput: 249.25, ok_mean_ms: 120.38, ok_p50_ms: 99.33, ok_p95_ms: 271.98, ok_p99_ms: 374.9}
    score:
      margin: {goodput: 13, ok_mean_ms: 6.35, ok_p50_ms: 6.24, ok_p95_ms: 10.3, ok_p99_ms: 18.6}
  - name: a08
    use: check
    set:
      load.rate: 150
      load.arrivals: even
      function.pods: 2
      function.serviceTime: 50ms
      function.knative: {containerConcurrency: 3, min-scale: 2, max-scale: 2, target-burst-capacity: 0}
      replications: 20
    values: {goodput: 119.28, ok_mean_ms: 530.25, ok_p50_ms: 536.98, ok_p95_ms: 552.5, ok_p99_ms: 554.86, error_ratio: 0.203}
    score:
      margin: {goodput: 2.64, ok_mean_ms: 13.2, ok_p50_ms: 12.8, ok_p95_ms: 12.2, ok_p99_ms: 12.8, error_ratio: 0.00577}
