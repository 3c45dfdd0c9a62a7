# Written by `sim calibrate`. To change a fitted value, calibrate again.
version: 1
description: A real Go reverse proxy on one core, over h2c and with streamed responses
model: go-proxy
network:
  clientRtt: 117.1us
  podRtt: 100us
proxy:
  ports: null
  cpu:
    perRequest: 639.2us
    perDial: 79.59us
    cores: 1
    perChunk: 41.26us
  transport:
    maxIdleConns: 0
    maxIdleConnsPerHost: 1000
    dialTime: 50us
function:
  pods: 1
  overhead: 500us
calibration:
  routersim: 0.2.0
  range: {}  # the lightest and heaviest load of the fit
  residuals: {throughput: 0.034, latency: 0.05, tail: 0.062, cpu: 0.13}  # error on tests left out: 0.05 is about 5%
  tested:
    proxy.cpu.cores: [1]
    proxy.cpu.limit: [null]
    proxy.transport.disableKeepAlives: [false]
    function.cpu.cores: [4]
    function.cpu.limit: [null]
    function.workers: [null]
    function.server.kind: [null]
    function.server.processes: [null]
    function.server.threads: [null]
    load.bodySize: [0.0]
    loop: [closed]
  replaces:
    network.clientRtt: 0.2ms
    proxy.cpu.perRequest: 600us
    proxy.cpu.perChunk: 20us
  values:
    proxy.cpu.perRequest: {origin: fitted, source: fitted to go-proxy-protocols, value: 639.2us, low: 630.1us, high: 647.5us}
    proxy.cpu.perChunk: {origin: fitted, source: fitted to go-proxy-protocols, value: 41.26us, low: 14.04us, high: 53.26us, note: 'the data cannot pin it down: anything from 14.04us to 53.26us fits'}
    network.clientRtt: {origin: fitted, source: fitted to go-proxy-protocols, value: 117.1us, low: 12.28us, high: 478.9us, note: 'the data cannot pin it down: anything from 12.28us to 478.9us fits'}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
    network.podRtt: {origin: measured, source: stated in go-proxy-protocols}
    proxy.cpu.cores: {origin: measured, source: stated in go-proxy-protocols}
    proxy.transport.maxIdleConns: {origin: measured, source: stated in go-proxy-protocols}
    proxy.transport.maxIdleConnsPerHost: {origin: measured, source: stated in go-proxy-protocols}
    proxy.transport.dialTime: {origin: measured, source: stated in go-proxy-protocols}
    function.pods: {origin: measured, source: stated in go-proxy-protocols}
    function.overhead: {origin: measured, source: stated in go-proxy-protocols}
    proxy.replicas: {origin: default}
    function.serviceTime: {origin: default}
  draws:
    proxy.cpu.perRequest: [645.2us, 632.3us, 638.4us, 634.1us, 646.2us, 638.4us, 645.1us, 631us, 637.9us, 634.1us, 633.1us, 646us, 633us, 643.1us, 635.6us, 645.6us, 632.7us, 634.1us, 635.7us, 648.6us, 634.7us, 637.4us, 642.7us, 645.5us]
    proxy.cpu.perChunk: [42.29us, 21.27us, 37.97us, 43.21us, 43.14us, 15.98us, 41.55us, 42.03us, 47.48us, 20.14us, 45.96us, 40.53us, 19.96us, 33.68us, 55.33us, 36.52us, 25.36us, 51.21us, 38.29us, 39.31us, 15.43us, 51.77us, 29.49us, 40.08us]
    network.clientRtt: [394us, 59.01us, 20.16us, 221us, 281us, 205.3us, 18us, 12.13us, 407.5us, 220.4us, 10.83us, 12.3us, 15.79us, 458.1us, 59.08us, 23.88us, 27.99us, 40.33us, 442.6us, 164.9us, 14.05us, 10.74us, 394.6us, 13.04us]
