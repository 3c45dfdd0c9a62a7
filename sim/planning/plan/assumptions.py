"""How a plan follows each uncertain input: where it stops holding, and where a cheaper set-up would do."""

from collections.abc import Sequence
from functools import cache

from sim.planning.plan.candidates import Candidate
from sim.planning.plan.examiner import tolerance
from sim.planning.results import RangeEnd, Sensitivity
from sim.planning.trials.sensitivity import (
    Uncertain,
    break_even,
    quick_count,
    sensitivities,
    uncertain_inputs,
)
from sim.runner.verdict.judge import Judge
from sim.schema.experiment import Experiment

_RIVALS = 2


def plan_sensitivity(
    judge: Judge,
    experiment: Experiment,
    chosen: Candidate,
    cheaper: Sequence[Candidate],
    varied: Sequence[str],
) -> list[Sensitivity]:
    """`cheaper` are failing set-ups, the likeliest to hold first. Each is tried where it comes nearest."""
    if chosen.nearest not in chosen.experiments:
        return []
    holds, count = chosen.status == "holds", quick_count(judge, chosen.experiments[chosen.nearest])

    def fault(variant: Experiment, confirm: bool, each_run: bool) -> str:
        """Why the variant does not hold; empty if it does."""
        [breach] = judge.first_breaches([variant], range(count), [tolerance(variant)]) if each_run else [None]
        trials = [breach] if breach else judge.measured([variant], count, may_stop=True)
        if confirm and each_run:  # a rival's reason is not shown, so the quicker test may come first
            trials = judge.disturbed(trials)
        return next(iter((judge.confirmed if confirm else judge.probed)(trials)[0].reasons), "")

    @cache
    def fault_at(candidate: Candidate, each: Uncertain, factor: float) -> str:
        is_rival = candidate is not chosen
        indexes = [candidate.nearest, *(candidate.experiments if is_rival or not holds else ())]
        variants = (each.applied(candidate.experiments[index], factor) for index in dict.fromkeys(indexes))
        # Between the ends of a range, a soak is needed only if the set-up itself fails in one.
        fails_late = any(trial.telling is not trial for trial in candidate.trials.values())
        confirm = (is_rival or not holds) and (factor in each.factors or fails_late)
        return next(filter(None, (fault(one, confirm, is_rival) for one in variants)), "")

    usable = [each for each in cheaper if len(each.experiments) == len(each.conditions)][:_RIVALS]
    # A rival that passes these few runs at the file's own values would pass at any, by chance.
    rivals = [each for each in usable if fault(each.experiments[each.nearest], confirm=True, each_run=True)]
    rivals.sort(key=lambda each: each.rank)

    def answer_at(each: Uncertain, factor: float) -> RangeEnd:
        reason = fault_at(chosen, each, factor)
        is_easier = (factor < 1) != (each.unit == "whole")
        rival = next((one for one in rivals if is_easier and not fault_at(one, each, factor)), None)
        turned = chosen if bool(reason) == holds else rival
        turn = None
        if turned:
            ends = (1.0, factor) if turned is chosen and holds else (factor, 1.0)
            turn = each.shown(break_even(lambda at: not fault_at(turned, each, at), *ends))
        return RangeEnd(
            value=each.shown(factor),
            holds=not reason,
            reason=reason,
            cheaper=dict(rival.settings) if rival and turned is rival else None,
            differs=bool(turned),
            break_even=turn,
        )

    return sensitivities(uncertain_inputs(experiment, [*varied, *experiment.sweep]), answer_at)
