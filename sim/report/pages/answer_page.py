"""The answer of a search or a comparison: on the terminal, as a page and as a folder."""

import json
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from sim.destination import Destination
from sim.planning.results import Capacity, Comparison, Plan
from sim.report.format.tables import print_table, print_text, printable
from sim.report.pages.capacity import capacity_document
from sim.report.pages.comparison import comparison_document
from sim.report.pages.document import Document, Section, to_markdown
from sim.report.pages.inputs import inputs_section
from sim.report.pages.patches import patch_files
from sim.report.pages.plan import plan_document
from sim.report.plots.names import PLAN_PLOTS

AnyAnswer = Capacity | Plan | Comparison


def _document(answer: AnyAnswer) -> Document:
    """The first section of each has the findings."""
    if isinstance(answer, Plan):
        return plan_document(answer)
    return capacity_document(answer) if isinstance(answer, Capacity) else comparison_document(answer)


def print_answer(answer: AnyAnswer, console: Console) -> None:
    """The verdict leads, and is repeated at the end, since that is what stays on the screen."""
    document = _document(answer)
    style = {True: "bold green", False: "bold red", None: "bold"}[document.holds]
    print_text(document.title, console, "bold")
    print_text(document.verdict, console, style)
    console.print()
    for line in document.lead:
        print_text(line, console)
    for section in document.sections:
        if section.lines or section.code:
            console.print()
            print_text(section.title, console, "bold")
        for line in section.lines:
            print_text(line, console, "yellow" if section.title == "Warnings" else "")
        for line in section.code:
            console.out(printable(line, console), highlight=False)
        for table in section.tables:
            print_table(
                replace(table, title="") if section.lines and table.title == section.title else table, console
            )
    console.print()
    print_text(document.verdict, console, style)


def answer_page(answer: AnyAnswer, with_plots: bool) -> Document:
    """For a review: it ends in the inputs, and the command that gives the same answer again."""
    document = _document(answer)
    findings, *details = document.sections
    if with_plots and isinstance(answer, Plan):
        from sim.report.plots.frontier import frontier_plot

        findings = replace(findings, plots=[frontier_plot(answer)])
    if not isinstance(answer, Comparison):
        details.append(inputs_section(answer.inputs))
    reproduce = Section("Reproduce", code=[answer.command] if answer.command else ())
    return replace(document, sections=[findings, *details, reproduce])


def answer_folder(folder: Path, name: str, force: bool = False) -> Destination:
    """Raises InputError or OSError if the answer of the command `name` could not be written there."""
    return Destination(folder, [f"{name}.json", f"{name}.md", *(PLAN_PLOTS if name == "plan" else ())], force)


def write_answer(folder: Destination, name: str, answer: AnyAnswer) -> list[Path]:
    """Writes NAME.json, NAME.md and any plot, all or none, and returns their paths."""
    page = answer_page(answer, with_plots=True)
    files: dict[str, str | bytes] = {
        f"{name}.json": json.dumps(answer.model_dump(), indent=2) + "\n",
        f"{name}.md": to_markdown(page),
    }
    if isinstance(answer, Plan):
        files |= patch_files(answer)
    if page.plots:
        from sim.report.plots.style import plot_files

        files |= plot_files(page.plots)
    return folder.write(files)
