"""Durations to draw from, for `{samples: file}`."""

import re
from pathlib import Path

from sim.importers.quantities import milliseconds, time_unit
from sim.importers.reports import find_log
from sim.importers.tables import (
    Header,
    Numbers,
    amount_and_unit,
    check_width,
    find_headers,
    is_summary,
    split,
)
from sim.importers.text import listed, open_input
from sim.schema.errors import InputError

_LATENCY = re.compile(r"(?i)latenc|duration|elapsed|service|response|took")


def read_durations(path: Path) -> list[float]:
    """Seconds: the successes of a load generator's log, or a column with a unit in its heading or cells."""
    with open_input(path) as file:
        if log := find_log(file):
            found = [ms for ms, ok in zip(log.latencies_ms, log.succeeded, strict=True) if ok]
        else:
            found = _read_column(file.plain.split("\n"))
        if not found:
            raise InputError(
                "found no durations; write one a line, such as 12.5ms, or a column named latency_ms"
            )
        return [round(ms / 1000, 12) for ms in found]


def _is_number(cell: str) -> bool:
    amount, unit = amount_and_unit(cell.removeprefix("-"))
    return bool(amount.strip(".,")) and (not unit or milliseconds(f"1{unit.lower()}") is not None)


def _read_column(lines: list[str]) -> list[float]:
    first = next(find_headers(lines, lambda cells: any(map(_is_number, cells)) and len(cells) < 200), None)
    if first is None:
        return []
    above = [
        n for n in range(1, first.line) if re.search(r"[^\W\d_]", lines[n - 1]) and lines[n - 1][:3] != "```"
    ]
    heading = lines[above[-1] - 1] if above else ""
    delimiter = first.delimiter
    if delimiter == " " and _is_number(lines[first.line - 1].strip()):
        delimiter = ";"  # one column, of cells such as `12 ms`
    if delimiter == "," and "," not in heading and _is_number(lines[first.line - 1].strip()):
        delimiter = ";"  # one column, with decimal commas
    cells = split(lines[first.line - 1], delimiter)
    headings = split(heading.lstrip("# "), delimiter)
    header = Header(first.line, headings if len(headings) == len(cells) else [""] * len(cells), delimiter)
    rows = [
        row for row in header.rows(lines, first.line) if row[1] != header.cells and not is_summary(row[1])
    ]
    column, numbers = _choose(header, cells), Numbers(header, rows)
    unit, found = time_unit(header.cells[column]), []
    for row in rows:
        check_width(header, row)
        if (value := numbers.duration_ms(row, column, unit, "latency")) is not None:
            found.append(value)
    return found


def _choose(header: Header, cells: list[str]) -> int:
    numeric = [column for column, cell in enumerate(cells) if _is_number(cell)]
    timed = [
        c
        for c, cell in enumerate(cells)
        if time_unit(header.cells[c]) or (c in numeric and amount_and_unit(cell)[1])
    ]
    named = [c for c in timed or numeric if _LATENCY.search(header.cells[c])]
    choice = named or timed or numeric
    if len(choice) == 1:
        return choice[0]
    if not timed:
        raise InputError(
            "these numbers have no unit; add a header line that names the column of durations latency_ms "
            "(or _us, _s), or write units in its cells",
            line=header.line,
        )
    names = listed([header.cells[column] or cells[column] for column in choice])
    raise InputError(f"several columns hold durations ({names}); keep one", line=header.line)
