"""What each series of a `query_range` answer measures: by its metric, its query, its labels or its file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import JsonValue

from sim.importers.prometheus.telemetry import CPU, MEANINGS, RATES, Kind, Labels, Metric, Vantage
from sim.importers.quantities import milliseconds
from sim.importers.rates.names import ONLY_ERRORS
from sim.importers.rates.series import Array, Series, only_rises

_STRING = r'"(?:[^"\\]|\\.)*+"'
_SELECTOR = re.compile(rf'\{{(?:{_STRING}|[^"}}])*+\}}')
_MATCHER = re.compile(rf"(\w++)\s*+(=~|!~|!=|=)\s*+({_STRING})")
_GROUPING = re.compile(r"\b(?:by|without)\s*+\([^()]*+\)")
_JOIN_FOR_LABELS = re.compile(r"\*\s*+on\s*+\([^()]*+\)\s*+group_left\s*+\([^()]*+\)(?=.*_info\b)")
_RANGE = re.compile(r"\[([^\]]*+)\]")
_OF_COUNTERS = {"rate", "irate", "increase"}
_OF_GAUGES = {"count", "max", "min", "avg", "max_over_time", "min_over_time", "avg_over_time"}
_BY_TITLE: dict[str, Kind] = {
    "cpu|cores": "cpu",
    "memory|mem": "memory",
    "pods|replicas": "pods",
    "errors?|failures?|5xx": "failures",
}
_TRAFFIC_TITLE = re.compile(r"(?i)rps|qps|traffic|request|calls|(?<![a-z])rates?.?(?:by|per)")
_LONGEST_BOUND_S = 1000
"""A histogram with a higher bound is in milliseconds."""
_LONGEST_SCRAPE_INTERVAL_S = 60.0


@dataclass(frozen=True, eq=False)
class Recorded:
    """A series whose meaning is known, in seconds, cores, bytes or pods, and for each second if a counter."""

    name: str
    kind: Kind
    labels: Labels
    source: str
    """The series of one source add up. Two sources may count the same thing."""
    starts: Array
    """When the step that each value stands for begins."""
    values: Array
    step: float
    window: float = 0.0
    """The time over which Prometheus averaged each value."""
    metric: Metric | None = None
    vantage: Vantage | None = None
    bound_s: float | None = None
    """Of a bucket."""


def recognise(found: Sequence[Series], title: str, metrics: Sequence[Metric]) -> list[Recorded]:
    """Those of a file's series that are more than a bare request rate. `title` is the file's name."""
    by_name = {name: metric for metric in metrics for name in metric.names}
    bounds = [bound for series in found if (bound := _bound(series.labels)) and bound < np.inf]
    unit_s = 1e-3 if max(bounds, default=0) > _LONGEST_BOUND_S else 1.0
    read = (_read(series, title, by_name, unit_s) for series in found if series.points and series.step)
    return [each for each in read if each and len(each.values)]


def as_requests(series: Series, source: str) -> Recorded:
    """A series that is known to be requests a second."""
    times, values = series.arrays()
    step = series.step or float(np.median(np.diff(times)) if len(times) > 1 else 1)
    return Recorded(series.name, "requests", series.labels, source, times, values, step)


def summaries(recorded: Sequence[Recorded]) -> list[dict[str, JsonValue]]:
    """What the series of one file are, by kind and metric."""
    groups: dict[tuple[Kind, str | None], list[Recorded]] = defaultdict(list)
    for each in recorded:
        groups[each.kind, each.metric.names[0] if each.metric else None].append(each)
    return [
        {"kind": MEANINGS[kind], "metric": metric, "series": len(own), "step_s": own[0].step}
        for (kind, metric), own in groups.items()
    ]


def _bound(labels: Labels) -> float | None:
    with suppress(KeyError, ValueError):
        return float(labels["le"])
    return None


@dataclass(frozen=True)
class _Query:
    """As much of a series' PromQL as says what its values are."""

    labels: dict[str, str]
    """Those that it selects by equality, which a sum then drops."""
    words: list[str]
    shape: str
    """Its functions and operators, without what they select and group by."""

    @classmethod
    def of(cls, text: str) -> Self:
        matchers = [each for selector in _SELECTOR.findall(text)[:1] for each in _MATCHER.findall(selector)]
        labels = {name: value[1:-1] for name, sign, value in matchers if sign == "=" and value != '""'}
        outside = re.sub(_STRING, "", _SELECTOR.sub(" ", text))
        names = " ".join(value for name, _, value in matchers if name == "__name__")
        shape = _GROUPING.sub(" ", _JOIN_FOR_LABELS.sub(" ", outside))
        return cls(labels, re.findall(r"\w+", f"{outside} {names}"), shape)

    @property
    def calls(self) -> list[str]:
        return re.findall(r"(\w++)\s*+\(", self.shape)

    @property
    def window(self) -> float:
        ranges = _RANGE.findall(self.shape)
        return (milliseconds(ranges[0]) or 0.0) / 1000 if ranges else 0.0

    def keeps(self, kind: Kind) -> bool:
        """Whether the result still measures what the metric does."""
        allowed = {"sum", "label_replace", "group", *_OF_COUNTERS, *(() if kind in RATES else _OF_GAUGES)}
        is_arithmetic = re.search(r"[-+*/<>]|\boffset\b", self.shape)
        return (
            allowed.issuperset(self.calls)
            and not is_arithmetic
            and bool(self.window or "increase" not in self.calls)
        )


