"""The constant levels that stand for a changing load: the one that lasts, and the usual one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy

from sim.control.drivers.shapes import end_of
from sim.runner.traffic.curves import Curve, is_open_loop, peak_levels, run_length
from sim.schema.experiment import Experiment
from sim.schema.load import Load

_SAMPLES = 2001
_MUCH_THE_SAME = 0.25


@dataclass(frozen=True)
class Levels:
    """The levels of one load, in requests a second or in clients."""

    lasting: float
    """The level that the system must be able to keep up: the highest of the final, the median and the mean.

    A queue that grows at the final level is still growing when the load ends. One that grows at the median
    grows for most of the load, and one that grows at the mean would not drain before the load came again.
    """
    leaves_at: float
    """The last time at which the load is at that level or above."""
    steady_since: float
    """Since when the load has been near that level, by then."""
    usual: float
    """The level at which the load opens, unless that is zero or above the median; then the median."""


def levels_of(experiment: Experiment) -> dict[str, Levels]:
    """By the name of each load that has a level. Open loops to the same function are taken together."""
    found: dict[str, Levels] = {}
    for group in _groups(experiment):
        found |= _of_group(experiment, group)
    open_loops = [load for load in experiment.loads if load.name in found and is_open_loop(load)]
    total = sum(found[load.name].lasting for load in open_loops)
    # Functions that are busy at different times must not add up to more than there ever was.
    if len(open_loops) > 1 and total > 1.000001 * (peak := sum(peak_levels(open_loops))):
        for load in open_loops:
            own = found[load.name]
            found[load.name] = Levels(own.lasting * peak / total, own.leaves_at, own.steady_since, own.usual)
    return found


def _groups(experiment: Experiment) -> Iterator[list[Load]]:
    by_target: dict[tuple[str | None, bool], list[Load]] = defaultdict(list)
    for load in experiment.loads:
        has_ended_early = not load.measured and end_of(load) < run_length(experiment)
        if load.burst is not None or has_ended_early or end_of(load) <= load.start + load.warmup:
            continue
        if is_open_loop(load):
            by_target[load.function if len(experiment.functions) > 1 else None, load.measured].append(load)
        else:
            yield [load]
    yield from by_target.values()


def _of_group(experiment: Experiment, group: Sequence[Load]) -> dict[str, Levels]:
    """A load that comes and goes on top of another is a spike, so the time spans both."""
    target = group[0].function
    beside = [
        load
        for load in experiment.loads
        if load.measured
        and load.burst is None
        and (None in (target, load.function) or target == load.function)
    ]
    spanned = beside if group[0].measured else group
    begin, end = min(load.start + load.warmup for load in spanned), max(map(end_of, spanned))
    curves = [Curve.of(load) for load in group]
    times = numpy.linspace(begin, end, _SAMPLES)
    levels = numpy.array([curve.at(numpy.minimum(times, numpy.nextafter(end, 0))) for curve in curves])
    total = levels.sum(axis=0)
    median = float(numpy.quantile(total, 0.49))  # a load that is high for just half its time is a spike
    lasting = min(
        max(total[-1], median, sum(curve.area(begin) for curve in curves) / (end - begin)), total.max()
    )
    last = int(numpy.flatnonzero(total >= lasting * (1 - 1e-9))[-1])
    changes = numpy.flatnonzero(abs(total[: last + 1] - lasting) > _MUCH_THE_SAME * lasting)
    since = times[changes[-1]] if len(changes) else begin if _has_shape(group) else group[0].start
    usual = total[0] if 0 < total[0] <= median else median or lasting
    nearest = int(abs(total - usual).argmin())

    def share(load: Load, column: int, level: float, row: int) -> float:
        part = float(f"{level * levels[row, column] / total[column]:.12g}") if total[column] else 0.0
        return part if is_open_loop(load) else round(part)

    return {
        load.name: Levels(
            share(load, last, lasting, row),
            float(times[last]),
            float(since),
            share(load, nearest, usual, row),
        )
        for row, load in enumerate(group)
    }


def _has_shape(group: Sequence[Load]) -> bool:
    return len(group) > 1 or bool(group[0].stages or group[0].trace)
