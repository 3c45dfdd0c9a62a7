"""The cheapest set-up that holds the thresholds."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from pydantic import JsonValue

from sim.loader import apply, locate, setting
from sim.planning import results as answers
from sim.planning.plan import cost, pricing
from sim.planning.plan.assumptions import plan_sensitivity
from sim.planning.plan.candidates import Candidate
from sim.planning.plan.conditions import Condition, conditions
from sim.planning.plan.examiner import Examiner
from sim.planning.plan.obstacle import sole_obstacle
from sim.planning.plan.patches import patches, with_upstream_name
from sim.planning.plan.per_function import PerFunctionSearch, Vary, blocks_of, expanded
from sim.planning.plan.selection import select
from sim.planning.results import Option, SettingChange
from sim.planning.trials.heading import heading, require_load
from sim.planning.trials.timelines import thinned
from sim.planning.trials.traffic import resized
from sim.platforms import plugin_for
from sim.runner import Progress, Runner
from sim.runner.stats.extrapolation import EXTRAPOLATING, Extrapolation
from sim.runner.traffic.curves import multiplied, run_length
from sim.runner.traffic.whole_trace import with_whole_traces
from sim.runner.verdict.judge import Judge
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.plan import Plan
from sim.schema.thresholds import Threshold

_LIGHT_LOAD = 1 / 20
_LIGHT_REQUESTS = (5_000, 50_000)
_LARGEST_GRID_OF_A_FLEET = 256
_OF_A_FUNCTION = ("goodput", "error_ratio", "p50_ms", "p99_ms", "pods_peak", "cold_starts")


def plan(
    runner: Runner, experiment: Experiment, progress: Progress | None = None, *, exhaustive: bool = False
) -> answers.Plan:
    """Searches `plan.vary`. Raises InputError if there is nothing to search, or no candidate can run.

    `exhaustive` gives every combination a full verdict. The answer is the same, but slower.
    """
    asked = _checked(experiment)
    under, vary = conditions(experiment, asked), expanded(experiment, asked.vary)
    judge = Judge(runner, progress)
    examiner = Examiner(judge, experiment)
    candidates, best, is_per_function = _searched(examiner, experiment, vary, under, exhaustive)
    tried = sorted((each for each in candidates if each.trials), key=lambda each: each.rank)
    if not any(not trial.refusal for each in tried for trial in each.trials.values()):
        raise locate(experiment, next(t.refusal for t in tried[0].trials.values() if t.refusal))
    current = _current(examiner, experiment, under, candidates)
    cheaper = [each for each in tried if not best or (each.cost < best.cost and not each.is_underrequested)]
    marginal = next((each for each in cheaper if each.status == "holds"), None)
    finished = [each for each in tried if each.status in ("fails", "unconfirmed")] or tried
    chosen = best or marginal or min(finished, key=lambda each: (not each.unstressed, each.excess))
    chosen, obstacle = (None if best or marginal else sole_obstacle(judge, tried)) or (chosen, None)
    options = {each: _in_detail(judge, each) if each is chosen else each.option() for each in tried}
    written = _as_written(
        options[chosen] if current is chosen else _in_detail(judge, current), experiment, vary
    )

    rivals = sorted((each for each in cheaper if best and not each.holds), key=lambda each: each.excess)
    rivals = [current] * bool(best and not current.holds and current.cost < best.cost) + rivals
    sensitivity = plan_sensitivity(judge, experiment, chosen, list(dict.fromkeys(rivals)), list(vary))
    warnings = with_whole_traces(experiment)[1]
    warnings += _warnings(judge, chosen) if chosen.status == "holds" else []
    notes = [*(() if chosen.status == "holds" else _out_of_reach(judge, chosen)), *_notes(experiment, chosen)]
    metric, bound = _latency_axis(experiment)
    changes = list(_changes(experiment, best.settings)) if best else []
    settings = {each.key: each.after for each in changes} if is_per_function else dict(chosen.settings)
    if best and not changes:
        settings = {key: value for key, value in settings.items() if setting(experiment, key) is not None}
    monthly = options[chosen].monthly_cost, written.monthly_cost
    is_usual = all(map(pricing.is_priced_at_usual_load, chosen.unstressed_experiments))
    return answers.Plan(
        **dict(heading(experiment, notes, warnings, sensitivity)),
        best=options[best] if best else None,
        cautious=options[best] if best else None,
        marginal=options[marginal] if marginal else None,
        closest=None if best else options[chosen],
        structure=obstacle,
        current=written,
        options=[option for option in options.values() if option.holds],
        others=[option for option in options.values() if not option.holds],
        frontier=list(
            _frontier([options[each] for each in tried if not each.is_underrequested], metric, bound)
        ),
        latency_metric=metric,
        latency_bound=bound,
        cost_unit="an hour" if asked.prices else "cores",
        currency=asked.prices.currency if asked.prices else None,
        cost_basis="the usual load" if is_usual else "the whole load",
        monthly_change=cost.tidy(monthly[0] - monthly[1]) if best and monthly[0] and monthly[1] else None,
        candidates=len(candidates),
        per_function=is_per_function,
        changes=[with_upstream_name(experiment, each) for each in changes],
        patches=patches(experiment, settings) if best else [],
    )


def _searched(
    examiner: Examiner, experiment: Experiment, vary: Vary, under: Sequence[Condition], exhaustive: bool
) -> tuple[list[Candidate], Candidate | None, bool]:
    """The candidates, the winner, and whether each function's settings were chosen by themselves."""
    blocks, combinations = blocks_of(experiment, vary), math.prod(map(len, vary.values()))
    is_per_function = len(blocks) > 2 and combinations > _LARGEST_GRID_OF_A_FLEET and not exhaustive
    size = len(under) * (max(len(each.choices) for each in blocks) if is_per_function else combinations)
    if size > limits.SWEEP_POINTS:
        problem = (
            f"with the sweep and the stresses this makes {size:,} cases; "
            f"shorten the lists to make at most {limits.SWEEP_POINTS:,}"
        )
        raise locate(experiment, InputError(problem, key="plan.vary"))
    if is_per_function:
        search = PerFunctionSearch(examiner, experiment, blocks, under)
        best = search.run()
        return search.candidates, best, True
    grid = [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]
    candidates = [Candidate(index, settings, experiment, under) for index, settings in enumerate(grid)]
    return candidates, select(examiner, candidates, exhaustive), False


