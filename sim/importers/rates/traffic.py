"""Decides which series of an export are request traffic, and turns them into requests a second."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from sim.importers.rates.names import POD_SUFFIX
from sim.importers.rates.series import Export, Rates, Series, only_rises, summed
from sim.importers.text import listed, shown
from sim.schema import limits
from sim.schema.errors import InputError

_CHOOSE = "keep only request rates, with `rps` in their names, or choose one with the trace's `series: NAME`"
_EXPORT_A_RATE = "export a request rate, such as sum(rate(http_requests_total[1m]))"
_NAME_IT = "if it is a rate, save it as CSV under the heading `requests per second`"
_SUMMED = re.compile(r"(?i)\bsum\W*$|as_count|increase")
"""The name of a series that is plainly a count for each interval."""
_OTHER_TITLE = re.compile(
    r"(?i)(?<![a-z])(?:cpu|memory|latenc(?:y|ies)|duration|buckets?|p(?:50|9\d)|errors?|replicas)(?![a-z])"
)
_POD_LABELS = {"pod", "container", "node"}
_MOST_CORES = 8
_LONGEST_SCRAPE_INTERVAL_S = 60


def request_rates(export: Export, title: str, name: str | None = None) -> Rates:
    """The series called `name`, or else all that are traffic. Raises InputError unless that can be told.

    `title` is the file's name, in which Grafana puts the panel's title.
    """
    present = [series for series in export.series if series.points]
    if not present:
        raise InputError("its series hold no values; check the query and its time range")
    possible = [series for series in present if series.meaning.kind != "other"]
    if not possible:
        raise InputError(f"{_names(present)} is not a request rate; {_EXPORT_A_RATE}")
    warnings = list(export.warnings)
    chosen = _traffic(present) if name is None else [_named(possible, name)]
    if name is None and (left_out := [series for series in present if series not in chosen]):
        warnings.append(f"these series are not traffic to add up, and are left out: {_names(left_out)}")
    unstated = [series for series in chosen if series.meaning.kind in ("unstated", "requests", "doubtful")]
    if unstated:
        _refuse_resource_use(unstated, title)
        warnings.append("the file does not say what its values measure; they are taken to be requests")
    _refuse_unnamed_counters(chosen)
    chosen = [_per_second(series, warnings) for series in chosen]
    _warn_of_gaps(chosen, warnings)
    start, end = _span(chosen)
    if name is not None and (step := chosen[0].step):  # it keeps its place, so that several stay in step
        first, last = _span(possible)
        last -= step if chosen[0].meaning.kind == "counter" else 0
        start, end = first if start - first >= step else start, last if last - end >= step else end
    trace = summed(chosen, start, end)
    if len(trace) < 2:
        raise InputError("a trace needs rates at two times or more; export a longer range")
    if (peak := max(rate for _, rate in trace)) > limits.RATE:
        raise InputError(
            f"{_names(chosen)} reaches {peak:.3g}, too much for a request rate; {_EXPORT_A_RATE}"
        )
    return Rates(export.tool, export.format, chosen, trace, list(dict.fromkeys(warnings)), bool(unstated))


def _names(series: list[Series]) -> str:
    return listed([one.name for one in series], 4)


def _span(series: list[Series]) -> tuple[float, float]:
    with_points = [one.points for one in series if one.points]
    return min(map(min, with_points), default=0), max(map(max, with_points), default=0)


def _named(possible: list[Series], name: str) -> Series:
    found = [series for series in possible if series.name == name] or [
        series
        for series in possible
        if name in series.labels.values()
        or f'"{name}"' in series.name
        or f"{name}," in f"{series.name[:-1]},"
    ]
    if len(found) != 1:
        problem = "several series match" if found else "no series of requests is named"
        choices = listed([series.name for series in found or possible])
        raise InputError(f"{problem} {shown(name)}; write one of {choices}")
    return found[0]


def _traffic(present: list[Series]) -> list[Series]:
    """The series that say most plainly that they are requests, each request being counted once."""
    for kinds in (("rate",), ("count", "counter"), ("requests",)):
        if stated := [series for series in present if series.meaning.kind in kinds]:
            return _without_overlap(stated)
    if any(series.meaning.kind != "unstated" for series in present):
        raise InputError(f"the names {_names(present)} do not show which is traffic, if any; {_CHOOSE}")
    return _without_overlap(present)


def _without_overlap(candidates: list[Series]) -> list[Series]:
    if len(candidates) == 1:
        return candidates
    totals = [series for series in candidates if not series.meaning.subject and not series.labels]
    parts = [series for series in candidates if series.meaning.subject or series.labels]
    subjects = {(series.meaning.subject, *series.labels.items()) for series in parts}
    metrics = {series.name.partition("{")[0] for series in parts if "{" in series.name}
    if len(totals) > 1 or len(subjects) < len(parts) or len(metrics) > 1:
        raise InputError(f"{_names(candidates)} may count the same requests twice; {_CHOOSE}")
    if not totals:
        return parts
    whole, of_parts = (
        sum(sum(s.points.values()) * s.meaning.factor for s in group) for group in (totals, parts)
    )
    if abs(whole - of_parts) <= 0.02 * whole:
        return parts
    if whole > of_parts and totals[0].meaning.kind != "unstated":
        return totals
    raise InputError(f"{_names(totals)} is not the sum of {_names(parts)}; {_CHOOSE}")


def _refuse_resource_use(unstated: list[Series], title: str) -> None:
    """A query drops its metric's name, so only the labels and the title can tell CPU from requests."""
    if _OTHER_TITLE.search(title) and not re.search(
        r"(?i)rps|qps|traffic|request(?!s?.?(?:lat|dur|err))", title
    ):
        raise InputError(f"the file's name says that {_names(unstated)} is not a request rate; {_NAME_IT}")
    if all(
        (POD_SUFFIX.search(series.name) or _POD_LABELS & series.labels.keys())
        and series.labels.keys() <= {*_POD_LABELS, "namespace", "instance", "job"}
        and max(series.points.values()) < _MOST_CORES
        for series in unstated
    ):
        raise InputError(
            f"{_names(unstated)} may be the CPU cores of pods, not a request rate; {_EXPORT_A_RATE}"
        )


