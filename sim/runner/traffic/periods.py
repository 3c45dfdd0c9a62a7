"""A trace that is too long to replay whole, as the periods that decide its verdict and its cost.

The hardest periods are judged. Typical ones, each standing for an equal share of the time, give the totals.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy

from sim.runner.traffic.curves import Array, Curve, is_open_loop, is_shaped, peak_levels, run_length
from sim.runner.traffic.demand import has_calls
from sim.schema.experiment import Experiment
from sim.schema.load import Load, Trace
from sim.schema.thresholds import EACH, Threshold, is_mean, is_total
from sim.schema.units import parse_duration

_LONGEST_PERIOD_S, _SHORTEST_PERIOD_S, _BEFORE_THE_MOMENT_S = 240.0, 120.0, 60.0
_REQUESTS_AT_THE_PEAK = 600_000
"""A period is shortened to about this many."""
_RISE_S, _SUSTAINED_S = 60.0, 1800.0
_SHORTEST_TRACE_S, _LONGEST_WHOLE_S, _MOST_REQUESTS_WHOLE = 2 * 3600.0, 2 * 86_400.0, 2_000_000
_TYPICAL_PERIODS = 6
_RISES_OF_ONE_FUNCTION = 2
_AS_HARD = 0.97
_MOST_CELLS = 100_000


@dataclass(frozen=True)
class Period:
    reason: str
    start_s: float
    end_s: float
    function: str | None = None
    """Set if only this function and its loads are simulated."""
    weight: float | None = None
    """For a typical period, which is not judged: how many periods of its length it stands for."""

    @property
    def offset_s(self) -> float:
        """The time of the trace at which the period's run begins, for pods and connections to settle."""
        return max(0.0, self.start_s - min(self.end_s - self.start_s, _LONGEST_PERIOD_S) / 2)


def has_periods(experiment: Experiment) -> bool:
    """Whether the load is long and large enough to be judged by periods. Events and phases fix the times."""
    loads = experiment.loads
    if run_length(experiment) < _SHORTEST_TRACE_S or experiment.events or experiment.phases:
        return False
    if not any(map(is_shaped, loads)) or any(load.replay_whole or load.requests for load in loads):
        return False
    return all(map(is_open_loop, loads)) and (
        run_length(experiment) > _LONGEST_WHOLE_S
        or sum(Curve.of(load).area() for load in loads) > _MOST_REQUESTS_WHOLE
    )


def periods_of(experiment: Experiment) -> list[Period]:
    """The busiest period first, then the other hard ones, then the typical ones."""
    windows = [each.owner for each in map(Threshold.parse, experiment.thresholds) if each.scope == "window"]
    affordable = _REQUESTS_AT_THE_PEAK / (sum(peak_levels(experiment.loads)) or 1.0) // 60 * 60
    usual = min(max(affordable, _SHORTEST_PERIOD_S), _LONGEST_PERIOD_S)
    length = max([usual, *(parse_duration(each) + _BEFORE_THE_MOMENT_S for each in windows)])
    return _Chooser(experiment, length).periods()


