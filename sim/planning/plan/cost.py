"""What a set-up reserves, and what that costs."""

from collections.abc import Iterator, Mapping
from statistics import fmean

from sim.planning.results import Reserved
from sim.planning.trials.trial import Trial
from sim.platforms import plugin_for
from sim.schema.experiment import Experiment
from sim.schema.function import Function
from sim.schema.kubernetes import Cpu
from sim.schema.plan import Prices

_GIB = 2**30
_IN_CORES = Prices.model_construct(cpu=1.0, memory=1 / 8)

_Amount = tuple[float, float]
"""Cores and bytes."""


def _cores(cpu: Cpu) -> float:
    """As in Kubernetes, an absent request is the limit. With neither, it is the threads that can run."""
    return cpu.request or float(cpu.cores if "cores" in cpu.model_fields_set else 1)


def _replica(experiment: Experiment) -> _Amount:
    memory = experiment.proxy.memory
    return _cores(experiment.proxy.cpu), memory.request or memory.limit or 0.0


def _container(function: Function) -> _Amount:
    return _cores(function.cpu), function.memory.request or 0.0


def _sidecar(function: Function) -> _Amount:
    cpu = function.sidecar.cpu
    exists = cpu.request or cpu.limit or cpu.per_request.mean
    return _cores(cpu) if exists else 0.0, function.sidecar.memory.request or 0.0


def _generic_pod(experiment: Experiment) -> _Amount:
    """A warm pod is one of its functions' pods. Where those differ, their mean by pool size."""
    pooled = plugin_for(experiment.platform).warm_pool(experiment)
    weights = [size or 1 for _, size in pooled]
    cores, size = (fmean([_container(f)[i] + _sidecar(f)[i] for f, _ in pooled], weights) for i in (0, 1))
    return cores, size


def _parts(trial: Trial) -> Iterator[tuple[str, float, _Amount]]:
    """Each part's name, its mean number of pods, and what one of them reserves."""
    experiment, point, seconds = trial.experiment, trial.point, trial.window or 1.0
    yield "proxy", point.metric("proxy_replicas_mean").value or 0.0, _replica(experiment)
    for function in experiment.functions:
        pods = (point.metric(f"function.{function.name}.pod_seconds").value or 0.0) / seconds
        yield "pods", pods, _container(function)
        yield "sidecars", pods, _sidecar(function)
    if warm := point.metric("pool_pod_seconds").value:
        yield "warm pool", warm / seconds, _generic_pod(experiment)


def _priced(experiment: Experiment, cores: float, size: float) -> float:
    prices = (experiment.plan and experiment.plan.prices) or _IN_CORES
    return cores * prices.cpu + size / _GIB * prices.memory


def _tidy(value: float) -> float:
    """Sums over time differ in their last digits, which must not decide a tie."""
    return float(f"{value:.9g}")


def reserved(trials: list[Trial]) -> dict[str, Reserved]:
    """By part, as a mean over the trials."""
    totals: dict[str, tuple[float, float, float]] = {}
    for trial in trials:
        for name, pods, (cores, size) in _parts(trial):
            share, before = pods / len(trials), totals.get(name, (0.0, 0.0, 0.0))
            cost = _priced(trial.experiment, cores, size)
            totals[name] = before[0] + share * cores, before[1] + share * size, before[2] + share * cost
    return {
        name: Reserved(cpu_cores=_tidy(cores), memory_gib=_tidy(size / _GIB), cost=_tidy(cost))
        for name, (cores, size, cost) in totals.items()
        if cores or size
    }


def total(parts: Mapping[str, Reserved]) -> float:
    return float(f"{sum(part.cost for part in parts.values()):.7g}")


def least_cost(experiment: Experiment) -> float:
    """What is certain without a run: the replicas and pods that nothing scales."""
    if experiment.events:
        return 0.0
    proxy = experiment.proxy
    replicas = min(proxy.replicas, proxy.hpa.min_replicas) if proxy.hpa else proxy.replicas
    cost = replicas * _priced(experiment, *_replica(experiment))
    for function in experiment.functions:
        pods = plugin_for(experiment.platform).fixed_pods(experiment, function)
        if pods and not experiment.cluster.max_pods:
            cost += (
                function.count
                * pods
                * sum(_priced(experiment, *part(function)) for part in (_container, _sidecar))
            )
    return cost


def usable_cores(experiment: Experiment) -> tuple[float, float]:
    """What a replica and a pod of each function can use: within their limits, and by threads."""
    cpus: list[Cpu] = [experiment.proxy.cpu]
    cpus += [cpu for function in experiment.functions for cpu in (function.cpu, function.sidecar.cpu)]
    return sum(cpu.usable_cores for cpu in cpus), sum(cpu.cores for cpu in cpus)


def remarks(trial: Trial) -> Iterator[str]:
    """Where the cost rests on a fallback, or flatters the set-up."""
    experiment, point = trial.experiment, trial.point
    unreserved = [] if experiment.proxy.cpu.request or experiment.proxy.cpu.limit else ["a proxy replica"]
    if any(not each.cpu.request and not each.cpu.limit for each in experiment.functions):
        unreserved.append("a function's pod")
    if unreserved:
        yield (
            f"With no cpu.request or cpu.limit, {' or '.join(unreserved)} is charged its cpu.cores "
            "(1 unless set)."
        )
    used = (point.metric("proxy_cpu_cores").value or 0.0) / (point.metric("proxy_replicas_mean").value or 1.0)
    if used > 1.05 * _cores(experiment.proxy.cpu):
        yield (
            f"A proxy replica uses {used:.2f} cores but reserves {_cores(experiment.proxy.cpu):g}, "
            "so it counts on spare CPU on its node; raise proxy.cpu.request to be sure of it."
        )
