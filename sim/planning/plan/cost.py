"""What a set-up reserves, and what that costs. A container pays for the more of request and use."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from sim.planning.results import Cost, Reserved
from sim.platforms import plugin_for
from sim.runner.traffic.warm_start import function_scaling
from sim.runner.verdict.trial import Trial
from sim.schema.experiment import Experiment
from sim.schema.function import Function
from sim.schema.kubernetes import Cpu
from sim.schema.plan import Prices
from sim.schema.proxy import Ingress, Proxy

_GIB = 2**30
_IN_CORES = Prices.model_construct(cpu=1.0, memory=1 / 8, gpu=50.0)

Amount = dict[str, float]
"""Of each resource, by the name of its price: `cpu` in cores, `memory` in GiB, and `gpu`."""


@dataclass(frozen=True)
class Container:
    """One kind of container, as a mean over a run."""

    part: str
    key: str
    """The dotted key of its section, such as `function.api.sidecar`."""
    count: float
    requested: Amount
    used: Amount
    """By one of them, as far as that is simulated."""
    function: str | None = None

    @property
    def charged(self) -> Amount:
        return {
            name: self.count * max(amount, self.used.get(name, 0.0))
            for name, amount in self.requested.items()
        }


def _cores(cpu: Cpu) -> float:
    """The request, which is the limit if it is absent. With neither, the cores that are stated, or 1."""
    return cpu.request or float(cpu.cores if "cores" in cpu.model_fields_set else 1)


def _replica(experiment: Experiment) -> Amount:
    memory = experiment.proxy.memory
    return {"cpu": _cores(experiment.proxy.cpu), "memory": (memory.request or memory.limit or 0.0) / _GIB}


def _gateway(gateway: Ingress) -> Amount:
    return {"cpu": _cores(gateway.cpu), "memory": (gateway.memory.request or 0.0) / _GIB}


def _application(function: Function) -> Amount:
    return {
        "cpu": _cores(function.cpu),
        "memory": (function.memory.request or 0.0) / _GIB,
        "gpu": function.gpu,
    }


def _sidecar(function: Function) -> Amount:
    cpu = function.sidecar.cpu
    exists = cpu.request or cpu.limit or cpu.per_request.mean
    return {"cpu": _cores(cpu) if exists else 0.0, "memory": (function.sidecar.memory.request or 0.0) / _GIB}


def _pod(function: Function) -> Amount:
    return {
        name: amount + _sidecar(function).get(name, 0.0) for name, amount in _application(function).items()
    }


def _warm_pools(experiment: Experiment) -> tuple[int, Amount]:
    """The pods that the pools are sure to hold, and what one reserves: a mean where the pools differ."""
    plugin = plugin_for(experiment.platform)
    pool_of = {name: key for key, names in plugin.function_groups(experiment).items() for name in names}
    pooled = sorted(plugin.warm_pool(experiment), key=lambda pair: pair[1])
    pools = list({pool_of.get(function.name): (function, size) for function, size in pooled}.values())
    weights = [size for _, size in pools] if any(size for _, size in pools) else None
    pods = [_pod(function) for function, _ in pools]
    amount = {name: fmean([pod[name] for pod in pods], weights) for name in (pods[0] if pods else ())}
    return sum(size for _, size in pools), amount


def containers(trial: Trial) -> Iterator[Container]:
    experiment, seconds = trial.experiment, trial.window or 1.0

    def value(path: str) -> float:
        return trial.point.metric(path).value or 0.0

    replicas = value("proxy_replicas_mean")
    used = {"cpu": value("proxy_cpu_cores") / (replicas or 1.0)}
    used |= {"memory": value("proxy_memory_mean_mib") / 1024} if experiment.proxy.memory.request else {}
    yield Container("proxy", "proxy", replicas, _replica(experiment), used)
    if gateway := experiment.gateway:
        gateways = value("ingress_replicas_mean")
        used = {"cpu": value("ingress_cpu_cores") / (gateways or 1.0)}
        yield Container("ingress", "ingress", gateways, _gateway(gateway), used)
    for function in experiment.functions:
        name = function.name
        pods = value(f"function.{name}.pod_seconds") / seconds
        served = value(f"function.{name}.goodput") / pods if pods else 0.0
        for part, key, cpu, memory, requested in (
            ("pods", "", function.cpu, "pod_memory_mean_mib", _application(function)),
            ("sidecars", "sidecar", function.sidecar.cpu, "sidecar_memory_mean_mib", _sidecar(function)),
        ):
            used = {"cpu": min(cpu.idle + served * cpu.per_request.mean, cpu.usable_cores)}
            used |= {"memory": value(f"function.{name}.{memory}") / 1024} if requested["memory"] else {}
            yield Container(part, experiment.key_of(function, key).rstrip("."), pods, requested, used, name)
    if warm := value("pool_pod_seconds"):
        yield Container("warm pool", "", warm / seconds, _warm_pools(experiment)[1], {})


def priced(experiment: Experiment, amount: Amount) -> float:
    prices = (experiment.plan and experiment.plan.prices) or _IN_CORES
    return sum((getattr(prices, name) or 0.0) * quantity for name, quantity in amount.items()) + 0.0


def tidy(value: float) -> float:
    """Sums over time differ in their last digits, which must not decide a tie."""
    return float(f"{value:.7g}")


def cost_of(weighted: Sequence[tuple[float, Trial]]) -> Cost:
    """The weighted mean over the trials, by part."""
    whole = sum(weight for weight, _ in weighted)
    parts: dict[str, dict[str, float]] = {}
    rate = pods = 0.0
    for weight, trial in weighted:
        rate += weight / whole * (trial.point.metric("requests").value or 0.0) / (trial.window or 1.0)
        for each in containers(trial):
            sums = parts.setdefault(each.part, {})
            for name, amount in (*each.charged.items(), ("cost", priced(trial.experiment, each.charged))):
                sums[name] = sums.get(name, 0.0) + weight / whole * amount
            pods += weight / whole * each.count if each.part == "pods" else 0.0
    reserved = {
        part: Reserved(
            cpu_cores=tidy(sums["cpu"]),
            memory_gib=tidy(sums["memory"]),
            gpus=tidy(sums.get("gpu", 0.0)),
            cost=tidy(sums["cost"]),
        )
        for part, sums in parts.items()
        if any(sums.values())
    }
    total = tidy(sum(sums["cost"] for sums in parts.values()))
    return Cost(total=total, parts=reserved, rate=tidy(rate), pods=tidy(pods))


def cost_by_function(weighted: Sequence[tuple[float, Trial]]) -> dict[str, float]:
    whole, costs = sum(weight for weight, _ in weighted), Counter[str]()
    for weight, trial in weighted:
        for each in containers(trial):
            if each.function:
                costs.update({each.function: weight / whole * priced(trial.experiment, each.charged)})
    return dict(costs)


def _fewest(hop: Proxy | Ingress) -> int:
    return min(hop.replicas, hop.hpa.min_replicas) if hop.hpa else hop.replicas


def shared_cost(experiment: Experiment) -> float:
    """The least that the ingress, the proxy and the warm pools can cost."""
    replicas = _fewest(experiment.proxy)
    warm, generic = (0, {}) if experiment.cluster.is_capped else _warm_pools(experiment)
    cost = replicas * priced(experiment, _replica(experiment)) + warm * priced(experiment, generic)
    if gateway := experiment.gateway:
        cost += _fewest(gateway) * priced(experiment, _gateway(gateway))
    return cost


def least_cost(experiment: Experiment, rates: dict[str, float]) -> float:
    """What is certain without a run, under these constant rates: Little's law bounds the pods from below."""
    if experiment.events:
        return 0.0
    cost, scalings = shared_cost(experiment), function_scaling(experiment, rates)
    for function in () if experiment.cluster.is_capped else experiment.functions:
        pods = plugin_for(experiment.platform).fixed_pods(experiment, function)
        if pods is None:
            pods = scalings[function.name].least if function.name in scalings and rates else 0
        cost += function.count * pods * priced(experiment, _pod(function))
    return tidy(cost)


