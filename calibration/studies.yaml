# What `sim validate` scores. A study is one or more files of studies/, one for each fit, in the order in which
# they build on each other. A file with something to fit gives the model of its name. Groups are totalled apart.
# `causes` gives the likely cause of each accepted miss, after a regular expression for `METRIC of MEASUREMENT`.
servers:
  title: Seven application servers, from three tests each
  credit: calibration/recordings/servers
  group: real servers
  files:
    [servers/node-cpu, servers/node-io, servers/flask-sync, servers/flask-threads, servers/fastapi-wait,
     servers/go-mixed, servers/java-wait]
  causes:
    java-wait c256: >-
      the fitted test of 64 clients ran a fifth slower than those of 16 and 256, so the capacity is put too low
    c256: >-
      the figures turn on how many of the 256 connections are accepted at the very start, and on how
      Go's scheduler treats a long queue, and no test of 64 clients shows either
    ' r[0-9]+$': >-
      an open loop's tail turns on pauses, which a closed loop hides, and on the machine's drift. The two runs of such a
      point differ by a median of 62% in p99
blind-servers:
  title: Two servers that nothing was tuned to
  credit: calibration/recordings/blind-servers
  group: blind servers
  files: [servers/node-gzip, servers/gunicorn-pages]
  causes:
    gunicorn-pages c256: >-
      gunicorn 27.0.1 gives each new connection a thread, which waits up to 5 s for its first request. Go's pool leaves
      some new connections unused, and six of them stop the server. That is not simulated
    node-gzip c256: >-
      this application computes after its wait, so its responses leave evenly and never overflow the idle pool. The
      simulated event loop computes first, as the seven other servers do
    ' r[0-9]+$': an open loop's tail turns on pauses, which a closed loop hides, and on the machine's drift
fission-rig:
  title: Fission's real router and executor
  credit: calibration/recordings/fission
  group: Fission's router
  files: [fission-rig, fission-rig-admission]
  causes:
    pods_final of A-: >-
      at 90% of the knee a storm needs a pause of 50 ms. The rig probably had such pauses. A calm simulation
      has none, but a verdict adds one
    A-shared: >-
      the costs are fitted to a router on one core. On two that it shares, a request costs it a fifth more
    k110: the depth of an overload belongs to the rig, whose load generator is then short of CPU too
    A-pinned|^\S+ of D-: >-
      a lightly loaded router pays more for a request, and pauses for longer, than the fitted closed loops show
    of C-: the rig's API server was busy, which slowed many specializations at once
    of [BE]-: it turns on the order in which a few retries meet a few new pods
fission-ci:
  title: Fission's benchmark on kind, from three tests
  credit: fission/fission, branch gh-pages, dev/bench
  group: Fission on kind
  files: [fission-ci]
  causes:
    500 clients: >-
      the real router fell into a pod storm, probably from dial timeouts on a node with no CPU to spare. Nothing in three
      light tests says that the router shares its cores
    KiB: no fitted test had a body, so its cost is unknown, and the run warns that it extrapolates
    1000 a second: the load generator probably fell behind
    a second: the real latency was highest at the fitted rate, the lightest, where every core has to wake
    250 clients: the accept queue's wait turns on a small difference between two limits
knative-gke-2019:
  title: Knative's activator on GKE, 2019
  credit: knative/serving issue 4773
  group: Knative on GKE
  files: [knative-gke-2019, knative-gke-2019-in-cluster]
  causes:
    in-cluster|onset: >-
      the two fitted rates are short of the knee and alike in latency, so they do not show where it is
    1400|hey 120: the fitted gateway's pauses explain the tail up to 1,300 a second, but not its rise at the knee
fission-gke-2020:
  title: Fission on GKE, 2020
  credit: fission/benchmark, tests/19July2020
  group: cross-checks
  files: [fission-gke-2020-a, fission-gke-2020-b]
fission-rfc-0002:
  title: Fission's endpoint index on kind
  credit: fission/fission, docs/rfc/0002-perf-runbook-results.md
  group: cross-checks
  files: [fission-kind-0002, fission-kind-0002-three-routers]
fission-rfc-0014:
  title: Fission's shared transport on kind
  credit: fission/fission, docs/rfc/0014-router-hot-path-efficiency.md
  group: cross-checks
  files: [fission-kind-0014]
kplane:
  title: kplane's token bucket and heap
  credit: kplane-dev/bench, README.md
  group: kplane
  files: [kplane]
go-proxy:
  title: A real Go reverse proxy
  credit: calibration/recordings/go-proxy
  group: sleeping backends
  files: [go-proxy-loopback, go-proxy-plain]
knative-activator:
  title: Knative's real activator
  credit: calibration/recordings/knative-activator
  group: sleeping backends
  files: [knative-activator-loopback]
go-proxy-protocols:
  title: A real Go reverse proxy over h2c and with streams
  credit: calibration/recordings/go-proxy-protocols
  group: h2c and streams
  files: [go-proxy-protocols]
  causes:
    proxy_cpu_cores: a request costs more CPU at light load, and only the saturated cost is fitted