def _checked(experiment: Experiment) -> Plan:
    require_load(experiment)
    if not experiment.plan or not experiment.plan.vary:
        problem = "there is nothing to search; add such as `plan: {vary: {proxy.replicas: [1, 2, 3, 4]}}`"
        raise locate(experiment, InputError(problem, key="plan"))
    for key in experiment.plan.vary:
        if key in ("replications", "seed"):
            problem = f"{key} is no part of a set-up; remove it from plan.vary"
            raise locate(experiment, InputError(problem, key=f"plan.vary.{key}"))
    prices = experiment.plan.prices
    if prices and prices.gpu is None and any(function.gpu for function in experiment.functions):
        problem = "the pods have GPUs, which would count as free; add the price of one, such as gpu: 2.5"
        raise locate(experiment, InputError(problem, key="plan.prices"))
    return experiment.plan


def _current(
    examiner: Examiner, experiment: Experiment, under: Sequence[Condition], grid: Sequence[Candidate]
) -> Candidate:
    """The file as written. If it is a candidate that was given a verdict, that verdict stands."""
    current = Candidate(-1, {}, experiment, under)
    finished = (each for each in grid if each.status in ("holds", "fails") and len(each.trials) == len(under))
    if twin := next((each for each in finished if _same(each.variants[0], current.variants[0])), None):
        current = twin
    else:
        current.settle_what_needs_no_run()
        examiner.give_verdicts([current])
    examiner.price([current])
    return current


def _as_written(option: Option, experiment: Experiment, vary: Vary) -> Option:
    try:
        return option.model_copy(update={"settings": {key: _in_effect(experiment, key) for key in vary}})
    except InputError:  # a key of a function that only a candidate names
        return option


def _with_defaults(experiment: Experiment) -> Experiment:
    """To write out a platform's default changes nothing."""
    plugin = plugin_for(experiment.platform)
    functions = tuple(plugin.with_defaults(experiment, each) for each in experiment.functions)
    return experiment.model_copy(update={"functions": functions})


