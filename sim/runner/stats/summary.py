"""The replications of one point, as one answer."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

from pydantic import JsonValue

from sim.control.metering.windows import worst_windows
from sim.runner.stats.checks import verdict_of
from sim.runner.stats.intervals import estimate
from sim.runner.stats.sizing import recipe
from sim.schema.experiment import Experiment
from sim.schema.metrics import PERCENTILES, SCOPES
from sim.schema.outcome import Metrics, Occurrence, Outcome, WindowValue
from sim.schema.result import Estimate, Finding, Point
from sim.schema.thresholds import Threshold

NOT_STEADY = (
    "no steady state: requests were still piling up when the load ended, "
    "so a longer run would show longer latencies"
)

_LEAST_PRESSURE = 0.05
_SAMPLES_BEYOND_A_PERCENTILE = 10


def summarize(
    experiment: Experiment, settings: Mapping[str, JsonValue], outcomes: Sequence[Outcome]
) -> Point:
    """The point of these outcomes. `experiment` is the one that was simulated; `settings` are a label."""
    metrics = _columns([outcome.metrics for outcome in outcomes])
    errors = _merged([outcome.errors.items() for outcome in outcomes])
    findings = _merged([[(noted.name, noted) for noted in outcome.findings] for outcome in outcomes])
    pressure = _largest_first(_means([outcome.pressure for outcome in outcomes]))
    replica_shares = [outcome.replica_shares for outcome in outcomes]
    if _replicas_differ_by_chance(experiment):
        replica_shares = [sorted(shares, reverse=True) for shares in replica_shares]
    point = Point(
        settings=dict(settings),
        metrics=_estimates(metrics),
        functions=_scope(outcomes, "function"),
        loads=_scope(outcomes, "load"),
        phases=_scope(outcomes, "phase"),
        revisions=_scope(outcomes, "revision"),
        errors=_largest_first({cause: found.count for cause, found in errors.items()}),
        error_times_s={cause: (found.first_s, found.last_s) for cause, found in errors.items()},
        pod_shares=_mean_shares([outcome.pod_shares for outcome in outcomes]),
        replica_shares=_mean_shares(replica_shares),
        bottleneck=next((name for name, part in pressure.items() if part >= _LEAST_PRESSURE), "none"),
        pressure=pressure,
        stages_ms=_means([outcome.stages_ms for outcome in outcomes]),
        steady=2 * sum(outcome.steady for outcome in outcomes) > len(outcomes),
        findings=sorted(findings.values(), key=lambda finding: finding.first_s),
        replications=metrics,
        timeline=outcomes[0].timeline,
    )
    runs = [(0.0, outcome) for outcome in outcomes]
    return point.model_copy(
        update={
            "thresholds": [
                verdict_of(text, point, worst_windows_of(text, runs)) for text in experiment.thresholds
            ],
            "warnings": list(_warnings(experiment, point)),
            "sizing": recipe(point),
        }
    )


def _columns(rows: Sequence[Metrics]) -> dict[str, list[float | None]]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def _estimates(columns: Mapping[str, Sequence[float | None]]) -> dict[str, Estimate]:
    return {
        name: estimate(values, ceiling=1 if name.endswith("_ratio") else math.inf)
        for name, values in columns.items()
    }


def _scope(outcomes: Sequence[Outcome], scope: str) -> dict[str, dict[str, Estimate]]:
    parts = [outcome.scopes.get(scope, {}) for outcome in outcomes]
    names = dict.fromkeys(name for part in parts for name in part)
    return {name: _estimates(_columns([part.get(name, {}) for part in parts])) for name in names}


def _means(rows: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """A name that a replication lacks counts as zero there."""
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: math.fsum(row.get(name, 0) for row in rows) / len(rows) for name in names}


def _largest_first(values: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda entry: -entry[1]))


def _mean_shares(rows: Sequence[Sequence[float]]) -> list[float]:
    return [math.fsum(column) / len(rows) for column in zip_longest(*rows, fillvalue=0.0)]


def _replicas_differ_by_chance(experiment: Experiment) -> bool:
    """Averaged in order, such shares would all come out equal, though no single run has them so."""
    proxy = experiment.proxy
    told_apart = proxy.hpa is not None or any(event.target == "proxy" for event in experiment.events)
    return proxy.spread in ("random", "connection") and not told_apart


def _merged(replications: Sequence[Iterable[tuple[str, Occurrence]]]) -> dict[str, Finding]:
    """By name: the earliest one's words, the widest span of time, and the mean count."""
    groups: dict[str, list[Occurrence]] = {}
    for replication in replications:
        for name, noted in replication:
            groups.setdefault(name, []).append(noted)
    return {
        name: Finding(
            name=name,
            message=min(group, key=lambda noted: noted.first_s).message,
            first_s=min(noted.first_s for noted in group),
            last_s=max(noted.last_s for noted in group),
            count=sum(noted.count for noted in group) / len(replications),
        )
        for name, group in groups.items()
    }


def single_run(outcome: Outcome) -> Point:
    """The metrics of one replication, as a point that thresholds can be held against."""

    def exact(metrics: Metrics) -> dict[str, Estimate]:
        return {name: Estimate.model_construct(value=value) for name, value in metrics.items()}

    scopes = {
        f"{scope}s": {name: exact(metrics) for name, metrics in outcome.scopes.get(scope, {}).items()}
        for scope in SCOPES
    }
    return Point(settings={}, metrics={}).model_copy(update={"metrics": exact(outcome.metrics), **scopes})


def worst_windows_of(threshold: str, runs: Sequence[tuple[float, Outcome]]) -> list[WindowValue]:
    """The worst windows of a threshold's metric in these runs, each given with its starting time."""
    path = Threshold.parse(threshold).metric
    windows = [
        WindowValue(each.start_s + offset, each.end_s + offset, each.value)
        for offset, outcome in runs
        for each in outcome.windows.get(path, ())
    ]
    return worst_windows(path, windows)


def _warnings(experiment: Experiment, point: Point) -> Iterator[str]:
    if not point.steady:
        yield NOT_STEADY
    if not point.metric("requests").value:
        yield "no request was sent after the warm-up; raise the load or lengthen it"
        return
    for path in dict.fromkeys(("p99_ms", *(Threshold.parse(text).metric for text in experiment.thresholds))):
        scope, dot, metric = path.rpartition(".")
        if (rank := PERCENTILES.get(metric.removeprefix("ok_"))) and not scope.startswith("window."):
            samples = point.metric(f"{scope}{dot}requests").value or 0
            if metric.startswith("ok_"):
                samples -= point.metric(f"{scope}{dot}failures").value or 0
            needed = round(_SAMPLES_BEYOND_A_PERCENTILE / (1 - rank))
            if samples < needed:
                yield (
                    f"too few samples for {path}: {samples:,.0f} requests in a replication, "
                    f"where it takes {needed:,}; lengthen the load"
                )
