"""The result of `sim run` as a page."""

from typing import TYPE_CHECKING

from sim.report.plots.textplot import text_plot
from sim.report.render.document import Document, Section
from sim.report.sections.inputs import inputs_section
from sim.report.sections.wording import sentence
from sim.report.series import diagnosis, metric_tables
from sim.report.series.sweep import Sweep
from sim.schema.result import Result

if TYPE_CHECKING:
    from sim.report.plots.style import Plot

_METRICS_PER_MEASUREMENT = 8


def _reproduce(result: Result) -> Section:
    model = f" The model's SHA-256 is {result.model.sha256}." if result.model else ""
    made = f"Made by routersim {result.routersim}, with seed {result.seed}.{model}"
    return Section("Reproduce", [made], commands=[result.command] if result.command else ())


def result_document(result: Result, with_plots: bool) -> Document:
    sweep, plots = Sweep(result), []
    if with_plots:
        from sim.report.plots.sweep_plots import result_plots

        plots = result_plots(sweep)

    def named(*prefixes: str) -> list["Plot"]:
        return [plot for plot in plots if plot.name.startswith(prefixes)]

    verdict = diagnosis.verdict(sweep)
    curves = named("latency", "goodput", "rps-latency", "cpu", "dials", "pods", "heatmap")
    sections = [
        Section(
            "Verdict",
            [*diagnosis.reach(sweep), *diagnosis.bottlenecks(sweep)],
            tables=diagnosis.thresholds(sweep),
        ),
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
    ]
    lead = [" ".join(part.split()) for part in result.description.split("\n\n") if part.strip()]
    return Document(
        title=result.name,
        verdict=verdict or "No thresholds were set, so nothing was judged.",
        holds=result.holds if verdict else None,
        warnings=list(map(sentence, diagnosis.warnings(sweep))),
        lead=[*lead, sentence(diagnosis.provenance(result))],
        sections=sections,
        appendix=[inputs_section(result.inputs), _reproduce(result)],
    )
