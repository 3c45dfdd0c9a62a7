# One activator on GKE in July 2019, loaded from a workstation. Figures: knative/serving issue 4773.
#
# The plateau near 1,650 a second is not the activator's own, since it later took 2,400 from inside the cluster.
# So the way in is fitted as a round trip and a gateway on one core that pauses now and then; what it really was
# is not recorded. That plateau is among the checks, and three shapes of gateway were compared on all the figures,
# so this study is not blind. Nodes of 4 CPUs and a backend of 1 ms are assumed. The runs are cut from 2 minutes.
name: knative-gke-2019
description: Knative's activator of July 2019 on GKE, with the path from a workstation outside the cluster
model: knative-2019
network:
  clientRtt: {lognormal: {mean: 40ms, sigma: 0.1}}
  podRtt: 0.3ms  # assumed
ingress:
  kind: istio
  replicas: 1
  cpu:
    cores: 1
    limit: null
    perRequest: {lognormal: {mean: 0.5ms, sigma: 0.3}}
    gc: {share: 0.15, cycle: 15ms, slowdown: 1000}
knative: {probe-time: 300us, probe-cpu: 100us}  # assumed
proxy:
  cpu: {cores: 4, perRequest: 350us, perDial: 100us, idle: 100m}  # assumed
  transport: {dialTime: 0.3ms}  # assumed
function:
  pods: 40
  serviceTime: 1ms  # assumed
  sidecar: {cpu: {perRequest: 100us}}  # assumed
  knative: {min-scale: 40}
load: {clients: 10, arrivals: even, duration: 20s, warmup: 1s, timeout: 60s}
replications: 4
fit:
  network.clientRtt.lognormal.mean: [20ms, 60ms]
  network.clientRtt.lognormal.sigma: [0.02, 0.5]
  ingress.cpu.perRequest.lognormal.mean: [100us, 1ms]
  ingress.cpu.gc.share: [0.01, 0.5]
  ingress.cpu.gc.cycle: [2ms, 100ms]
  proxy.cpu.perRequest: [50us, 1ms]
  proxy.cpu.idle: [10m, 400m]
