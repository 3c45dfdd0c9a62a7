"""Lowers the rate at which short runs stop holding to one that also lasts, and recovers from a hiccup."""

from dataclasses import dataclass

from sim.planning.trials.rate_search import Crossing, RateSearch, StepSizes, rounded
from sim.runner.traffic.levels import levels_of
from sim.runner.verdict.judge import Judge
from sim.runner.verdict.soak import slow_clocks

_OF_A_SOAK = StepSizes(step=1.04, at_a_cliff=1.03, on_a_slope=1.1)
_OF_A_HICCUP = StepSizes(step=1.3, at_a_cliff=1.04, on_a_slope=1.04)
_FAR_BELOW = 0.8


@dataclass(frozen=True)
class Confirmed:
    search: RateSearch
    """The short trials."""
    verdicts: RateSearch
    """Those that were also put to the further tests."""
    crossing: Crossing
    is_lowered: bool
    """Whether those tests set the crossing."""
    calm: Crossing | None = None
    """The crossing without a hiccup, if that is higher."""


def from_above(judge: Judge, search: RateSearch, short: Crossing) -> Confirmed:
    """Starts at the crossing of the short trials, which usually stands."""
    soaked = search.through(lambda trial: judge.soaked([trial])[0])
    calm = _lowered(soaked, short, _OF_A_SOAK)
    return _after_hiccups(judge, search, soaked, calm, is_lowered=calm != short)


def from_below(judge: Judge, search: RateSearch, pilots: RateSearch, rough: Crossing) -> Confirmed | None:
    """Starts where ports or slots must run out, if that is far below what pilots carry; or else None.

    Soaks then stay small, and no run is spent on placing a crossing that does not last.
    """
    if not rough.good:
        return None
    trial = pilots.at(rough.good)
    clocks = slow_clocks(trial.experiment, levels_of(trial.experiment), trial.point)
    if (room := min((clock.room for clock in clocks), default=1.0)) > _FAR_BELOW:
        return None
    soaked = search.up_to(rough.good).through(lambda trial: judge.soaked([trial])[0])
    calm = soaked.crossing(room * rough.good, _OF_A_SOAK)
    if not calm.good:  # at the lowest rates, what runs out takes too long to be seen
        soaked.at(rounded(_FAR_BELOW * rough.good))
    return _after_hiccups(judge, search, soaked, calm, is_lowered=True) if calm.bad else None


def _after_hiccups(
    judge: Judge, search: RateSearch, soaked: RateSearch, calm: Crossing, is_lowered: bool
) -> Confirmed:
    # A hiccup is far quicker to simulate than a soak, so it shows the way alone.
    disturbed = search.through(lambda trial: judge.disturbed([trial])[0])
    found = _lowered(disturbed, calm, _OF_A_HICCUP)
    verdicts = soaked.through(lambda trial: judge.disturbed([trial])[0])
    verdicts.tried |= soaked.tried | {
        rate: each for rate, each in disturbed.tried.items() if not each.holds()
    }
    if found == calm:
        return Confirmed(search, verdicts, calm, is_lowered)
    return Confirmed(search, verdicts, _lowered(verdicts, found, _OF_A_SOAK), True, calm)


def _lowered(tested: RateSearch, crossing: Crossing, steps: StepSizes) -> Crossing:
    """The same crossing, if its good rate also passes this test."""
    if not crossing.good or tested.at(crossing.good).holds():
        return crossing
    return tested.crossing(crossing.good, steps)
