"""The shape of a result: which key runs along the axis, its series, and where each measurement belongs."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from pydantic import JsonValue, ValidationError

from sim.report.format.text import setting, settings_label, short_keys
from sim.report.series.axis import Axis, identity, load_unit
from sim.schema.experiment import Experiment
from sim.schema.metrics import PERCENTILES
from sim.schema.result import Measured, Point, Result

LATENCIES = ("mean_ms", *PERCENTILES, "max_ms")

# These say how long a test was watched, not what was tested.
_RUN_LENGTH = {"duration", "warmup", "requests", "gracefulStop", "seed", "replications"}

T = TypeVar("T")


def spaced(items: Sequence[T], most: int) -> list[T]:
    """At most this many items, evenly spaced, with the first and the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(step * (len(items) - 1) / (most - 1))] for step in range(most)]


def _look_up(settings: JsonValue, key: str) -> JsonValue:
    """The value of a dotted key. An entry of a list goes by its name, its index, or nothing if alone."""
    if not key:
        return settings
    head, _, rest = key.partition(".")
    if isinstance(settings, dict):
        if head not in settings and settings.get("name") == head:
            return _look_up(settings, rest)
        return _look_up(settings.get(head), rest)
    if not isinstance(settings, list) or not settings:
        return None
    for index, entry in enumerate(settings):
        if head == str(index) or (isinstance(entry, dict) and entry.get("name") == head):
            return _look_up(entry, rest)
    return _look_up(settings[0], key)


@dataclass
class Series:
    """The points, and the measurements, that differ only in the key along the axis."""

    settings: dict[str, JsonValue]
    points: list[Point] = field(default_factory=list)
    measurements: list[Measured] = field(default_factory=list)


