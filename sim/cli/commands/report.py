"""`sim report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sim.cli.options import ForceOption
from sim.cli.streams import tell


class Format(StrEnum):
    """The values of --format."""

    MD = "md"
    MARKDOWN = "markdown"
    HTML = "html"


def command(
    results: Annotated[
        list[Path],
        typer.Argument(
            metavar="RESULT...",
            help="The --out folder or the JSON of any command that simulates, or a calibrated model.",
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
    """Turn a result into one page for a review, or join a calibration, a capacity and a plan.

    HTML is one self-contained file. Markdown keeps its plots in a folder beside it, FILE-plots.
    Of several results in a folder, the newest is shown. The exit status is 0 whatever the verdict.
    """
    from sim.report.files.review import report_text, wants_html, write_report
    from sim.report.files.saved import read_saved, saved_files

    html, saved = wants_html(output, format_), []
    for newest, *older in map(saved_files, results):
        saved.append(read_saved(newest))
        if older:
            tell(f"note: this shows {newest}, the newest; for another, name {' or '.join(map(str, older))}")
    if output is None:
        typer.echo(report_text(saved, html).encode(), nl=False)
    else:
        tell(f"wrote {' and '.join(map(str, write_report(saved, output, format_, force)))}")
