"""The cheapest set-up that holds the thresholds."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

from sim.loader import locate, setting
from sim.planning import results as answers
from sim.planning.plan import cost
from sim.planning.plan.candidates import Candidate
from sim.planning.plan.conditions import conditions
from sim.planning.plan.patches import patches
from sim.planning.plan.selection import Selection
from sim.planning.results import Option
from sim.planning.trials.heading import heading, require_load
from sim.planning.trials.traffic import multiplied, resized
from sim.planning.trials.trial import guarded
from sim.planning.trials.trial_runner import TrialRunner
from sim.runner import Progress, Runner
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.plan import Plan
from sim.schema.thresholds import Threshold

_LIGHT_LOAD = 1 / 20
_LIGHT_REQUESTS = (5_000, 50_000)


def plan(runner: Runner, experiment: Experiment, progress: Progress | None = None) -> answers.Plan:
    """Searches `plan.vary`. Raises InputError if there is nothing to search, or no candidate can run."""
    asked = _checked(experiment)
    under = conditions(experiment, asked)
    if (size := math.prod(map(len, asked.vary.values())) * len(under)) > limits.SWEEP_POINTS:
        problem = (
            f"with the sweep and the stresses this makes {size:,} cases; "
            f"shorten the lists to make at most {limits.SWEEP_POINTS:,}"
        )
        raise locate(experiment, InputError(problem, key="plan.vary"))
    grid = [dict(zip(asked.vary, values, strict=True)) for values in product(*asked.vary.values())]
    candidates = [Candidate(index, settings, experiment, under) for index, settings in enumerate(grid)]
    trial_runner = TrialRunner(runner, progress)
    selection = Selection(trial_runner, candidates, experiment.replications)
    selection.run()
    tried = sorted((each for each in candidates if each.trials), key=lambda each: each.rank)
    if not any(each.unstressed for each in tried):
        raise locate(experiment, next(t.refusal for t in tried[0].trials.values() if t.refusal))

    best = selection.best
    finished = [each for each in tried if each.status in ("fails", "unconfirmed")] or tried
    closest = None if best else min(finished, key=lambda each: (not each.unstressed, each.excess))
    options = {candidate: candidate.option() for candidate in tried}
    metric, bound = _latency_axis(experiment)
    shown = best or closest
    assert shown
    warnings = [text for trial in shown.trials.values() for text in trial.point.warnings] if best else []
    notes = [*(_out_of_reach(trial_runner, closest) if closest else ()), *_notes(experiment, shown)]
    return answers.Plan(
        **dict(heading(experiment, notes, warnings)),
        best=options[best] if best else None,
        cautious=options[selection.cautious] if selection.cautious else None,
        closest=options[closest] if closest else None,
        current=_current(experiment, asked, selection, candidates),
        options=[option for option in options.values() if option.holds],
        others=[option for option in options.values() if not option.holds],
        frontier=list(_frontier(list(options.values()), metric, bound)),
        latency_metric=metric,
        latency_bound=bound,
        cost_unit="an hour" if asked.prices else "cores",
        candidates=len(candidates),
        patches=patches(experiment, best.settings) if best else [],
    )


def _checked(experiment: Experiment) -> Plan:
    require_load(experiment)
    if not experiment.plan or not experiment.plan.vary:
        problem = "there is nothing to search; add such as `plan: {vary: {proxy.replicas: [1, 2, 3, 4]}}`"
        raise locate(experiment, InputError(problem, key="plan"))
    for key in experiment.plan.vary:
        if key in ("replications", "seed"):
            problem = f"{key} is no part of a set-up; remove it from plan.vary"
            raise locate(experiment, InputError(problem, key=f"plan.vary.{key}"))
    return experiment.plan


def _current(experiment: Experiment, asked: Plan, selection: Selection, grid: Sequence[Candidate]) -> Option:
    """The file as written. If it is a candidate that was run in full, that verdict stands."""
    current = Candidate(-1, {}, experiment, grid[0].conditions)
    finished = (each for each in grid if each.status in ("holds", "fails", "unconfirmed"))
    twin = next((each for each in finished if _same(each.variants[0], current.variants[0])), None)
    if twin:
        return twin.option()
    current.settle_what_needs_no_run()
    selection.finish([current])
    try:
        settings = {key: setting(experiment, key) for key in asked.vary}
    except InputError:  # a key of a function that only a candidate names
        settings = {}
    return current.option().model_copy(update={"settings": settings})


def _same(first: Experiment | InputError, second: Experiment | InputError) -> bool:
    return isinstance(first, Experiment) and isinstance(second, Experiment) and dict(first) == dict(second)


def _latency_axis(experiment: Experiment) -> tuple[str, float | None]:
    """The first latency that a threshold bounds."""
    for threshold in map(Threshold.parse, experiment.thresholds):
        if threshold.metric.endswith("_ms") and threshold.is_ceiling:
            return threshold.metric, threshold.bound
    return "p99_ms", None


def _frontier(options: Sequence[Option], metric: str, bound: float | None) -> Iterator[Option]:
    """Without set-ups that are quick enough but fail otherwise, or are quick by refusing requests."""
    placed = []
    for index, option in enumerate(options):
        latency = option.metrics[metric].value if metric in option.metrics else None
        if option.cost is None or latency is None:
            continue
        is_only_slow = bound and latency >= bound and (option.metrics["error_ratio"].value or 0.0) <= 0.01
        if is_only_slow or not option.breaches:
            placed.append((option.cost, latency, index))
    lowest = math.inf
    for _, latency, index in sorted(placed):
        if latency < 0.99 * lowest:  # percentiles are only known within 1%
            lowest = latency
            yield options[index]


def _out_of_reach(trial_runner: TrialRunner, closest: Candidate) -> Iterator[str]:
    """Bounds on latency that fail even when nothing waits, since more capacity cannot meet those."""
    failing = [trial for trial in closest.unstressed if not trial.holds()][:1]
    light = [resized(multiplied(trial.experiment, _LIGHT_LOAD), *_LIGHT_REQUESTS) for trial in failing]
    for trial in trial_runner.trials(light, 1):
        for verdict in trial.point.thresholds if trial.point.bottleneck == "none" else ():
            is_latency = Threshold.parse(verdict.threshold).metric.endswith("_ms")
            if (
                is_latency
                and verdict.value
                and not verdict.holds
                and verdict.threshold in failing[0].breaches
            ):
                yield (
                    f"{verdict.threshold} fails even at a twentieth of the load, with {verdict.value:,.1f} "
                    "ms: the work itself takes too long, and more capacity will not help."
                )


def _notes(experiment: Experiment, shown: Candidate) -> Iterator[str]:
    if note := guarded(experiment.thresholds)[1]:
        yield note
    if sum(not condition.stress for condition in shown.conditions) > 1:
        yield "A set-up has to hold at every point of the sweep, and its cost is the mean over them."
    if any(load.kind == "clients" and load.measured for load in experiment.loads):
        yield "A closed loop sends less to a slower set-up; bound goodput too, or plan with load.rate."
    yield from cost.remarks(shown.unstressed[0]) if shown.unstressed else ()
