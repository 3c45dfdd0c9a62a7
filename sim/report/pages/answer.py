"""Phrases and sections that the pages of `capacity`, `plan` and `compare` share."""

from collections.abc import Callable, Iterator, Sequence

from sim.planning.results import Answer, Ceiling, RangeEnd, Sensitivity
from sim.report.format.tables import Table
from sim.report.format.text import counted, setting
from sim.report.pages.document import Section
from sim.schema.metrics import BOTTLENECKS

_MOST_REASONS = 2


def provenance(answer: Answer) -> str:
    model = [f"model {answer.model.name}"] if answer.model else []
    return ", ".join([*model, counted(answer.replications, "replication"), f"seed {answer.seed}"])


def asked(answer: Answer) -> str:
    return (
        f"To hold: {'; '.join(answer.thresholds)}; no growing queue; and all of that for as long as it takes."
    )


def uncalibrated(answer: Answer) -> str:
    """The end of a headline that rests on costs which nobody has measured."""
    return (
        " The model is not calibrated, so this rests on assumed costs." if answer.calibrated is False else ""
    )


def because(reasons: Sequence[str]) -> str:
    more = f"; and {len(reasons) - _MOST_REASONS} more" if reasons[_MOST_REASONS:] else ""
    return "; ".join(reasons[:_MOST_REASONS]) + more


def limit_named(bottleneck: str) -> str:
    """`proxy-cpu (the proxy's cores; add cores or replicas)`."""
    return f"{bottleneck} ({BOTTLENECKS[bottleneck]})" if bottleneck in BOTTLENECKS else bottleneck


def ceiling_named(ceiling: Ceiling) -> str:
    return f"The ceiling is {ceiling.key}, which allows {counted(ceiling.pods, 'pod')}, and all were running."


def warnings_section(warnings: Sequence[str]) -> Section:
    return Section(
        "Warnings", [text[:1].upper() + text[1:] if text.split()[0].isalpha() else text for text in warnings]
    )


def sensitivity_section(
    answer: Answer,
    subject: str,
    cell: Callable[[RangeEnd], str],
    further: Callable[[Sensitivity], Iterator[str]],
) -> Section:
    """`subject` is what `RangeEnd.holds` is about. `further` tells what else an input changes."""
    lines, told = [], set()
    for each in answer.sensitivity:
        if each.changes_answer:
            sentences = [_status(each), *_turning_points(each, subject), *further(each)]
            sentences += [] if each.how_to_measure in told else [f"To measure it, {each.how_to_measure}."]
            told.add(each.how_to_measure)
            lines.append(" ".join(sentences))
    if answer.sensitivity and not lines:
        lines.append("No uncertain input changes the answer within the range tried.")
    rows = [
        [
            each.key,
            setting(each.value),
            *(f"{setting(end.value)}: {cell(end)}" for end in (each.low, each.high)),
        ]
        for each in answer.sensitivity
    ]
    headers = ["input", "value", "at the low end", "at the high end"]
    note = "Each input is changed alone, and gets fewer runs than the answer itself."
    tables = [Table("What the answer rests on", headers, rows, prose=headers, note=note)] if rows else []
    return Section("What the answer rests on", lines, tables=tables)


def _status(each: Sensitivity) -> str:
    status = "is assumed to be" if each.assumed else "is taken to be"
    name = (
        each.meaning
        if each.meaning == each.key
        else f"{each.meaning[0].upper()}{each.meaning[1:]} ({each.key})"
    )
    return (
        f"{name} {status} {setting(each.value)}."
        if "times" not in str(each.value)
        else f"{name} is uncertain."
    )


def _turning_points(each: Sensitivity, subject: str) -> Iterator[str]:
    for end in (each.high, each.low):
        if end.break_even is not None and end.cheaper is None:
            side = "at most" if (end is each.high) != end.holds else "at least"
            otherwise = "" if end.holds else f"; at {setting(end.value)}, {end.reason}"
            yield f"{subject} holds if that is {side} about {setting(end.break_even)}{otherwise}."
