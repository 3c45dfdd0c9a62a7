# What `sim validate` scores. A study is one or more files of studies/, one for each fit, in the order in which
# they build on each other. A file with `fit` keys gives the model of its name. Groups are totalled apart.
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
