"""The keys to fit when a file names none, and its tests are not of a kind that shows a structure."""

from collections.abc import Iterator, Sequence

from pydantic import JsonValue

from sim.fitting.observations.figures import Figure
from sim.fitting.solver.parameters import Bounds
from sim.loader import apply
from sim.runner.stats.fitted import as_number, as_setting
from sim.schema.experiment import Experiment
from sim.schema.function import Function

_Choice = tuple[str, tuple[JsonValue, JsonValue]]
_MOST_FUNCTIONS = 3


def sensible_keys(experiment: Experiment, figures: Sequence[Figure]) -> Bounds:
    """The most telling first, and no more of them than there are figures."""
    figures = [each for each in figures if each.recorded and each.baseline is None] or figures
    telling = [each for each in figures if each.family != "offered"]
    overridden = set.intersection(*(set(each.measurement.set) for each in figures))
    chosen = [
        (key, bounds)
        for key, bounds in _candidates(experiment, telling)
        if not any(f"{key}.".startswith(f"{other}.") for other in overridden)
    ]
    return dict(chosen[: max(1, len(telling))])


def _durations(low: float, high: float) -> tuple[JsonValue, JsonValue]:
    return as_setting(float(f"{low:.1g}"), "duration"), as_setting(float(f"{high:.2g}"), "duration")


def _candidates(experiment: Experiment, figures: Sequence[Figure]) -> Iterator[_Choice]:
    def recorded(*families: str) -> list[float]:
        return [each.recorded for each in figures if each.family in families]

    variants = [apply(experiment, each.measurement.set) for each in figures]
    times = [each.recorded / 1000 for each in figures if each.metric.endswith("_ms")] or [
        sum(load.clients or 0 for load in variant.loads) / each.recorded
        for each, variant in zip(figures, variants, strict=True)
        if each.metric in ("rps", "goodput") and each.recorded
    ]
    times = [time for time in times if time]
    has_spread = len({each.metric for each in figures if each.family in ("latency", "tail")}) > 1
    for function in experiment.functions[:_MOST_FUNCTIONS] if times else ():
        prefix = f"function.{function.name}" if len(experiment.functions) > 1 else "function"
        longest = max(times) if len(experiment.functions) > 1 else min(times)
        bounds = _durations(min(times) / 30, 3 * longest)
        yield from _service_time(function, f"{prefix}.serviceTime", bounds, has_spread)
    yield "proxy.cpu.perRequest", _durations(1e-5, max(1e-3, 3 * experiment.proxy.cpu.per_request.mean))
    if len(set(cores := recorded("cpu"))) > 2:
        cpus = [variant.proxy.cpu for variant in variants]
        most = min(*cores, *(0.5 * cpu.usable_cores for cpu in cpus))
        yield "proxy.cpu.idle", (0, as_setting(max(most, 1e-4), "cpu"))
    if len({variant.proxy.transport for variant in variants}) > 1:
        yield "proxy.cpu.perDial", ("10us", "5ms")
    if memory := recorded("memory"):
        yield "proxy.memory.base", ("0", as_setting(2 * max(min(memory), 1) * 2**20, "memory"))
        if len(set(memory)) > 1:
            yield "proxy.memory.perRequest", ("1Ki", "10Mi")


def _service_time(
    function: Function, key: str, bounds: tuple[JsonValue, JsonValue], has_spread: bool
) -> Iterator[_Choice]:
    """A stated shape is kept. A bare duration says nothing of the shape, so it becomes a lognormal."""
    shape = function.service_time
    if has_spread and (shape.lognormal or shape.constant is not None):
        yield f"{key}.lognormal.mean", bounds
        yield f"{key}.lognormal.sigma", (0, 2)
    elif has_spread and shape.p50:
        yield f"{key}.p50", bounds
        yield f"{key}.p99", (bounds[0], as_setting(30 * as_number(bounds[1], "duration"), "duration"))
    else:
        yield key, bounds