def usable_cores(experiment: Experiment) -> tuple[float, float]:
    """What a replica and a pod of each function can use: within their limits, and by threads."""
    cpus: list[Cpu] = [experiment.proxy.cpu]
    cpus += [cpu for function in experiment.functions for cpu in (function.cpu, function.sidecar.cpu)]
    return sum(cpu.usable_cores for cpu in cpus), sum(cpu.cores for cpu in cpus)


def requests_of(experiment: Experiment) -> dict[str, float]:
    """What each container reserves, by the dotted key of its resource, such as `proxy.cpu`."""
    amounts = {"proxy.": _replica(experiment)}
    amounts |= {"ingress.": _gateway(experiment.gateway)} if experiment.gateway else {}
    for function in experiment.functions:
        amounts[experiment.key_of(function, "")] = _application(function)
        amounts[experiment.key_of(function, "sidecar.")] = _sidecar(function)
    return {key + name: amount for key, own in amounts.items() for name, amount in own.items()}


def underrequested(trial: Trial) -> Iterator[tuple[Container, str]]:
    """Each container and resource whose request is clearly under its mean use."""
    for each in containers(trial):
        yield from ((each, name) for name, used in each.used.items() if each.requested[name] < 0.9 * used)


def shortfall_text(container: Container, resource: str) -> str:
    scale, unit = {"cpu": (1000, "m"), "memory": (1024, "Mi")}[resource]
    used, requested = (
        f"{scale * each[resource]:.0f}{unit}" for each in (container.used, container.requested)
    )
    return f"{container.key}.{resource}.request is {requested}, but each pod uses {used}"


def remarks(trial: Trial) -> Iterator[str]:
    """Where the cost rests on a fallback, or the set-up counts on what it does not reserve."""
    experiment = trial.experiment
    unreserved = [] if experiment.proxy.cpu.request or experiment.proxy.cpu.limit else ["a proxy replica"]
    if any(not each.cpu.request and not each.cpu.limit for each in experiment.functions):
        unreserved.append("a function's pod")
    if unreserved:
        yield f"With no cpu.request or cpu.limit, {' or '.join(unreserved)} is charged its cpu.cores, or 1."
    for each in list(underrequested(trial))[:3]:
        yield f"{shortfall_text(*each)}. The use is what is charged, and it counts on room on the node."
