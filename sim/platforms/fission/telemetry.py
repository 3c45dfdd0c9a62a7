"""Fission's metrics (pkg/router/metrics.go), and the names of its pods."""

from sim.importers.documents import text_at
from sim.importers.manifests.manifest import Manifest
from sim.importers.prometheus.telemetry import Metric, Naming, Telemetry, Workload, histogram

_NAMING = Naming("function_name", "function_namespace", "code")
_LONGEST_PAIR, _CUT_TO = 34, 17

TELEMETRY = Telemetry(
    metrics=(
        Metric(("fission_function_calls_total",), "requests", _NAMING, "proxy"),
        Metric(("fission_function_errors_total",), "failures", _NAMING, "proxy"),
        # Despite its name, it runs to the response's headers and includes the function's own time.
        *histogram(("fission_function_overhead_seconds",), _NAMING, "proxy"),
    ),
    proxy="router",
    sidecar="fetcher",
    how_to_enable="check the name, the namespace and --since, and that the chart has serviceMonitor.enabled",
)


def workload(manifest: Manifest, namespace: str | None) -> Workload:
    """As getObjName in pkg/executor/executortype. A pool's pod keeps the name of its Environment."""
    name = manifest.name if manifest.kind == "Function" else None
    executor = text_at(manifest.settings, "ExecutorType")
    if not name or executor not in ("newdeploy", "container"):
        return Workload(name, namespace)
    cut = _CUT_TO if len(name + (namespace or "default")) > _LONGEST_PAIR else None
    if namespace:
        return Workload(name, namespace, (f"{executor}-{name[:cut]}-{namespace[:cut]}-",))
    return Workload(name, None, (f"{executor}-{name[:cut]}-",), "[a-z0-9]+-[0-9a-f]{4}")
