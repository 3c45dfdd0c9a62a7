"""CSV with a column of times: a column for each series, or a row for each point."""

import re

from sim.importers.quantities import decimal_mark
from sim.importers.rates.series import Rates
from sim.importers.rates.times import looks_like_time, read_times
from sim.importers.reports.headings import read_heading, time_unit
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
from sim.importers.text import listed
from sim.schema.errors import InputError

_TIME_HEADING = re.compile(
    r"(?i)\W*_?(?:time ?_?stamp|date ?_?time|time|date|ts|t|epoch|unix ?_?time|elapsed|offset"
    r"|seconds?|minutes?|hours?)"
    r"(?:[ _]*+[(\[]?(?:s|ms|sec|seconds|min|minutes|h|hours|utc|local|unix|epoch|iso)[)\]]?)?"
)
_RATE_UNIT = re.compile(
    r"([kKM]|Mil)? ?(?:(?:req|reqs|requests|ops|c|r)? ?/ ?(s|sec|m|min|h)|(?:req|r|q|o|c)p([sm]))?"
)
_PER = {"m": 60, "min": 60, "h": 3600}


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


def read_csv(lines: list[str]) -> Rates | None:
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
    labels = [column for column in others if filled[column] and column not in values]
    kept = _rate_columns(header, values)
    if not kept:
        raise InputError("no column beside the time holds request rates; add one", line=header.line)
    rates = Rates("grafana" if header.cells[timed[0]] == "Time" else "prometheus", "csv", {})
    if any(header.cells[column].lower().strip("_") == "value" for column in kept):
        labels = [column for column in others if filled[column] and column not in kept]
    elif left_out := [header.cells[column] for column in values if column not in kept]:
        rates.warnings.append(f"these columns are not rates to add up, and are left out: {listed(left_out)}")
    if empty := sum(len(rows) - len(filled[column]) for column in kept):
        rates.warnings.append(f"cells with no value add nothing to the sum: {empty} in all")
    _fill(rates, header, rows, _times(header, rows, timed), kept, labels)
    return rates


def _rate_columns(header: Header, numeric: list[int]) -> list[int]:
    """Of the columns of numbers, those that say they are rates; or else all that do not say otherwise."""
    names = {column: header.cells[column].lower().strip("_") for column in numeric}
    meanings = {column: read_heading(header.cells[column]).meaning or "" for column in numeric}
    stated = [c for c in numeric if names[c] == "value" or meanings[c] in ("rps", "rate")]
    possible = [c for c in numeric if not meanings[c].endswith("_ms")]
    return stated or [c for c in possible if names[c] not in ("total", "sum")] or possible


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
