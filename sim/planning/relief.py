"""Settings that take a limit away, so that the next one shows."""

from collections.abc import Callable, Iterator

from pydantic import JsonValue

from sim.schema import limits
from sim.schema.experiment import Experiment
from sim.schema.function import Function

Changes = dict[str, JsonValue]

_FACTOR = 16
_PLENTY = 100_000
_WHATEVER_THE_SETTINGS: dict[str, Changes] = {
    "proxy-cpu-limit": {"proxy.cpu.limit": None},
    "proxy-memory": {"proxy.memory.limit": None},
    "proxy-queue": {"proxy.maxRequests": None},
    "max-conns": {"proxy.transport.maxConnsPerHost": 0},
    "ports": {"proxy.ports": None},
    "sidecar-cpu-limit": {"function.sidecar.cpu.limit": None},
    "pod-workers": {"function.workers": None},
    "pod-cpu-limit": {"function.cpu.limit": None},
    "cluster-pods": {"cluster.maxPods": None},
    "untap-leak": {"fission.router.untapLeak": False},
    "kube-client": {"fission.executor.kubeClient": None},
    "executor": {"fission.executor.cacheTime": "0s", "fission.router.rpc.time": "0s"},
    "concurrency-cap": {
        "function.fission.concurrency": _PLENTY,
        "fission.executor.maxPendingSpecializations": 0,
    },
    "activator-slice": {"knative.routing": "cluster-ip"},
    "timeout": {"load.timeout": None},
}


def _more(cores: int) -> int:
    return min(cores * _FACTOR, limits.CORES)


def _of_functions(experiment: Experiment, key: str, value: Callable[[Function], JsonValue]) -> Changes:
    if len(experiment.functions) == 1:
        return {f"function.{key}": value(experiment.functions[0])}
    return {f"function.{function.name}.{key}": value(function) for function in experiment.functions}


def _concurrency(experiment: Experiment, function: Function) -> int:
    layers = [layer for layer in (function.knative, experiment.knative) if layer]
    found = next((each.container_concurrency for each in layers if each.container_concurrency is not None), 0)
    return min(found * _FACTOR, _PLENTY)


def _by_the_settings(experiment: Experiment) -> Iterator[tuple[str, Changes]]:
    is_fission = experiment.platform == "fission"
    yield "proxy-cpu", {"proxy.cpu.cores": _more(experiment.proxy.cpu.cores)}
    yield "pod-cpu", _of_functions(experiment, "cpu.cores", lambda each: _more(each.cpu.cores))
    sidecars = _of_functions(experiment, "sidecar.cpu.cores", lambda each: _more(each.sidecar.cpu.cores))
    yield "sidecar-cpu", sidecars
    yield "client-cpu", {"load.cpu.cores": _more(max(load.cpu.cores for load in experiment.loads))}
    yield "host-cpu", {f"hosts.{name}.cores": _more(host.cores) for name, host in experiment.hosts.items()}
    yield "client-rate-limit", {f"rateLimits.{name}.qps": limits.RATE for name in experiment.rate_limits}
    pool: Changes = {
        "proxy.transport.maxIdleConns": 0,
        "proxy.transport.maxIdleConnsPerHost": _PLENTY,
        "proxy.transport.disableKeepAlives": False,
    }
    yield "dial", pool | ({"fission.router.sharedTransport": True} if is_fission else {})
    instant: Changes = {"function.fission.specializationTime": "0s"} if is_fission else {}
    yield "cold-start", {"function.startTime": "0s", **instant}
    if experiment.ingress:
        yield "ingress", {"ingress.workers": _more(experiment.ingress.workers)}
    if is_fission:
        largest = max(each.fission.poolsize if each.fission else 3 for each in experiment.functions)
        size = min(max(largest, 3) * _FACTOR, limits.PODS)
        yield "warm-pool", {"function.fission.poolsize": size, "function.fission.environmentVersion": 3}
    if experiment.platform == "knative":
        key = "knative.containerConcurrency"
        yield "pod-concurrency", _of_functions(experiment, key, lambda each: _concurrency(experiment, each))


def relief(experiment: Experiment, bottleneck: str) -> Changes:
    """Empty for a limit that no setting takes away, such as a replica that is down."""
    return dict(_by_the_settings(experiment)).get(bottleneck) or _WHATEVER_THE_SETTINGS.get(bottleneck, {})
