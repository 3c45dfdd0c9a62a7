"""`sim report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sim.cli.options import ForceOption
from sim.cli.streams import tell
from sim.schema.errors import InputError


class Format(StrEnum):
    """The values of --format."""

    MD = "md"
    MARKDOWN = "markdown"
    HTML = "html"


_IS_HTML = {".md": False, ".markdown": False, ".html": True, ".htm": True}


def _wants_html(output: Path | None, format_: Format | None) -> bool:
    by_name = _IS_HTML.get(output.suffix.lower()) if output else None
    if format_ is None:
        if output and by_name is None:
            raise InputError("end the name in .md or .html, or add --format", str(output))
        return bool(by_name)
    if by_name is not None and by_name != (format_ is Format.HTML):
        raise InputError(f"this name does not suit --format {format_}; change one of them", str(output))
    return format_ is Format.HTML


def command(
    result: Annotated[
        Path,
        typer.Argument(
            metavar="RESULT", help="The --out folder of run, capacity, plan or compare, or its JSON file."
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "--out", "-o", metavar="FILE", help="Write FILE.md or FILE.html. Default: stdout."
        ),
    ] = None,
    format_: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="Default: by the name of FILE, or Markdown."),
    ] = None,
    force: ForceOption = False,
) -> None:
    """Turn a result into one page for a capacity review.

    HTML is one self-contained file. Markdown keeps its plots in a folder beside it, FILE-plots.
    Of several results in a folder, the newest is shown. The exit status is 0 whatever the verdict.
    """
    html = _wants_html(output, format_)

    from sim.report.pages.saved import read_saved, saved_files

    newest, *older = saved_files(result)
    saved = read_saved(newest)
    if older:
        tell(f"note: this shows {newest}, the newest; for another, name {' or '.join(map(str, older))}")

    from sim.report.pages.review import report_text, write_report

    if output is None:
        typer.echo(report_text(saved, html).encode(), nl=False)
    else:
        tell(f"wrote {' and '.join(map(str, write_report(saved, output, html, force)))}")