measurements:
  # Fitted: hey's rate and p95 up to 80 clients, and vegeta's CPU, which two seconds are enough to simulate.
  - {name: hey 10, use: fit, tool: hey, set: {load.clients: 10},
     values: {rps: 232.72, p95_ms: 49.9}}
  - {name: hey 20, use: fit, tool: hey, set: {load.clients: 20},
     values: {rps: 462.25, p95_ms: 51.3}}
  - {name: hey 30, use: fit, tool: hey, set: {load.clients: 30},
     values: {rps: 685.59, p95_ms: 53.4}}
  - {name: hey 40, use: fit, tool: hey, set: {load.clients: 40},
     values: {rps: 885.58, p95_ms: 58.9}}
  - {name: hey 50, use: fit, tool: hey, set: {load.clients: 50},
     values: {rps: 1070.92, p95_ms: 65.4}}
  - {name: hey 60, use: fit, tool: hey, set: {load.clients: 60},
     values: {rps: 1273.51, p95_ms: 66}}
  - {name: hey 70, use: fit, tool: hey, set: {load.clients: 70},
     values: {rps: 1396.08, p95_ms: 75.2}}
  - {name: hey 80, use: fit, tool: hey, set: {load.clients: 80},
     values: {rps: 1548.65, p95_ms: 79}}
  - {name: vegeta 500, use: fit, tool: vegeta, set: {load.rate: 500, load.duration: 2s},
     values: {proxy_cpu_cores: 0.445}}
  - {name: vegeta 600, use: fit, tool: vegeta, set: {load.rate: 600, load.duration: 2s},
     values: {proxy_cpu_cores: 0.499}}
  - {name: vegeta 700, use: fit, tool: vegeta, set: {load.rate: 700, load.duration: 2s},
     values: {proxy_cpu_cores: 0.563}}
  - {name: vegeta 800, use: fit, tool: vegeta, set: {load.rate: 800, load.duration: 2s},
     values: {proxy_cpu_cores: 0.628}}
  - {name: vegeta 900, use: fit, tool: vegeta, set: {load.rate: 900, load.duration: 2s},
     values: {proxy_cpu_cores: 0.689}}
  - {name: vegeta 1000, use: fit, tool: vegeta, set: {load.rate: 1000, load.duration: 2s},
     values: {proxy_cpu_cores: 0.74}}
  - {name: vegeta 1100, use: fit, tool: vegeta, set: {load.rate: 1100, load.duration: 2s},
     values: {proxy_cpu_cores: 0.786}}
  - {name: vegeta 1200, use: fit, tool: vegeta, set: {load.rate: 1200, load.duration: 2s},
     values: {proxy_cpu_cores: 0.842}}
  - {name: vegeta 1300, use: fit, tool: vegeta, set: {load.rate: 1300, load.duration: 2s},
     values: {proxy_cpu_cores: 0.915}}
  - {name: vegeta 1400, use: fit, tool: vegeta, set: {load.rate: 1400, load.duration: 2s},
     values: {proxy_cpu_cores: 0.928}}
  # Checked: hey's rate past 80 clients, hey's CPU, and the open loop's tail.
  - {name: hey 20, use: check, tool: hey, set: {load.clients: 20},
     values: {proxy_cpu_cores: 0.399}, score: {tolerance: {proxy_cpu_cores: 0.1}}}
  - {name: hey 30, use: check, tool: hey, set: {load.clients: 30},
     values: {proxy_cpu_cores: 0.523}, score: {tolerance: {proxy_cpu_cores: 0.1}}}
  - {name: hey 40, use: check, tool: hey, set: {load.clients: 40},
     values: {proxy_cpu_cores: 0.64}, score: {tolerance: {proxy_cpu_cores: 0.1}}}
  - {name: hey 50, use: check, tool: hey, set: {load.clients: 50},
     values: {proxy_cpu_cores: 0.736}, score: {tolerance: {proxy_cpu_cores: 0.1}}}
  - {name: hey 60, use: check, tool: hey, set: {load.clients: 60},
     values: {proxy_cpu_cores: 0.881}, score: {tolerance: {proxy_cpu_cores: 0.1}}}
  - {name: hey 70, use: check, tool: hey, set: {load.clients: 70},
     values: {proxy_cpu_cores: 0.922}, score: {tolerance: {proxy_cpu_cores: 0.1}}}
  - {name: hey 80, use: check, tool: hey, set: {load.clients: 80},
     values: {proxy_cpu_cores: 1.009}, score: {tolerance: {proxy_cpu_cores: 0.1}}}
  - {name: hey 90, use: check, tool: hey, set: {load.clients: 90},
     values: {rps: 1602.16, proxy_cpu_cores: 1.028}, score: {tolerance: {rps: 0.1, proxy_cpu_cores: 0.1}}}
  - {name: hey 100, use: check, tool: hey, set: {load.clients: 100},
     values: {rps: 1632.17, proxy_cpu_cores: 1.036}, score: {tolerance: {rps: 0.1, proxy_cpu_cores: 0.1}}}
  - {name: hey 110, use: check, tool: hey, set: {load.clients: 110},
     values: {rps: 1627.67}, score: {tolerance: {rps: 0.1}}}
  - {name: hey 120, use: check, tool: hey, set: {load.clients: 120},
     values: {rps: 1682.81}, score: {tolerance: {rps: 0.1}}}
  - {name: vegeta 500, use: check, tool: vegeta, set: {load.rate: 500},
     values: {p95_ms: 49.43, p99_ms: 65.13}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: vegeta 600, use: check, tool: vegeta, set: {load.rate: 600},
     values: {p95_ms: 50.08, p99_ms: 65.61}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: vegeta 700, use: check, tool: vegeta, set: {load.rate: 700},
     values: {p95_ms: 53.39, p99_ms: 76.42}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: vegeta 800, use: check, tool: vegeta, set: {load.rate: 800},
     values: {p95_ms: 52.49, p99_ms: 70.92}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: vegeta 900, use: check, tool: vegeta, set: {load.rate: 900},
     values: {p95_ms: 56.05, p99_ms: 76.84}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: vegeta 1000, use: check, tool: vegeta, set: {load.rate: 1000},
     values: {p95_ms: 60.16, p99_ms: 86.81}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: vegeta 1100, use: check, tool: vegeta, set: {load.rate: 1100},
     values: {p95_ms: 61.84, p99_ms: 83.14}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: vegeta 1200, use: check, tool: vegeta, set: {load.rate: 1200},
     values: {p95_ms: 64.14, p99_ms: 86.48}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: vegeta 1300, use: check, tool: vegeta, set: {load.rate: 1300},
     values: {p95_ms: 69.41, p99_ms: 97.26}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: vegeta 1400, use: check, tool: vegeta, set: {load.rate: 1400},
     values: {p95_ms: 84.91, p99_ms: 129.51}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - name: vegeta 1400 over hey 70
    use: check
    set: {load.rate: 1400}
    relativeTo: {load.rate: null, load.clients: 70}
    values: {p99_ms: 1.319}
    score: {class: range, between: {p99_ms: [1, 1000]}}  # at the same rate, the open loop must be the worse
  # The rest of hey's tail, from the same runs as the figures above.
  - {name: hey 10, use: check, tool: hey, set: {load.clients: 10},
     values: {p99_ms: 64.2}, score: {tolerance: {p99_ms: 0.25}}}
  - {name: hey 20, use: check, tool: hey, set: {load.clients: 20},
     values: {p99_ms: 64.1}, score: {tolerance: {p99_ms: 0.25}}}
  - {name: hey 30, use: check, tool: hey, set: {load.clients: 30},
     values: {p99_ms: 68.1}, score: {tolerance: {p99_ms: 0.25}}}
  - {name: hey 40, use: check, tool: hey, set: {load.clients: 40},
     values: {p99_ms: 79.1}, score: {tolerance: {p99_ms: 0.25}}}
  - {name: hey 50, use: check, tool: hey, set: {load.clients: 50},
     values: {p99_ms: 83.6}, score: {tolerance: {p99_ms: 0.25}}}
  - {name: hey 60, use: check, tool: hey, set: {load.clients: 60},
     values: {p99_ms: 83.7}, score: {tolerance: {p99_ms: 0.25}}}
  - {name: hey 70, use: check, tool: hey, set: {load.clients: 70},
     values: {p99_ms: 98.2}, score: {tolerance: {p99_ms: 0.25}}}
  - {name: hey 80, use: check, tool: hey, set: {load.clients: 80},
     values: {p99_ms: 98}, score: {tolerance: {p99_ms: 0.25}}}
  - {name: hey 90, use: check, tool: hey, set: {load.clients: 90},
     values: {p95_ms: 87.4, p99_ms: 108.7}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: hey 100, use: check, tool: hey, set: {load.clients: 100},
     values: {p95_ms: 94.5, p99_ms: 116.3}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: hey 110, use: check, tool: hey, set: {load.clients: 110},
     values: {p95_ms: 105.8, p99_ms: 133.8}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - {name: hey 120, use: check, tool: hey, set: {load.clients: 120},
     values: {p95_ms: 112.8, p99_ms: 147}, score: {tolerance: {p95_ms: 0.15, p99_ms: 0.25}}}
  - name: hey 120, idle cap 1000
    use: check
    tool: hey
    set: {load.clients: 120, proxy.transport.maxIdleConnsPerHost: 1000}
    relativeTo: {proxy.transport.maxIdleConnsPerHost: 100}
    values: {rps: 1.164}  # 1,958.5 over 1,682.8
    score:
      class: unexplained
      margin: {rps: 0.05}
      misses:
        rps: >-
          the cap bounds idle connections, and 120 clients hardly ever leave 100 idle. The gain is one rerun
          after a redeployment
