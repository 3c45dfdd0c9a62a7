"""How much larger the file's own load can be. Headroom is never positive for a file that does not hold."""

from dataclasses import dataclass

from sim.planning.trials.rate_search import RateSearch, StepSizes, rounded
from sim.planning.trials.sensitivity import quick_count
from sim.planning.trials.traffic import happens_once, is_fixed_size, requests_in_a_run
from sim.runner.traffic.curves import is_open_loop, multiplied
from sim.runner.verdict.judge import Judge
from sim.runner.verdict.trial import Trial
from sim.schema.experiment import Experiment

_STEPS = StepSizes(step=1.5, at_a_cliff=1.08, on_a_slope=1.15)
_SMALLEST_FACTOR, _LARGEST_FACTOR = 0.02, 4.0
_MOST_REQUESTS = 4_000_000


@dataclass(frozen=True)
class Headroom:
    value: float | None
    peak: float | None = None
    """The highest peak at which the load holds in its own shape, where that had to be searched for."""
    is_lower_bound: bool = False


def headroom(
    judge: Judge, experiment: Experiment, written: Trial, own_rate: float | None, capacity: float
) -> Headroom:
    """A system that can keep up a rate may still fail on the way there, and may ride out a brief excess."""
    if not own_rate:
        return Headroom(None)
    steady, holds = capacity / own_rate, written.holds()
    agrees = holds == (steady >= 1)
    if not all(is_open_loop(load) or load.burst is not None for load in experiment.loads if load.measured):
        return Headroom(steady - 1 if holds or agrees else None)
    if agrees and (not capacity or is_fixed_size(experiment) or not happens_once(experiment)):
        return Headroom(steady - 1)
    count = quick_count(judge, experiment)

    def trial_at(peak: float) -> Trial:
        trials = judge.measured([multiplied(experiment, peak / own_rate)], count, may_stop=True)
        return (judge.probed if written.telling is written else judge.confirmed)(trials)[0]

    if holds:
        affordable = max(_LARGEST_FACTOR, _MOST_REQUESTS / requests_in_a_run(judge, experiment))
        lowest, highest = 1.0, min(steady if steady >= 1 else _LARGEST_FACTOR, affordable)
    else:
        lowest, highest = _SMALLEST_FACTOR, max(min(steady, 1.0), _SMALLEST_FACTOR)
    search = RateSearch(trial_at, lowest * own_rate, highest * own_rate)
    search.tried[rounded(own_rate)] = written
    found = search.crossing(own_rate, _STEPS)
    if found.good and not found.bad and highest == steady:
        return Headroom(steady - 1)
    factor = max(found.rate / own_rate, 1.0) if holds else min(found.rate / own_rate, 0.999)
    return Headroom(factor - 1, found.rate, is_lower_bound=holds and not found.bad)
