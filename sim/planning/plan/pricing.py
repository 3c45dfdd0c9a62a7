"""Under which load a set-up is priced, so that a plan ranks by what its user would pay.

A load of an hour or more is paid for as it is. A shorter one is a test of the system, not a month of its
life: it is priced at its usual level, once the pods have settled there.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sim.planning.plan import cost
from sim.planning.results import Cost
from sim.planning.trials.traffic import happens_once, is_fixed_size, requests_in_a_run
from sim.runner.traffic.curves import is_open_loop, run_length
from sim.runner.traffic.levels import levels_of
from sim.runner.traffic.steady import highest_levels, rates_of, running_at
from sim.runner.traffic.warm_start import function_scaling
from sim.runner.verdict.judge import Judge
from sim.runner.verdict.trial import Trial
from sim.schema.experiment import Experiment

HOURS_IN_A_MONTH = 730
A_DAY_S = 23 * 3600
"""A day's export often lacks its last sample or two."""

_PAID_AS_IT_IS_S = 3600.0
_REQUESTS_TO_SETTLE, _REQUESTS_TO_PRICE = 45_000, 45_000
_SHORTEST_S, _LONGEST_S = 15.0, 3600.0


@dataclass(frozen=True)
class Bill:
    """The cost that a set-up is ranked by."""

    cost: Cost
    by_function: dict[str, float]


def can_settle(experiment: Experiment) -> bool:
    """Whether something scales, and a constant load can stand for the file's, which has no events."""
    has_levels = any(load.measured and load.burst is None and load.length for load in experiment.loads)
    return has_levels and not experiment.events and not is_fixed_size(experiment)


def is_priced_at_usual_load(experiment: Experiment) -> bool:
    is_long = happens_once(experiment) and run_length(experiment) >= _PAID_AS_IT_IS_S
    return can_settle(experiment) and not is_long and any(usual_levels(experiment).values())


def usual_levels(experiment: Experiment) -> dict[str, float]:
    return {name: each.usual for name, each in levels_of(experiment).items()}


def least_cost(experiment: Experiment) -> float:
    """A lower bound on the cost that `bills` would find."""
    open_loops = {load.name for load in experiment.loads if is_open_loop(load)}
    levels = usual_levels(experiment) if is_priced_at_usual_load(experiment) else {}
    return cost.least_cost(experiment, {name: level for name, level in levels.items() if name in open_loops})


def settled_at(experiment: Experiment, levels: dict[str, float]) -> Experiment:
    """The experiment under constant loads at these levels, from a warm start and after a warm-up."""
    loads = [load for load in experiment.loads if load.name in levels]
    rates = rates_of(experiment, levels)
    scalings = function_scaling(experiment, rates)
    clock = max((each.clock_s for each in scalings.values()), default=_SHORTEST_S)
    clock += max(each.termination.pre_stop + each.termination.quiet_period for each in experiment.functions)
    rate = sum(rates.values()) or 1.0
    if all(map(is_open_loop, loads)):
        warmup = min(clock, max(_SHORTEST_S, _REQUESTS_TO_SETTLE / rate))
        length = min(max(_SHORTEST_S, _REQUESTS_TO_PRICE / rate), _LONGEST_S)
    else:
        warmup, length = clock, 2 * _SHORTEST_S
    running = running_at(experiment, levels, warmup, length)
    unwatched = tuple(load.model_copy(update={"graceful_stop": 0.0}) for load in running.loads)
    return running.model_copy(update={"loads": unwatched, "thresholds": ()})


def bills(judge: Judge, set_ups: Sequence[Sequence[Experiment]]) -> list[Bill | None]:
    """For each set-up, the mean over its experiments; None if one of them cannot be simulated."""
    runs = [[_priced_runs(judge, each) for each in experiments] for experiments in set_ups]
    flat = [run for own in runs for each in own for _, run in each]
    counts = [
        min(math.ceil(_REQUESTS_TO_PRICE / 2 / requests_in_a_run(judge, each)), each.replications)
        for each in flat
    ]
    trials: dict[int, Trial] = {}
    for count in sorted(set(counts)):
        alike = [each for each, own in zip(flat, counts, strict=True) if own == count]
        trials |= dict(zip(map(id, alike), judge.measured(alike, count), strict=True))
    found: list[Bill | None] = []
    for own in runs:
        weighted = [(weight, trials[id(run)]) for each in own for weight, run in each]
        is_refused = any(trial.refusal for _, trial in weighted)
        found.append(None if is_refused else Bill(cost.cost_of(weighted), cost.cost_by_function(weighted)))
    return found


def _priced_runs(judge: Judge, experiment: Experiment) -> list[tuple[float, Experiment]]:
    """Runs with weights that add up to 1."""
    if is_priced_at_usual_load(experiment):
        return [(1.0, settled_at(experiment, usual_levels(experiment)))]
    typical = [
        each.experiment
        for each in judge.replays(experiment)
        if each.period and each.period.weight is not None
    ]
    return [(1 / len(typical), each) for each in typical] or [(1.0, experiment)]


def usual_and_peak(judge: Judge, experiments: Sequence[Experiment], bill: Bill) -> tuple[Cost, Cost] | None:
    """The cost once settled at the usual load and at the peak; None if the two cannot differ."""
    if not all(
        can_settle(each) and happens_once(each) and any(usual_levels(each).values()) for each in experiments
    ):
        return None

    def at(levels: Sequence[dict[str, float]]) -> Cost | None:
        trials = judge.measured([settled_at(*pair) for pair in zip(experiments, levels, strict=True)], 1)
        return (
            None if any(each.refusal for each in trials) else cost.cost_of([(1.0, each) for each in trials])
        )

    is_known = all(map(is_priced_at_usual_load, experiments))
    usual = bill.cost if is_known else at(list(map(usual_levels, experiments)))
    peak = at(list(map(highest_levels, experiments)))
    return (usual, peak) if usual and peak else None
