description: Fission v1.10.0, with cached addresses, one pod for a poolmgr function and a connection per request. Costs are those of fission-gke-2020-a
model: fission-1.25
proxy:
  cpu: {perRequest: 490.1us, perDial: 164us}
  termination: {drain: 0s}       # draining began with 6310d426
fission:
  router:                        # pkg/router/functionHandler.go at e85d77bb
    singlePod: true              # concurrency came in v1.11.0 and requestsPerPod in v1.13.0
    untapLeak: false             # there was no UnTap
    roundTrip: {jitter: 0}       # until v1.25.0
    rpc: {retries: 0, timeout: 30s}          # retries came in v1.16.0
    svcAddressMaxRetries: 6      # the chart says 5, but it was the sixth timeout that dropped the address
    refusalDropsAddress: true
    errorStatus: 502
  executor:
    hpaCountsSidecar: true       # until v1.25.0
    kubeClient: {qps: 5, burst: 10, callsPerSpecialization: 1}   # client-go's default, until b801c774
function:
  sidecar: {cpu: {request: 10m}} # the HPA counted the fetcher's request too
calibration:
  values:                        # `make models` keeps these up to date
    proxy.cpu.perRequest: {origin: default, source: taken from the model fission-gke-2020-a}
    proxy.cpu.perDial: {origin: default, source: taken from the model fission-gke-2020-a}
