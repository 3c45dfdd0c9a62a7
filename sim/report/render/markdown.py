"""A page as Markdown."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from sim.report.format.tables import markdown_table
from sim.report.format.text import markdown, plain
from sim.report.render.document import Document, Section


def _fenced(lines: Sequence[str]) -> str:
    code = "\n".join(map(plain, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}text\n{code}\n{fence}"


def _blocks(section: Section, plot_folder: str) -> Iterator[str]:
    yield f"## {markdown(section.title)}"
    bullet = "- " if len(section.lines) > 1 else ""
    yield "\n".join(bullet + markdown(line) for line in section.lines)
    for plot in section.plots:
        yield f"![{markdown(plot.title)}]({quote(plot_folder, errors='surrogateescape')}/{plot.name}.png)"
        yield markdown(plot.caption)
    yield from map(_fenced, filter(None, [section.code, section.commands]))
    for table in section.tables:
        if table.title and table.title != section.title:
            yield f"### {markdown(table.title)}"
        yield markdown_table(table)


def to_markdown(document: Document, plot_folder: str = ".") -> str:
    """Plots are linked as PNG files in `plot_folder`, which is relative to the page."""

    def blocks(*sections: Section) -> list[str]:
        return [block for section in filter(None, sections) for block in _blocks(section, plot_folder)]

    parts = [
        f"# {markdown(document.title)}",
        f"**{markdown(document.verdict)}**",
        markdown(document.gist),
        *(f"> **Warning:** {markdown(warning)}" for warning in document.warnings),
        *blocks(*document.summary, Section("What was simulated", document.lead)),
        *blocks(*document.sections, *document.appendix),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
