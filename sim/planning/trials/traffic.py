"""How much load an experiment sends, and the same experiment with a useful number of requests."""

from collections.abc import Iterator, Sequence

from sim.control.drivers.shapes import end_of
from sim.platforms import plugin_for
from sim.runner.execution.effort import expected_requests
from sim.runner.traffic.curves import Curve, is_open_loop, is_shaped, with_loads
from sim.runner.traffic.demand import longest_work_s
from sim.runner.verdict.judge import Judge
from sim.schema.experiment import Experiment
from sim.schema.load import Load
from sim.schema.thresholds import Threshold, is_total

_HEAVY = 1_000_000
_SHORTEST_WINDOW = 3.0
_LONGEST_WINDOW = 4 * 3600.0


def is_constant_rate(load: Load) -> bool:
    return load.kind == "rate" and not load.stages


def busiest(loads: Sequence[Load]) -> float:
    """The highest total of the measured constant rates at any one time."""
    return max(
        sum(load.rate or 0.0 for load in loads if load.measured and load.start <= time < end_of(load))
        for time in (load.start for load in loads)
    )


def is_fixed_size(experiment: Experiment) -> bool:
    """Whether it is certain that nothing scales the proxy or the pods."""
    plugin = plugin_for(experiment.platform)
    pods = all(plugin.fixed_pods(experiment, function) is not None for function in experiment.functions)
    return pods and experiment.proxy.hpa is None and not experiment.events


def happens_once(experiment: Experiment) -> bool:
    """Whether a run tells of an occasion, such as a spike or a fault, and not of a state that goes on."""
    loads = experiment.loads
    is_timed = len({(load.start, load.length) for load in loads}) > 1 or bool(experiment.events)
    return is_timed or any(is_shaped(load) or load.burst is not None for load in loads)


def requests_in_a_run(judge: Judge, experiment: Experiment) -> float:
    """Roughly how many requests are simulated to judge one replication."""
    replays = [each for each in judge.replays(experiment) if not each.period or each.period.weight is None]
    return 1 + sum(
        Curve.of(load).area() if is_open_loop(load) else expected_requests(each.experiment, load)
        for each in replays
        for load in each.experiment.loads
    )


def is_heavy(judge: Judge, experiment: Experiment) -> bool:
    """Whether a run is so large that, once it is sure to breach, its figures are not worth the rest of it."""
    return requests_in_a_run(judge, experiment) > _HEAVY


def _ties_to_length(experiment: Experiment) -> Iterator[bool]:
    """Slow clocks are no such tie, since a soak outlasts them. A cold start is one."""
    starts_warm = all(load.starts_warm for load in experiment.loads)
    yield not (is_fixed_size(experiment) or starts_warm) or bool(experiment.phases or experiment.events)
    yield len({(load.start, load.length, load.warmup) for load in experiment.loads}) > 1
    yield not all(map(is_constant_rate, experiment.loads))
    for threshold in map(Threshold.parse, experiment.thresholds):
        yield is_total(threshold.metric) or threshold.metric.endswith(("max_ms", "peak", "peak_cores"))


def resized(experiment: Experiment, fewest: int, most: int) -> Experiment:
    """The experiment with a load that sends from `fewest` to `most` requests, unless its length matters."""
    first, rate = experiment.loads[0], busiest(experiment.loads)
    if not rate or first.length is None or any(_ties_to_length(experiment)):
        return experiment
    window, warmup, work = first.length - first.warmup, first.warmup, longest_work_s(experiment)
    has_windows = any(Threshold.parse(text).scope == "window" for text in experiment.thresholds)
    if rate * window < fewest and not has_windows:
        window = max(window, min(fewest / rate, _LONGEST_WINDOW))
    elif rate * window > most and not (has_windows and is_fixed_size(experiment) and not first.starts_warm):
        shorter = min(window, max(most / rate, _SHORTEST_WINDOW, 50 * work))
        if is_fixed_size(experiment):
            warmup = min(warmup, max(warmup * shorter / window, 5 * work))
        window = shorter
    else:
        return experiment
    times = {"duration": round(warmup + window, 3), "warmup": round(warmup, 3)}
    return with_loads(experiment, [load.model_copy(update=times) for load in experiment.loads])
