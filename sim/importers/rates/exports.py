"""CSV with a column of times: a column for each series, or a row for each point."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import filterfalse, islice

import numpy as np

from sim.importers.rates.names import Meaning, read_name
from sim.importers.rates.series import Export, Series, regular_step
from sim.importers.rates.times import TIME_HEADING, is_date, looks_like_time, read_times
from sim.importers.tables import (
    Header,
    Numbers,
    Row,
    amount_and_unit,
    cell_at,
    check_width,
    find_headers,
    is_missing,
    key_of,
)
from sim.schema.errors import InputError

_RATE_UNIT = re.compile(
    r"([kKM]|Mil)? ?(?:(?:req|reqs|requests|ops|c|r)? ?/ ?(s|sec|m|min|h)|(?:req|r|q|o|c)p([sm]))?"
)
_SECONDS_PER = {"m": 60, "min": 60, "h": 3600}
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "Mil": 1e6}
_ORIGIN_HEADING = re.compile(
    r"(?:pod|container|node|instance|host|service|app|function|revision|namespace|route|path|handler)(?:name)?"
    r"|group"
)
_CLOUDWATCH_STATISTIC = re.compile(r"\b(?:Sum|Average|Maximum|Minimum)\b")
_NUMERIC_LABELS = ("code", "status", "statuscode", "responsecode", "le", "quantile")
_ROWS_TO_JUDGE = 2000


def _is_amount(cell: str) -> bool:
    amount, unit = amount_and_unit(cell.removeprefix("-"))
    return bool(amount) and not re.search(r"[\d:]", unit) and amount.count(".") < 3


def _find_header(lines: list[str]) -> tuple[Header, int] | None:
    """The headings, made up if there are none, and the line of the first row."""

    def named(cells: list[str]) -> int:
        return len([cell for cell in cells if cell]) > 1 and any(map(TIME_HEADING.fullmatch, cells))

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
        for cells in above[:-1]:  # CloudWatch has several rows of headings, and one names the statistic
            found = [" ".join(_CLOUDWATCH_STATISTIC.findall(cell)) for cell in cells[1:]]
            names = [f"{name} {statistic}".strip() for name, statistic in zip(names, found, strict=True)]
        return Header(first.line, ["time", *names], first.delimiter), first.line
    return None


def read_csv(lines: list[str], also: Collection[str] = ()) -> Export | None:
    """None if the lines hold no table with a column of times. `also`: the keys of other columns to read."""
    if (start := _find_header(lines)) is None:
        return None
    header, first = start
    timed = [column for column, cell in enumerate(header.cells) if TIME_HEADING.fullmatch(cell)]
    rows = _rows(header, lines, first, timed[0])
    header = _with_units_row(header, lines[: rows[0][0] - 1], first)
    split_in_two = [header.cells[column].lower() for column in timed[:2]] == ["date", "time"]
    cells = [
        (line, f"{row[timed[0]]} {row[timed[1]]}" if split_in_two else row[timed[0]]) for line, row in rows
    ]
    times = read_times(cells, header.cells[timed[0]], header.delimiter)
    values, labels = _value_and_label_columns(header, rows, timed, times)
    export = Export("grafana" if header.cells[timed[0]] == "Time" else "prometheus", "csv")
    numbers = Numbers(header, rows)
    groups = _grouped(times, rows, labels)
    for column in values:
        for key, group in groups.items():
            series = _described(header, column, dict(zip(labels, key, strict=True)), len(values) > 1)
            series.meaning = Meaning("doubtful") if key_of(series.name) in also else series.meaning
            _fill(series, numbers, column, *group)
            export.series.append(series)
    # Between the rows of a profile that a person wrote, the rate holds. An export omits idle steps.
    if len(groups) * len(values) > 1 or is_date(cells[0][1]):
        _set_steps(export.series, is_date(cells[0][1]) or len(groups) > 1, len(set(times)))
    return export


def _rows(header: Header, lines: list[str], first: int, time_column: int) -> list[Row]:
    has_digit = re.compile(r"\d").search
    rows = [row for row in header.rows(lines, first) if has_digit(cell_at(row[1], time_column))]
    if len(rows) > 1 and not any(_is_amount(cell) or looks_like_time(cell) for cell in rows[-1][1]):
        rows.pop()  # a note below the table
    if not rows:
        raise InputError("this table has headings but no rows; it may be cut off", line=header.line)
    for row in rows:
        if len(row[1]) != len(header.cells):
            check_width(header, row)
    return rows


def _with_units_row(header: Header, lines_above_data: list[str], first: int) -> Header:
    """A row of units under the headings is part of them."""
    for _, cells in header.rows(lines_above_data, first):
        if len(cells) == len(header.cells):
            joined = [
                f"{h} ({unit})" if h and unit else h for h, unit in zip(header.cells, cells, strict=True)
            ]
            return replace(header, cells=joined)
    return header


def _value_and_label_columns(
    header: Header, rows: list[Row], timed: list[int], times: list[float]
) -> tuple[list[int], list[int]]:
    keys = [key_of(cell) for cell in header.cells]
    values, labels = [], []
    repeats = len(set(times)) < len(times)
    for column, heading in enumerate(header.cells):
        if not heading or column in timed:
            continue
        cells = (row[column] for _, row in rows)
        filled = list(islice(filterfalse(is_missing, cells), _ROWS_TO_JUDGE))
        is_numeric = 2 * sum(map(_is_amount, filled)) >= len(filled) and keys[column] not in _NUMERIC_LABELS
        if "value" in keys and keys[column] != "value" and read_name(heading).kind != "rate":
            is_numeric = False
        if filled and is_numeric:
            values.append(column)
        elif filled and (repeats or _tells_series_apart(keys[column], rows, column, times)):
            labels.append(column)
    if not values:
        raise InputError("no column beside the time holds request rates; add one", line=header.line)
    return values, labels


def _tells_series_apart(key: str, rows: list[Row], column: int, times: list[float]) -> bool:
    """Where no two rows share a time: whether the column names series, and is not a remark on each row."""
    if _ORIGIN_HEADING.fullmatch(key) or key in ("le", "quantile", "metric", "name", "series"):
        return True
    by_label: dict[str, list[float]] = {}
    for time, (_, cells) in zip(times, rows, strict=True):
        by_label.setdefault(cells[column], []).append(time)
    intervals = [np.diff(sorted(each)) for each in by_label.values()]
    return all(len(each) > 1 and regular_step(each) for each in intervals)


def _grouped(
    times: list[float], rows: list[Row], labels: list[int]
) -> dict[tuple[str, ...], tuple[list[float], list[Row]]]:
    """The times and rows of each combination of labels."""
    if not labels:
        return {(): (times, rows)}
    groups: dict[tuple[str, ...], tuple[list[float], list[Row]]] = defaultdict(lambda: ([], []))
    for time, row in zip(times, rows, strict=True):
        group = groups[tuple([row[1][column] for column in labels])]
        group[0].append(time)
        group[1].append(row)
    return groups


def _described(header: Header, column: int, cells: dict[int, str], is_one_of_several: bool) -> Series:
    """The empty series of a column, for the rows that have these `cells` in their label columns."""
    heading = described = header.cells[column]
    name = heading if header.cells.count(heading) == 1 else f"{heading} ({column + 1})"
    if label := " ".join(cells.values()).strip():
        name = f"{label} {name}" if is_one_of_several else label
    labels = {key_of(header.cells[c]): text for c, text in cells.items()}
    is_histogram = labels.get("le") or labels.get("quantile")
    if read_name(heading).kind == "unstated":  # as under `value`, where a label may be the metric's name
        words = [labels.pop(key) for key in list(labels) if not _ORIGIN_HEADING.fullmatch(key)]
        described = " ".join(words if key_of(heading) == "value" else [*words, heading])
    if selector := re.search(r"\{(.*)\}", described):
        labels |= dict(re.findall(r'(\w+) ?[=:] ?"?([^",}]*)', selector[1]))
    return Series(name, Meaning("other") if is_histogram else read_name(described), labels)


def _fill(series: Series, numbers: Numbers, column: int, times: list[float], rows: list[Row]) -> None:
    """Reads the series' cells. A unit in a cell outranks the heading's."""
    points, has_units = series.points, False
    first = next((cell for _, cells in rows if not is_missing(cell := cells[column])), "")
    if series.meaning.kind == "other" or (
        _is_amount(first) and not _RATE_UNIT.fullmatch(amount_and_unit(first)[1])
    ):
        series.meaning, series.points = Meaning("other"), {times[0]: 0}  # its values do not matter
        return
    for time, row, value in zip(times, rows, numbers.read_simple(rows, column), strict=True):
        if value is None:
            if not (read := numbers.read(row, column)):
                continue
            if not (unit := _RATE_UNIT.fullmatch(read[1])):
                raise numbers.problem(row, column, "is not a request rate; export one in requests a second")
            value = read[0] * _MULTIPLES.get(unit[1], 1)
            if per := unit[2] or unit[3]:
                value, has_units = value / _SECONDS_PER.get(per, 1) / series.meaning.factor, True
        if points.setdefault(time, value) != value:
            raise InputError(
                "this row has the time of an earlier one, as when a spreadsheet rounds times "
                "or the clocks go back; export again with Unix times, or with seconds and a time zone",
                line=row[0],
            )
    if has_units and series.meaning.kind != "doubtful":
        series.meaning = replace(series.meaning, kind="rate")


def _set_steps(all_series: list[Series], is_sampled: bool, instants: int) -> None:
    """`is_sampled`: a missing row is a missing sample. Otherwise only an empty cell is."""
    intervals = [series.intervals() for series in all_series]
    common = regular_step(np.concatenate(intervals))
    for series, own in zip(all_series, intervals, strict=True):
        if is_sampled or len(series.points) < instants:
            series.step = (regular_step(own) if len(own) > 1 else None) or common
