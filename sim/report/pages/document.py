"""A page of sections, and its two renderings. All text is raw until it is rendered."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import quote

from sim.report.format.tables import FAIL, PASS, Table, markdown_table
from sim.report.format.text import markdown, plain

if TYPE_CHECKING:
    from sim.report.plots.style import Plot

_INSIDE_A_KEY = re.compile(r"(?<=[a-z]\.)(?=[a-z])")


@dataclass(frozen=True)
class Section:
    """Its parts appear in the order of these fields."""

    title: str
    lines: Sequence[str] = ()
    """Shown as a list if there are several."""
    plots: Sequence["Plot"] = ()
    code: Sequence[str] = ()
    tables: Sequence[Table] = ()


@dataclass(frozen=True)
class Document:
    title: str
    lead: Sequence[str]
    """Paragraphs that say what was simulated."""
    verdict: str
    holds: bool | None
    """None if nothing was judged."""
    sections: Sequence[Section]

    @property
    def plots(self) -> list["Plot"]:
        return [plot for section in self.sections for plot in section.plots]

    @property
    def filled(self) -> list[Section]:
        return [each for each in self.sections if each.lines or each.plots or each.code or each.tables]


def _fenced(lines: Sequence[str]) -> str:
    code = "\n".join(map(plain, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}text\n{code}\n{fence}"


def to_markdown(document: Document, plot_folder: str = ".") -> str:
    """Plots are linked as PNG files in `plot_folder`, which is relative to the page."""
    blocks = [
        f"# {markdown(document.title)}",
        f"**{markdown(document.verdict)}**",
        *map(markdown, document.lead),
    ]
    for section in document.filled:
        blocks.append(f"## {markdown(section.title)}")
        bullet = "- " if len(section.lines) > 1 else ""
        blocks.append("\n".join(bullet + markdown(line) for line in section.lines))
        for plot in section.plots:
            blocks += [
                f"![{markdown(plot.title)}]({quote(plot_folder, errors='surrogateescape')}/{plot.name}.png)",
                markdown(plot.caption),
            ]
        if section.code:
            blocks.append(_fenced(section.code))
        for table in section.tables:
            if table.title != section.title:
                blocks.append(f"### {markdown(table.title)}")
            blocks.append(markdown_table(table))
    return "\n\n".join(filter(None, blocks)) + "\n"


def to_html(document: Document) -> str:
    """One file with its style and plots inside. It has no script, and its policy forbids any request."""
    import jinja2

    from sim.report.plots.style import render

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sim.report.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["plain"] = plain
    environment.filters["split_keys"] = _INSIDE_A_KEY.split
    environment.filters["svg_base64"] = lambda figure: base64.b64encode(render(figure, "svg")).decode()
    return environment.get_template("page.html.j2").render(page=document, marks={PASS: "pass", FAIL: "fail"})
