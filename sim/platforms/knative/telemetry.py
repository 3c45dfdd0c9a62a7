"""Knative's metrics, up to 1.18 (OpenCensus) and from 1.19 (OpenTelemetry), and the names of its pods."""

import re

from sim.importers.documents import text_at
from sim.importers.manifests.manifest import Manifest
from sim.importers.prometheus.telemetry import (
    POD_GROUP,
    Labels,
    Metric,
    Naming,
    Telemetry,
    Vantage,
    Workload,
    histogram,
)
from sim.platforms.knative.kserve.manifests import KIND

_CENSUS = Naming("service_name", "namespace_name", "response_code")
_TELEMETRY = Naming("kn_service_name", "k8s_namespace_name", "http_response_status_code")
_REVISION = r"[a-z0-9]+|(?!.*-\d{5}-deployment)v?\d.*"
"""What follows the Service's name in a revision's. `admin-00001` is of another Service."""


def _census(name: str, vantage: Vantage) -> tuple[Metric, ...]:
    """Each latency is cut down to whole milliseconds."""
    latencies = histogram((f"{name}_latencies",), _CENSUS, vantage, unit_s=1e-3, lost_s=0.5e-3)
    return Metric((f"{name}_count",), "requests", _CENSUS, vantage), *latencies


def _http_server(labels: Labels) -> Vantage | None:
    """The activator, queue-proxy and any application with the same library all use these names."""
    container = labels.get("k8s_container_name") or labels.get("container")
    if container:
        return "proxy" if container == "activator" else "sidecar" if container == "queue-proxy" else None
    pod, job = labels.get("pod") or labels.get(POD_GROUP), labels.get("job", "")
    if pod:
        return "proxy" if pod.startswith("activator-") else "sidecar"
    service = labels.get(_TELEMETRY.function)
    is_pushed_by_a_pod = job.rpartition("/")[2] == service or "queue" in job
    return "proxy" if "activator" in job or (service and not is_pushed_by_a_pod) else "sidecar"


TELEMETRY = Telemetry(
    metrics=(
        *_census("activator_request", "proxy"),
        *_census("revision_request", "sidecar"),
        *_census("revision_app_request", "application"),
        Metric(("autoscaler_actual_pods",), "pods", _CENSUS),
        *histogram(
            ("http_server_request_duration_seconds", "http_server_request_duration"),
            _TELEMETRY,
            _http_server,
            may_lack_names=True,
        ),
        *histogram(
            ("kn_serving_invocation_duration_seconds", "kn_queueproxy_app_duration_seconds"),
            _TELEMETRY,
            "application",
            may_lack_names=True,
        ),
        Metric(("kn_revision_pods_count",), "pods", _TELEMETRY),
    ),
    proxy="activator",
    sidecar="queue-proxy",
    sees_all="sidecar",
    how_to_enable="check the name, the namespace and --since, and from Knative 1.19 that "
    "config-observability sets metrics-protocol and request-metrics-protocol",
)


def workload(manifest: Manifest, function: str | None, namespace: str | None) -> Workload:
    """A revision's Deployment is REVISION-deployment, and a revision's name begins with its Service's."""
    name = function if manifest.kind == KIND else manifest.name  # KServe makes a Service of each component
    if manifest.kind == "Revision":
        name = text_at(manifest.document, "metadata", "labels", "serving.knative.dev/service") or name
    pinned = text_at(manifest.document, "spec", "template", "metadata", "name") or manifest.name or ""
    revisions = f"{_REVISION}|{re.escape(pinned.removeprefix(f'{name}-'))}"
    return Workload(name, namespace, (f"{name}-",), f"(?:{revisions})-deployment-", namespace)
