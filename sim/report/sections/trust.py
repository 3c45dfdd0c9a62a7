"""How far an answer can be trusted: the model under it, and the inputs that nobody has measured."""

from collections.abc import Callable, Iterator, Mapping

from sim.planning.results import Answer, RangeEnd, Sensitivity
from sim.report.format.tables import Table
from sim.report.format.text import counted, setting, span
from sim.report.render.document import Section
from sim.report.sections.wording import plainly, sentence
from sim.schema.calibration import Family, LoadMeasure

RESTS_ON = "What the answer rests on"
TRUST = "How far to trust it"

_FAMILIES: dict[Family, str] = {"throughput": "throughput", "latency": "latency", "tail": "tail latency"}


def fit_lines(
    loads: Mapping[LoadMeasure, tuple[float, float]], residuals: Mapping[Family, float]
) -> list[str]:
    rates = f" of {span(*loads['rps'])} requests a second" if "rps" in loads else ""
    errors = [
        f"{residuals[family]:.1%} in {name}" for family, name in _FAMILIES.items() if family in residuals
    ]
    error = f" Near those loads it is typically off by {', '.join(errors)}." if errors else ""
    return [f"The model was fitted to load tests{rates}.{error}"]


def model_lines(answer: Answer) -> Iterator[str]:
    if answer.doubts:
        yield "Not at all, until the model is calibrated again: see the warning."
    elif answer.calibrated is False:
        yield (
            "The model is not calibrated: no load test stands behind its costs. "
            "Give two or three to `sim calibrate` before you spend money on this."
        )
    elif answer.calibrated:
        yield from fit_lines(answer.fitted_range, answer.residuals)


def caveat(answer: Answer, subject: str) -> str:
    """What belongs beside the verdict: the first input that can fail it, and a lack of calibration."""
    sentences = [
        f"{subject} holds only if {each.meaning} is {_turn(each, end)}."
        for each in answer.sensitivity
        for end in (each.high, each.low)
        if end.break_even is not None and not end.holds and end.cheaper is None
    ][:1]
    if answer.calibrated is False:
        sentences.append("The model is not calibrated, so this rests on assumed costs.")
    return " ".join(sentences)


def rests_on(answer: Answer, subject: str, further: Callable[[Sensitivity], Iterator[str]]) -> Section:
    """`subject` is what `RangeEnd.holds` is about. `further` tells what else an input changes."""
    lines, told = [], set()
    for each in answer.sensitivity:
        if each.changes_answer:
            sentences = [_status(each), *_turning_points(each, subject), *further(each)]
            sentences += [] if each.how_to_measure in told else [f"To measure it, {each.how_to_measure}."]
            told.add(each.how_to_measure)
            lines.append(" ".join(sentences))
    if answer.sensitivity and not lines:
        tried = counted(len(answer.sensitivity), "uncertain input")
        lines.append(f"Of the {tried} tried over a plausible range, none changes the answer.")
    return Section(RESTS_ON, lines)


def inputs_tried(answer: Answer, cell: Callable[[RangeEnd], str]) -> Section:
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
    tables = [Table("", headers, rows, prose=headers, note=note)] if rows else []
    return Section("Uncertain inputs tried", tables=tables)


def _status(each: Sensitivity) -> str:
    name = each.meaning if each.meaning == each.key else f"{each.meaning} ({each.key})"
    if "times" in str(each.value):
        return sentence(f"{name} is uncertain")
    if each.assumed:
        return sentence(f"{name} is assumed to be {setting(each.value)}; you have not measured that")
    return sentence(f"{name} is taken to be {setting(each.value)}")


def _turn(each: Sensitivity, end: RangeEnd) -> str:
    return f"about {setting(end.break_even)} or {'less' if (end is each.high) != end.holds else 'more'}"


def _turning_points(each: Sensitivity, subject: str) -> Iterator[str]:
    for end in (each.high, each.low):
        if end.break_even is not None and end.cheaper is None:
            if end.holds:
                yield f"{subject} would hold if that were {_turn(each, end)}."
            else:
                otherwise = f"at {setting(end.value)}, {plainly(end.reason)}"
                yield f"{subject} holds if that is {_turn(each, end)}; {otherwise}."
