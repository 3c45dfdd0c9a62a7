"""How the capacity, and the verdict on the file as written, follow each uncertain input."""

from collections.abc import Callable
from functools import cache

from sim.planning.results import RangeEnd, Sensitivity
from sim.planning.trials.sensitivity import (
    START_TIME,
    Uncertain,
    break_even,
    quick_count,
    sensitivities,
    uncertain_inputs,
)
from sim.planning.trials.traffic import is_heavy
from sim.runner.traffic.curves import is_open_loop
from sim.runner.traffic.levels import levels_of
from sim.runner.verdict.judge import Judge
from sim.runner.verdict.trial import Trial
from sim.schema.experiment import Experiment

_MATTERS = 0.1
_FAR_BELOW = 0.8


def capacity_sensitivity(
    judge: Judge,
    experiment: Experiment,
    written: Trial,
    capacity: float,
    capacity_of: Callable[[Experiment, bool], float],
) -> list[Sensitivity]:
    """`capacity_of` gives a changed experiment's rough capacity, given whether the change is startTime."""
    holds = written.holds()
    count, levels = quick_count(judge, experiment), levels_of(experiment)
    lasting = sum(
        levels[load.name].lasting
        for load in experiment.loads
        if load.name in levels and load.measured and is_open_loop(load)
    )
    [quick] = judge.probed(judge.measured([experiment], count, may_stop=is_heavy(judge, experiment)))
    if quick.holds() != holds and written.telling is written:
        count = experiment.replications

    @cache
    def trial_at(each: Uncertain, factor: float) -> Trial:
        trials = judge.measured([each.applied(experiment, factor)], count, may_stop=True)
        # Between the ends of a range, a soak is needed only if the file itself fails in one.
        is_soaked = not holds and (factor in each.factors or written.telling is not written)
        return (judge.confirmed if is_soaked else judge.probed)(trials)[0]

    def answer_at(each: Uncertain, factor: float) -> RangeEnd:
        rate = capacity_of(each.applied(experiment, factor), each.key == START_TIME)
        # A load that lasts far above the capacity fails, and a large one would take long to show it.
        is_hopeless = not holds and 0 < rate < _FAR_BELOW * lasting and is_heavy(judge, experiment)
        trial = written if is_hopeless else trial_at(each, factor)
        turn = None
        if trial.holds() != holds:
            ends = (1.0, factor) if holds else (factor, 1.0)
            turn = each.shown(break_even(lambda at: trial_at(each, at).holds(), *ends))
        return RangeEnd(
            value=each.shown(factor),
            holds=trial.holds(),
            reason="the load is far above the capacity" if is_hopeless else next(iter(trial.reasons), ""),
            capacity=rate,
            differs=trial.holds() != holds or abs(rate - capacity) > _MATTERS * capacity,
            break_even=turn,
        )

    return sensitivities(uncertain_inputs(experiment, list(experiment.sweep)), answer_at)
