# Written from recordings/go-proxy-protocols/points.csv by protocol_study.py.
name: go-proxy-protocols
description: A real Go reverse proxy on one core, over h2c and with streamed responses
model: go-proxy
network:
  clientRtt: 0.2ms
  podRtt: 0.1ms
proxy:
  cpu:
    cores: 1
    perRequest: 600us
    perChunk: 20us
  transport:
    maxIdleConns: 0
    maxIdleConnsPerHost: 1000
    dialTime: 0.05ms
  ports: null
function:
  pods: 1
  overhead: 0.5ms
load:
  clients: 1
  duration: 7s
  warmup: 2s
  timeout: 10s
fit:
  proxy.cpu.perRequest: [100us, 2ms]
  proxy.cpu.perChunk: [1us, 200us]
  network.clientRtt: [10us, 5ms]
measurements:
  - name: h2c-c10
    use: fit
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 40ms, sigma: 0.25}}, load.stages: [{duration: 1s, target: 10}]}
    values: {goodput: 239.4, ok_p50_ms: 40.499, ok_p99_ms: 71.557, proxy_cpu_cores: 0.18964}
  - name: h2c-c40
    use: check
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 40ms, sigma: 0.25}}, load.stages: [{duration: 1s, target: 40}]}
    values: {goodput: 950.8, ok_p50_ms: 41.03, ok_p99_ms: 70.667, proxy_cpu_cores: 0.6441, connections_peak: 1.0}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}, margin: {connections_peak: 0.5}}
  - name: h2c-c100
    use: fit
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 40ms, sigma: 0.25}}, load.stages: [{duration: 1s, target: 100}]}
    values: {goodput: 1579.6, ok_p50_ms: 62.592, ok_p99_ms: 97.166, proxy_cpu_cores: 0.99882}
  - name: h2c-r1000
    use: check
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 40ms, sigma: 0.25}}, load.rate: 1000.0, load.arrivals: even}
    values: {goodput: 1000.2, ok_p50_ms: 40.849, ok_p99_ms: 71.217, proxy_cpu_cores: 0.70518, connections_peak: 1.0}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}, margin: {connections_peak: 0.5}}
  - name: h2c-slow-c240
    use: check
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 500ms, sigma: 0.25}}, load.stages: [{duration: 1s, target: 240}]}
    values: {goodput: 476.8, ok_p50_ms: 488.3, ok_p99_ms: 882.41, proxy_cpu_cores: 0.37131, connections_peak: 1.0}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}, margin: {connections_peak: 0.5}}
  - name: h2c-slow-c600
    use: check
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 500ms, sigma: 0.25}}, load.stages: [{duration: 1s, target: 600}]}
    values: {goodput: 1187.0, ok_p50_ms: 490.31, ok_p99_ms: 863.97, proxy_cpu_cores: 0.83514, connections_peak: 3.0}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}, margin: {connections_peak: 0.5}}
  - name: h2c-slow-r800
    use: check
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 500ms, sigma: 0.25}}, load.rate: 800.0, load.arrivals: even}
    values: {goodput: 801.8, ok_p50_ms: 485.05, ok_p99_ms: 868.39, proxy_cpu_cores: 0.62274, connections_peak: 2.0}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}, margin: {connections_peak: 0.5}}
  - name: h2c-kill-c400
    use: check
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 500ms, sigma: 0.25}}, load.stages: [{duration: 1s, target: 400}], events: [{at: 4.5s, disconnect: pods}]}
    values: {goodput: 755.8, ok_p50_ms: 490.62, ok_p99_ms: 895.86, proxy_cpu_cores: 0.62388, failures: 250.0}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15, proxy_cpu_cores: 0.15}, margin: {failures: 25}}
  - name: http1-kill-c400
    use: check
    set: {load.protocol: http1, function.serviceTime: {lognormal: {mean: 500ms, sigma: 0.25}}, load.stages: [{duration: 1s, target: 400}], events: [{at: 4.5s, disconnect: pods}]}
    values: {goodput: 790.8, ok_p50_ms: 488.47, ok_p99_ms: 878.54, failures: 0.0}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15}, margin: {failures: 0.5}}
  - name: h2c-stream-c100
    use: fit
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 50ms, sigma: 0.25}}, load.stages: [{duration: 1s, target: 100}], function.stream: {chunks: 25, sigma: 0.25, perChunk: 20ms, perActive: 0.05ms}}
    values: {goodput: 148.0, ok_p50_ms: 649.91, ok_p99_ms: 1123.9, ttfb_p50_ms: 49.916, ttfb_p99_ms: 90.086, proxy_cpu_cores: 0.26071}
  - name: h2c-stream-c300
    use: check
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 50ms, sigma: 0.25}}, load.stages: [{duration: 1s, target: 300}], function.stream: {chunks: 25, sigma: 0.25, perChunk: 20ms, perActive: 0.05ms}}
    values: {goodput: 330.4, ok_p50_ms: 871.13, ok_p99_ms: 1510.9, ttfb_p50_ms: 49.997, ttfb_p99_ms: 87.664, proxy_cpu_cores: 0.48185, connections_peak: 2.0}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15, ttfb_p50_ms: 0.15, ttfb_p99_ms: 0.15, proxy_cpu_cores: 0.15}, margin: {connections_peak: 0.5}}
  - name: h2c-stream-r200
    use: check
    set: {load.protocol: h2c, function.serviceTime: {lognormal: {mean: 50ms, sigma: 0.25}}, load.rate: 200.0, load.arrivals: even, function.stream: {chunks: 25, sigma: 0.25, perChunk: 20ms, perActive: 0.05ms}}
    values: {goodput: 201.4, ok_p50_ms: 694.13, ok_p99_ms: 1200.3, ttfb_p50_ms: 51.042, ttfb_p99_ms: 88.175, proxy_cpu_cores: 0.32392, connections_peak: 1.0}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15, ttfb_p50_ms: 0.15, ttfb_p99_ms: 0.15, proxy_cpu_cores: 0.15}, margin: {connections_peak: 0.5}}
  - name: http1-stream-c300
    use: check
    set: {load.protocol: http1, function.serviceTime: {lognormal: {mean: 50ms, sigma: 0.25}}, load.stages: [{duration: 1s, target: 300}], function.stream: {chunks: 25, sigma: 0.25, perChunk: 20ms, perActive: 0.05ms}}
    values: {goodput: 328.2, ok_p50_ms: 874.58, ok_p99_ms: 1523.9, ttfb_p50_ms: 50.886, ttfb_p99_ms: 88.212}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15, ttfb_p50_ms: 0.15, ttfb_p99_ms: 0.15}}
  - name: http1-stream-r200
    use: check
    set: {load.protocol: http1, function.serviceTime: {lognormal: {mean: 50ms, sigma: 0.25}}, load.rate: 200.0, load.arrivals: even, function.stream: {chunks: 25, sigma: 0.25, perChunk: 20ms, perActive: 0.05ms}}
    values: {goodput: 200.0, ok_p50_ms: 693.98, ok_p99_ms: 1172.9, ttfb_p50_ms: 50.705, ttfb_p99_ms: 89.113}
    score: {tolerance: {goodput: 0.03, ok_p50_ms: 0.1, ok_p99_ms: 0.15, ttfb_p50_ms: 0.15, ttfb_p99_ms: 0.15}}
