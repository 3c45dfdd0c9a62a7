"""Tables of a result's metrics: by point, by function, load and phase, and beside the measurements."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from sim.report.format.tables import FAIL, PASS, Table
from sim.report.format.text import (
    MISSING,
    interval,
    metric_label,
    number,
    percent,
    settings_label,
    shown,
    span,
)
from sim.report.series.sweep import Sweep, spaced
from sim.schema.metrics import PLATFORM_METRICS
from sim.schema.result import Estimate, Point
from sim.schema.thresholds import Threshold

DETAILED_POINTS = 12
"""Tables with several rows for each point show at most this many points."""

Metrics = Mapping[str, Estimate]

_HEADLINE = ("goodput", "p50_ms", "p99_ms")
_ONE_POINT = ("requests", "goodput", "error_ratio", "mean_ms", "p50_ms", "p95_ms", "p99_ms", "max_ms")
_WITH_FAILURES = ("rps", "ok_p50_ms", "ok_p99_ms")
_RESOURCES = ("proxy_cpu_cores", "proxy_memory_mib", "dials_per_request", "connections_peak")
_WHEN_NOT_ZERO = (
    *("retries", "dropped", "wasted_ratio", "proxy_throttled_ratio", "oom_kills"),
    *("cold_starts", "cold_requests", "cold_p50_ms", "cold_p95_ms"),
)
_SCALING = ("pods_peak", "pods_final", "pod_seconds")
_REPLICAS = ("proxy_replicas_mean", "proxy_replicas_peak")
_ECHOES = {
    "rps": "goodput",
    "ok_p50_ms": "p50_ms",
    "ok_p99_ms": "p99_ms",
    "cold_requests": "cold_starts",
    "cold_p50_ms": "p50_ms",
    "pods_final": "pods_peak",
}
"""A metric is left out while it only repeats another."""
_MOST_COLUMNS = 4
_MOST_NAMES = 20
_QUIET = 0.1
_PREDICTED = "One real run should fall in the predicted range nine times in ten."


def _not_zero(names: Iterable[str], rows: Sequence[Metrics]) -> list[str]:
    return [name for name in names if any(name in row and row[name].value for row in rows)]


def _cells(metrics: Metrics, names: Iterable[str]) -> list[str]:
    return [interval(shown(name, metrics.get(name))) for name in names]


def _brief(estimate: Estimate) -> str:
    width = (estimate.high or 0) - (estimate.low or 0)
    return interval(estimate) if width > 2 * _QUIET * abs(estimate.value or 0) else number(estimate.value)


def thresholds_of(sweep: Sweep) -> list[Threshold]:
    """Those of the result's thresholds that this release can read."""
    found = []
    for text in dict.fromkeys(verdict.threshold for point in sweep.points for verdict in point.thresholds):
        with suppress(ValueError):
            found.append(Threshold.parse(text))
    return found


def _agree(sweep: Sweep, name: str, other: str) -> bool:
    pairs = ((point.metric(name).value, point.metric(other).value) for point in sweep.points)
    return all(a == b or (a and b and math.isclose(a, b, rel_tol=0.005)) for a, b in pairs)


def _further(sweep: Sweep, already: Sequence[str]) -> list[str]:
    """The metrics beyond the headline that say something about this result."""
    rows = [point.metrics for point in sweep.points]
    judged = [threshold.metric for threshold in thresholds_of(sweep) if threshold.metric in rows[0]]
    names = [*judged]
    names += _not_zero([*(_WITH_FAILURES if sweep.has_failures else ()), *_RESOURCES, *_WHEN_NOT_ZERO], rows)
    if "cold_starts" in names:
        names += _not_zero(_SCALING, rows)
    replicas = [[point.metric(name).value or 0 for name in _REPLICAS] for point in sweep.points]
    if any(peak - mean > 0.01 for mean, peak in replicas):
        names += _REPLICAS
    echoes = {name for name, other in _ECHOES.items() if _agree(sweep, name, other)}
    return [
        name
        for name in dict.fromkeys(names)
        if name not in already and (name in judged or name not in echoes)
    ]