class _Chooser:
    """Works on each function's mean rate in cells of equal length."""

    def __init__(self, experiment: Experiment, length: float) -> None:
        measured = [load for load in experiment.loads if load.measured]
        curves = [Curve.of(load) for load in measured]
        self._begin = min(load.start + load.warmup for load in measured)
        self._end = max(curve.times[-1] for curve in curves)
        self._length = min(length, self._end - self._begin)
        spacing = min(float(numpy.median(numpy.diff(curve.times))) for curve in curves)
        self._cell = max(min(spacing, _RISE_S), (self._end - self._begin) / _MOST_CELLS)
        edges = numpy.arange(self._begin, self._end + self._cell / 2, self._cell)
        self._rates: dict[str | None, Array] = defaultdict(lambda: numpy.zeros(len(edges) - 1))
        for load, curve in zip(measured, curves, strict=True):
            self._rates[load.function] += numpy.diff(curve.integral(edges)) / self._cell
        self._total: Array = numpy.sum(list(self._rates.values()), axis=0)
        self._chosen: list[Period] = []
        self._can_run_alone = not has_calls(experiment)

    def periods(self) -> list[Period]:
        total = self._total
        self._add("the busiest half hour", self._moving_mean(total, _SUSTAINED_S))
        for reason, score in self._hardness(total):
            self._add(f"the {reason}", score)
        quiet = self._moving_mean(total, self._length)
        self._add("the quietest time", numpy.where(quiet * self._length >= 5, 1 / (quiet + 1e-9), 0.0))
        named = {name: rates for name, rates in self._rates.items() if name and len(self._rates) > 1}
        steepest = sorted(named, key=lambda name: -(named[name] - self._before(named[name])).max())
        for rank, name in enumerate(steepest):
            for reason, score in self._hardness(named[name]):
                is_shared = rank < _RISES_OF_ONE_FUNCTION and reason == "steepest rise"
                self._add(
                    f"the {reason} of {name}", score, name if self._can_run_alone and not is_shared else None
                )
        return [*self._chosen, *self._typical()]

    def _hardness(self, rates: Array) -> Iterator[tuple[str, Array]]:
        before = self._before(rates)
        yield "peak", rates
        yield "steepest rise", numpy.where(rates > 1.1 * before, rates - before, 0.0)
        yield "most sudden rise", numpy.where(rates > 1.5 * before, rates / (before + 1 / _RISE_S), 0.0)

    def _before(self, rates: Array) -> Array:
        cells = max(1, round(_RISE_S / self._cell))
        return numpy.concatenate([numpy.full(cells, rates[0]), rates[:-cells]])

    def _moving_mean(self, rates: Array, seconds: float) -> Array:
        cells = max(1, round(seconds / self._cell))
        sums = numpy.concatenate([[0.0], numpy.pad(rates, (cells // 2, (cells - 1) // 2), "edge").cumsum()])
        return numpy.asarray((sums[cells:] - sums[:-cells]) / cells)

    def _add(self, reason: str, score: Array, function: str | None = None) -> None:
        """Adds a period around the highest score, unless one that is already chosen has nearly as high."""
        moment = self._begin + self._cell * float(score.argmax())
        seen = [
            score[self._index(each.start_s) : self._index(each.end_s - _BEFORE_THE_MOMENT_S) + 1].max(
                initial=0
            )
            for each in self._chosen
            if each.function in (None, function)
        ]
        if not self._chosen or _AS_HARD * score.max() > max(seen):
            start = self._start_at(moment - _BEFORE_THE_MOMENT_S)
            self._chosen.append(Period(reason, start, start + self._length, function))

    def _index(self, time: float) -> int:
        return math.ceil((time - self._begin) / self._cell - 1e-9)

    def _start_at(self, time: float) -> float:
        return float(max(self._begin, min(time, self._end - self._length)))

    def _typical(self) -> Iterator[Period]:
        """Sorted by total rate, the time falls into equal shares. The period most like each stands for it."""
        means = numpy.array([self._moving_mean(rates, self._length) for rates in self._rates.values()])
        judged = sum(each.function is None for each in self._chosen)
        weight = max((self._end - self._begin) / self._length - judged, 0.0) / _TYPICAL_PERIODS
        for share in numpy.array_split(means.sum(axis=0).argsort(kind="stable"), _TYPICAL_PERIODS):
            offsets = means[:, share] - means[:, share].mean(axis=1, keepdims=True)
            distances = abs(offsets).sum(axis=0) + 2 * abs(offsets.sum(axis=0))
            start = self._start_at(self._begin + self._cell * share[distances.argmin()] - self._length / 2)
            yield Period("a typical time", start, start + self._length, weight=weight)


def loads_during(experiment: Experiment, period: Period) -> list[Load]:
    return [_clipped(load, period) for load in experiment.loads if period.function in (None, load.function)]


def during(experiment: Experiment, period: Period, loads: Sequence[Load]) -> Experiment:
    """The experiment that simulates one period, with the thresholds that a period can be held to."""
    functions = [each for each in experiment.functions if period.function in (None, each.name)]
    thresholds = [text for text in experiment.thresholds if _suits(Threshold.parse(text), period, loads)]
    update = {"functions": tuple(functions), "loads": tuple(loads), "thresholds": tuple(thresholds)}
    return experiment.model_copy(update=update)


def _suits(threshold: Threshold, period: Period, loads: Sequence[Load]) -> bool:
    if period.weight is not None or is_total(threshold.metric) or is_mean(threshold.metric):
        return False
    names = [load.name for load in loads] if threshold.scope == "load" else [period.function or ""]
    return period.function is None or (
        threshold.scope in ("function", "load") and threshold.owner in (EACH, *names)
    )


def _clipped(load: Load, period: Period) -> Load:
    curve, begin = Curve.of(load), period.offset_s
    edges = curve.times[(begin < curve.times) & (curve.times < period.end_s)]
    ramps = numpy.arange(begin, period.end_s if load.stages else begin)  # a ramp becomes a step each second
    edges = numpy.unique(numpy.concatenate([[begin, period.end_s], edges, ramps]))
    rates = curve.at((edges[:-1] + edges[1:]) / 2)
    points = (*zip((edges[:-1] - begin).tolist(), rates.tolist(), strict=True), (period.end_s - begin, 0.0))
    times = {"start": 0.0, "warmup": period.start_s - begin, "duration": period.end_s - begin}
    shape = {"trace": Trace.model_construct(points=points), "rate": None, "stages": ()}
    return load.model_copy(update={**times, **shape, "warm_start": begin > 0 or load.starts_warm})
