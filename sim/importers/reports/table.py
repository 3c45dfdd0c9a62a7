"""A plain table of load against results, as CSV or pasted Markdown. Each row is a run."""

import math
import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from pydantic import JsonValue

from sim.importers.conventions import TOOLS
from sim.importers.quantities import ratio, rounded, tidy, whole
from sim.importers.rates.series import regular_step
from sim.importers.rates.times import TIME_HEADING, read_times
from sim.importers.reports.headings import Heading, read_heading
from sim.importers.reports.run import LATENCIES, Run
from sim.importers.tables import (
    Header,
    Numbers,
    Row,
    cell_at,
    check_width,
    find_headers,
    is_missing,
    is_summary,
)
from sim.importers.text import listed, shown
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.metrics import METRICS

_TIMES = ("duration", "warmup", "timeout", "thinkTime")
_RESULTS = {*METRICS, "success"}
_SUFFIX = re.compile(
    r"([kKM](?![a-zA-Z]))? ?"
    r"(?i:%|rps|qps|tps|(?:req|reqs|requests|r)? ?/ ?s(?:ec)?|vus?|users?|clients?|conn\w*)?"
    r"(?: ?\([^()]*\))?"
)
_MOST_DATED_TESTS = 20
_LONGEST_SAMPLING_STEP_S = 60
_DAY_S = 86_400
_TRAILING_WORD = re.compile(r"(?i)latency(?:\(\w+\))?|time|rate|ratio|%|[(\[].*[)\]]|ms")
_LOAD_LEVEL = re.compile(r"(?i)\d[\d,.]*+k? ?(?:vus?|users?|clients?|conn\w*|rps|qps|req/s)")


def _score(cells: list[str]) -> int:
    if len(cells) < 2 or len(cells) > 200:
        return 0
    meanings = [meaning for cell in cells if (meaning := read_heading(cell).meaning)]
    results = _RESULTS.intersection(meanings)
    loads = [meaning for meaning in meanings if meaning in ("clients", "rate") or "." in meaning]
    is_table = (loads and results) or (
        results & {"rps", "goodput"} and any("_ms" in name for name in results)
    )
    return len(meanings) if is_table else 0


def read_csv(text: str) -> Iterator[Run]:
    lines = text.split("\n")
    found = map(_rejoined, find_headers(lines, _score))
    headers = [header for header in found if not _is_prose(header, lines)]
    for header, end in zip(headers, [*(header.line - 1 for header in headers[1:]), len(lines)], strict=False):
        if _is_time_series(header, list(islice(header.rows(lines[:end]), 2 * _MOST_DATED_TESTS))):
            continue
        rows = header.rows(lines[:end])
        if " " in header.delimiter:  # any line splits at spaces, so the first stray one ends it
            rows = _until_prose(rows)
        kept = [row for row in rows if _holds_numbers(row[1])]
        if kept:
            yield from _read_table(header, kept)
        elif len(headers) == 1:
            raise InputError("this table has no rows of numbers; it may be cut off", line=header.line)
    end = 0
    for header in () if headers else find_headers(lines, _score_sideways):
        if header.line > end and (kept := [row for row in header.rows(lines) if _holds_numbers(row[1][1:])]):
            end = kept[-1][0]
            yield from _read_sideways(header, kept)


def _is_time_series(header: Header, rows: list[Row]) -> bool:
    """Whether the rows follow one load over time, and are not separate tests that are dated."""
    column = next((c for c, cell in enumerate(header.cells) if TIME_HEADING.fullmatch(cell)), None)
    rows = [row for row in rows if _holds_numbers(row[1])]
    if column is None or len(rows) < 2:
        return False
    if len(rows) > _MOST_DATED_TESTS and column == 0 and header.cells[0].lower() != "date":
        return True
    cells = [(line, cell_at(row, column)) for line, row in rows]
    try:
        times = read_times(cells, header.cells[column], header.delimiter)
    except InputError:
        return cells[0][1].startswith(("0:00", "00:00"))
    intervals = [later - earlier for earlier, later in pairwise(times)]
    if min(intervals) < 0 or not any(intervals):
        return False
    starts_at_zero = not re.search("[1-9]", cells[0][1])
    step = regular_step(intervals) or math.inf
    meanings = [read_heading(cell).meaning or "" for cell in header.cells]
    if "clients" in meanings:
        return starts_at_zero or (len(rows) > 2 and step <= _LONGEST_SAMPLING_STEP_S)
    return starts_at_zero or step < _DAY_S or not any(name.endswith("_ms") for name in meanings)


