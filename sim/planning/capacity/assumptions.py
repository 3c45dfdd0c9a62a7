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
from sim.runner.verdict.judge import Judge
from sim.runner.verdict.trial import Trial
from sim.schema.experiment import Experiment

_MATTERS = 0.1


def capacity_sensitivity(
    judge: Judge,
    experiment: Experiment,
    written: Trial,
    capacity: float,
    capacity_of: Callable[[Experiment, bool], float],
) -> list[Sensitivity]:
    """`capacity_of` gives a changed experiment's rough capacity, given whether the change is startTime."""
    holds = written.holds()
    count = quick_count(judge, experiment)
    if judge.probed(judge.measured([experiment], count))[0].holds() != holds and written.telling is written:
        count = experiment.replications

    @cache
    def trial_at(each: Uncertain, factor: float) -> Trial:
        trials = judge.measured([each.applied(experiment, factor)], count, may_stop=True)
        # Between the ends of a range, a soak is needed only if the file itself fails in one.
        is_soaked = not holds and (factor in each.factors or written.telling is not written)
        return (judge.confirmed if is_soaked else judge.probed)(trials)[0]

    def answer_at(each: Uncertain, factor: float) -> RangeEnd:
        trial, rate = (
            trial_at(each, factor),
            capacity_of(each.applied(experiment, factor), each.key == START_TIME),
        )
        turn = None
        if trial.holds() != holds:
            ends = (1.0, factor) if holds else (factor, 1.0)
            turn = each.shown(break_even(lambda at: trial_at(each, at).holds(), *ends))
        return RangeEnd(
            value=each.shown(factor),
            holds=trial.holds(),
            reason=next(iter(trial.reasons), ""),
            capacity=rate,
            differs=trial.holds() != holds or abs(rate - capacity) > _MATTERS * capacity,
            break_even=turn,
        )

    return sensitivities(uncertain_inputs(experiment, list(experiment.sweep)), answer_at)
