"""Defaults that follow from other settings, as Kubernetes, the runtimes and the servers work them out.

They are filled in without counting as set, so they follow again when a sweep or a plan changes their cause.
"""

import math
from collections.abc import Callable
from typing import TypeVar

from sim.schema import limits
from sim.schema.errors import SettingError
from sim.schema.function import Function, PodMemory
from sim.schema.kubernetes import NO_ROOM_BESIDE_IDLE, Cpu
from sim.schema.proxy import GATEWAYS, GatewayHpa, Ingress, Proxy, ProxyMemory
from sim.schema.server import DEFAULTS

_AnyCpu = TypeVar("_AnyCpu", bound=Cpu)
_AnyMemory = TypeVar("_AnyMemory", PodMemory, ProxyMemory)
_Runtime = Callable[[float, int], int]
"""The threads that a runtime can run at once, from its CPU limit and the cores of its node."""

_SERVER_INBOUND_SHARE = 0.95


def _go(limit: float, node_cores: int) -> int:
    """Go 1.25 and later (runtime/cgroup_linux.go)."""
    return max(min(2, node_cores), math.ceil(limit))


def _automaxprocs(limit: float, node_cores: int) -> int:
    """Knative's queue-proxy uses go.uber.org/automaxprocs."""
    return max(1, math.floor(limit))


def _kernel_threads(limit: float, node_cores: int) -> int:
    """Processes and threads run on any core of the node; the limit is only a quota."""
    return max(node_cores, math.ceil(limit))


def _just_enough(limit: float, node_cores: int) -> int:
    return math.ceil(limit)


def completed_cpu(cpu: _AnyCpu, key: str, node_cores: int, runtime: _Runtime = _just_enough) -> _AnyCpu:
    """With its threads and, as in Kubernetes' SetDefaults_Pod, a request that equals the limit."""
    cores = node_cores if cpu.limit is None else min(runtime(cpu.limit, node_cores), limits.CORES)
    cpu = cpu.with_defaults(cores=cores, request=cpu.limit)
    if cpu.idle > 0.99 * cpu.usable_cores:
        raise SettingError(f"{key}.idle", NO_ROOM_BESIDE_IDLE)
    return cpu


def _completed_memory(memory: _AnyMemory) -> _AnyMemory:
    return memory.with_defaults(request=memory.limit)


def completed_proxy(proxy: Proxy, node_cores: int) -> Proxy:
    return proxy.with_parts(
        cpu=completed_cpu(proxy.cpu, "proxy.cpu", node_cores, _go), memory=_completed_memory(proxy.memory)
    )


def completed_ingress(ingress: Ingress, node_cores: int) -> Ingress:
    """With whatever its kind of gateway is installed with."""
    if ingress.kind is None:
        return ingress
    kind, stated = GATEWAYS[ingress.kind], ingress.model_fields_set
    stated_request = ingress.cpu.request if "request" in ingress.cpu.model_fields_set else None
    cpu = ingress.cpu.with_defaults(limit=max(kind.cpu_limit, stated_request or 0.0))
    cpu = completed_cpu(cpu, "ingress.cpu", node_cores)
    hpa = ingress.hpa if "hpa" in stated else None if "replicas" in stated else GatewayHpa()
    if hpa:
        most = max(kind.max_replicas, hpa.min_replicas)
        hpa = hpa.with_defaults(max_replicas=most, cpu_utilization=kind.cpu_utilization)
    return ingress.with_defaults(
        replicas=hpa.min_replicas if hpa else 1,
        max_connections=kind.limit,
        max_pending_requests=kind.limit,
        max_requests=kind.limit,
    ).with_parts(
        hpa=hpa,
        cpu=cpu.with_defaults(request=min(kind.cpu_request, cpu.limit or kind.cpu_request)),
        memory=ingress.memory.with_defaults(request=kind.memory_request),
        termination=ingress.termination.with_defaults(pre_stop=kind.pre_stop, drain=0.0),
    )


def completed_function(function: Function, key: str, node_cores: int) -> Function:
    server, sidecar = function.server, function.sidecar
    runtime = _just_enough if server is None else _go if server.kind == "go" else _kernel_threads
    cpu = completed_cpu(function.cpu, f"{key}.cpu", node_cores, runtime).with_defaults(
        scheduling="shared" if server else "fifo", inbound_share=_SERVER_INBOUND_SHARE if server else 1.0
    )
    sidecar = sidecar.with_parts(
        cpu=completed_cpu(sidecar.cpu, f"{key}.sidecar.cpu", node_cores, _automaxprocs),
        memory=_completed_memory(sidecar.memory),
    )
    return _with_server_defaults(function).with_parts(
        cpu=cpu, memory=_completed_memory(function.memory), sidecar=sidecar
    )


def _with_server_defaults(function: Function) -> Function:
    server, workers = function.server, function.workers
    if server is None:
        return function.with_defaults(cancel_queued=True, backlog=None, keep_alive_timeout=None)
    defaults = DEFAULTS[server.kind]
    is_blocking = server.kind == "gunicorn-sync"
    server = server.with_defaults(processes=min(workers, limits.CORES) if workers and is_blocking else 1)
    threads = math.ceil(workers / server.processes) if workers and defaults.threads else defaults.threads
    return function.with_parts(server=server.with_defaults(threads=threads)).with_defaults(
        cancel_queued=server.kind == "go",
        backlog=defaults.backlog,
        keep_alive_timeout=defaults.keep_alive_timeout,
    )
