"""The report for a capacity review: what `sim report` writes."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sim.files import write_atomically, write_together
from sim.report import diagnosis, figures
from sim.report.document import Document, Section, to_html, to_markdown
from sim.report.output import earlier_plots
from sim.report.plots import result_plots
from sim.report.style import Plot, plot_files
from sim.report.sweep import Sweep
from sim.report.tables import Table
from sim.report.text import setting
from sim.report.textplot import text_plot
from sim.schema.result import Result

_METRICS_PER_MEASUREMENT = 8
_ORIGINS = {
    "measured": "read off a real system",
    "fitted": "estimated from load tests",
    "set": "chosen for this experiment",
    "default": "not checked against your system",
}


def _inputs(result: Result) -> Section:
    counts: Counter[str] = Counter(each.origin for each in result.inputs)
    summary = [
        f"{counts[origin]} {origin} ({meaning})" for origin, meaning in _ORIGINS.items() if counts[origin]
    ]
    ordered = sorted(result.inputs, key=lambda each: list(_ORIGINS).index(each.origin))
    headers = ["setting", "value", "origin", "source"][: 4 if any(each.source for each in ordered) else 3]
    rows = [[each.key, setting(each.value), each.origin, each.source][: len(headers)] for each in ordered]
    if not rows:
        return Section("Inputs")
    return Section(
        "Inputs", [", ".join(summary) + "."], tables=[Table("Inputs", headers, rows, prose=headers)]
    )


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
                *figures.results(sweep),
                *figures.platform(sweep),
                *figures.scopes(sweep),
                *diagnosis.shares(sweep),
            ],
        ),
        Section("Measurements", tables=figures.measurements(sweep, _METRICS_PER_MEASUREMENT)),
        Section("Latency by stage", plots=named("stages"), tables=() if plots else diagnosis.stages(sweep)),
        Section(
            "Errors by cause",
            () if sweep.has_failures else ["No request failed."],
            named("errors"),
            tables=diagnosis.errors(sweep),
        ),
        Section("Timeline", plots=named("timeline"), tables=diagnosis.findings(sweep)),
        Section("Sizing", tables=diagnosis.sizing(sweep)),
        _inputs(result),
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


def report_text(result: Result, html: bool) -> str:
    """A page that needs no other file. Markdown has tables and characters in the place of images."""
    sweep = Sweep(result)
    return to_html(_document(sweep, result_plots(sweep))) if html else to_markdown(_document(sweep, ()))


def write_report(result: Result, path: Path, html: bool) -> list[Path]:
    """Write the page, all or nothing. Markdown's plots go in a folder beside it, which is also returned."""
    if html or (path.exists() and not path.is_file()):
        write_atomically(path, report_text(result, html))
        return [path]
    sweep = Sweep(result)
    plots = result_plots(sweep)
    folder = path.with_name(f"{path.stem}-plots")
    files: dict[str, str | bytes] = {
        f"{folder.name}/{name}": data for name, data in plot_files(plots).items()
    }
    files[path.name] = to_markdown(_document(sweep, plots), folder.name)
    write_together(path.parent, files, [f"{folder.name}/{name}" for name in earlier_plots(folder)])
    return [path, folder] if plots else [path]