def _listed(title: str, point: Point, names: Sequence[str]) -> Table:
    """One point's metrics, a row each."""
    estimates = [shown(name, point.metrics.get(name)) for name in names]
    columns = {
        "metric": [metric_label(name) for name in names],
        "value": [number(estimate.value) for estimate in estimates],
        "90% interval": [
            span(each.low, each.high) if each.low != each.high else MISSING for each in estimates
        ],
        "one real run": [span(each.predicted_low, each.predicted_high) for each in estimates],
    }
    kept = {name: cells for name, cells in columns.items() if name == "value" or set(cells) != {MISSING}}
    note = _PREDICTED if "one real run" in kept else ""
    return Table(title, list(kept), list(zip(*kept.values(), strict=True)), note=note)


def _by_point(title: str, sweep: Sweep, names: Sequence[str]) -> list[Table]:
    if not names:
        return []
    if len(sweep.points) == 1:
        return [_listed(title, sweep.points[0], names)]
    points, note = sweep.sample(sweep.points, 3 * DETAILED_POINTS)
    rows = [
        [*sweep.cells(point), *(_brief(shown(name, point.metrics.get(name))) for name in names)]
        for point in points
    ]
    if any("±" in cell for row in rows for cell in row):
        note = f"Intervals within {_QUIET:.0%} are left out. {note}".strip()
    headers = [*sweep.headers, *map(metric_label, names)]
    if sweep.keys and len(points) <= _MOST_COLUMNS < len(names):
        top, *turned = zip(headers, *rows, strict=True)
        return [Table(title, top, turned, note=note)]
    return [Table(title, headers, rows, len(sweep.keys), note=note)]


def results(sweep: Sweep) -> list[Table]:
    """The main table, with every point, and what the headline leaves out."""
    if len(sweep.points) == 1:
        return [_listed("Results", sweep.points[0], [*_ONE_POINT, *_further(sweep, _ONE_POINT)])]
    names = [*_HEADLINE, *(["error_ratio"] if sweep.has_failures else [])]
    judged = any(point.thresholds for point in sweep.points)
    headers = [*sweep.headers, *map(metric_label, names), "bottleneck", *(["SLO"] if judged else [])]
    rows = [
        [
            *sweep.cells(point),
            *_cells(point.metrics, names),
            point.bottleneck + ("" if point.steady else "*"),
            *([PASS if point.holds else FAIL] if judged else []),
        ]
        for point in sweep.points
    ]
    notes = {
        "± is the 90% interval from simulation noise.": any("±" in cell for row in rows for cell in row),
        "No request failed.": not sweep.has_failures,
        "* Queues were still growing at the end.": not all(point.steady for point in sweep.points),
    }
    note = " ".join(text for text, applies in notes.items() if applies)
    main = Table("Results", headers, rows, len(sweep.keys), ("bottleneck", "SLO"), note)
    return [main, *_predicted(sweep), *_by_point("More metrics", sweep, _further(sweep, names))]


def _predicted(sweep: Sweep) -> list[Table]:
    names = [
        name
        for name in dict.fromkeys([*_HEADLINE, *sweep.latencies[:1], "proxy_cpu_cores"])
        if any(point.metric(name).predicted_low is not None for point in sweep.points)
    ]
    rows = [
        [*sweep.cells(point), *(span(e.predicted_low, e.predicted_high) for e in map(point.metric, names))]
        for point in sweep.points
    ]
    headers = [*sweep.headers, *map(metric_label, names)]
    return [Table("Predicted ranges", headers, rows, len(sweep.keys), note=_PREDICTED)] if names else []


def platform(sweep: Sweep) -> list[Table]:
    rows = [point.metrics for point in sweep.points]
    tables = []
    for name, metrics in PLATFORM_METRICS.items():
        present = [metric for metric in metrics if any(metric in row for row in rows)]
        # A ratio of zero is worth showing; a count of zero fallbacks is not.
        names = [metric for metric in present if metric.endswith("_ratio") or _not_zero([metric], rows)]
        names = [m for m in names if any(point.metric(m).value is not None for point in sweep.points)]
        tables += _by_point(name.capitalize(), sweep, names)
    return tables


