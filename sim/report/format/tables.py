"""One table for the terminal, Markdown and HTML. Cells hold raw text; each rendering makes it safe."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from sim.report.format.text import markdown, plain

PASS = "pass"
FAIL = "FAIL"
"""A cell that is exactly one of these two is coloured."""

_STYLES = {PASS: "green", FAIL: "bold red"}
_GAP = 2
_LONGEST_WORD = 24
_SHORTEST_PROSE = 20


@dataclass(frozen=True)
class Table:
    """A table of text cells: key columns first, then numbers and prose."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    keys: int = 1
    """How many leading columns name the row. They are repeated when a wide table is split."""
    prose: Collection[str] = ()
    """Headers of the other columns that hold words. The rest hold numbers, and are never wrapped or cut."""
    note: str = ""

    def is_numeric(self, column: int) -> bool:
        return column >= self.keys and self.headers[column] not in self.prose


def printable(text: str, console: Console) -> str:
    """Safe text in characters that the console can encode."""
    text = plain(text)
    if not console.encoding.startswith("utf"):
        text = text.replace("±", "+-").encode(console.encoding, "backslashreplace").decode(console.encoding)
    return text


def print_text(text: str, console: Console, style: str = "") -> None:
    """Prints a paragraph literally, without reading markup from it."""
    for line in Text(printable(text, console), style=style).wrap(console, console.width, overflow="fold"):
        line.rstrip()
        console.print(line, soft_wrap=True)


def _wrapped_key(key: str) -> str:
    """Wraps a dotted key at its dots, to about the width of its longest part."""
    parts = re.split(r"(?<=\.)|(?<=, )", key)
    width = max(10, *map(len, parts))
    lines = [""]
    for part in parts:
        if len(lines[-1] + part) > width:
            lines.append("")
        lines[-1] += part
    return "\n".join(line.rstrip() for line in lines)


def _widths(header: str, cells: Sequence[str], is_numeric: bool) -> tuple[int, int, int]:
    """A column's least readable width, and the widths at which no cell, and no heading, wraps."""

    def longest(texts: Sequence[str]) -> int:
        return max([1, *map(cell_len, texts)])

    body = longest(cells)
    least = body
    if not is_numeric:
        word = longest([word for cell in cells for word in cell.split()])
        least = min(body, max(_SHORTEST_PROSE, min(word, 2 * _LONGEST_WORD)))
    return (
        max(least, min(longest(header.split()), _LONGEST_WORD)),
        body,
        max(body, longest(header.splitlines())),
    )


def _split(least: Sequence[int], keys: int, width: int) -> list[list[int]]:
    """Groups of columns that each fit, and each start with the key columns."""
    groups = [list(range(keys))]
    for column in range(keys, len(least)):
        needed = sum(least[other] + _GAP for other in groups[-1]) + least[column]
        if needed > width and len(groups[-1]) > keys:
            groups.append(list(range(keys)))
        groups[-1].append(column)
    return groups


def _fit(table: Table, sizes: dict[int, tuple[int, int, int]], width: int) -> dict[int, int]:
    widths = {column: least for column, (least, *_) in sizes.items()}
    spare = width - sum(widths.values()) - _GAP * (len(widths) - 1)
    words = [column for column in widths if not table.is_numeric(column)]
    while spare < 0 and words and widths[widest := max(words, key=widths.__getitem__)] > 8:
        widths[widest] -= 1
        spare += 1
    # Cells get what is left before headings do.
    for need in (1, 2):
        while spare > 0 and (short := [column for column in widths if widths[column] < sizes[column][need]]):
            widths[min(short, key=widths.__getitem__)] += 1
            spare -= 1
    return widths


def print_table(table: Table, console: Console) -> None:
    """Prints a table after a blank line. One wider than the console is split by columns; no number is cut."""
    headers = [printable(header, console) for header in table.headers]
    rows = [[printable(cell, console) for cell in row] for row in table.rows]
    # Dotted keys are broken over lines only if that saves a split, or leaves more room for sentences.
    broken = [_wrapped_key(name) if i < table.keys else name for i, name in enumerate(headers)]
    layouts = []
    cramped = table.prose and max(cell_len("  ".join(row)) for row in [headers, *rows]) > console.width
    for names in (broken,) if cramped else (headers, broken):
        sizes = [_widths(name, [row[i] for row in rows], table.is_numeric(i)) for i, name in enumerate(names)]
        layouts.append((_split([least for least, *_ in sizes], table.keys, console.width), names, sizes))
    groups, headers, sizes = min(layouts, key=lambda layout: len(layout[0]))
    for part, group in enumerate(groups):
        console.print()
        if table.title and not part:
            print_text(table.title, console, "bold")
        widths = _fit(table, {column: sizes[column] for column in group}, console.width)
        # The box's blank divider and one space of padding make the gap.
        drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        for column in group:
            drawn.add_column(
                Text(headers[column]),
                justify="right" if table.is_numeric(column) else "left",
                overflow="fold",
                width=widths[column],
            )
        for row in rows:
            drawn.add_row(*(Text(row[column], style=_STYLES.get(row[column], "")) for column in group))
        room = console.options.update_width(sum(widths.values()) + _GAP * len(widths))
        for segments in console.render_lines(drawn, room, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            console.print(line, soft_wrap=True)
    if table.note:
        print_text(table.note, console, "dim")


def markdown_table(table: Table) -> str:
    """The table and its note, without its title, whose heading level is the page's to choose."""
    rule = ["---:" if table.is_numeric(column) else "---" for column in range(len(table.headers))]
    rows = [[*map(markdown, table.headers)], rule, *([*map(markdown, row)] for row in table.rows)]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([*lines, "", markdown(table.note)] if table.note else lines)
