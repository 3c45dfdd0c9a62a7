"""A page as HTML."""

import base64
import re
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from sim.report.format.tables import FAIL, PASS
from sim.report.format.text import plain
from sim.report.render.document import Document, Section

if TYPE_CHECKING:
    import jinja2

_INSIDE_A_KEY = re.compile(r"(?<=[a-z][./])(?=[a-z])")
_ROWS_IN_A_NOTEBOOK = 12


@cache
def _templates() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sim.report.render"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"plain": plain, "split_keys": _INSIDE_A_KEY.split}
    environment.globals["marks"] = {PASS: "pass", FAIL: "fail"}
    return environment


def to_html(document: Document) -> str:
    """One file with its style and plots inside. It has no script, and its policy forbids any request."""
    from sim.report.plots.hover import spots
    from sim.report.plots.style import render

    # The spots are found second, since rendering lays the figure out.
    images = {
        plot.name: (base64.b64encode(render(plot.figure, "svg")).decode(), spots(plot.figure))
        for plot in document.plots
    }
    opening = Section("What was simulated", document.lead)
    return _templates().get_template("page.html.j2").render(page=document, opening=opening, images=images)


def to_notebook(document: Document) -> str:
    """The first screen alone, with no style of its own. A page that has no summary gives its first table."""
    tables = [
        table for section in document.sections for table in section.tables if table.title != "Thresholds"
    ]
    first = [
        replace(table, rows=table.rows[:_ROWS_IN_A_NOTEBOOK], note="`.rows()` has every row and column.")
        for table in tables[:1]
    ]
    sections = document.summary or [Section(table.title, tables=[table]) for table in first]
    return _templates().get_template("notebook.html.j2").render(page=document, sections=sections)
