"""The answer of a search or a comparison, on the terminal and as a folder."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console

from sim.files import write_together
from sim.planning.answers import Answer
from sim.report.document import Document, Section, to_markdown
from sim.report.tables import print_table, print_text, printable
from sim.report.text import counted
from sim.schema.metrics import BOTTLENECKS
from sim.schema.result import Record

if TYPE_CHECKING:
    from sim.report.style import Plot


def provenance(answer: Answer) -> str:
    model = [f"model {answer.model.name}"] if answer.model else []
    return ", ".join([*model, counted(answer.replications, "replication"), f"seed {answer.seed}"])


def limit_named(bottleneck: str) -> str:
    """`proxy-cpu (the proxy's cores; add cores or replicas)`."""
    return f"{bottleneck} ({BOTTLENECKS[bottleneck]})" if bottleneck in BOTTLENECKS else bottleneck


def remarks(notes: Sequence[str], warnings: Sequence[str]) -> Section:
    return Section("Notes", [*notes, *(f"Warning: {text}" for text in warnings)])


def print_document(document: Document, console: Console) -> None:
    """Its sections, and then the verdict, which is what stays on the screen."""
    print_text(": ".join([document.title, *document.lead[:1]]), console, "bold")
    for section in document.filled:
        if section.lines or section.code:
            console.print()
            print_text(section.title, console, "bold")
        for line in section.lines:
            print_text(line, console)
        for line in section.code:
            console.out(printable(line, console), highlight=False)
        for table in section.tables:
            print_table(table, console)
    console.print()
    print_text(
        document.verdict, console, {True: "bold green", False: "bold red", None: "bold"}[document.holds]
    )


def review(document: Document, command: str, plots: Sequence["Plot"] = ()) -> str:
    """As Markdown, ending in the command that gives it again."""
    sections = [*document.sections, Section("Plot", plots=plots), Section("To reproduce", code=[command])]
    return to_markdown(replace(document, sections=sections))


def write_answer(
    folder: str | os.PathLike[str], name: str, answer: Record, page: str, plots: Sequence["Plot"] = ()
) -> list[Path]:
    """NAME.json, NAME.md and the plots, all or none. Raises OSError if the folder cannot be written."""
    files: dict[str, str | bytes] = {
        f"{name}.json": json.dumps(answer.model_dump(), indent=2) + "\n",
        f"{name}.md": page,
    }
    if plots:
        from sim.report.style import plot_files

        files |= plot_files(plots)
    write_together(folder, files)
    return [Path(folder, name) for name in files]
