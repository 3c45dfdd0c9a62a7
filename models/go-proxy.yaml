description: Go's standard reverse proxy on DefaultTransport's pool settings
platform: go-proxy
proxy:
  cpu: {perRequest: 100us, perDial: 100us}