def _until_prose(rows: Iterator[Row]) -> Iterator[Row]:
    return takewhile(lambda row: 2 * sum(cell[:1].isdigit() for cell in row[1]) >= len(row[1]), rows)


def _rejoined(header: Header) -> Header:
    """A table copied from a web page has one space between cells, and also inside `P95 latency (ms)`."""
    if header.delimiter != " ":
        return header
    cells = header.cells[:1]
    for word in header.cells[1:]:
        if _TRAILING_WORD.fullmatch(word) and read_heading(f"{cells[-1]} {word}").meaning:
            cells[-1] += f" {word}"
        else:
            cells.append(word)
    return Header(header.line, cells, " ")


def _score_sideways(cells: list[str]) -> int:
    return len(cells) if len(cells) > 1 and all(_LOAD_LEVEL.fullmatch(cell) for cell in cells[1:]) else 0


def _read_sideways(header: Header, rows: list[Row]) -> Iterator[Run]:
    """A column for each load, as in `| Metric | 10 VUs | 50 VUs |`, and a row for each metric."""
    load = "clients" if re.search("(?i)vu|user|client|conn", header.cells[1]) else "rate"
    upright = Header(header.line, [load, *(cells[0] for _, cells in rows)], header.delimiter)
    if _score(upright.cells):
        for row in rows:
            check_width(header, row)
        columns = zip(header.cells, *(cells for _, cells in rows), strict=False)
        yield from _read_table(upright, [(header.line, list(cells)) for cells in columns][1:])


def _is_prose(header: Header, lines: list[str]) -> bool:
    """Whether the headings are a sentence, or a row of CSV, that was split in the wrong places."""
    if header.delimiter == " " and re.search("[A-Za-z][,;][A-Za-z]", " ".join(header.cells)):
        return True
    unknown = sum(read_heading(cell).meaning is None for cell in header.cells if cell)
    if not unknown or header.delimiter in "|\t":
        return False
    below = next(header.rows(lines[: header.line + 5]), (0, []))[1]
    if header.delimiter.isspace():
        return len(below) != len(header.cells) or 2 * unknown > len(below) or not _holds_numbers(below)
    return 2 * unknown >= len(header.cells) and len(below) != len(header.cells)


def _holds_numbers(cells: list[str]) -> bool:
    """Whether the row is one of results, and not a note or a spreadsheet's totals."""
    return any(re.match(r"[~≈<>+-]? ?\.?\d", cell) for cell in cells) and not is_summary(cells)


def _read_table(header: Header, rows: list[Row]) -> Iterator[Run]:
    columns: dict[str, tuple[int, Heading]] = {}
    unused = []
    for column, cell in enumerate(header.cells):
        heading = read_heading(cell)
        if heading.meaning in columns and heading.meaning != "name":
            other = header.cells[columns[heading.meaning or ""][0]]
            raise InputError(
                f"{shown(other)} and {shown(cell)} both mean {heading.meaning}; rename or remove one",
                line=header.line,
            )
        if heading.meaning:
            columns.setdefault(heading.meaning, (column, heading))
        elif cell:
            unused.append(cell)
    numbers = Numbers(header, rows)
    for row in rows:
        check_width(header, row)
        run = _RowReader(numbers, row, columns).run()
        if unused and row is rows[0]:
            run.warnings.append(f"these columns were not understood and are left out: {listed(unused)}")
        yield run


