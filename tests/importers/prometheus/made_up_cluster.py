"""Two hours of a cluster's metrics, made from known costs, with the traps that real ones have."""

import math
from collections import defaultdict
from statistics import NormalDist

START, SCRAPE_S, STAGE_S = 1_790_000_000, 30, 1200
STAGES = [(0, 1), (20, 1), (150, 2), (250, 3), (400, 4), (60, 1)]
"""The rate and the pods, for twenty minutes each."""
END = START + STAGE_S * len(STAGES)
MEAN_S, SIGMA = 0.03, 0.4
CPU_S, IDLE_CORES, SIDECAR_CPU_S, PROXY_CPU_S = 0.002, 0.03, 0.0002, 0.0004
POD_START_S, MEMORY_MIB = 12, 200
ODD_NAME = 'a"b\\c|.*'

CENSUS_BOUNDS_MS = (5, 10, 20, 40, 60, 80, 100, 150, 1000, 100_000)
TELEMETRY_BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 10)
FISSION_BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 10)


def share_within(seconds):
    return NormalDist(math.log(MEAN_S) - SIGMA**2 / 2, SIGMA).cdf(math.log(seconds))


class Cluster:
    def __init__(self):
        self.samples = defaultdict(list)
        self.now = START

    def gauge(self, name, labels, value):
        self.samples[name, tuple(sorted(labels.items()))].append((self.now, value))

    def count(self, name, labels, rate):
        before = self.samples[name, tuple(sorted(labels.items()))]
        self.gauge(name, labels, before[-1][1] + rate * SCRAPE_S if before else 0)

    def histogram(self, name, labels, rate, bounds, per_second=1, lost=0.0):
        self.count(f"{name}_count", labels, rate)
        self.count(f"{name}_sum", labels, rate * (MEAN_S * per_second - lost))
        self.count(f"{name}_bucket", labels | {"le": "+Inf"}, rate)
        for bound in bounds:
            self.count(f"{name}_bucket", labels | {"le": str(bound)}, rate * share_within(bound / per_second))

    def pod(self, namespace, name, cores, created):
        pod = {"namespace": namespace, "pod": name}
        for container, used in {**cores, "": sum(cores.values()), "POD": 0.5}.items():
            labels = pod | {"id": f"/{name}/{container}"} | ({"container": container} if container else {})
            self.count("container_cpu_usage_seconds_total", labels, used)
            mib = MEMORY_MIB if container == "app" else 20 if container in cores else 999
            self.gauge("container_memory_working_set_bytes", labels, mib * 2**20)
        for condition in ("true", "false"):
            self.gauge("kube_pod_status_ready", pod | {"condition": condition}, int(condition == "true"))
        self.gauge("kube_pod_created", pod | {"uid": name}, created)
        self.gauge("kube_pod_status_ready_time", pod | {"uid": name}, created + POD_START_S)

    def open_metrics(self):
        def escaped(text):
            return text.replace("\\", "\\\\").replace('"', '\\"')

        lines = []
        for (name, labels), samples in sorted(self.samples.items()):
            series = name + "{" + ",".join(f'{key}="{escaped(text)}"' for key, text in labels) + "}"
            lines += [f"{series} {value} {time}\n" for time, value in samples]
        return "".join(lines) + "# EOF\n"


def _knative_pods(cluster, service, rate, pods):
    for index in range(pods):
        name = f"{service}-00001-deployment-6b7c8d9f5-pod0{index}"
        cores = {"app": IDLE_CORES + CPU_S * rate / pods, "queue-proxy": SIDECAR_CPU_S * rate / pods}
        cluster.pod("shop", name, cores, START + index)
        yield name


def _census(cluster, service, rate, pods, namespace="shop"):
    """The activator is in the path up to 100 requests a second."""
    revision = {"namespace_name": namespace, "service_name": service, "revision_name": f"{service}-00001"}
    cluster.gauge("autoscaler_actual_pods", revision, pods)
    names = list(_knative_pods(cluster, service, rate, pods)) if namespace == "shop" else ["other"]
    hops = [("activator_request", "activator", rate * (rate <= 100))]
    hops += [(hop, pod, rate / pods) for hop in ("revision_request", "revision_app_request") for pod in names]
    for hop, pod, own in hops:
        labels = revision | {"pod_name": pod, "response_code": "200"}
        cluster.count(f"{hop}_count", labels, own)
        cluster.histogram(f"{hop}_latencies", labels, own, CENSUS_BOUNDS_MS, per_second=1000, lost=0.5)


def _telemetry(cluster, service, rate, pods, is_scraped):
    """queue-proxy's series name their Service by `pod` if scraped, and by `target_info` if pushed."""
    revision, ok = (
        {"k8s_namespace_name": "shop", "kn_service_name": service},
        {"http_response_status_code": "200"},
    )
    server = "http_server_request_duration_seconds"
    cluster.gauge("kn_revision_pods_count", revision, pods)
    cluster.histogram(server, revision | ok | {"job": "activator"}, rate * (rate <= 100), TELEMETRY_BOUNDS)
    for pod in _knative_pods(cluster, service, rate, pods):
        target = {"job": service, "instance": pod}
        if is_scraped:
            target |= {"namespace": "shop", "pod": pod, "container": "queue-proxy"}
            cluster.histogram(server, target | ok | {"container": "app"}, rate / pods, TELEMETRY_BOUNDS)
        else:
            cluster.gauge("target_info", target | revision | {"k8s_container_name": "queue-proxy"}, 1)
        for name in (server, "kn_serving_invocation_duration_seconds"):
            cluster.histogram(name, target | ok, rate / pods, TELEMETRY_BOUNDS)


def _fission(cluster, function, rate, pods, failing=0.0):
    labels = {"function_namespace": "shop", "function_name": function, "job": "router"}
    for code, own in (("200", rate * (1 - failing)), ("503", rate * failing)):
        cluster.count("fission_function_calls_total", labels | {"code": code}, own)
        cluster.histogram("fission_function_overhead_seconds", labels | {"code": code}, own, FISSION_BOUNDS)
    for index in range(pods):
        name = f"newdeploy-{function}-shop-9c1e-6a1f0c2d9b3e-7d9c5b6f4-pod0{index}"
        cluster.pod("shop", name, {"app": IDLE_CORES + CPU_S * rate / pods}, START + index)


def open_metrics():
    cluster = Cluster()
    for cluster.now in range(START - 600, END + 1, SCRAPE_S):
        rate, pods = STAGES[max(cluster.now - START - 1, 0) // STAGE_S]
        _census(cluster, "census", rate, pods)
        _census(cluster, "census-admin", 7, 1)
        _census(cluster, "census", 33, 1, namespace="staging")
        _telemetry(cluster, "scraped", rate, pods, is_scraped=True)
        _telemetry(cluster, "pushed", rate, pods, is_scraped=False)
        _fission(cluster, "api", rate, pods)
        _fission(cluster, "flaky", rate, 0, failing=0.2 * (rate == 400))
        _fission(cluster, ODD_NAME, 5, 0)
        cluster.pod("fission", "router-5c8d7b9f6-m4t7w", {"router": PROXY_CPU_S * (2 * rate + 5)}, START)
    return cluster.open_metrics()
