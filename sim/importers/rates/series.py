"""Series over time, whichever file they came from, and their sum."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import JsonValue

from sim.importers.quantities import tidy
from sim.importers.rates.names import Meaning

Array = NDArray[np.float64]
Trace = list[tuple[float, float]]
"""Seconds from the first point, and the requests a second from then until the next."""


@dataclass(eq=False)
class Series:
    """One column of a table, or one set of labels."""

    name: str
    meaning: Meaning
    labels: dict[str, str] = field(default_factory=dict)
    points: dict[float, float] = field(default_factory=dict)
    """Values by time, in seconds."""
    step: float | None = None
    """The time between samples. Where one is missing the rate is 0; with no step, the one before holds."""
    metric: str = ""
    query: str = ""
    """Of a Prometheus answer: the query, or else the name that a script saved the answer under."""

    def arrays(self) -> tuple[Array, Array]:
        """The times in order, and their values."""
        times, values = np.fromiter(self.points, float), np.fromiter(self.points.values(), float)
        order = np.argsort(times, kind="stable")
        return times[order], values[order]

    def intervals(self) -> Array:
        return np.diff(self.arrays()[0])

    def changes(self) -> tuple[Array, Array]:
        """The times and values, with a zero where each gap begins and after the end."""
        times, values = self.arrays()
        if not self.step:
            return times, values
        (ends,) = np.nonzero(np.diff(times, append=np.inf) > 1.5 * self.step)
        return np.insert(times, ends + 1, (times[ends] + self.step).round(3)), np.insert(values, ends + 1, 0)


@dataclass
class Export:
    """All the series of a file, whatever they measure."""

    tool: str
    format: str
    series: list[Series] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class Rates:
    """The request rates of a file."""

    tool: str
    format: str
    series: list[Series]
    """In requests a second."""
    trace: Trace
    """Their sum."""
    warnings: list[str]
    assumed: bool
    """Whether the file does not say that its values are request rates."""

    @property
    def names(self) -> list[str]:
        return [series.name for series in self.series]

    def statistics(self) -> dict[str, float]:
        times, rates = np.array(self.trace).T
        intervals = np.diff(times)
        return {
            "series": len(self.names),
            "step_s": round(float(np.median(intervals)), 3),
            "points": len(times),
            "duration_s": float(times[-1]),
            "mean_value": tidy(float(np.average(rates, weights=np.append(intervals, intervals[-1])))),
            "max_value": float(rates.max()),
        }

    def as_json(self) -> dict[str, JsonValue]:
        described: dict[str, JsonValue] = {"tool": self.tool, "format": self.format, **self.statistics()}
        return described | {"names": [*self.names], "warnings": [*self.warnings]}


def regular_step(intervals: ArrayLike) -> float | None:
    """The length that most of the intervals have, within a tenth; None if they are irregular."""
    if not len(ordered := np.sort(intervals)):
        return None
    step = round(float(ordered[(len(ordered) - 1) // 2]), 3)
    return step if np.mean(abs(ordered - step) <= step / 10) > 0.5 else None


def only_rises(values: Array) -> bool:
    """Whether the values rise as a counter's do, which falls only when a process restarts."""
    rises, falls = np.sum(np.diff(values) > 0), np.sum(np.diff(values) < 0)
    enough = 10 if np.any(values % 1) else 2 if values[0] > 10_000 else 4
    return int(rises) >= max(enough, len(values) / 5, 10 * int(falls))


def summed(chosen: list[Series], start: float, end: float) -> Trace:
    """The sum from `start` to `end`. Series that were sampled at different instants of a step line up."""
    changes = [series.changes() for series in chosen]
    every = np.unique(np.concatenate([[start, end], *(times for times, _ in changes)]))
    instants: list[float] = every[every <= end].tolist()
    together = 0.0
    if len(chosen) > 1 and all(series.step for series in chosen):
        together = 0.95 * min(np.diff(times).min(initial=np.inf) for times, _ in changes)
    firsts, lasts = instants[:1], instants[:1]
    for time in instants[1:]:
        if time - firsts[-1] < together:
            lasts[-1] = time
        else:
            firsts.append(time)
            lasts.append(time)
    # A trace's last rate lasts as long as the one before it, which must therefore not be a long gap.
    if len(firsts) > 1 and (step := chosen[0].step) and firsts[-1] - firsts[-2] > 1.5 * step:
        lasts.insert(-1, max(lasts[-2], firsts[-1] - step))
        firsts.insert(-1, firsts[-1] - step)
    total, at = np.zeros(len(lasts)), np.array(lasts)
    for times, values in changes:
        total += np.append(0, values)[np.searchsorted(times, at, side="right")]
    return list(zip(np.round(np.array(firsts) - start, 3).tolist(), total.round(12).tolist(), strict=True))
