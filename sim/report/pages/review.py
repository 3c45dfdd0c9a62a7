"""The report for a capacity review: what `sim report` writes."""

from collections.abc import Sequence
from pathlib import Path

from sim.destination import Destination
from sim.report.pages.answer_page import answer_page
from sim.report.pages.document import Document, Section, to_html, to_markdown
from sim.report.pages.inputs import inputs_section
from sim.report.pages.saved import Saved
from sim.report.plots.names import PLAN_PLOTS, RESULT_PLOTS
from sim.report.plots.style import Plot, plot_files
from sim.report.plots.sweep_plots import result_plots
from sim.report.plots.textplot import text_plot
from sim.report.series import diagnosis, metric_tables
from sim.report.series.sweep import Sweep
from sim.schema.result import Result

_METRICS_PER_MEASUREMENT = 8


def _reproduce(result: Result) -> Section:
    model = f" The model's SHA-256 is {result.model.sha256}." if result.model else ""
    made = f"Made by routersim {result.routersim}, with seed {result.seed}.{model}"
    return Section("Reproduce", [made], code=[result.command] if result.command else ())


def _document(sweep: Sweep, plots: Sequence[Plot]) -> Document:
    result = sweep.result

    def named(*prefixes: str) -> list[Plot]:
        return [plot for plot in plots if plot.name.startswith(prefixes)]

    verdict = diagnosis.verdict(sweep)
    curves = named("latency", "goodput", "rps-latency", "cpu", "dials", "pods", "heatmap")
    sections = [
        Section(
            "Verdict",
            [*diagnosis.reach(sweep), *diagnosis.bottlenecks(sweep)],
            tables=diagnosis.thresholds(sweep),
        ),
        Section("Warnings", diagnosis.warnings(sweep)),
        Section("Curves", plots=curves, code=() if plots else text_plot(sweep, 80)),
        Section(
            "Results",
            tables=[
                *metric_tables.results(sweep),
                *metric_tables.platform(sweep),
                *metric_tables.scopes(sweep),
                *diagnosis.shares(sweep),
            ],
        ),
        Section("Measurements", tables=metric_tables.measurements(sweep, _METRICS_PER_MEASUREMENT)),
        Section("Latency by stage", plots=named("stages"), tables=() if plots else diagnosis.stages(sweep)),
        Section(
            "Errors by cause",
            () if sweep.has_failures else ["No request failed."],
            named("errors"),
            tables=diagnosis.errors(sweep),
        ),
        Section("Timeline", plots=named("timeline"), tables=diagnosis.findings(sweep)),
        Section("Sizing", tables=diagnosis.sizing(sweep)),
        inputs_section(result.inputs),
        _reproduce(result),
    ]
    lead = [" ".join(part.split()) for part in result.description.split("\n\n") if part.strip()]
    return Document(
        result.name,
        [*lead, f"Simulated: {diagnosis.provenance(result)}."],
        verdict or "No thresholds were set, so nothing was judged.",
        result.holds if verdict else None,
        sections,
    )


def _page(saved: Saved, with_plots: bool) -> Document:
    if not isinstance(saved, Result):
        return answer_page(saved, with_plots)
    sweep = Sweep(saved)
    return _document(sweep, result_plots(sweep) if with_plots else ())


def report_text(saved: Saved, html: bool) -> str:
    """A page that needs no other file. Markdown has tables and characters in the place of images."""
    return (to_html if html else to_markdown)(_page(saved, with_plots=html))


def write_report(saved: Saved, path: Path, html: bool, force: bool = False) -> list[Path]:
    """Writes the page, all or nothing. Markdown's plots go in a folder beside it, which is also returned."""
    if html or (path.exists() and not path.is_file()):
        return Destination.file(path, force).write({path.name: report_text(saved, html)})
    folder = f"{path.stem}-plots"
    plots = [f"{folder}/{name}" for name in (*RESULT_PLOTS, *PLAN_PLOTS)]
    destination = Destination(path.parent, [path.name, *plots], force)
    page = _page(saved, with_plots=True)
    images = {f"{folder}/{name}": data for name, data in plot_files(page.plots).items()}
    destination.write({path.name: to_markdown(page, folder), **images})
    return [path, path.with_name(folder)] if images else [path]
