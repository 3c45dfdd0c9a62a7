"""Request rates over time: Prometheus answers, Grafana exports, and any CSV of time and rate."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from typing import Any

from pydantic import JsonValue

from sim.importers.documents import (
    Object,
    at,
    find_documents,
    list_at,
    number_at,
    object_at,
    objects,
    text_at,
)
from sim.importers.figures import decimal_mark, tidy
from sim.importers.reports.headings import time_unit
from sim.importers.tables import (
    Header,
    Numbers,
    Row,
    amount_and_unit,
    cell_at,
    check_width,
    find_headers,
    is_missing,
)
from sim.importers.text import Source, listed, open_source, shown
from sim.importers.times import looks_like_time, read_times
from sim.schema.errors import InputError

Series = dict[float, float]
"""Rates by time."""

_TIME_HEADING = re.compile(
    r"(?i)\W*_?(?:time ?_?stamp|date ?_?time|time|date|ts|t|epoch|unix ?_?time|elapsed|offset"
    r"|seconds?|minutes?|hours?)"
    r"(?:[ _]*+[(\[]?(?:s|ms|sec|seconds|min|minutes|h|hours|utc|local|unix|epoch|iso)[)\]]?)?"
)
_RATE_UNIT = re.compile(
    r"([kKM]|Mil)? ?(?:(?:req|reqs|requests|ops|c|r)? ?/ ?(s|sec|m|min|h)|(?:req|r|q|o|c)p([sm]))?"
)
_PER = {"m": 60, "min": 60, "h": 3600}
_COUNTER = re.compile(r"[\w:]+_(?:total|count)(?:\{.*\})?")


@dataclass
class Rates:
    tool: str
    format: str
    series: dict[str, Series]
    warnings: list[str] = field(default_factory=list)

    def trace(self, name: str | None = None) -> list[tuple[float, float]]:
        """Seconds from the first point, and the rate of one series or of all together."""
        chosen = list(self.series) if name is None else self._matching(name)
        summed: Series = {}
        for series in chosen:
            for time, rate in self.series[series].items():
                summed[time] = summed.get(time, 0.0) + rate
        if len(summed) < 2:
            raise InputError("a trace needs rates at two times or more; export a longer range")
        start = min(summed)
        return [(round(time - start, 3), tidy(summed[time])) for time in sorted(summed)]

    def _matching(self, name: str) -> list[str]:
        found = (
            [name]
            if name in self.series
            else [s for s in self.series if f'"{name}"' in s or f"{name}," in f"{s[:-1]},"]
        )
        if len(found) != 1:
            problem = "several series match" if found else "no series is named"
            raise InputError(f"{problem} {shown(name)}; write one of {listed(found or list(self.series))}")
        return found

    def figures(self) -> dict[str, float]:
        """Of the sum of the series."""
        times, rates = zip(*self.trace(), strict=True)
        return {
            "series": len(self.series),
            "step_s": round(median(later - earlier for earlier, later in pairwise(times)), 3),
            "points": len(times),
            "duration_s": times[-1],
            "mean_value": fmean(rates),
            "max_value": max(rates),
        }

    def as_json(self) -> dict[str, JsonValue]:
        described: dict[str, JsonValue] = {"tool": self.tool, "format": self.format, **self.figures()}
        return described | {"names": [*self.series], "warnings": [*self.warnings]}


def read_trace(path: Path, series: str | None = None) -> list[tuple[float, float]]:
    """Seconds from 0 and requests a second, of the named series or else of the sum of all."""
    with open_source(path) as source:
        if rates := find_rates(source):
            return rates.trace(series)
        raise InputError(
            "found no rates over time; use a Prometheus query_range answer, a Grafana CSV export, "
            "or a CSV with the headings time and rate"
        )


def find_rates(source: Source) -> Rates | None:
    """None if the file does not look like a series; raises InputError if it does and cannot be read."""
    documents = find_documents(source.plain)
    answers = [found for _, document in documents.found for _, found in objects(document)]
    if documents.broken and source.plain.lstrip()[0] in "{[":
        raise documents.broken
    rates = _read_answers(answers) or _read_csv(source.plain.split("\n"))
    if rates:
        _check(rates)
    return rates


def _check(rates: Rates) -> None:
    for name, series in rates.series.items():
        points = sorted(series.items())
        steps = list(pairwise(points))
        if _COUNTER.fullmatch(name) and steps and sum(b[1] < a[1] for a, b in steps) <= len(steps) / 10:
            # As in Prometheus, a fall is a restart from zero.
            rates.series[name] = {
                a[0]: (b[1] - a[1] if b[1] >= a[1] else b[1]) / (b[0] - a[0]) for a, b in steps
            }
            rates.warnings.append(f"{shown(name)} is a counter, so its increase per second is used")
        elif len(steps) >= 10 and all(b[1] > a[1] for a, b in steps):
            rates.warnings.append(
                f"{shown(name)} only ever rises; if it is a counter, export its rate() instead"
            )
    times = [time for time, _ in rates.trace()]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    if max(gaps) > 2.5 * median(gaps):
        rates.warnings.append(
            f"it has gaps of up to {max(gaps):g} s, through which the rate before them holds"
        )


def _add(found: dict[str, Series], name: str, series: Series) -> None:
    found[name if name not in found else f"{name} ({len(found) + 1})"] = series


def _labelled(labels: Object) -> str:
    pairs = ",".join(f'{key}="{value}"' for key, value in labels.items() if key != "__name__")
    return (text_at(labels, "__name__") or "") + (f"{{{pairs}}}" if pairs else "") or "value"


def _points(pairs: Any, seconds_per_unit: float) -> Series:
    read = (
        (number_at(pair[0]), number_at(pair[1]))
        for pair in pairs
        if isinstance(pair, list | tuple) and len(pair) == 2
    )
    return {round(t * seconds_per_unit, 3): rate for t, rate in read if t is not None and rate is not None}


def _read_answers(answers: list[Object]) -> Rates | None:
    found: dict[str, Series] = {}
    tool, kind = "prometheus", "query_range"
    for answer in answers:
        if at(answer, "status") == "error" and "errorType" in answer:
            raise InputError(f"Prometheus answered with an error: {shown(str(at(answer, 'error')), 200)}")
        if at(answer, "resultType") in ("vector", "scalar"):
            raise InputError(
                "this Prometheus answer is for a single instant; ask /api/v1/query_range instead"
            )
        if at(answer, "resultType") == "matrix" and not list_at(answer, "result"):
            raise InputError("this Prometheus answer holds no series; check the query and its time range")
        if "metric" in answer and list_at(answer, "values"):
            _add(found, _labelled(object_at(answer, "metric")), _points(answer["values"], 1))
        columns = [column for column in list_at(answer, "data", "values") if isinstance(column, list)]
        for described, column in zip(list_at(answer, "schema", "fields")[1:], columns[1:], strict=False):
            tool, kind = "grafana", "data-frames"
            name = text_at(described, "config", "displayNameFromDS") or _labelled(
                object_at(described, "labels")
            )
            _add(found, name, _points(zip(columns[0], column, strict=False), 1e-3))
    return Rates(tool, kind, found) if found else None


def _is_amount(cell: str) -> bool:
    amount, unit = amount_and_unit(cell.removeprefix("-"))
    return bool(amount) and not re.search(r"[\d:]", unit) and amount.count(".") < 3


def _find_header(lines: list[str]) -> tuple[Header, int] | None:
    """The headings, made up if there are none, and the line of the first row."""

    def named(cells: list[str]) -> int:
        return len([cell for cell in cells if cell]) > 1 and any(
            _TIME_HEADING.fullmatch(cell) for cell in cells
        )

    def dated(cells: list[str]) -> int:
        return (
            len(cells) > 1
            and looks_like_time(cells[0])
            and all(_is_amount(c) or is_missing(c) for c in cells[1:])
        )

    if header := next((found for found in find_headers(lines[:50], named) if found.delimiter != " "), None):
        return header, header.line + 1
    if first := next(find_headers(lines[:50], dated), None):
        above = [
            cells for line, cells in first.rows(lines[: first.line - 1], 1) if len(cells) == len(first.cells)
        ]
        names = above[-1][1:] if above else [f"column {n + 1}" for n in range(1, len(first.cells))]
        return Header(first.line, ["time", *names], first.delimiter), first.line
    return None


def _read_csv(lines: list[str]) -> Rates | None:
    if (start := _find_header(lines)) is None:
        return None
    header, first = start
    timed = [column for column, cell in enumerate(header.cells) if _TIME_HEADING.fullmatch(cell)]
    rows = [row for row in header.rows(lines, first) if re.search(r"\d", cell_at(row[1], timed[0]))]
    if len(rows) > 1 and not any(_is_amount(cell) or looks_like_time(cell) for cell in rows[-1][1]):
        rows.pop()  # a note below the table
    if not rows:
        raise InputError("this table has headings but no rows; it may be cut off", line=header.line)
    for row in rows:
        check_width(header, row)
    others = [column for column, cell in enumerate(header.cells) if cell and column not in timed]
    filled = {c: [cells[c] for _, cells in rows if not is_missing(cells[c])] for c in others}
    values = [c for c in others if filled[c] and 2 * sum(map(_is_amount, filled[c])) >= len(filled[c])]
    named_value = [column for column in values if header.cells[column].lower().strip("_") == "value"]
    values = named_value or values
    labels = [column for column in others if filled[column] and column not in values]
    if not values:
        raise InputError("no column beside the time holds numbers; add one of rates", line=header.line)
    is_grafana = header.cells[timed[0]] == "Time"
    rates = Rates("grafana" if is_grafana else "prometheus", "csv", {})
    _fill(rates, header, rows, _times(header, rows, timed), values, labels)
    return rates


def _times(header: Header, rows: list[Row], timed: list[int]) -> list[float]:
    split_in_two = [header.cells[column].lower() for column in timed[:2]] == ["date", "time"]
    cells = [(line, " ".join(row[c] for c in timed[: 1 + split_in_two])) for line, row in rows]
    marks = {decimal_mark(text) for _, text in cells} - {None}
    mark = "," if marks == {","} or (not marks and header.delimiter == ";") else "."
    return [round(time, 3) for time in read_times(cells, time_unit(header.cells[timed[0]]), mark)]


def _fill(
    rates: Rates, header: Header, rows: list[Row], times: list[float], values: list[int], labels: list[int]
) -> None:
    numbers = Numbers(header, rows)
    names = {c: h if header.cells.count(h := header.cells[c]) == 1 else f"{h} ({c + 1})" for c in values}
    per_minute = {c: bool(re.search(r"(?i)\brpm\b|(?:/|per[ _])min", header.cells[c])) for c in values}
    for row, time in zip(rows, times, strict=True):
        label = " ".join(row[1][column] for column in labels)
        for column in values:
            if (read := numbers.read(row, column)) is None:
                continue
            if not (unit := _RATE_UNIT.fullmatch(read[1])):
                raise numbers.problem(row, column, "is not a request rate; export one in requests a second")
            per = _PER.get(unit[2] or unit[3] or ("m" if per_minute[column] else "s"), 1)
            rate = read[0] * {None: 1, "M": 1e6, "Mil": 1e6}.get(unit[1], 1e3) / per
            name = label if label and len(values) == 1 else f"{label} {names[column]}".strip()
            if rates.series.setdefault(name, {}).setdefault(time, rate) != rate:
                raise InputError(
                    "this row has the time of an earlier one, as when a spreadsheet rounds times "
                    "or the clocks go back; export again with Unix times, or with seconds and a time zone",
                    line=row[0],
                )