class _RowReader:
    def __init__(self, numbers: Numbers, row: Row, columns: dict[str, tuple[int, Heading]]) -> None:
        self._numbers, self._row = numbers, row
        self._columns = {name: at for name, at in columns.items() if not is_missing(cell_at(row[1], at[0]))}

    def run(self) -> Run:
        run = Run("table", "table", self._row[0], self._text("name"))
        if (tool := (self._text("tool") or "").lower()) in TOOLS:
            run.convention = tool
        elif tool:
            run.warnings.append(
                f"{shown(tool)} is no known tool, so the results have the simulator's meanings"
            )
        for name in self._columns:
            if "." in name:
                run.setup[name] = self._setting(name)
            elif name in LATENCIES:
                setattr(run, name, self._milliseconds(name))
            elif name in METRICS and name not in ("requests", "failures", "rps", "error_ratio"):
                value = self._milliseconds(name) if name.endswith("_ms") else self._number(name)
                run.metrics[name] = value or 0.0
        run.requests, run.rps = whole(self._number("requests")), self._number("rps")
        self._read_errors(run)
        self._read_load(run)
        return run

    def _text(self, name: str) -> str | None:
        return self._row[1][self._columns[name][0]] if name in self._columns else None

    def _problem(self, name: str, advice: str) -> InputError:
        return self._numbers.problem(self._row, self._columns[name][0], advice)

    def _number(self, name: str) -> float | None:
        read = self._numbers.read(self._row, self._columns[name][0]) if name in self._columns else None
        if read is None:
            return None
        suffix = _SUFFIX.fullmatch(read[1])
        if not suffix or (
            "%" in read[1].partition("(")[0] and name in ("rps", "rate", "clients", "requests")
        ):
            raise self._problem(name, "is not a plain number; write one")
        return tidy(read[0] * {None: 1, "M": 1e6}.get(suffix[1], 1e3))

    def _milliseconds(self, name: str) -> float | None:
        if name not in self._columns:
            return None
        column, heading = self._columns[name]
        value = self._numbers.duration_ms(self._row, column, heading.ms_per_unit, name.removesuffix("_ms"))
        return None if value is None else tidy(value)

    def _setting(self, name: str) -> JsonValue:
        text = self._text(name) or ""
        if re.fullmatch(r"-?\d{1,15}", text):
            return int(text)
        if re.fullmatch(r"[\d.,]+", text):
            return self._number(name)
        return {"true": True, "false": False}.get(text.lower(), text)

    def _is_percent(self, name: str) -> bool:
        return name in self._columns and (
            self._columns[name][1].percent or (self._text(name) or "").endswith("%")
        )

    def _share(self, name: str) -> float | None:
        if (value := self._number(name)) is None:
            return None
        if value > (100 if self._is_percent(name) else 1):
            raise self._problem(name, "is not a share; write a ratio from 0 to 1, or a percentage with its %")
        return tidy(value / 100) if self._is_percent(name) else value

    def _read_errors(self, run: Run) -> None:
        if "error_ratio" in self._columns:
            run.error_ratio = self._share("error_ratio")
        elif self._is_percent("failures"):
            run.error_ratio = self._share("failures")
        elif (failures := self._number("failures")) is not None:
            run.error_ratio = ratio(failures, run.requests) if failures else 0.0
            if run.error_ratio is None:
                run.warnings.append(
                    "a count of errors is left out: add a column of requests, or write a percentage"
                )
        elif (success := self._number("success")) is not None:
            is_count = success > 1 and run.requests and not self._is_percent("success")
            run.error_ratio = round(
                1 - ((ratio(success, run.requests) if is_count else self._share("success")) or 0), 12
            )
            if run.error_ratio < 0:
                raise self._problem("success", "is more than the requests; correct it")

    def _read_load(self, run: Run) -> None:
        clients, rate = self._number("clients"), self._number("rate")
        if clients is not None and (clients % 1 or clients > limits.CLIENTS):
            raise self._problem(
                "clients", f"is no number of clients; write a whole one up to {limits.CLIENTS:,}"
            )
        run.concurrency = whole(clients) or None
        if rate:
            run.details["rate"] = rounded(rate, 12)
            run.set_rate(rate)
        elif clients:
            run.set_clients(clients)
        elif not any(key.startswith("load.") for key in run.setup):
            run.set_rate(run.rps or run.metrics.get("goodput"), "the rate reached; the table states no load")
        for name in _TIMES:
            run.set_seconds(name, ratio(self._milliseconds(name), 1000))
        run.duration_s = ratio(self._milliseconds("duration"), 1000)
