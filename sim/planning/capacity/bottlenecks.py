"""Settings that take a limit away, so that the next one shows."""

from collections.abc import Callable, Iterator

from pydantic import JsonValue

from sim.platforms import plugin_for
from sim.platforms.base import Changes
from sim.schema import limits
from sim.schema.experiment import Experiment
from sim.schema.function import Function

_FACTOR = 16
_PLENTY = 100_000
_WHATEVER_THE_SETTINGS: dict[str, Changes] = {
    "proxy-cpu-limit": {"proxy.cpu.limit": None},
    "proxy-memory": {"proxy.memory.limit": None},
    "proxy-queue": {"proxy.maxRequests": None},
    "max-conns": {"proxy.transport.maxConnsPerHost": 0},
    "ports": {"proxy.ports": None},
    "sidecar-cpu-limit": {"function.sidecar.cpu.limit": None},
    "pod-cpu-limit": {"function.cpu.limit": None},
    "pod-memory": {"function.memory.limit": None},
    "sidecar-memory": {"function.sidecar.memory.limit": None},
    "cluster-gpus": {"cluster.gpus": None},
    "node-start": {"cluster.maxPods": None, "cluster.gpus": None},
    "cluster-pods": {"cluster.maxPods": None},
    "timeout": {"load.timeout": None},
    "client-streams": {"load.connections": None},
}


def _more(cores: int) -> int:
    return min(cores * _FACTOR, limits.CORES)


def _of_functions(experiment: Experiment, key: str, value: Callable[[Function], JsonValue]) -> Changes:
    return {experiment.key_of(function, key): value(function) for function in experiment.functions}


def _more_workers(experiment: Experiment) -> Iterator[tuple[str, JsonValue]]:
    """A server's own threads or processes limit the requests in service, as `workers` does."""
    yield "function.workers", None
    for function in experiment.functions:
        if (server := function.server) and server.threads:
            yield experiment.key_of(function, "server.threads"), server.threads * _FACTOR
        elif server and server.kind == "gunicorn-sync":
            yield experiment.key_of(function, "server.processes"), _more(server.processes)


def _of_batchers(experiment: Experiment) -> Iterator[tuple[str, Changes]]:
    batches = {experiment.key_of(each, "batch"): each.batch for each in experiment.functions if each.batch}
    yield "batch-fill", {f"{key}.maxLatency": "1ms" for key in batches}
    larger: Changes = {
        f"{key}.maxSize": min(each.max_size * _FACTOR, _PLENTY) for key, each in batches.items()
    }
    yield "batch-queue", larger | {f"{key}.perItem": "0s" for key, each in batches.items() if each.per_item}


def _by_the_settings(experiment: Experiment) -> Iterator[tuple[str, Changes]]:
    yield "proxy-cpu", {"proxy.cpu.cores": _more(experiment.proxy.cpu.cores)}
    processes: Changes = {
        experiment.key_of(each, "server.processes"): _more(each.server.processes)
        for each in experiment.functions
        if each.server and each.server.is_one_core_a_process
    }
    yield "pod-cpu", _of_functions(experiment, "cpu.cores", lambda each: _more(each.cpu.cores)) | processes
    yield "pod-workers", dict(_more_workers(experiment))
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
    yield "dial", pool
    yield "pod-backlog", pool | processes
    yield from _of_batchers(experiment)
    for name in ("cold-start", "rollout"):
        yield name, {"function.startTime": "0s"}
    if experiment.ingress and experiment.ingress.service_time:
        yield "ingress", {"ingress.workers": _more(experiment.ingress.workers)}
    if gateway := experiment.gateway:
        cores = _more(gateway.cpu.cores)
        yield "ingress-cpu", {"ingress.cpu.cores": cores, "ingress.cpu.limit": cores}
        caps = ("maxConnections", "maxPendingRequests", "maxRequests")
        yield "ingress-limit", {f"ingress.{cap}": 0 for cap in caps}
    streaming = [each for each in experiment.functions if each.stream]
    yield "pod-streams", {experiment.key_of(each, "stream.perActive"): "0s" for each in streaming}


def relief(experiment: Experiment, bottleneck: str) -> Changes:
    """Empty for a limit that no setting takes away, such as a replica that is down."""
    general = _WHATEVER_THE_SETTINGS | dict(_by_the_settings(experiment))
    return general.get(bottleneck, {}) | plugin_for(experiment.platform).relief(experiment).get(
        bottleneck, {}
    )
