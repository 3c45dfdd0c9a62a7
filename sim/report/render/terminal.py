"""A page on the terminal, or through a pipe."""

from dataclasses import replace

from rich.console import Console

from sim.report.format.tables import print_table, print_text, printable
from sim.report.render.document import Document, Section


def print_document(document: Document, console: Console) -> None:
    """The verdict leads, and is repeated at the end, since that is what stays on the screen."""
    style = {True: "bold green", False: "bold red", None: "bold"}[document.holds]
    print_text(document.title, console, "bold")
    print_text(document.verdict, console, style)
    if document.gist:
        print_text(document.gist, console)
    for warning in document.warnings:
        print_text(f"Warning: {warning}", console, "yellow")
    for section in (*document.summary, Section("What was simulated", document.lead), *document.sections):
        _print_section(section, console)
    console.print()
    if document.warnings:
        print_text(f"See the warning{'s' * (len(document.warnings) > 1)} at the top.", console, "yellow")
    print_text(document.conclusion, console, style)


def _print_section(section: Section, console: Console) -> None:
    has_heading = bool(section.lines or section.code or section.commands)
    if has_heading:
        console.print()
        print_text(section.title, console, "bold")
    for line in section.lines:
        print_text(line, console)
    for line in (*section.code, *[""] * bool(section.code and section.commands), *section.commands):
        console.out(printable(line, console), highlight=False)
    for table in section.tables:
        title = table.title or section.title
        print_table(replace(table, title="" if has_heading and title == section.title else title), console)
