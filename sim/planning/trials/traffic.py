"""The same experiment under more or less load."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sim.control.drivers.shapes import client_changes, rate_changes
from sim.platforms import plugin_for
from sim.schema.experiment import Experiment
from sim.schema.load import Load
from sim.schema.thresholds import Threshold

_GROWS_WITH_LENGTH = ("requests", "failures", "retries", "dropped", "seconds", "kills", "max_ms", "peak")
_FREE_OF_LENGTH = ("_ms", "_ratio", "_cores", "_mean", "_per_request", "rps", "goodput")
_SHORTEST_WINDOW = 3.0
_LONGEST_WINDOW = 4 * 3600.0


def with_loads(experiment: Experiment, loads: Sequence[Load]) -> Experiment:
    return experiment.model_copy(update={"loads": tuple(loads)})


def is_constant_rate(load: Load) -> bool:
    return load.kind == "rate" and not load.stages


def end_of(load: Load) -> float:
    if load.length is None and load.rate and load.requests:
        return load.start + load.requests / load.rate
    return load.start + (load.length or 0.0)


def peak_level(load: Load) -> float:
    """Its highest rate, or its most clients."""
    length = load.length or float("inf")
    if load.kind == "clients":
        return max(clients for time, clients in client_changes(load) if time <= length)
    levels = [0.0]
    for (time, rate, slope), (until, _, _) in pairwise([*rate_changes(load), (length, 0.0, 0.0)]):
        if time < length:
            levels += [rate, rate + slope * (min(until, length) - time)] if slope else [rate]
    return max(levels)


def busiest(loads: Sequence[Load]) -> tuple[float, float]:
    """The highest total of the measured rates at any one time, and when it begins."""

    def total(time: float) -> float:
        return sum(load.rate or 0.0 for load in loads if load.measured and load.start <= time < end_of(load))

    start = max(sorted(load.start for load in loads), key=total)
    return total(start), start


def multiplied(experiment: Experiment, factor: float) -> Experiment:
    """Every measured load is `factor` times as large, in the same shape and for as long."""
    return with_loads(
        experiment, [_multiplied(load, factor) if load.measured else load for load in experiment.loads]
    )


def _multiplied(load: Load, factor: float) -> Load:
    def whole(count: float | None) -> int | None:
        return None if count is None else max(round(count * factor), min(1, int(count)))

    def level(target: float) -> float | None:
        return whole(target) if load.kind == "clients" else target * factor

    trace = load.trace and load.trace.model_copy(update={"scale": load.trace.scale * factor})
    counts = {key: whole(getattr(load, key)) for key in ("clients", "burst", "requests", "max_clients")}
    stages = tuple(stage.model_copy(update={"target": level(stage.target)}) for stage in load.stages)
    rate = load.rate and load.rate * factor
    return load.model_copy(update={**counts, "rate": rate, "trace": trace, "stages": stages})


def work_seconds(experiment: Experiment) -> float:
    """The mean time of a request to the slowest function, if it never waits."""
    network = experiment.network.client_rtt.mean + experiment.network.pod_rtt.mean
    service = max(
        each.service_time.mean + each.overhead.mean + each.cpu.per_request.mean + each.stream_seconds
        for each in experiment.functions
    )
    calls = max(load.calls for load in experiment.loads)
    return calls * (network + experiment.proxy.cpu.per_request.mean + service)


def is_fixed_size(experiment: Experiment) -> bool:
    """Whether it is certain that nothing scales the proxy or the pods."""
    plugin = plugin_for(experiment.platform)
    pods = all(plugin.fixed_pods(experiment, function) is not None for function in experiment.functions)
    return pods and experiment.proxy.hpa is None and not experiment.events


def _ties_to_length(experiment: Experiment) -> Iterator[bool]:
    yield not is_fixed_size(experiment) or bool(experiment.phases)
    yield experiment.proxy.ports is not None  # they run out only after a while
    yield len({(load.start, load.length, load.warmup) for load in experiment.loads}) > 1
    yield not all(map(is_constant_rate, experiment.loads))
    for text in experiment.thresholds:
        metric = Threshold.parse(text).metric
        yield metric.endswith(_GROWS_WITH_LENGTH) or not metric.endswith(_FREE_OF_LENGTH)


def resized(experiment: Experiment, fewest: int, most: int) -> Experiment:
    """With a load long enough to send from `fewest` to `most` requests, unless its length matters."""
    first = experiment.loads[0]
    rate, _ = busiest(experiment.loads)
    if not rate or first.length is None or any(_ties_to_length(experiment)):
        return experiment
    window, warmup, work = first.length - first.warmup, first.warmup, work_seconds(experiment)
    if rate * window < fewest:
        window = max(window, min(fewest / rate, _LONGEST_WINDOW))
    elif rate * window > most:
        shorter = min(window, max(most / rate, _SHORTEST_WINDOW, 50 * work))
        window, warmup = shorter, min(warmup, max(warmup * shorter / window, 5 * work))
    else:
        return experiment
    times = {"duration": round(warmup + window, 3), "warmup": round(warmup, 3)}
    return with_loads(experiment, [load.model_copy(update=times) for load in experiment.loads])
