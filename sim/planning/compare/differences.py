"""Paired differences between two results, and bars on them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from sim.planning.results import BarVerdict, ComparedPoint, Comparison, Difference
from sim.runner import estimate
from sim.runner.stats.checks import verdict_of
from sim.runner.verdict.growth import GROWING
from sim.runner.verdict.lost_work import FEW_FAILURES
from sim.schema.errors import InputError
from sim.schema.result import Estimate, Point, Result, Verdict
from sim.schema.thresholds import EACH, Threshold

_NOT_OF_THE_SYSTEM = (
    *("name", "description", "calibration", "plan", "thresholds"),
    *("tested", "measurements", "observed", "fit"),
)
_UNKNOWN = Estimate(value=None)
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Bar:
    """A bound on B against A: `p99_ms <= -20%` on the change, or `p99_ms < +5` on the difference."""

    text: str
    threshold: Threshold
    is_relative: bool

    @classmethod
    def parse(cls, text: str) -> "Bar":
        bare = text.strip()
        if not re.fullmatch(r"[^<>=]+(<=|>=|<|>)\s*[-+]?[\d.]+\s*%?", bare):
            raise InputError(
                f'{text!r} is no bar; write a metric, < or >, and a change: "p99_ms <= -20%"', key="--bar"
            )
        try:
            threshold = Threshold.parse(re.sub(r"\+(?=[\d.]+\s*$)", "", bare.removesuffix("%")))
        except ValueError as error:
            raise InputError(str(error), key="--bar") from None
        return cls(bare, threshold, bare.endswith("%"))

    def verdict(self, found: Difference) -> BarVerdict:
        value, scale = (found.change, 100) if self.is_relative else (found.difference, 1)

        def holds(figure: float | None) -> bool:
            return figure is not None and self.threshold.holds(round(scale * figure, 9))

        from_zero = math.inf if found.a == 0 and found.b else None
        return BarVerdict(
            bar=self.text,
            metric=self.threshold.metric,
            value=value,
            holds=holds(from_zero if value.value is None else value.value),
            clear=None if value.low is None else holds(value.low) == holds(value.high),
        )


def compare(
    a: Result, b: Result, names: tuple[str, str], bars: Sequence[Bar] = (), earlier_notes: Sequence[str] = ()
) -> Comparison:
    """Replication n of A is paired with replication n of B, at each point that both have."""
    pairs = _matched(a, b)
    points = [_compared(first, second, bars) for first, second in pairs]
    notes = list(earlier_notes)
    if left_out := sum(len(side.points) - len({id(p[i]) for p in pairs}) for i, side in enumerate((a, b))):
        notes.append(f"Points that only one side has are left out: {left_out}.")
    if a.seed != b.seed:
        notes.append("The seeds differ, so the pairs share no random numbers and the intervals are wider.")
    if a.routersim != b.routersim:
        notes.append(f"A is from routersim {a.routersim} and B from {b.routersim}, which may differ too.")
    if any(point.pairs < 2 for point in points):
        notes.append("Noise cannot be judged with fewer than two replications on each side.")
    unjudged = (
        each.metric for point in points for each in point.metrics.values() if None in (each.a, each.b)
    )
    for metric in sorted({bar.threshold.metric for bar in bars}.intersection(unjudged)):
        notes.append(f"A side has no data for {metric}, so its bar fails; check the name and the platform.")
    warnings = [
        f"{side}: {text}"
        for pair in pairs
        for side, result, point in zip("AB", (a, b), pair, strict=True)
        for text in (*result.warnings, *point.warnings)
    ]
    before, after = dict(_flat(a.settings)), dict(_flat(b.settings))
    return Comparison(
        a=names[0],
        b=names[1],
        holds=all(
            point.verdicts[1] is not False and all(bar.holds for bar in point.bars) for point in points
        ),
        changed={
            key: (before.get(key), after.get(key))
            for key in before | after
            if before.get(key) != after.get(key)
        },
        points=points,
        notes=notes,
        warnings=list(dict.fromkeys(warnings)),
    )


def _flat(settings: Mapping[str, JsonValue], prefix: str = "") -> Iterator[tuple[str, JsonValue]]:
    for key, value in settings.items():
        if not prefix and key in _NOT_OF_THE_SYSTEM:
            continue
        if not prefix and key in ("function", "load") and isinstance(value, list):
            for entry in value:
                if isinstance(entry, dict):
                    yield from _flat(entry, f"{key}.{entry.get('name')}." if len(value) > 1 else f"{key}.")
        elif isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _matched(a: Result, b: Result) -> list[tuple[Point, Point]]:
    """By the swept keys that the two share. A single point is compared with each of the other side's."""

    def values(result: Result, key: str) -> list[JsonValue]:
        return [point.settings.get(key) for point in result.points]

    def is_the_change(key: str) -> bool:
        """One side holds it at a value that the other never has."""
        first, second = values(a, key), values(b, key)
        is_held = any(all(value == side[0] for value in side) for side in (first, second))
        return is_held and not any(value in second for value in first)

    keys = [key for key in a.points[0].settings if key in b.points[0].settings and not is_the_change(key)]
    by_values: dict[str, list[Point]] = {}

    def label(point: Point) -> str:
        found = [point.settings.get(key) for key in keys]
        return repr([float(each) if isinstance(each, int) else each for each in found])

    for point in b.points:
        by_values.setdefault(label(point), []).append(point)
    pairs = [(first, second) for first in a.points for second in by_values.get(label(first), [])]
    if not pairs or len(pairs) > max(len(a.points), len(b.points)):
        swept = [", ".join(side.points[0].settings) or "nothing" for side in (a, b)]
        raise InputError(
            f"the points of A (which sweeps {swept[0]}) and B ({swept[1]}) cannot be matched; "
            "sweep the same keys over the same values, or give one side a single point"
        )
    return pairs


