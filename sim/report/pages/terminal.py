"""A result on the terminal, or through a pipe."""

from rich.console import Console

from sim.report.format.tables import print_table, print_text
from sim.report.format.text import settings_label
from sim.report.plots.textplot import text_plot
from sim.report.series import diagnosis
from sim.report.series import metric_tables as figures
from sim.report.series.sweep import Sweep
from sim.schema.result import Result

_METRICS_PER_MEASUREMENT = 3


def print_result(result: Result, console: Console) -> None:
    """Print the verdict, the tables that have something to say, and the verdict again.

    A sweep also gets a plot in characters, on a terminal or when there are measurements to draw.
    """
    print_text(f"{result.name}: {diagnosis.provenance(result)}", console, "bold")
    if not result.points:
        return
    sweep = Sweep(result)
    verdict, style = diagnosis.verdict(sweep), "bold green" if result.holds else "bold red"
    if verdict:
        print_text(verdict, console, style)
    if fixed := {key: value for key, value in result.points[0].settings.items() if key not in sweep.keys}:
        print_text(f"With {settings_label(fixed)}", console)
    main, *further = figures.results(sweep)
    print_table(main, console)
    console.print()
    for line in diagnosis.bottlenecks(sweep):
        print_text(line, console)
    for table in (
        *further,
        *figures.platform(sweep),
        *figures.scopes(sweep),
        *diagnosis.errors(sweep),
        *diagnosis.findings(sweep),
        *diagnosis.shares(sweep),
        *(diagnosis.sizing(sweep) if any(point.phases for point in result.points) else ()),
        *figures.measurements(sweep, _METRICS_PER_MEASUREMENT),
    ):
        print_table(table, console)
    plot = text_plot(sweep, console.width) if console.is_terminal or result.measurements else []
    warnings = [f"Warning: {text}" for text in diagnosis.warnings(sweep)]
    for lines, colour in ((plot, ""), (warnings, "yellow")):
        if lines:
            console.print()
        for line in lines:
            print_text(line, console, colour)
    for table in diagnosis.thresholds(sweep):
        print_table(table, console)
    if verdict:
        console.print()
        print_text(verdict, console, style)