def _in_effect(experiment: Experiment, key: str) -> JsonValue:
    """The value of a key. Where a group of functions states none, it is that of the first of them."""
    value, plugin = setting(_with_defaults(experiment), key), plugin_for(experiment.platform)
    for function in experiment.functions if value is None else ():
        if key in ("function.pods", f"function.{function.name}.pods"):
            return plugin.fixed_pods(experiment, function)
    for section, names in plugin.function_groups(experiment).items():
        if value is None and key.startswith(f"{section}."):
            return setting(
                experiment, f"function.{names[0]}.{section.partition('.')[0]}{key[len(section) :]}"
            )
    return value


def _changes(experiment: Experiment, settings: Mapping[str, JsonValue]) -> Iterator[SettingChange]:
    planned, of_one = (
        apply(experiment, settings),
        tuple(f"function.{each.name}." for each in experiment.functions),
    )
    for key, value in settings.items():
        try:
            before = _in_effect(experiment, key)
        except InputError:
            before = None
        is_for_all = len(experiment.functions) > 1 and key.startswith("function.") and before is not None
        is_for_all = is_for_all and not key.startswith(of_one)
        differs = is_for_all and not _same(apply(experiment, {key: value}), experiment)
        if differs or before != _in_effect(planned, key):
            yield SettingChange(key=key, before=before, after=value)


def _in_detail(judge: Judge, candidate: Candidate) -> Option:
    """The option with what only the plan and the file as written are worth: more costs, and a timeline."""
    option, experiments = candidate.option(), candidate.unstressed_experiments
    if not candidate.unstressed or not candidate.bill:
        return option
    nearest = max(candidate.unstressed, key=lambda trial: trial.excess())
    [replayed] = judge.measured([nearest.worst_period.experiment], 1, timeline=True)
    offset = next((period.offset_s for period, part in nearest.parts if part is nearest.worst_period), 0.0)
    times: list[float | None] = [(time or 0.0) + offset for time in replayed.point.timeline.get("time_s", ())]
    judged = [Threshold.parse(text) for text in nearest.experiment.thresholds]
    names = dict.fromkeys(
        [*_OF_A_FUNCTION, *(each.bare_metric for each in judged if each.scope == "function")]
    )
    functions = nearest.point.functions if len(nearest.point.functions) > 1 else {}
    usual, peak = pricing.usual_and_peak(judge, experiments, candidate.bill) or (None, None)
    has_prices = bool(candidate.base.plan and candidate.base.plan.prices)
    is_monthly = has_prices and all(run_length(each) >= pricing.A_DAY_S for each in experiments)
    return option.model_copy(
        update={
            "usual": usual,
            "peak": peak,
            "monthly_cost": cost.tidy(candidate.cost * pricing.HOURS_IN_A_MONTH) if is_monthly else None,
            "functions": {name: {each: own[each] for each in names} for name, own in functions.items()},
            "timeline": thinned(replayed.point.timeline | {"time_s": times}) if times else {},
        }
    )


def _warnings(judge: Judge, chosen: Candidate) -> list[str]:
    """Those of its runs. That a calibrated model extrapolates is said once, for the heaviest load."""
    trials = judge.predicted(list(chosen.trials.values()))
    trials.sort(key=lambda each: -Extrapolation(each.experiment, each.outcomes).overshoot)
    found = [text for trial in trials for text in trial.judged_point().warnings]
    heaviest = next((text for text in found if EXTRAPOLATING in text), None)
    return [text for text in found if EXTRAPOLATING not in text or text == heaviest]


def _same(first: Experiment | InputError, second: Experiment | InputError) -> bool:
    if isinstance(first, InputError) or isinstance(second, InputError):
        return False
    return dict(_with_defaults(first)) == dict(_with_defaults(second))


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


def _out_of_reach(judge: Judge, closest: Candidate) -> Iterator[str]:
    """Bounds on latency that fail even when nothing waits, since more capacity cannot meet those."""
    failing = [trial.worst_period for trial in closest.unstressed if not trial.holds()][:1]
    light = [resized(multiplied(trial.experiment, _LIGHT_LOAD), *_LIGHT_REQUESTS) for trial in failing]
    for trial in judge.measured(light, 1):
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
    if sum(not condition.stress for condition in shown.conditions) > 1:
        yield "A set-up has to hold at every point of the sweep, and its cost is the mean over them."
    if any(load.kind == "clients" and load.measured for load in experiment.loads):
        yield "A closed loop sends less to a slower set-up; bound goodput too, or plan with load.rate."
    yield from cost.remarks(shown.unstressed[0].worst_period) if shown.unstressed else ()
