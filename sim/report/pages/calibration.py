"""A calibration, on the terminal and as a page."""

from collections.abc import Iterator, Sequence

from rich.console import Console

from sim.fitting.results import Calibrated, ComparedFigure
from sim.fitting.solver.solution import NextTest, TriedStructure
from sim.report.format.tables import Table, print_table, print_text
from sim.report.format.text import MISSING, counted, number, percent, setting, span
from sim.report.render.document import Document, Section
from sim.report.sections.wording import sentence
from sim.schema.calibration import CalibratedValue
from sim.schema.result import Measured

FIGURE_HEADERS = ("measurement", "metric", "recorded", "simulated", "error", "90% interval")

_MOST_STRUCTURES_SHOWN = 6


def values_table(values: dict[str, CalibratedValue], title: str = "Fitted values") -> Table:
    rows = [
        [
            key,
            setting(entry.value),
            MISSING if entry.low is None else f"{setting(entry.low)} to {setting(entry.high)}",
        ]
        for key, entry in values.items()
        if entry.origin == "fitted"
    ]
    return Table(title, ["key", "value", "90% interval"], rows)


def figure_cells(figure: ComparedFigure) -> list[str]:
    """Its measurement, metric, recorded and simulated values, error and interval."""
    return [
        figure.measurement,
        figure.metric + " (ratio)" * figure.relative,
        number(figure.recorded),
        number(figure.simulated),
        percent(figure.error, signed=True),
        span(figure.predicted_low, figure.predicted_high),
    ]


def load_tests(fit: Calibrated, simulated: bool = False) -> list[Measured]:
    """Each test with its recorded figures, or with its simulated ones."""
    tests: dict[str, Measured] = {}
    for each in fit.figures:
        test = Measured(name=each.measurement, settings=each.settings, use="fit", values={})
        test = tests.setdefault(f"{each.measurement} {each.settings}", test)
        if (value := each.simulated if simulated else each.recorded) is not None and not each.relative:
            test.values[each.metric] = value
    return list(tests.values())


def checks_line(fit: Calibrated) -> list[str]:
    held = [bool(each.held) for each in fit.figures if each.use == "check"]
    figures = counted(len(held), "figure")
    return [f"Of {figures} that the model had not seen, {sum(held)} fell within its intervals."] * bool(held)


def _structures_table(structures: Sequence[TriedStructure]) -> Table:
    rows = [
        [each.description, percent(each.held_out_error), percent(each.weight), "kept" if each.kept else ""]
        for each in structures[:_MOST_STRUCTURES_SHOWN]
    ]
    note = f"Of {len(structures)} tried. The weight also counts what is physically likely."
    headers = ["the limit is", "error on tests left out", "weight", "use"]
    return Table("Structures", headers, rows, prose=["the limit is", "use"], note=note)


def _advice(test: NextTest) -> str:
    if test.narrowing is None:
        return f"To settle it, {test.description}:\n    {test.command}"
    changes = ", ".join(f"{key}={setting(value)}" for key, value in test.settings.items())
    return (
        f"The load test that would help most: {test.like}, with {test.description}"
        f"{f' ({changes})' if changes else ''}. Record {test.metrics[0]} above all, and "
        f"{', '.join(test.metrics[1:])}. It should narrow the interval of {test.key} by about "
        f"{min(test.narrowing, 0.99):.0%}."
    )


def _tables(fit: Calibrated) -> Iterator[Table]:
    note = "The interval is where one real run should fall, nine times in ten."
    if checks := [each.held for each in fit.figures if each.use == "check"]:
        note += f" It holds {sum(map(bool, checks))} of the {len(checks)} check figures."
    if fit.refitted:
        note += " A check marked `refit` shows its prediction from before it joined the fit."
    if rows := [[*figure_cells(each), each.use] for each in fit.figures]:
        yield Table("Measurements", [*FIGURE_HEADERS, "use"], rows, 2, ["use"], note)
    yield values_table(fit.values)
    if len(fit.structures) > 1:
        yield _structures_table(fit.structures)


def _likeliest_limit(fit: Calibrated) -> str:
    if fit.structures and (chosen := fit.structures[0]).bottleneck != "none":
        return f"The likeliest limit is {chosen.description} ({chosen.bottleneck})."
    return ""


def _reach(fit: Calibrated) -> Iterator[str]:
    if (rates := fit.range.get("rps")) and (held := fit.range.get("in_flight")):
        yield f"Fitted on {span(*rates)} requests a second, with {span(*held)} in flight."
    if errors := ", ".join(f"{name} {size:.1%}" for name, size in fit.residuals.items()):
        yield f"Error on tests left out: {errors}."


def print_fit(fit: Calibrated, console: Console) -> None:
    print_text(f"{fit.name}: calibrated in {fit.runs:,} runs", console, "bold")
    for table in _tables(fit):
        print_table(table, console)
    console.print()
    if limit := _likeliest_limit(fit):
        print_text(limit, console, "bold")
    for line in _reach(fit):
        print_text(line, console)
    for warning in fit.warnings[len(fit.doubts) :]:
        print_text(f"warning: {warning}", console, "yellow")
    for line in _advice(fit.next_test).splitlines() if fit.next_test else ():
        print_text(line, console)
    for doubt in fit.doubts:
        print_text(f"FAIL: {doubt}", console, "bold red")


def calibration_document(fit: Calibrated, with_plots: bool) -> Document:
    plots = []
    if with_plots:
        from sim.report.plots.rate_latency import load_tests_plot

        knee = fit.range["rps"][1] if fit.knee_error is not None and "rps" in fit.range else None
        plots = load_tests_plot(load_tests(fit), load_tests(fit, simulated=True), knee)
    advice, *command = _advice(fit.next_test).splitlines() if fit.next_test else [""]
    return Document(
        title=f"Calibration of {fit.name}",
        verdict=f"The model {'reproduces' if fit.reproduces else 'does not reproduce'} its load tests.",
        holds=fit.reproduces,
        gist=" ".join(filter(None, [_likeliest_limit(fit), *_reach(fit), *checks_line(fit)])),
        warnings=list(map(sentence, fit.warnings)),
        sections=[
            Section("The model against its load tests", plots=plots),
            *(Section(table.title, tables=[table]) for table in _tables(fit)),
            Section(
                "The next load test", [advice] if advice else [], commands=[line.strip() for line in command]
            ),
        ],
    )