def _read(series: Series, title: str, by_name: dict[str, Metric], unit_s: float) -> Recorded | None:
    is_bare = not series.metric and "(" not in series.query and "{" not in series.query
    query = _Query.of("" if is_bare else series.query)
    words = re.findall(r"\w+", f"{series.query} {title}") if is_bare else [series.metric, *query.words]
    named = {by_name[word] for word in words if word in by_name}
    metric, labels = named.pop() if len(named) == 1 else None, query.labels | series.labels
    kind = metric.kind if metric else _kind_by_hints(series, series.query or title) if is_bare else None
    if metric is CPU and query.calls[:1] == ["count"]:
        kind = "pods"
    elif kind == "requests" and ONLY_ERRORS.search(series.query):
        kind = "failures"
    bound = _bound(labels)
    if (
        kind is None
        or not query.keeps(kind)
        or "quantile" in labels
        or (kind == "buckets") == (bound is None)
    ):
        return None
    vantage = metric.vantage if metric else None
    if callable(vantage) and (vantage := vantage(labels)) is None:
        return None
    unit_s, step = metric.unit_s if metric else unit_s, series.step or 0.0
    times, values = series.arrays()
    if kind in RATES and (only_rises(values) if is_bare else not _OF_COUNTERS.intersection(query.calls)):
        starts, values, window = _increase_per_second(times, values, step)
    else:
        window = query.window if {"rate", "increase"}.intersection(query.calls) else 0.0
        starts = times - (step + window) / 2
        values = values / (window if "increase" in query.calls else 1)
    return Recorded(
        name=series.name,
        kind=kind,
        labels=labels,
        source=series.metric or re.sub(_STRING, "", series.query) or title,
        starts=starts,
        values=values * (unit_s if kind == "seconds" else 1),
        step=step,
        window=window,
        metric=metric,
        vantage=vantage,
        bound_s=bound and bound * unit_s,
    )


def _kind_by_hints(series: Series, title: str) -> Kind | None:
    """A query drops its metric's name, which leaves the labels and the name that it was saved under."""
    if "le" in series.labels:
        return "buckets"
    words = " ".join(re.findall(r"[a-z0-9]+", title.lower()))
    kinds = [kind for pattern, kind in _BY_TITLE.items() if re.search(rf"\b(?:{pattern})\b", words)]
    is_share = re.search("throttl|percent|ratio|util|limit", words)
    return kinds[0] if len(kinds) == 1 and not is_share and not _TRAFFIC_TITLE.search(title) else None


def _increase_per_second(times: Array, counts: Array, step: float) -> tuple[Array, Array, float]:
    """The starts, rates and window of a raw counter. As in Prometheus, a fall is a restart from zero."""
    rises = np.where(np.diff(counts) < 0, counts[1:], np.diff(counts))
    total = np.append(0, rises.cumsum())
    # A step below the scrape interval repeats each value, so the rate would alternate between 0 and a jump.
    changes = times[1:][rises > 0]
    apart = float(np.median(np.diff(changes))) if len(changes) > 2 else step
    window = apart if step < apart <= _LONGEST_SCRAPE_INTERVAL_S else step
    middles = times[:-1] + step / 2
    before, after = (np.clip(middles + side * window / 2, times[0], times[-1]) for side in (-1, 1))
    rates = (np.interp(after, times, total) - np.interp(before, times, total)) / (after - before)
    return times[:-1], rates, window
