"""What the metrics of a platform and of Kubernetes are called, and what they measure."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

Labels = Mapping[str, str]

Kind = Literal["requests", "failures", "seconds", "buckets", "pods", "cpu", "memory", "created", "ready"]
MEANINGS: dict[Kind, str] = {
    "requests": "requests",
    "failures": "errors",
    "seconds": "latency sum",
    "buckets": "latency buckets",
    "pods": "pods",
    "cpu": "CPU",
    "memory": "memory",
    "created": "pod creation times",
    "ready": "pod ready times",
}

Vantage = Literal["proxy", "sidecar", "application"]
"""Where requests are counted and timed: at the router or activator, in front of a pod's queue, or behind."""
OUTERMOST_FIRST: tuple[Vantage, ...] = ("proxy", "sidecar", "application")

RATES: tuple[Kind, ...] = ("requests", "failures", "seconds", "buckets", "cpu")
"""The kinds that Prometheus stores as counters."""


@dataclass(frozen=True)
class Naming:
    """The labels by which a family of metrics names a function, its namespace and a response's status."""

    function: str
    namespace: str
    code: str


@dataclass(frozen=True)
class Metric:
    names: tuple[str, ...]
    """Its name, and any that other releases gave it."""
    kind: Kind
    naming: Naming | None = None
    """None for Kubernetes' metrics, which name only a pod or a Deployment."""
    vantage: Vantage | Callable[[Labels], Vantage | None] | None = None
    """A function, if several programs use the name. It gives None for one that is not the platform's."""
    unit_s: float = 1.0
    lost_s: float = 0.0
    """The mean time that it drops from each request, by rounding down."""
    may_lack_names: bool = False
    """Whether a pod's series may name their function only through `pod` or `target_info`."""


def histogram(
    names: tuple[str, ...],
    naming: Naming,
    vantage: Vantage | Callable[[Labels], Vantage | None],
    unit_s: float = 1.0,
    lost_s: float = 0.0,
    may_lack_names: bool = False,
) -> tuple[Metric, ...]:
    """The three metrics of a histogram of latencies."""
    kinds: dict[str, Kind] = {"count": "requests", "sum": "seconds", "bucket": "buckets"}
    return tuple(
        Metric(
            tuple(f"{name}_{end}" for name in names), kind, naming, vantage, unit_s, lost_s, may_lack_names
        )
        for end, kind in kinds.items()
    )


@dataclass(frozen=True)
class Telemetry:
    """A platform's metrics, and the names of its containers."""

    metrics: tuple[Metric, ...] = ()
    proxy: str = "proxy"
    """The name of the Deployment of the router or activator."""
    sidecar: str | None = None
    sees_all: Vantage = "proxy"
    """The vantage that every served request passes."""
    how_to_enable: str = ""
    """What to check when Prometheus has none of the metrics."""

    @property
    def proxy_pods(self) -> str:
        return f"{self.proxy}-[^-]+-[^-]*"


@dataclass(frozen=True)
class Workload:
    """A function, as metrics name it."""

    name: str | None
    """None if no manifest names it, so that every series is its own."""
    namespace: str | None = None
    pod_prefixes: tuple[str, ...] = ()
    """How the names of its pods begin. Empty if they do not show the function."""
    pod_pattern: str = ""
    """What follows the prefix, as a regular expression."""
    pod_namespace: str | None = None

    def has_pod(self, name: str) -> bool:
        """`name` may be a Deployment's too."""
        return any(re.match(re.escape(start) + self.pod_pattern, f"{name}-") for start in self.pod_prefixes)


def qualified(namespace: str | None, name: str | None) -> str:
    return "/".join(filter(None, (namespace, name)))


CPU = Metric(("container_cpu_usage_seconds_total",), "cpu")
MEMORY = Metric(("container_memory_working_set_bytes",), "memory")
READY_PODS = Metric(("kube_pod_status_ready",), "pods")
READY_REPLICAS = Metric(
    ("kube_deployment_status_replicas_ready", "kube_deployment_status_replicas_available"), "pods"
)
CREATED = Metric(("kube_pod_created",), "created")
READY = Metric(("kube_pod_status_ready_time",), "ready")
KUBERNETES = (CPU, MEMORY, READY_PODS, READY_REPLICAS, CREATED, READY)
"""Of cAdvisor and kube-state-metrics."""

CODE_LABELS = ("code", "response_code", "http_response_status_code", "response_code_class")
POD_GROUP = "replicaset"
"""The label into which queries put a pod's name without its random end, so that pods add up on the server."""
EVERY_FUNCTION = "*"
"""The name that queries give to all of a proxy's traffic."""
