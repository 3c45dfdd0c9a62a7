"""One experiment, simulated and judged: the step of which both searches are made."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sim.planning.trials import growth
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.metrics import BOTTLENECKS
from sim.schema.result import Estimate, Point
from sim.schema.thresholds import Threshold

GROWING = "queues keep growing"
NO_FAILURES = "error_ratio <= 0"
FEW_FAILURES = "error_ratio <= 1%"

Side = Literal["mean", "unfavourable", "favourable"]
"""Which end of each metric's interval is judged."""


@dataclass(frozen=True)
class Check:
    text: str
    holds: bool
    excess: float
    """How far past its bound the value is, as a part of the bound; negative within it."""


def _ends(estimate: Estimate) -> tuple[float | None, float | None]:
    """The widest interval that is known."""
    lows = [end for end in (estimate.value, estimate.low, estimate.predicted_low) if end is not None]
    highs = [end for end in (estimate.value, estimate.high, estimate.predicted_high) if end is not None]
    return min(lows, default=None), max(highs, default=None)


def _check(text: str, estimate: Estimate, side: Side) -> Check:
    threshold = Threshold.parse(text)
    low, high = _ends(estimate)
    if estimate.value is None or low is None or high is None:
        return Check(text, False, math.inf)

    def excess(value: float) -> float:
        over = (value - threshold.bound) / (abs(threshold.bound) or 1.0)
        return abs(over) if threshold.comparison == "==" else over if threshold.is_ceiling else -over

    value = estimate.value
    if side == "unfavourable":
        value = max(low, high, key=excess)
    elif side == "favourable":
        value = min(low, high, min(max(low, threshold.bound), high), key=excess)
    return Check(text, threshold.holds(value), excess(value))


@dataclass(frozen=True)
class Trial:
    experiment: Experiment
    point: Point
    replications: int
    window: float = 0.0
    """Measured seconds in one run."""
    sustained: Estimate | None = None
    """The most requests a second that it can serve, if it was found at or near that limit."""
    steady_in_every_draw: float | None = None
    """The highest steady rate at the worst draw of a calibrated model's values, if that is near."""
    refusal: InputError | None = None
    """Why it could not be simulated, such as too many requests in flight. It then does not hold."""

    def checks(self, side: Side = "mean") -> list[Check]:
        if self.refusal:
            return [Check(self.refusal.problem, False, math.inf)]
        found = [
            _check(text, self.point.metric(Threshold.parse(text).metric), side)
            for text in self.experiment.thresholds
        ]
        if (limit := self.highest_steady_rate(side)) is not None:
            mean_rate = (self.point.metric("requests").value or 0.0) / (self.window or 1.0)
            rate = growth.constant_rate(self.experiment) or mean_rate
            found.append(Check(GROWING, rate <= limit, rate / limit - 1 if limit else math.inf))
        return found

    def highest_steady_rate(self, side: Side = "mean") -> float | None:
        limits = [self.steady_in_every_draw] if side == "unfavourable" else []
        if self.sustained is not None:
            low, high = _ends(self.sustained)
            most = self.sustained.value if side == "mean" else low
            limits.append(high if side == "favourable" else (most or 0.0) / growth.SPARE)
        return min((limit for limit in limits if limit is not None), default=None)

    def holds(self, side: Side = "mean") -> bool:
        return all(check.holds for check in self.checks(side))

    def excess(self, side: Side = "mean") -> float:
        return max((check.excess for check in self.checks(side)), default=-1.0)

    @property
    def rate_that_fills_the_proxy(self) -> float:
        """If its CPU rose in proportion to the rate."""
        replicas, used = (
            self.point.metric(name).value for name in ("proxy_replicas_peak", "proxy_cpu_cores")
        )
        cores = (replicas or 0.0) * self.experiment.proxy.cpu.usable_cores
        return growth.constant_rate(self.experiment) * cores / used if used else math.inf

    @property
    def breaches(self) -> list[str]:
        """The worst first."""
        failed = [check for check in self.checks() if not check.holds]
        return [check.text for check in sorted(failed, key=lambda check: -check.excess)]

    @property
    def suspects(self) -> list[str]:
        """The limits that may be what binds, the likeliest first."""
        pressure = self.point.pressure
        if any(name in text for text in self.breaches[:1] for name in ("error_ratio", "failures")):
            # A few failures breach a threshold, yet weigh little beside the waiting.
            waits, total = self.point.stages_ms, sum(self.point.stages_ms.values()) or 1.0
            names = sorted(pressure, key=lambda name: round(waits.get(name, 0) / total - pressure[name], 4))
            if names[:1] == ["timeout"] and self._failures_mostly_waited:
                names.insert(2, names.pop(0))
            return names
        return list(pressure)

    @property
    def blamed(self) -> str:
        """The limit to name without a further run."""
        has_failures = bool(self.point.errors) and not self.holds()
        return next(iter(self.suspects), "none") if has_failures else self.point.bottleneck

    @property
    def _failures_mostly_waited(self) -> bool:
        """If so, a timeout is not simply shorter than the work."""
        mean, ok, failed = (
            self.point.metric(name).value or 0.0 for name in ("mean_ms", "ok_mean_ms", "error_ratio")
        )
        waiting = sum(ms for stage, ms in self.point.stages_ms.items() if stage in BOTTLENECKS)
        return 2 * waiting > mean - ok * (1 - failed)


def guarded(thresholds: Sequence[str]) -> tuple[tuple[str, ...], str | None]:
    """The thresholds, with one on failures if they have none, and a note that says so.

    Without it, a system that refuses everything quickly would hold any bound on latency.
    """
    if not thresholds:
        return (NO_FAILURES,), "There are no thresholds, so to hold means no failures and no growing queue."
    if any(Threshold.parse(text).metric.endswith(("error_ratio", "failures")) for text in thresholds):
        return tuple(thresholds), None
    note = f"No threshold limits failures, so {FEW_FAILURES} is added; write your own to replace it."
    return (*thresholds, FEW_FAILURES), note
