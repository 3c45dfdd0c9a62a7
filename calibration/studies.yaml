# What `sim validate` scores. A study is one or more files of studies/, one for each fit, in the order in which
# they build on each other. A file with `fit` keys gives the model of its name. Groups are totalled apart.
servers:
  title: Seven application servers, from three tests each
  credit: calibration/recordings/servers
  group: real servers
  files:
    [servers/node-cpu, servers/node-io, servers/flask-sync, servers/flask-threads, servers/fastapi-wait,
     servers/go-mixed, servers/java-wait]
blind-servers:
  title: Two servers that nothing was tuned to
  credit: calibration/recordings/blind-servers
  group: blind servers
  files: [servers/node-gzip, servers/gunicorn-pages]
fission-ci:
  title: Fission's benchmark on kind, from three tests
  credit: fission/fission, branch gh-pages, dev/bench
  group: Fission on kind
  files: [fission-ci]
knative-gke-2019:
  title: Knative's activator on GKE, 2019
  credit: knative/serving issue 4773
  group: kind and GKE
  files: [knative-gke-2019, knative-gke-2019-in-cluster]
fission-gke-2020:
  title: Fission on GKE, 2020
  credit: fission/benchmark, tests/19July2020
  group: kind and GKE
  files: [fission-gke-2020-a, fission-gke-2020-b]
fission-rfc-0002:
  title: Fission's endpoint index on kind
  credit: fission/fission, docs/rfc/0002-perf-runbook-results.md
  group: kind and GKE
  files: [fission-kind-0002, fission-kind-0002-three-routers]
fission-rfc-0014:
  title: Fission's shared transport on kind
  credit: fission/fission, docs/rfc/0014-router-hot-path-efficiency.md
  group: kind and GKE
  files: [fission-kind-0014]
kplane:
  title: kplane's token bucket and heap
  credit: kplane-dev/bench, README.md
  group: kplane
  files: [kplane]
go-proxy:
  title: A real Go reverse proxy
  credit: calibration/recordings/go-proxy
  group: own recordings
  files: [go-proxy-loopback, go-proxy-plain]
knative-activator:
  title: Knative's real activator
  credit: calibration/recordings/knative-activator
  group: own recordings
  files: [knative-activator-loopback]
fission-rig:
  title: Fission's real router and executor
  credit: calibration/recordings/fission
  group: Fission's router
  files: [fission-rig, fission-rig-admission]
go-proxy-protocols:
  title: A real Go reverse proxy over h2c and with streams
  credit: calibration/recordings/go-proxy-protocols
  group: h2c and streams
  files: [go-proxy-protocols]