def _compared(a: Point, b: Point, bars: Sequence[Bar]) -> ComparedPoint:
    names = [*(name for name in a.metrics if name in b.metrics), *(bar.threshold.metric for bar in bars)]
    metrics = {name: _difference(name, a, b) for name in names}
    reasons = _reasons(a, bars), _reasons(b, bars)
    return ComparedPoint(
        a=a.settings,
        b=b.settings,
        pairs=min(len(side.replications.get("requests", ())) for side in (a, b)),
        bottlenecks=(a.bottleneck, b.bottleneck),
        metrics=metrics,
        bars=[bar.verdict(metrics[bar.threshold.metric]) for bar in bars],
        verdicts=(
            None if reasons[0] is None else not reasons[0],
            None if reasons[1] is None else not reasons[1],
        ),
        reasons=(reasons[0] or [], reasons[1] or []),
    )


def _reasons(point: Point, bars: Sequence[Bar]) -> list[str] | None:
    """Why a side does not hold; None if it has no thresholds and there are no bars."""
    if point.thresholds:
        return point.reasons
    if not bars:
        return None
    guards = point.guards or _guards_of_a_saved_point(point)
    # Without thresholds, a bar on failures is the file's own bound on them.
    has_own_bound = any(bar.threshold.bare_metric in ("error_ratio", "failures") for bar in bars)
    return [
        each.reason
        for each in guards
        if not each.holds and not (has_own_bound and "error_ratio" in each.threshold)
    ]


def _guards_of_a_saved_point(point: Point) -> list[Verdict]:
    """As much as can be told of a result that was saved without a verdict."""
    guards = [Verdict(threshold=GROWING, value=None, holds=point.steady, reason=GROWING)]
    for text in (f"function.{EACH}.{FEW_FAILURES}", "dropped_ratio <= 1%"):
        found = verdict_of(text, point)
        guards += [found.model_copy(update={"reason": found.described})] if found.value is not None else []
    return guards


def _difference(name: str, a: Point, b: Point) -> Difference:
    columns = list(zip(a.replications.get(name, ()), b.replications.get(name, ()), strict=False))
    pairs = [(first, second) for first, second in columns if first is not None and second is not None]
    # To leave out a replication in which only one side has data would change that side's mean.
    if pairs and all((first is None) == (second is None) for first, second in columns):
        before, after = (estimate(side, floor=-math.inf) for side in zip(*pairs, strict=True))
        half = _half_width(estimate((second - first for first, second in pairs), floor=-math.inf))
    else:
        # Results keep no replications of a function's, load's or phase's metrics, so nor are those paired.
        before, after = a.metric(name), b.metric(name)
        halves = [width for side in (before, after) if (width := _half_width(side)) is not None]
        half = math.hypot(*halves) if len(halves) == 2 else None
    difference, change, significant = _UNKNOWN, _UNKNOWN, None
    if before.value is not None and after.value is not None:
        step = after.value - before.value
        difference, change = Estimate(value=step), _change(before, after, half)
        if half is not None:
            difference = Estimate(value=step, low=step - half, high=step + half)
            significant = abs(step) > half + _ROUNDING * abs(before.value)
    return Difference(
        metric=name,
        a=before.value,
        b=after.value,
        difference=difference,
        change=change,
        significant=significant,
    )


def _half_width(found: Estimate) -> float | None:
    if found.value is None or found.low is None or found.high is None:
        return None
    return max(found.high - found.value, found.value - found.low)


def _change(before: Estimate, after: Estimate, half: float | None) -> Estimate:
    """With Fieller's interval for a ratio, which leaves out zero just when the difference's does."""
    if not before.value:
        return _UNKNOWN if after.value else Estimate(value=0.0, low=half, high=half)
    ratio = (after.value or 0.0) / before.value
    of_a, of_b = (((_half_width(side) or 0.0) / before.value) ** 2 for side in (before, after))
    if half is None or of_a >= 1:  # A itself could be zero
        return Estimate(value=ratio - 1)
    centre = ratio - (of_a + of_b - (half / before.value) ** 2) / 2
    reach = math.sqrt(max(0.0, centre**2 - (1 - of_a) * (ratio**2 - of_b)))
    low, high = ((centre + sign * reach) / (1 - of_a) for sign in (-1, 1))
    return Estimate(value=ratio - 1, low=max(min(low, ratio), 0.0) - 1, high=max(high, ratio) - 1)