class Sweep:
    """A result's points, grouped into series along one swept key."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.points = result.points
        swept = dict.fromkeys(key for point in self.points for key in point.settings)
        self.axes = {key: Axis(key, (self.value(point, key) for point in self.points)) for key in swept}
        self.keys = [key for key, axis in self.axes.items() if len(axis.values) > 1]
        """The keys in which points differ."""
        self.along = self._choose_axis()
        """The key along the horizontal axis; None if there is nothing to draw a curve against."""
        self.others = [key for key in self.keys if key != self.along]
        self.unmatched: list[Measured] = []
        """Measurements taken under settings that no series has."""
        self.series = self._group()

    @cached_property
    def _resolved(self) -> JsonValue:
        with suppress(ValidationError):
            return Experiment.model_validate(self.result.settings).model_dump(mode="json")
        return self.result.settings

    def value(self, of: Point | Measured, key: str) -> JsonValue:
        """A key's value for a point or a measurement: its own, or else the experiment's."""
        if key in of.settings:
            return of.settings[key]
        return self._common(key)

    def _common(self, key: str) -> JsonValue:
        if self.points and key in self.points[0].settings and len(self.points) == 1:
            return self.points[0].settings[key]
        written = _look_up(self.result.settings, key)
        return _look_up(self._resolved, key) if written is None else written

    def _choose_axis(self) -> str | None:
        def merit(key: str) -> tuple[bool, bool, int, bool]:
            axis, is_load = self.axes[key], bool(load_unit(key))
            # Two loads make no curve if another key has more to show.
            return is_load and len(axis.values) > 2, axis.is_ordered, len(axis.values), is_load

        if self.keys:
            return max(self.keys, key=merit)
        measured = (key for measurement in self.result.measurements for key in measurement.settings)
        return next((key for key in measured if load_unit(key) and self._common(key) is not None), None)

    def _brief(self, point: Point, keys: Sequence[str]) -> dict[str, JsonValue]:
        return {key: self.axes[key].brief(self.value(point, key)) for key in keys}

    def _place(self, of: Point | Measured, keys: Sequence[str]) -> Hashable:
        return tuple(identity(key, self.value(of, key)) for key in keys)

    def _shares_the_rest(self, measurement: Measured) -> bool:
        """Whether a measurement agrees with the points on every setting that is not swept."""
        for key, value in measurement.settings.items():
            if key in self.keys or key == self.along or key.rpartition(".")[2] in _RUN_LENGTH:
                continue
            spellings = [self.value(self.points[0], key)]
            if key not in self.axes:
                spellings += [_look_up(self.result.settings, key), _look_up(self._resolved, key)]
            if value is None and spellings[-2:-1] == [None]:
                continue
            if identity(key, value) not in {identity(key, spelling) for spelling in spellings}:
                return False
        return True

    def _group(self) -> list[Series]:
        found: dict[Hashable, Series] = {}
        for point in self.points:
            settings = self._brief(point, self.others)
            found.setdefault(self._place(point, self.others), Series(settings)).points.append(point)
        for measurement in self.result.measurements:
            series = found.get(self._place(measurement, self.others))
            placed = self.along is None or self.value(measurement, self.along) is not None
            if series and placed and self._shares_the_rest(measurement):
                series.measurements.append(measurement)
            else:
                self.unmatched.append(measurement)
        return list(found.values())

    @cached_property
    def axis(self) -> Axis:
        """The horizontal axis, wide enough for the measurements. Only if `along` is set."""
        key = self.along or ""
        drawn: list[Point | Measured] = [*self.points]
        drawn += [measurement for series in self.series for measurement in series.measurements]
        drawn += [each for each in self.unmatched if each.settings.get(key) is not None]
        return Axis(key, (self.value(item, key) for item in drawn))

    def x(self, of: Point | Measured) -> float:
        return self.axis.position(self.value(of, self.axis.key))

    def _series_of(self, measurement: Measured) -> Series | None:
        return next((series for series in self.series if measurement in series.measurements), None)

    def point_of(self, measurement: Measured) -> Point | None:
        """The point that was simulated under a measurement's settings."""
        keys = [self.along] if self.along else []
        series, place = self._series_of(measurement), self._place(measurement, keys)
        points = series.points if series else []
        return next((point for point in points if self._place(point, keys) == place), None)

    @property
    def headers(self) -> list[str]:
        return list(short_keys(self.keys).values())

    def cells(self, point: Point) -> list[str]:
        return [setting(value) for value in self._brief(point, self.keys).values()]

    def label(self, point: Point) -> str:
        return settings_label(self._brief(point, self.keys))

    @cached_property
    def worst(self) -> Point:
        """The worst point: by breached thresholds, then by failures, then by latency."""
        return max(
            reversed(self.points),
            key=lambda point: (
                not point.holds,
                round(point.metric("error_ratio").value or 0, 3),
                point.metric("mean_ms").value or 0,
            ),
        )

    def sample(self, points: Sequence[Point], most: int) -> tuple[list[Point], str]:
        """At most this many of the points, the worst among them, and a sentence if some were left out."""
        if len(points) <= most:
            return list(points), ""
        chosen = {id(self.worst), *map(id, spaced(points, most - 1))}
        kept = [point for point in points if id(point) in chosen]
        return kept, f"{len(kept)} of {len(points)} points are shown; result.json has them all."

    @cached_property
    def has_failures(self) -> bool:
        return any(point.errors or point.metric("error_ratio").value for point in self.points)

    def _failure_ratio(self, measurement: Measured) -> float | None:
        """A measurement's error ratio. If it states none: zero when nothing fails at the nearest point."""
        values = measurement.values
        if "error_ratio" in values:
            return values["error_ratio"]
        if "failures" in values:
            return values["failures"] / values["requests"] if values.get("requests") else None
        near = self.points
        if (series := self._series_of(measurement)) and self.along:
            near = [min(series.points, key=lambda point: abs(self.x(point) - self.x(measurement)))]
        return None if any(point.metric("error_ratio").value for point in near) else 0.0

    def measured(self, measurement: Measured, metric: str) -> float | None:
        """A measurement's value. `p99_ms` and `ok_p99_ms` stand in for each other while nothing fails."""
        values = measurement.values
        if metric in values:
            return values[metric]
        failed = self._failure_ratio(measurement)
        if metric == "goodput":
            return values["rps"] * (1 - failed) if "rps" in values and failed is not None else None
        twin = metric.removeprefix("ok_") if metric.startswith("ok_") else f"ok_{metric}"
        return values.get(twin) if failed == 0 else None

    @cached_property
    def latencies(self) -> list[str]:
        """The latency metrics worth a curve, the chief one first: those measured or judged, and p99, p50."""
        measurements = self.result.measurements
        judged = [verdict.threshold.lstrip() for point in self.points[:1] for verdict in point.thresholds]
        preferred = ["p99_ms", "p95_ms", "p50_ms", "p90_ms", "mean_ms", "p999_ms", "max_ms"]
        ranks = {}
        for name in preferred:
            for metric in (name, f"ok_{name}"):
                drawn = sum(self.measured(measurement, metric) is not None for measurement in measurements)
                is_judged = any(text.startswith(metric) for text in judged)
                is_wanted = metric in ("p99_ms", "p50_ms") or is_judged or drawn
                if metric != name and not is_judged:
                    is_wanted = any(
                        metric in each.values and self.measured(each, name) is None for each in measurements
                    )
                if is_wanted and any(point.metric(metric).value is not None for point in self.points):
                    ranks[metric] = (bool(drawn), is_judged, name in ("p99_ms", "p50_ms"), drawn)
        ranked = sorted(ranks, key=ranks.__getitem__, reverse=True)
        rest = sorted(ranked[1:], key=lambda metric: not (ranks[metric][1] or ranks[metric][2]))
        return [*ranked[:1], *rest[:3]]
