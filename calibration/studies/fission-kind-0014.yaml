# RFC-0014's shared transport against a connection for each request. Figures: fission/fission,
# docs/rfc/0014-router-hot-path-efficiency.md.
#
# Only changes were published, so the set-up is taken to be RFC-0002's. The dial's cost is fitted to the gain in
# throughput, and so takes in the savings in allocation that shipped with it. A margin of 0.05 is five points.
name: fission-kind-0014
description: Fission v1.26 on the same kind cluster, with the shared transport
model: fission-kind-0002
fission:
  router:
    sharedTransport: true
    endpointSliceCache: {quarantineTTL: 30s}
proxy: {cpu: {perDial: 164us}}
load: {clients: 20, duration: 5s, timeout: 30s, gracefulStop: 30s}
replications: 6
fit:
  proxy.cpu.perDial: [50us, 2ms]
measurements:
  - name: shared over unshared
    tool: k6
    relativeTo: {fission.router.sharedTransport: false}
    values: {rps: 1.136}
  - name: shared over unshared
    use: check
    tool: k6
    relativeTo: {fission.router.sharedTransport: false}
    values: {p50_ms: 0.887, p99_ms: 0.892}
    score:
      class: weak
      margin: {p50_ms: 0.05, p99_ms: 0.05}
