"""A validation as tables and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rich.console import Console

from sim.fitting.results import ComparedFigure
from sim.fitting.validate.validation import Scored, Validated, former_misses, new_misses, totals
from sim.report.format.tables import FAIL, PASS, Table, print_table, print_text
from sim.report.format.text import MISSING, counted, number, percent, span
from sim.report.pages.calibration import FIGURE_HEADERS, figure_cells

_VERDICTS = {"pass": PASS, "miss": FAIL, "known miss": "known miss", "fitted": MISSING}


def figures_table(result: Validated) -> Table:
    rows = [
        [
            *figure_cells(ComparedFigure.of(each.compared)),
            each.kind,
            _VERDICTS[each.verdict],
        ]
        for each in result.figures
    ]
    headers = [*FIGURE_HEADERS, "class", "verdict"]
    return Table(f"{result.study.name}: {result.study.title}", headers, rows, 2, ["class", "verdict"])


def known_misses(result: Validated) -> list[str]:
    """One line for each cause, with the figures that it explains."""
    causes: dict[str, dict[str, list[str]]] = {}
    for each in result.figures:
        if each.verdict == "known miss":
            causes.setdefault(each.reason, {}).setdefault(each.figure.label, []).append(each.figure.metric)
    return [
        "; ".join(f"{label} ({', '.join(metrics)})" for label, metrics in figures.items()) + f": {reason}"
        for reason, figures in causes.items()
    ]


def baseline_table(result: Validated) -> Table | None:
    """Predicted rates beside those of the Universal Scalability Law, fitted to the same figures."""
    rows = [
        [
            each.figure.label,
            number(each.figure.recorded),
            number(each.compared.simulated),
            percent(each.compared.error, signed=True),
            number(each.baseline),
            percent(each.baseline / each.figure.recorded - 1, signed=True),
        ]
        for each in result.figures
        if each.baseline is not None and each.kind != "fit"
    ]
    headers = ["measurement", "recorded /s", "simulated /s", "error", "USL /s", "USL error"]
    title = "Baseline: the Universal Scalability Law (USL), fitted to the same rates"
    return Table(title, headers, rows) if rows else None


def totals_table(results: Sequence[Validated]) -> Table:
    rows = [
        [
            group,
            quantity,
            str(total.figures),
            _tenths(total.median_error),
            _tenths(total.worst_error),
            str(total.passed),
            f"{total.held} of {total.intervals}" if total.intervals else MISSING,
            f"{total.median_width:.1f}" if total.median_width else MISSING,
        ]
        for group, parts in totals(results).items()
        for quantity, total in parts.items()
    ]
    headers = ["group", "quantity", "figures", "median error", "worst error", "passed", "interval held"]
    return Table("Totals, over predicted figures only", [*headers, "high / low"], rows, 2)


def _tenths(ratio: float | None) -> str:
    return MISSING if ratio is None else f"{ratio:.1%}"


def print_validation(results: Sequence[Validated], console: Console) -> None:
    for result in results:
        table = figures_table(result)
        if console.width < 110:  # the intervals are in the totals and in --json
            keep = [n for n, header in enumerate(table.headers) if header != FIGURE_HEADERS[-1]]
            rows = [[row[n] for n in keep] for row in table.rows]
            table = Table(table.title, [table.headers[n] for n in keep], rows, table.keys, table.prose)
        print_table(table, console)
        for line in known_misses(result):
            print_text(f"Known miss: {line}", console)
        if baseline := baseline_table(result):
            print_table(baseline, console)
    if totals(results):
        print_table(totals_table(results), console)
    console.print()
    if former := former_misses(results):
        print_text(f"No longer missed: {'; '.join(each.name for each in former)}", console)
    missed = new_misses(results)
    for each in missed:
        if each.reason:
            print_text(
                f"{each.name} is {number(each.compared.simulated)}, but its known cause accounts only for "
                f"{span(*each.excused)}; if the cause holds, write that value under score.missedAt",
                console,
            )
    if missed:
        named = "; ".join(each.name for each in missed[:10])
        print_text(
            f"{counted(len(missed), 'figure')} missed with no known cause: {named}", console, "bold red"
        )
    else:
        known = sum(each.verdict == "known miss" for result in results for each in result.figures)
        print_text(f"No new miss; {known} known.", console, "bold")


def _scored_document(scored: Scored) -> dict[str, Any]:
    return ComparedFigure.of(scored.compared).model_dump(exclude={"use"}) | {
        "class": scored.kind,
        "quantity": scored.quantity,
        "allowed": scored.allowed,
        "verdict": scored.verdict,
        "reason": scored.reason if scored.verdict == "known miss" else None,
        "excused": scored.excused if scored.reason else None,
        "usl": scored.baseline,
    }


def validation_document(results: Sequence[Validated]) -> dict[str, Any]:
    return {
        "version": 1,
        "passed": not new_misses(results),
        "no_longer_missed": [each.name for each in former_misses(results)],
        "totals": {
            group: {quantity: asdict(total) for quantity, total in parts.items()}
            for group, parts in totals(results).items()
        },
        "studies": [
            {
                "name": result.study.name,
                "title": result.study.title,
                "credit": result.study.credit,
                "group": result.study.group,
                "figures": [_scored_document(each) for each in result.figures],
            }
            for result in results
        ],
    }
