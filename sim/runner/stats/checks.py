"""Thresholds against the estimates of a point."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from sim.schema.outcome import WindowValue
from sim.schema.result import Estimate, Offender, Point, Verdict
from sim.schema.thresholds import EACH, Threshold

Side = Literal["mean", "unfavourable", "favourable"]
"""Which end of each metric's interval is judged."""

_WORST_NAMED = 5


@dataclass(frozen=True)
class Check:
    """One condition of a verdict, and how it came out."""

    text: str
    holds: bool
    excess: float
    """How far past its bound the value is, as a part of the bound; negative within it."""
    value: float | None = None
    owner: tuple[str, str] | None = None
    """The scope and the name of the function, load or phase that the condition is about."""
    reason: str = ""


def ends(estimate: Estimate) -> tuple[float | None, float | None]:
    """The ends of the widest interval that is known."""
    lows = [end for end in (estimate.value, estimate.low, estimate.predicted_low) if end is not None]
    highs = [end for end in (estimate.value, estimate.high, estimate.predicted_high) if end is not None]
    return min(lows, default=None), max(highs, default=None)


def checks_of(text: str, point: Point, side: Side = "mean") -> list[Check]:
    """One check; with a `*`, one for each function, load or phase that has data, the worst first."""
    threshold = Threshold.parse(text)
    if threshold.owner == EACH and threshold.scope:
        named = point.scope(threshold.scope).items()
        found = [
            _check(text, metrics[threshold.bare_metric], side, (threshold.scope, name))
            for name, metrics in named
            if metrics.get(threshold.bare_metric, Estimate(value=None)).value is not None
        ]
        return sorted(found, key=lambda check: (check.holds, -check.excess)) or [Check(text, False, math.inf)]
    owner = (threshold.scope, threshold.owner) if threshold.scope and threshold.owner else None
    return [_check(text, point.metric(threshold.metric), side, owner)]


def _check(text: str, estimate: Estimate, side: Side, owner: tuple[str, str] | None) -> Check:
    threshold = Threshold.parse(text)
    low, high = ends(estimate)
    if estimate.value is None or low is None or high is None:
        return Check(text, False, math.inf, owner=owner)
    value = estimate.value
    if side == "unfavourable":
        value = max(low, high, key=threshold.excess)
    elif side == "favourable":
        value = min(low, high, min(max(low, threshold.bound), high), key=threshold.excess)
    return Check(text, threshold.holds(value), threshold.excess(value), value, owner)


def verdict_of(text: str, point: Point, windows: Sequence[WindowValue] = ()) -> Verdict:
    """The threshold at the mean. `windows` are the worst windows of its metric in any replication."""
    threshold, checks = Threshold.parse(text), checks_of(text, point)
    worst = [
        Offender(
            name=time_span(each.start_s, each.end_s), value=each.value, holds=threshold.holds(each.value)
        )
        for each in windows
    ]
    if threshold.owner == EACH:
        worst = list(_offenders(checks))
    return Verdict(threshold=text, value=checks[0].value, holds=checks[0].holds, worst=worst)


def _offenders(checks: Sequence[Check]) -> Iterator[Offender]:
    """All that breach, and at least the worst few."""
    for rank, check in enumerate(checks):
        if check.owner and check.value is not None and (rank < _WORST_NAMED or not check.holds):
            yield Offender(name=check.owner[1], value=check.value, holds=check.holds)


def rough_duration(seconds: float) -> str:
    """`45 s`, `9 minutes`, `3 hours` or `12 days`."""
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:,.0f} s"


def time_span(start_s: float, end_s: float) -> str:
    """`120 to 180 s` early in a run, and `day 2 13:05:00 to 13:09:00` later. A run starts at 0:00:00."""
    if end_s <= 3600:
        return f"{round(start_s, 1):,g} to {round(end_s, 1):,g} s"
    day, start = divmod(round(start_s), 86_400)
    clocks = [f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}" for s in (start, round(end_s) - 86_400 * day)]
    return f"{f'day {day + 1} ' if day else ''}{clocks[0]} to {clocks[1]}"
