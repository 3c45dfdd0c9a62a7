"""The rate at which an experiment stops holding, found in few trials."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from sim.planning.trials.traffic import busiest, is_constant_rate
from sim.runner.stats.checks import Side
from sim.runner.verdict.growth import GROWING
from sim.runner.verdict.trial import Trial

_LARGEST_STEP = 4.0
_SMOOTH_EXCESS = 1.0
_NEARLY_FULL = 0.97


def rounded(rate: float) -> float:
    return float(f"{rate:.4g}")


@dataclass(frozen=True)
class Crossing:
    good: float | None
    """The highest rate tried that holds, below `bad`; None if none does."""
    bad: float | None
    """None if the highest rate allowed holds."""
    rate: float
    """The best guess between the two."""


@dataclass(frozen=True)
class StepSizes:
    step: float
    """The ratio of the first step away from the start. Each further one is its square."""
    at_a_cliff: float
    on_a_slope: float
    """The ratio of `bad` to `good` that is close enough, without and with a line to interpolate on."""


def _rate_that_fills_the_proxy(trial: Trial) -> float:
    """The constant rate at which the proxy's CPU would be full, if its use rose in proportion."""
    experiment = trial.experiment
    replicas, used = (trial.point.metric(name).value for name in ("proxy_replicas_peak", "proxy_cpu_cores"))
    if not used or experiment.proxy.hpa or not all(map(is_constant_rate, experiment.loads)):
        return math.inf
    return busiest(experiment.loads) * (replicas or 0.0) * experiment.proxy.cpu.usable_cores / used


class RateSearch:
    """Trials of one experiment by rate, each made once."""

    def __init__(self, trial_at: Callable[[float], Trial], lowest: float, highest: float) -> None:
        self.tried: dict[float, Trial] = {}
        self._trial_at = trial_at
        self._lowest, self._highest = rounded(lowest), rounded(highest)

    def at(self, rate: float) -> Trial:
        if rate not in self.tried:
            self.tried[rate] = self._trial_at(rate)
        return self.tried[rate]

    def through(self, refine: Callable[[Trial], Trial]) -> "RateSearch":
        """The same trials, each passed through `refine` when it is needed."""
        return RateSearch(lambda rate: refine(self.at(rate)), self._lowest, self._highest)

    def up_to(self, highest: float) -> "RateSearch":
        """The same trials, and none above this rate."""
        return RateSearch(self.at, self._lowest, highest)

    def crossing(self, start: float, steps: StepSizes, side: Side = "mean") -> Crossing:
        """The crossing that is nearest to `start`."""
        good, bad = self._bracket(self._allowed(start), steps.step, side)
        while good and bad:
            guess = self._interpolated(good, bad, side)
            if bad / good <= (steps.at_a_cliff if guess is None else steps.on_a_slope):
                return Crossing(good, bad, good if guess is None else rounded(guess))
            rate = self._inside(good, bad, guess or self._below_throughput(good, bad))
            good, bad = (rate, bad) if self.at(rate).holds(side) else (good, rate)
        return Crossing(good, bad, good or 0.0)

    def _allowed(self, rate: float) -> float:
        return min(max(rounded(rate), self._lowest), self._highest)

    def _bracket(self, rate: float, step: float, side: Side) -> tuple[float | None, float | None]:
        rising = self.at(rate).holds(side)
        while rate != (self._highest if rising else self._lowest):
            known = [other for other in self.tried if (other > rate if rising else other < rate)]
            target = self._allowed(rate * step if rising else rate / step)
            nearest = min(known, key=lambda other: abs(other - rate), default=None)
            if nearest and abs(math.log(nearest / rate)) < 1.5 * math.log(step):
                target = nearest
            elif (
                rising
                and 1.05 * rate < (near := _NEARLY_FULL * _rate_that_fills_the_proxy(self.at(rate))) < target
            ):
                # Far past this limit a run is slow, and tells little.
                target, step = self._allowed(near), min(step, _NEARLY_FULL**-2)
            else:
                step = min(step * step, _LARGEST_STEP)
            if self.at(target).holds(side) != rising:
                return (rate, target) if rising else (target, rate)
            rate = target
        return (rate, None) if rising else (None, rate)

    def _interpolated(self, good: float, bad: float, side: Side) -> float | None:
        """Where the first check crosses its bound; None if one of them jumps."""
        before = {
            check.text: check.excess for check in sorted(self.at(good).checks(side), key=lambda c: c.excess)
        }
        rates = []
        for check in self.at(bad).checks(side):
            if check.holds:
                continue
            if check.text.startswith(GROWING):
                if (limit := bad / (1 + check.excess)) <= good:
                    return None
                rates.append(limit)
            elif check.excess < _SMOOTH_EXCESS and -1 < before.get(check.text, 0) < 0:
                rates.append(good + (bad - good) * before[check.text] / (before[check.text] - check.excess))
            else:
                return None
        return min(rates)

    def _below_throughput(self, good: float, bad: float) -> float | None:
        """A system that is overloaded shows what it can serve, and most break a little before that."""
        trial = self.at(bad)
        served = trial.point.metric("goodput").value or 0.0
        if not all(map(is_constant_rate, trial.experiment.loads)):
            return None
        return 0.96 * served if good < 0.95 * served and served < 0.97 * bad else None

    @staticmethod
    def _inside(good: float, bad: float, guess: float | None) -> float:
        """Far enough from both ends that the bracket shrinks, whatever the guess."""
        part = 0.5 if guess is None else math.log(guess / good) / math.log(bad / good)
        return rounded(good * (bad / good) ** min(max(part, 0.2), 0.8))
