import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from report.made_up import HOSTILE
from rich.console import Console

from sim.report.format import text
from sim.report.format.tables import Table, markdown_table, print_table
from sim.schema.result import Estimate

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (None, "-"),
        (float("nan"), "-"),
        (0, "0"),
        (4.0, "4"),
        (0.012345, "0.0123"),
        (9.9996, "10.0"),
        (40.54, "40.5"),
        (1204.4, "1,204"),
        (-0.5, "-0.500"),
        (3e-9, "3.00e-09"),
    ],
)
def test_numbers(value, shown):
    assert text.number(value) == shown


@quick
@given(st.floats(1e-12, 1e18))
def test_a_number_reads_back_within_half_a_percent(value):
    assert float(text.number(value).replace(",", "")) == pytest.approx(value, rel=0.005)


@pytest.mark.parametrize(
    ("value", "low", "high", "shown"),
    [
        (40.5, 40.2, 40.8, "40.5 ±0.3"),
        (40.5, None, None, "40.5"),
        (4, 4, 4, "4"),
        (1, 0, 4, "1.00 ±3.00"),
        (10, 9, 30, "10 (9 to 30)"),
        (2000.2, 2000.1, 2000.3, "2,000 ±1"),
        (None, None, None, "-"),
    ],
)
def test_intervals(value, low, high, shown):
    assert text.interval(Estimate(value=value, low=low, high=high)) == shown


def test_keys_are_shortened_only_while_they_stay_distinct():
    keys = [
        "proxy.transport.maxIdleConnsPerHost",
        "function.frontend.cpu.limit",
        "function.backends.cpu.limit",
    ]
    assert list(text.short_keys(keys).values()) == [
        "maxIdleConnsPerHost",
        "frontend.cpu.limit",
        "backends.cpu.limit",
    ]


@quick
@given(st.sampled_from(HOSTILE) | st.text("ab1 _*`[]()<>&|\\$~#!-+.:/\n", min_size=1))
def test_markdown_shows_any_text_as_written(name):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = f"x {text.markdown(name)} x\n\n" + markdown_table(Table("", ["h", "i"], [[name, "1"]]))
    inlines = [token.children for token in parser.parse(page) if token.type == "inline"]
    assert {child.type for children in inlines for child in children} == {"text"}
    written = text.plain(name).strip()
    assert ["".join(c.content for c in children) for children in inlines] == [
        f"x {written} x",
        "h",
        "i",
        written,
        "1",
    ]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_no_csv_cell_starts_a_formula(name):
    (cell,) = next(csv.reader([text.csv_text(name)]))
    assert cell[0] in "'\\"


@quick
@given(
    st.integers(20, 120),
    st.lists(st.floats(1e-3, 1e9), min_size=1, max_size=12),
    st.text("ab. ", min_size=1, max_size=90),
)
def test_a_table_of_any_width_keeps_every_figure_whole(width, values, name):
    figures = [text.interval(Estimate(value=value, low=0.9 * value, high=1.1 * value)) for value in values]
    console = Console(file=io.StringIO(), width=width)
    print_table(
        Table("t", ["name", *(f"column {i}" for i in range(len(values)))], [[name, *figures]]), console
    )
    out = console.file.getvalue()
    assert re.findall(r"[\d,.]+ ±[\d,.]+", out) == figures
    assert max(map(len, out.splitlines())) <= max(width, 10 + max(map(len, figures)))
