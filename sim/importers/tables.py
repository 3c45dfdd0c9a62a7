"""Finds a table in text, whatever separates its cells and whatever stands around it."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from sim.importers.quantities import decimal_mark, milliseconds, number, ungrouped
from sim.importers.text import plain, shown
from sim.schema.errors import InputError

Row = tuple[int, list[str]]
"""A line's number, and its cells."""

_DELIMITERS = ("|", "\t", ";", ",", "  ", " ")
_BARS = str.maketrans("│┃║", "|||")
_RULE = re.compile(r"[-=+:|~_\s\u2500-\u257f]*+|#(?![A-Z/0]++[!?]|N/A).*\s*+")
"""A rule or a comment, but not a spreadsheet's `#DIV/0!`."""
_SUMMARY = re.compile(r"(?i)(?:grand )?(?:total|sum|average|mean|avg)s?:?")
_MISSING = {"", "-", "--", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none", "undefined", "no data", "?"}
_CELL = re.compile(r"[~≈+]? ?([\d.,]++(?:[eE][-+]?\d++)?) ?(.*)", re.S)
_LINES_BEFORE_HEADER = 2000


def split(line: str, delimiter: str) -> list[str]:
    if delimiter == "|":
        inner = line.translate(_BARS).strip().removeprefix("|").removesuffix("|")
        return [cell.replace("**", "").strip(" \t*`") for cell in inner.split("|")]
    if delimiter == "  ":
        return re.split(r"\s{2,}", line.strip())
    if delimiter == " ":
        return line.split()
    cells = line.split(delimiter)
    if '"' in line:
        with suppress(csv.Error):
            cells = next(csv.reader([line.strip("\n")], delimiter=delimiter, skipinitialspace=True), [])
    cells = [*map(str.strip, cells)]
    return [cell.removeprefix("'") for cell in cells] if "'" in line else cells


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_summary(cells: list[str]) -> bool:
    """Whether the row is a spreadsheet's row of totals."""
    return bool(_SUMMARY.fullmatch(next(filter(None, cells), "")))


def key_of(heading: str) -> str:
    """A heading without its case, spacing and punctuation, for comparing."""
    return re.sub(r"[^a-z0-9%]", "", heading.lower())


@dataclass(frozen=True)
class Header:
    """A table's row of headings, and what separates its cells."""

    line: int
    cells: list[str]
    delimiter: str

    def column(self, *names: str) -> int | None:
        """The position of the first of these headings that is present."""
        keys = [key_of(cell) for cell in self.cells]
        return next((keys.index(key_of(name)) for name in names if key_of(name) in keys), None)

    def rows(self, lines: Iterable[str], first: int | None = None) -> Iterator[Row]:
        """The rows below the header, given all of the file's lines, without blanks, rules and comments."""
        skipped = self.line if first is None else first - 1
        for line_number, line in enumerate(islice(lines, skipped, None), skipped + 1):
            if line.startswith("```") or (self.delimiter == "|" and not line.strip() and "|" not in line):
                return
            if _RULE.fullmatch(line):
                continue
            cells = split(line if line.isascii() and "\x1b" not in line else plain(line), self.delimiter)
            if any(cells) and (cells != self.cells or first is not None):
                yield line_number, cells


def find_headers(lines: Iterable[str], score: Callable[[list[str]], int]) -> Iterator[Header]:
    """Each early line whose cells score above zero, split in the way that scores best."""
    for line_number, line in enumerate(islice(lines, _LINES_BEFORE_HEADER), 1):
        if len(line) > 100_000:
            continue
        line = plain(line).translate(_BARS)
        ways = [Header(line_number, split(line, mark), mark) for mark in _DELIMITERS if mark in line]
        ways = ways or [Header(line_number, split(line, ","), ",")]
        scored = [(points, way) for way in ways if (points := score(way.cells)) > 0]
        if scored:
            yield max(scored, key=lambda entry: (entry[1].delimiter != " ", entry[0]))[1]


def find_header(head: str, *needed: str) -> Header | None:
    """The first line of `head` that has all these headings."""
    keys = {key_of(name) for name in needed}
    if not all(key in key_of(head[:20_000]) for key in keys):
        return None
    return next(find_headers(head.split("\n"), lambda cells: keys <= {key_of(c) for c in cells}), None)


def is_long_table(text: str) -> bool:
    """Whether a large text has rows of one width near its start and at its end, as no report has."""
    if len(text) < 2**20:
        return False
    lines = [*text[100_000:200_000].split("\n")[1:-1], *text[-100_000:].split("\n")[1:-2]]
    return any(
        len(widths := {line.count(mark) for line in lines}) == 1 and 0 not in widths for mark in ",;\t"
    )


def cell_at(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def amount_and_unit(cell: str) -> tuple[str, str]:
    """`1.2K req/s` as `1.2` and `K req/s`. The first is empty if the cell starts with no number."""
    match = _CELL.fullmatch(ungrouped(cell))
    return (match[1], match[2].strip()) if match else ("", cell)


class Numbers:
    """Reads a table's cells, deciding from all of them whether `1,234` is a thousand or about one."""

    def __init__(self, header: Header, rows: list[Row]) -> None:
        self._header, self._rows = header, rows
        self._marks: dict[int, set[str]] = {}

    def _proved(self, column: int) -> set[str]:
        """The decimal marks that the column's cells prove."""
        if column not in self._marks:
            cells = [row[column] for _, row in self._rows if column < len(row)]
            joined = "".join(cells)
            possible = [mark for mark in ".," if mark in joined]
            proved = self._marks[column] = set()
            for cell in dict.fromkeys(cells) if possible else ():
                amount, unit = amount_and_unit(cell)
                if not re.search(r"\d", unit) and (mark := decimal_mark(amount)):
                    proved.add(mark)
                    if len(possible) == 1:
                        break
        return self._marks[column]

    @cached_property
    def _proved_anywhere(self) -> set[str]:
        return set().union(*map(self._proved, range(len(self._header.cells))))

    def read_simple(self, rows: list[Row], column: int) -> list[float | None]:
        """The value of each cell that is a bare decimal number; far quicker than `read`, for long tables."""
        marks = self._proved(column) or self._proved_anywhere or {"."}
        fraction = rf"(?:[{''.join(marks)}]\d{{1,40}})?" if len(marks) == 1 else ""
        is_simple = re.compile(rf"\d{{1,18}}{fraction}").fullmatch
        return [float(c.replace(",", ".")) if is_simple(c := cells[column]) else None for _, cells in rows]

    def problem(self, row: Row, column: int, advice: str) -> InputError:
        heading = cell_at(self._header.cells, column)
        place = f" under {shown(heading)}" if heading else ""
        return InputError(f"{shown(cell_at(row[1], column))}{place} {advice}", line=row[0])

    def _mark(self, row: Row, column: int, amount: str) -> str:
        marks = self._proved(column) or self._proved_anywhere
        if len(marks) == 1:
            return next(iter(marks))
        in_doubt = decimal_mark(amount) is None and ("," in amount or (bool(marks) and "." in amount))
        if in_doubt and (marks or self._header.delimiter in ";\t"):
            raise self.problem(
                row, column, "is ambiguous; write decimals with a point, and no thousands separator"
            )
        return "."

    def read(self, row: Row, column: int) -> tuple[float, str] | None:
        """The cell's number and the text after it; None if it is empty, InputError if it is no number."""
        cell = cell_at(row[1], column)
        if is_missing(cell):
            return None
        amount, unit = amount_and_unit(cell)
        value = number(amount, self._mark(row, column, amount))
        if value is None:
            negative = cell[0] in "-−"
            raise self.problem(row, column, "is negative" if negative else "is not a number; write one")
        return value, unit

    def duration_ms(self, row: Row, column: int, ms_per_unit: float | None, name: str) -> float | None:
        """A duration whose unit is in the cell or, failing that, is `ms_per_unit`."""
        if (read := self.read(row, column)) is None:
            return None
        value, unit = read
        if not unit and (ms_per_unit or not value):
            return value * (ms_per_unit or 0)
        if not unit:
            raise self.problem(
                row, column, f"has no unit; write it in the cells ({value:g}ms) or in a heading ({name}_ms)"
            )
        amount, _ = amount_and_unit(row[1][column])
        length = milliseconds(amount + unit.lower(), self._mark(row, column, amount))
        if length is None:
            raise self.problem(row, column, "is not a duration; write one such as 12.5ms")
        return length


def check_width(header: Header, row: Row) -> None:
    """Refuses a row that has lost or gained cells, since its numbers may stand in the wrong columns."""
    line, cells = row
    width = max((column + 1 for column, heading in enumerate(header.cells) if heading), default=0)
    if any(cells[len(header.cells) :]):
        raise InputError(
            f"this row has {len(cells)} cells and the header has {len(header.cells)}; "
            "quote any cell that holds the separator, and write decimals with a point",
            line=line,
        )
    if len(cells) < width:
        raise InputError(
            f"this row has {len(cells)} of the {width} cells, so it looks cut off; complete or remove it",
            line=line,
        )
