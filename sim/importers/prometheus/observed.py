"""A history as one CSV: each function's rate, to replay, and what happened, to draw over the timeline."""

import csv
import io
from collections.abc import Iterable, Mapping
from functools import reduce
from pathlib import Path

import numpy as np

from sim.importers.prometheus.history import Component, History
from sim.importers.prometheus.telemetry import OUTERMOST_FIRST
from sim.importers.rates.exports import read_csv
from sim.importers.rates.series import Array
from sim.importers.tables import key_of
from sim.importers.text import open_input
from sim.schema.errors import InputError

COLUMNS = ("failures", "mean_ms", "ready_pods", "proxy_cpu_cores")
"""Named as in a timeline, whose `rps` is the sum of the functions' columns."""
_EVERY_REQUEST = 0.95


def rate_heading(function: str) -> str:
    return f"rps{{function={function}}}"


def _sum(columns: Iterable[Array | None]) -> Array | None:
    """None unless every function has the column."""
    listed = list(columns)
    known = [np.nan_to_num(each) for each in listed if each is not None]
    return np.sum(known, axis=0) if len(known) == len(listed) else None


def _seconds(function: Component) -> Array | None:
    """The time that requests spent in each second, from the outermost vantage that saw them all."""
    found = [
        np.where(timings.requests >= _EVERY_REQUEST * function.requests, timings.seconds, np.nan)
        for timings in map(function.timings, OUTERMOST_FIRST)
        if timings and timings.seconds is not None
    ]
    return reduce(lambda outer, inner: np.where(np.isnan(outer), inner, outer), found) if found else None


def observed_csv(history: History, functions: Mapping[str, Component]) -> str:
    rates = {rate_heading(name): function.requests for name, function in functions.items()}
    total, seconds = np.sum(list(rates.values()), axis=0), _sum(map(_seconds, functions.values()))
    columns = (
        _sum(function.failures for function in functions.values()),
        None if seconds is None else 1000 * seconds / np.where((total > 0) & (seconds > 0), total, np.nan),
        _sum(function.pods for function in functions.values()),
        history.proxy.cores(),
    )
    table = rates | {name: each for name, each in zip(COLUMNS, columns, strict=True) if each is not None}
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["time", *table])
    times = np.datetime_as_string(history.steps.edges[:-1].astype("datetime64[s]"), timezone="UTC")
    for time, row in zip(times, np.column_stack(list(table.values())).tolist(), strict=True):
        writer.writerow([time, *("" if np.isnan(value) else f"{round(value, 6):.5g}" for value in row)])
    return text.getvalue()


def read_observed(path: Path) -> dict[str, list[float | None]]:
    """Columns as in a timeline. `time_s` is the middle of each step, counted from the first row."""
    names = {key_of(name): name for name in COLUMNS}
    with open_input(path) as file:
        export = read_csv(file.plain.split("\n"), also=names)
        series = export.series if export else []
        rates = [each.points for each in series if each.meaning.kind == "rate"]
        times = sorted({time for points in rates for time in points})
        if len(times) < 2:
            raise InputError(f"found no history; write a CSV with time, rps and any of {', '.join(COLUMNS)}")
        others = {names[key_of(each.name)]: each for each in series if key_of(each.name) in names}
        for name, each in others.items():
            if each.meaning.kind == "other":
                raise InputError(f"the cells under {name} have units; write bare numbers")
    half_step = (times[1] - times[0]) / 2
    return {
        "time_s": [time - times[0] + half_step for time in times],
        "rps": [sum(points.get(time, 0.0) for points in rates) for time in times],
        **{name: list(map(each.points.get, times)) for name, each in others.items()},
    }
