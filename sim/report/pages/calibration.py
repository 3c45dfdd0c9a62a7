"""A fit, for people and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rich.console import Console

from sim.fitting.calibration import Fit
from sim.fitting.observations.comparison import Compared
from sim.fitting.observations.figures import worth_fitting
from sim.fitting.solver.solution import NextTest, TriedStructure
from sim.report.format.tables import Table, print_table, print_text
from sim.report.format.text import MISSING, number, percent, setting, span
from sim.schema.calibration import CalibratedValue, Calibration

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


def figure_cells(compared: Compared) -> list[str]:
    """Its measurement, metric, recorded and simulated values, error and interval."""
    figure = compared.figure
    return [
        figure.label,
        figure.metric + ("" if figure.baseline is None else " (ratio)"),
        number(figure.recorded),
        number(compared.simulated),
        percent(compared.error, signed=True),
        span(*compared.interval) if compared.interval else MISSING,
    ]


FIGURE_HEADERS = ("measurement", "metric", "recorded", "simulated", "error", "90% interval")


def figure_document(compared: Compared) -> dict[str, Any]:
    figure = compared.figure
    low, high = compared.interval or (None, None)
    return {
        "measurement": figure.label,
        "settings": figure.measurement.set,
        "metric": figure.metric,
        "relative": figure.baseline is not None,
        "recorded": figure.recorded,
        "simulated": compared.simulated,
        "error": compared.error,
        "predicted_low": low,
        "predicted_high": high,
        "held": compared.held,
        "extrapolates": compared.extrapolates,
    }


def _use(compared: Compared) -> str:
    measurement = compared.figure.measurement
    left_out = measurement.values.keys() - worth_fitting(measurement).values.keys()
    is_left_out = measurement.use == "fit" and compared.figure.metric in left_out
    return "not fitted" if is_left_out else measurement.use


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


def print_fit(fit: Fit, compared: Sequence[Compared], console: Console) -> None:
    calibration = fit.experiment.calibration or Calibration()
    print_text(f"{fit.experiment.name}: calibrated in {fit.runs:,} runs", console, "bold")
    rows = [[*figure_cells(each), _use(each)] for each in compared]
    note = "The interval is where one real run should fall, nine times in ten."
    if checks := [each.held for each in compared if each.figure.measurement.use == "check"]:
        note += f" It holds {sum(map(bool, checks))} of the {len(checks)} check figures."
    if fit.held_back:
        note += " A check marked `refit` shows its prediction from before it joined the fit."
    print_table(Table("Measurements", [*FIGURE_HEADERS, "use"], rows, 2, ["use"], note), console)
    print_table(values_table(fit.values), console)
    if len(fit.structures) > 1:
        print_table(_structures_table(fit.structures), console)
    console.print()
    if fit.structures and (chosen := fit.structures[0]).bottleneck != "none":
        print_text(f"The likeliest limit is {chosen.description} ({chosen.bottleneck}).", console, "bold")
    if (rates := calibration.range.get("rps")) and (held := calibration.range.get("in_flight")):
        print_text(f"Fitted on {span(*rates)} requests a second, with {span(*held)} in flight.", console)
    if errors := ", ".join(f"{name} {size:.1%}" for name, size in calibration.residuals.items()):
        print_text(f"Error on tests left out: {errors}.", console)
    for warning in fit.warnings:
        print_text(f"warning: {warning}", console, "yellow")
    if fit.next_test:
        print_text(_advice(fit.next_test), console)
    for doubt in fit.doubts:
        print_text(f"FAIL: {doubt}", console, "bold red")


def fit_document(fit: Fit, compared: Sequence[Compared], model: str | None) -> dict[str, Any]:
    calibration = (fit.experiment.calibration or Calibration()).model_dump(mode="json")
    return {
        "version": 1,
        "name": fit.experiment.name,
        "model": model,
        "values": {key: calibration["values"][key] for key in fit.values},
        "range": calibration["range"],
        "residuals": calibration["residuals"],
        "figures": [figure_document(each) | {"use": _use(each)} for each in compared],
        "next_test": asdict(fit.next_test) if fit.next_test else None,
        "structures": [asdict(each) for each in fit.structures],
        "knee_error": calibration["kneeError"],
        "reproduces": not fit.doubts,
        "warnings": [*fit.doubts, *fit.warnings],
        "runs": fit.runs,
    }
