"""A load's level over time: its rate, or its number of clients."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy
from numpy.typing import NDArray

from sim.control.drivers.shapes import client_changes, end_of, rate_changes
from sim.schema.experiment import Experiment
from sim.schema.load import Load, Stage

Array = NDArray[numpy.float64]


@dataclass(frozen=True, eq=False)
class _SamePoints:
    """A trace's points as a key that is compared by identity, since hashing a week of them takes too long."""

    points: tuple[tuple[float, float], ...]

    def __hash__(self) -> int:
        return id(self.points)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SamePoints) and self.points is other.points


@lru_cache(maxsize=1024)
def _arrays(key: _SamePoints) -> Array:
    return numpy.array(key.points, dtype=float).T


@dataclass(frozen=True)
class Curve:
    """Straight pieces, each from one of `times` to the next. Times count from the start of the run."""

    times: Array
    levels: Array
    slopes: Array

    @classmethod
    def of(cls, load: Load) -> "Curve":
        if load.trace:
            times, rates = _arrays(_SamePoints(load.trace.points))
            times, levels = (
                numpy.append(times, load.trace.length),
                numpy.append(rates * load.trace.scale, 0.0),
            )
            slopes = numpy.zeros(len(times))
        elif load.kind == "clients":
            times, levels, slopes = numpy.array([(*change, 0.0) for change in client_changes(load)]).T
        else:
            times, levels, slopes = numpy.array(list(rate_changes(load))).T
        length = end_of(load) - load.start
        kept = times < length
        return cls(numpy.append(times[kept], length) + load.start, levels[kept], slopes[kept])

    def at(self, times: Array) -> Array:
        """The level at each of these times; 0 before the load starts and from its end on."""
        if not len(self.levels):
            return numpy.zeros(len(times))
        piece = self._pieces(times)
        levels = self.levels[piece] + self.slopes[piece] * (times - self.times[piece])
        return numpy.where((self.times[0] <= times) & (times < self.times[-1]), levels, 0.0)

    @property
    def final_levels(self) -> Array:
        """The level at the end of each piece."""
        return numpy.maximum(self.levels + self.slopes * numpy.diff(self.times), 0.0)

    @property
    def peak(self) -> float:
        return float(numpy.concatenate([[0.0], self.levels, self.final_levels]).max())

    def integral(self, times: Array) -> Array:
        """The level summed from the start up to each of these times: for a rate, the expected requests."""
        if not len(self.levels):
            return numpy.zeros(len(times))
        times = numpy.clip(times, self.times[0], self.times[-1])
        areas = numpy.append(0.0, ((self.levels + self.final_levels) / 2 * numpy.diff(self.times)).cumsum())
        piece = self._pieces(times)
        elapsed = times - self.times[piece]
        return numpy.asarray(areas[piece] + (self.levels[piece] + self.slopes[piece] * elapsed / 2) * elapsed)

    def area(self, start: float = 0.0) -> float:
        """The level summed from `start` to the end of the load."""
        return float(numpy.diff(self.integral(numpy.array([start, self.times[-1]])))[0])

    def _pieces(self, times: Array) -> NDArray[numpy.intp]:
        return numpy.clip(numpy.searchsorted(self.times, times, side="right") - 1, 0, len(self.levels) - 1)


def is_open_loop(load: Load) -> bool:
    return load.kind in ("rate", "trace")


def is_shaped(load: Load) -> bool:
    return bool(load.stages or load.trace)


def with_loads(experiment: Experiment, loads: Sequence[Load]) -> Experiment:
    return experiment.model_copy(update={"loads": tuple(loads)})


def run_length(experiment: Experiment) -> float:
    return max(map(end_of, experiment.loads))


def peak_levels(loads: Sequence[Load]) -> list[float]:
    """The level of each load at the moment when their total is highest."""
    curves = [Curve.of(load) for load in loads]
    edges = numpy.unique(numpy.concatenate([curve.times for curve in curves]))
    moments = numpy.concatenate([edges, numpy.nextafter(edges, -math.inf)])
    levels = numpy.array([curve.at(moments) for curve in curves])
    return [float(f"{level:.12g}") for level in levels[:, levels.sum(axis=0).argmax()]]


def held(load: Load, time: float, level: float, until: float) -> Load:
    """The load as written up to `time`, and from then until `until` at a constant level."""
    endless = {"duration": until - load.start, "requests": None, "warm_start": load.starts_warm}
    if not is_shaped(load) and time <= end_of(load) and level == (load.rate or load.clients):
        return load.model_copy(update=endless)
    curve, stages = Curve.of(load), []
    pieces = zip(pairwise(curve.times), curve.levels, curve.slopes, strict=True)
    for (start, end), first, slope in pieces:
        if start < time:
            length = min(end, time) - start
            stages += [(0.0, first), (length, max(0.0, first + slope * length))]
    stages += [(0.0, 0.0), (time - end_of(load), 0.0)] if time > end_of(load) else []
    stages.append((0.0, level))
    shape = tuple(Stage.model_construct(duration=float(s), target=float(target)) for s, target in stages)
    kind = {"clients": 0} if load.kind == "clients" else {"rate": 0.0}
    return load.model_copy(update={**endless, **kind, "trace": None, "stages": shape})


def multiplied(experiment: Experiment, factor: float) -> Experiment:
    """The experiment with every measured load `factor` times as large, in the same shape and for as long."""
    return with_loads(
        experiment, [scaled(load, factor) if load.measured else load for load in experiment.loads]
    )


def scaled(load: Load, factor: float) -> Load:
    def whole(count: float | None) -> int | None:
        return None if count is None else max(round(count * factor), min(1, int(count)))

    def level(target: float) -> float | None:
        return whole(target) if load.kind == "clients" else target * factor

    trace = load.trace and load.trace.model_copy(update={"scale": load.trace.scale * factor})
    counts = {key: whole(getattr(load, key)) for key in ("clients", "burst", "requests", "max_clients")}
    stages = tuple(stage.model_copy(update={"target": level(stage.target)}) for stage in load.stages)
    rate = load.rate and load.rate * factor
    return load.model_copy(update={**counts, "rate": rate, "trace": trace, "stages": stages})
