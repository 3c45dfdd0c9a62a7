"""Measurements that no model could fit, because they contradict each other or themselves."""

from collections import defaultdict
from collections.abc import Iterator

from sim.fitting.observations.figures import Figure, Figures
from sim.loader import apply
from sim.schema.experiment import Experiment

_APART = {"throughput": 1.25, "latency": 1.25, "cpu": 1.5, "tail": 2.0}
"""Repeats of one test stay within these factors of each other."""
_SLACK = 1.15
_LEAST_MEAN = {"mean_ms": 1.0, "p50_ms": 0.5}
"""The mean is at least this part of each figure."""


def contradictions(experiment: Experiment, figures: Figures) -> Iterator[str]:
    absolute = [each for each in figures.all if each.baseline is None]
    yield from _repeats_that_differ(absolute)
    for figure in absolute:
        if figure.metric in ("rps", "goodput") and (problem := _breaks_littles_law(experiment, figure)):
            yield problem


def _repeats_that_differ(figures: list[Figure]) -> Iterator[str]:
    repeats: dict[tuple[int, str | None, str], list[Figure]] = defaultdict(list)
    for each in figures:
        repeats[each.setup, each.measurement.tool, each.metric].append(each)
    told = set()
    for (setup, _, metric), group in repeats.items():
        low, high = (end(group, key=lambda each: each.recorded) for end in (min, max))
        if setup not in told and low.family in _APART and high.recorded > _APART[low.family] * low.recorded:
            told.add(setup)
            yield (
                f"{low.label} was measured more than once under the same settings, with {metric} from "
                f"{low.recorded:g} to {high.recorded:g}; put what differed under `set`, or drop a run"
            )


def _breaks_littles_law(experiment: Experiment, rate: Figure) -> str | None:
    loads = apply(experiment, rate.measurement.set).loads
    if len(loads) > 1 or not (clients := loads[0].clients) or loads[0].stages:
        return None
    load, values = loads[0], rate.measurement.values
    metric = next((name for name in _LEAST_MEAN if name in values), None)
    if metric is None:
        return None
    in_flight = rate.recorded * values[metric] / 1000
    never_pause = not (load.think_time.mean or load.rate_per_client or values.get("error_ratio"))
    start = (
        f"{rate.label} breaks Little's law: {rate.metric} x {metric} is {in_flight:.3g} requests in flight"
    )
    if in_flight * _LEAST_MEAN[metric] > _SLACK * clients:
        return f"{start}, more than {clients} clients can hold; check the units and load.clients"
    if metric == "mean_ms" and never_pause and in_flight < clients / _SLACK**2:
        return f"{start}, well under the {clients} clients; if they paused, set load.thinkTime"
    return None