def _refuse_unnamed_counters(chosen: list[Series]) -> None:
    """A counter that was summed has lost its name too, and would be replayed as a huge rate."""
    unsure = [s for s in chosen if s.meaning.kind not in ("rate", "counter") and not _SUMMED.search(s.name)]
    rising = [series for series in unsure if only_rises(series.arrays()[1])]
    if 2 * sum(max(one.points.values()) for one in rising) > sum(max(one.points.values()) for one in unsure):
        raise InputError(
            f"{_names(rising)} keeps rising, like a counter and not a request rate; export its rate(), "
            f"or, {_NAME_IT}"
        )


def _per_second(series: Series, warnings: list[str]) -> Series:
    kind, factor, step = series.meaning.kind, series.meaning.factor, series.step
    points = series.points
    interval = step or min(series.intervals().tolist(), default=None)
    # Panels of rates are often called "requests" or "request count", so only the values can tell.
    is_whole = kind in ("requests", "count") and not np.any((series.arrays()[1] * factor).round(6) % 1)
    is_unclear = is_whole if kind == "requests" else kind == "count" and not is_whole
    if is_unclear and interval != 1 and not _SUMMED.search(series.name):
        raise InputError(
            f"{shown(series.name)} can be a rate or a count for each interval; "
            "name it `requests per second` or `requests sum`"
        )
    if kind == "count":
        if interval is None:
            raise InputError(f"{shown(series.name)} has one count, whose interval is unknown; export more")
        factor, step = factor / interval, interval
        warnings.append(f"the values are counts for each {interval:g} s, and are divided by that")
    elif kind == "counter":
        points = _increase_per_second(series)
        warnings.append("the values are counters, so their increase per second is used")
    points = points if factor == 1 else {time: value * factor for time, value in points.items()}
    return replace(series, points=points, step=step)


def _increase_per_second(counter: Series) -> dict[float, float]:
    """As in Prometheus, a fall is a restart from zero."""
    steps = list(pairwise(sorted(counter.points.items())))
    if sum(b[1] < a[1] for a, b in steps) > max(1, len(steps) / 5):
        raise InputError(f"{shown(counter.name)} is named like a counter but often falls; {_NAME_IT}")
    rates = {a[0]: (b[1] - a[1] if b[1] >= a[1] else b[1]) / (b[0] - a[0]) for a, b in steps}
    if not counter.step or sum(rate == 0 for rate in rates.values()) < 0.3 * len(rates):
        return rates
    # A step below the scrape interval repeats each value, so a jump belongs to the flat steps before it too.
    flat: list[float] = []
    for is_flat, group in groupby(list(rates), key=lambda time: rates[time] == 0):
        times = list(group)
        if not is_flat and len(flat) * counter.step < _LONGEST_SCRAPE_INTERVAL_S:
            rates |= dict.fromkeys([*flat, times[0]], rates[times[0]] / (len(flat) + 1))
        flat = times
    return rates


def _warn_of_gaps(chosen: list[Series], warnings: list[str]) -> None:
    gap = max((s.intervals().max(initial=0) / s.step - 1 for s in chosen if s.step), default=0)
    if gap > 0.5:
        warnings.append(f"up to {gap:.0f} samples in a row are missing, which counts as no requests")
