"""The periods of a long trace, as one point: totals and means of the whole, and the worst of the rest."""

from collections.abc import Callable, Mapping, Sequence

from sim.runner.stats.checks import time_span, verdict_of
from sim.runner.stats.intervals import estimate
from sim.runner.stats.summary import worst_windows_of
from sim.runner.traffic.periods import Period
from sim.runner.verdict.rivals import open_question
from sim.runner.verdict.trial import Trial
from sim.schema import result
from sim.schema.experiment import Experiment
from sim.schema.metrics import SCOPES
from sim.schema.outcome import Metrics, Outcome
from sim.schema.result import Estimate, Finding, Point
from sim.schema.thresholds import is_better_when_higher, is_mean, is_total

Part = tuple[Period, Trial]

_OF_A_PERIOD = ("rps", "p50_ms", "p99_ms", "error_ratio", "pods_peak")


def combined(experiment: Experiment, parts: Sequence[Part]) -> Trial:
    """The trial of the whole load. Without typical periods, totals and means are the worst period's too."""
    if refusal := next((trial.refusal for _, trial in parts if trial.refusal), None):
        return Trial.refused(experiment, refusal)
    judged = sorted((part for part in parts if part[0].weight is None), key=_badness, reverse=True)
    period, worst = next(part for part in judged if part[0].function is None)
    metrics, replications = _merged(parts, judged, lambda point: point.metrics, lambda run: run.metrics, True)
    update: dict[str, object] = {"metrics": metrics, "replications": replications}
    for scope in SCOPES:
        update[f"{scope}s"] = {name: _of_one(parts, judged, scope, name) for name in worst.point.scope(scope)}
    timeline = worst.point.timeline
    point = worst.point.model_copy(
        update=update
        | {
            "findings": _findings(judged),
            "errors": _errors(parts),
            "error_times_s": _error_times(judged),
            "warnings": _warnings(judged),
            "steady": all(trial.point.steady for _, trial in judged),
            "periods": [_described(*part) for part in judged],
            "timeline": timeline
            and timeline | {"time_s": [(t or 0) + period.offset_s for t in timeline["time_s"]]},
        }
    )
    runs = [(each.offset_s, outcome) for each, trial in judged for outcome in trial.outcomes]
    verdicts = [verdict_of(text, point, worst_windows_of(text, runs)) for text in experiment.thresholds]
    return Trial(experiment, point.model_copy(update={"thresholds": verdicts}), worst.outcomes, parts=parts)


def _badness(part: Part) -> tuple[float, float]:
    trial = part[1]
    excesses = [check.excess for check in trial.checks() if check.value is not None or check.reason]
    return max(excesses, default=-1.0), trial.point.metric("p99_ms").value or 0.0


def _of_one(parts: Sequence[Part], judged: Sequence[Part], scope: str, name: str) -> dict[str, Estimate]:
    return _merged(
        parts,
        judged,
        lambda point: point.scope(scope).get(name, {}),
        lambda run: run.scopes[scope][name],
        False,
    )[0]


def _merged(
    parts: Sequence[Part],
    judged: Sequence[Part],
    of_point: Callable[[Point], Mapping[str, Estimate]],
    of_run: Callable[[Outcome], Metrics],
    is_whole_system: bool,
) -> tuple[dict[str, Estimate], dict[str, list[float | None]]]:
    """Each metric's estimate, and its value in each replication."""
    trials = [
        trial
        for period, trial in judged
        if of_point(trial.point) and not (is_whole_system and period.function)
    ]
    weighted = _weighted(parts)
    estimates, replications = {}, {}
    for name in of_point(trials[0].point):
        if weighted and (is_total(name) or is_mean(name)):
            whole = 1.0 if is_total(name) else sum(weight for weight, _ in weighted)
            columns = [
                [weight * (of_run(run)[name] or 0.0) for run in trial.outcomes] for weight, trial in weighted
            ]
            replications[name] = [sum(row) / whole for row in zip(*columns, strict=True)]
            estimates[name] = estimate(replications[name])
            continue
        known = [
            trial
            for trial in trials
            if of_point(trial.point).get(name, Estimate(value=None)).value is not None
        ]
        values = [of_point(trial.point)[name].value or 0.0 for trial in known]
        is_floor = is_better_when_higher(name) and not is_total(name) and not is_mean(name)
        chosen = known[values.index(min(values) if is_floor else max(values))] if known else trials[0]
        estimates[name] = of_point(chosen.point)[name]
        replications[name] = [of_run(run).get(name) for run in chosen.outcomes]
    return estimates, replications


def _weighted(parts: Sequence[Part]) -> list[tuple[float, Trial]]:
    """The periods that add up to the whole load, each with its weight; none if no typical one was run."""
    if all(period.weight is None for period, _ in parts):
        return []
    return [
        (1.0 if each.weight is None else each.weight, trial) for each, trial in parts if not each.function
    ]


def _errors(parts: Sequence[Part]) -> dict[str, float]:
    errors: dict[str, float] = {}
    for weight, trial in _weighted(parts) or [(1.0, trial) for _, trial in parts]:
        for cause, count in trial.point.errors.items():
            errors[cause] = errors.get(cause, 0.0) + weight * count
    return dict(sorted(errors.items(), key=lambda entry: -entry[1]))


def _error_times(judged: Sequence[Part]) -> dict[str, tuple[float, float]]:
    """Each cause's times in the worst period that has it."""
    return {
        cause: (first + period.offset_s, last + period.offset_s)
        for period, trial in reversed(judged)
        for cause, (first, last) in trial.point.error_times_s.items()
    }


def _findings(judged: Sequence[Part]) -> list[Finding]:
    """Each finding as the worst period that has it tells it."""
    found = {
        each.name: each.model_copy(
            update={"first_s": each.first_s + period.offset_s, "last_s": each.last_s + period.offset_s}
        )
        for period, trial in reversed(judged)
        for each in trial.point.findings
    }
    return sorted(found.values(), key=lambda finding: finding.first_s)


def _warnings(judged: Sequence[Part]) -> list[str]:
    """Those of the worst period and of the busiest. A quiet one has few samples by its nature."""
    whole = [part for part in judged if not part[0].function]
    busiest = max(whole, key=lambda part: part[1].point.metric("requests").value or 0.0)
    by_text = {
        text: period
        for period, trial in (whole[0], busiest)
        for text in trial.judged_point().warnings
        if text not in open_question(trial.experiment)
    }
    return [
        f"in {period.reason}, {time_span(period.start_s, period.end_s)}: {text}"
        for text, period in by_text.items()
    ]


def _described(period: Period, trial: Trial) -> result.Period:
    return result.Period(
        reason=period.reason,
        start_s=period.start_s,
        end_s=period.end_s,
        holds=all(check.holds for check in trial.checks() if check.value is not None or check.reason),
        metrics={name: trial.point.metric(name) for name in _OF_A_PERIOD},
    )