def _badness(point: Point, scope: str, entry: tuple[str, Metrics]) -> tuple[bool, float, float]:
    """Those that breach come first, then those that fail most, then the slowest."""
    name, metrics = entry
    failed = [each for each in (*point.thresholds, *point.guards) if not each.holds]
    breaches = any(
        each.threshold.startswith(f"{scope}.{name}.")
        or (
            each.threshold.startswith(f"{scope}.")
            and any(one.name == name and not one.holds for one in each.worst)
        )
        for each in failed
    )
    errors, p99 = (-(shown(metric, metrics.get(metric)).value or 0.0) for metric in ("error_ratio", "p99_ms"))
    return not breaches, errors, p99


def scopes(sweep: Sweep) -> list[Table]:
    """Tables by function and by load when there are several, the worst first, and by phase if any."""
    extras = {
        "function": ("pods_peak", "cold_starts"),
        "load": ("retries", "dropped"),
        "phase": ("proxy_cpu_cores", "proxy_memory_mib"),
    }
    tables = []
    for scope, extra in extras.items():
        least = 1 if scope == "phase" else 2
        having = [point for point in sweep.points if len(getattr(point, f"{scope}s")) >= least]
        points, note = sweep.sample(having, DETAILED_POINTS)
        entries = []
        for point in points:
            named = list(getattr(point, f"{scope}s").items())
            named = named if scope == "phase" else sorted(named, key=partial(_badness, point, scope))
            chosen = spaced(named, _MOST_NAMES) if scope == "phase" else named[:_MOST_NAMES]
            entries += [(point, name, metrics) for name, metrics in chosen]
            if len(named) > _MOST_NAMES:
                some = "some" if scope == "phase" else "the worst"
                note = f"Only {some} of the {len(named):,} {scope}s are shown; result.json has them all."
        is_repeat = scope == "load" and all(list(each.loads) == list(each.functions) for each in points)
        if entries and not is_repeat:
            names = [*_HEADLINE, *_not_zero(["error_ratio", *extra], [metrics for *_, metrics in entries])]
            rows = [[*sweep.cells(point), name, *_cells(metrics, names)] for point, name, metrics in entries]
            headers = [*sweep.headers, scope, *map(metric_label, names)]
            tables.append(Table(f"By {scope}", headers, rows, len(sweep.keys) + 1, note=note))
    return tables


def _worth_comparing(values: Mapping[str, float], sweep: Sweep, most: int) -> list[str]:
    """A measurement's metrics, most informative first. Counts that only reflect its length are left out."""
    preferred = ["goodput", "rps", *sweep.latencies, "error_ratio", "proxy_cpu_cores", "dials_per_request"]
    preferred = [twin for name in preferred for twin in (name, f"ok_{name}")]
    names = dict.fromkeys([*(name for name in preferred if name in values), *values])
    skipped = {"requests", "failures", *(["rps"] if "goodput" in values else [])}
    return ([name for name in names if name not in skipped] or list(names))[:most]


def measurements(sweep: Sweep, most_metrics: int) -> list[Table]:
    """Each measurement beside the point with its settings, if one was simulated."""
    rows = []
    unmatched = 0
    for place, measurement in enumerate(sweep.result.measurements, 1):
        point = sweep.point_of(measurement)
        unmatched += point is None
        label = (point and sweep.label(point)) or settings_label(measurement.settings)
        lead = [measurement.name or label or f"measurement {place}", measurement.use]
        for name in _worth_comparing(measurement.values, sweep, most_metrics):
            real = shown(name, Estimate(value=measurement.values[name])).value
            simulated = shown(name, point.metrics.get(name) if point else None)
            off = simulated.value / real - 1 if real and simulated.value is not None else None
            rows.append([*lead, metric_label(name), number(real), interval(simulated), percent(off, True)])
            lead = ["", ""]
    headers = ["measurement", "use", "metric", "measured", "simulated", "off by"]
    note = f"No point has the settings of {unmatched} of them; add those to the sweep." if unmatched else ""
    return [Table("Measurements", headers, rows, 3, note=note)] if rows else []
