description: Go's standard reverse proxy on DefaultTransport's pool settings. Costs are those of go-proxy-plain
platform: go-proxy
proxy:
  cpu: {perRequest: 121.2us, perDial: 79.59us}
calibration:
  values:                        # `make models` keeps these up to date
    proxy.cpu.perRequest: {origin: default, source: taken from the model go-proxy-plain}
    proxy.cpu.perDial: {origin: default, source: taken from the model go-proxy-plain}
