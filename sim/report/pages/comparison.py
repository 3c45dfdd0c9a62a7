"""A comparison as a page."""

from collections.abc import Iterator

from sim.planning.results import BarVerdict, ComparedPoint, Comparison, Difference
from sim.report.format.tables import FAIL, PASS, Table
from sim.report.format.text import (
    MISSING,
    counted,
    metric_label,
    number,
    percent,
    setting,
    settings_label,
    shown,
)
from sim.report.render.document import Document, Section
from sim.report.sections.wording import because, sentence
from sim.schema.result import Estimate

_ALWAYS = ("goodput", "error_ratio", "p50_ms", "p99_ms")
_IF_NOT_ZERO = (
    "mean_ms",
    "p95_ms",
    "cold_p95_ms",
    "cold_starts",
    "dials_per_request",
    "connections_peak",
    "proxy_cpu_cores",
    "proxy_memory_mib",
    "pods_peak",
    "pod_seconds",
)
_POINTS_IN_DETAIL = 3
_MOST_NAMED = 4
_MOST_CHANGES = 20
_LONGEST_VALUE = 80


def comparison_document(answer: Comparison) -> Document:
    in_detail = len(answer.points) <= _POINTS_IN_DETAIL
    tables = [_changes(answer), *(_differences(point, in_detail) for point in answer.points)]
    bars = [bar for point in answer.points for bar in point.bars]
    sections = [
        *(Section(table.title, tables=[table]) for table in tables if table.rows),
        Section("Notes", answer.notes),
    ]
    is_judged = any(point.verdicts[1] is not None for point in answer.points)
    sentences = list(filter(None, [_verdict(answer), _summary(answer, in_detail)]))
    files = f"Both are from {answer.a}" if answer.a == answer.b else f"A is {answer.a}, B is {answer.b}"
    lead = f"{files}; {counted(min(point.pairs for point in answer.points), 'pair')} of runs."
    return Document(
        title="B against A",
        verdict=sentences[0],
        holds=answer.holds if bars or is_judged else None,
        gist=" ".join(sentences[1:]),
        warnings=list(map(sentence, answer.warnings)),
        summary=[
            Section("Verdicts", list(_verdicts(answer))),
            Section("Bars", tables=[_bars(answer)] if bars else []),
        ],
        lead=[lead],
        sections=sections,
    )


def _verdicts(answer: Comparison) -> Iterator[str]:
    """Each side as `sim run` judges it, at its first point that fails."""
    for side, name in enumerate("AB"):
        judged = [point for point in answer.points if point.verdicts[side] is not None]
        failing = next((point for point in judged if not point.verdicts[side]), None)
        if failing:
            where = f" at {_label(failing)}" if _label(failing) else ""
            yield f"{name} does not hold{where}: {because(failing.reasons[side])}."
        elif judged:
            yield f"{name} holds."


def _verdict(answer: Comparison) -> str:
    """Empty if there are neither thresholds nor bars."""
    points, sentences = answer.points, []
    if failing := next((point for point in points if point.verdicts[1] is False), None):
        neither = " A does not either." * (failing.verdicts[0] is False)
        sentences.append(f"B does not hold: {because(failing.reasons[1])}.{neither}")
    elif any(point.verdicts[1] for point in points):
        sentences.append("B holds." + " A does not." * any(point.verdicts[0] is False for point in points))
    if bars := [bar for point in points for bar in point.bars]:
        failed = sum(not bar.holds for bar in bars)
        sentences.append(f"Bars that fail: {failed} of {len(bars)}." if failed else "Every bar holds.")
    return " ".join(sentences)


def _summary(answer: Comparison, in_detail: bool) -> str:
    """Names the first few metrics that differ, with their values if there is only one point."""
    found = [each for point in answer.points for each in _shown(point, in_detail)]
    if all(each.significant is None for each in found):
        return "Whether B differs by more than noise cannot be told."
    told = {
        each.metric: metric_label(each.metric)
        + f" ({' to '.join(_values(each))})" * (len(answer.points) == 1)
        for each in found
        if each.significant and len(set(_values(each))) > 1
    }
    if not told:
        is_slight = any(each.significant for each in found)
        return (
            "Every change is tiny, or no more than noise." if is_slight else "No change is more than noise."
        )
    more = f" and {len(told) - _MOST_NAMED} more" if len(told) > _MOST_NAMED else ""
    return f"B differs by more than noise in {', '.join(list(told.values())[:_MOST_NAMED])}{more}."


def _values(difference: Difference) -> list[str]:
    return [
        number(shown(difference.metric, Estimate(value=side)).value) for side in (difference.a, difference.b)
    ]


def _label(point: ComparedPoint) -> str:
    shared = {key: value for key, value in point.a.items() if key in point.b and point.b[key] == value}
    own = [{key: value for key, value in side.items() if key not in shared} for side in (point.a, point.b)]
    sides = [f"{name} at {settings_label(side)}" for name, side in zip("AB", own, strict=True) if side]
    return "; ".join(filter(None, [settings_label(shared), *sides]))


def _changes(answer: Comparison) -> Table:
    rows = [
        [key, *(text if len(text := setting(value)) <= _LONGEST_VALUE else "(long)" for value in values)]
        for key, values in answer.changed.items()
    ]
    note = f"And {len(rows) - _MOST_CHANGES} more; --json lists all." if len(rows) > _MOST_CHANGES else ""
    return Table("Settings that differ", ["key", "A", "B"], rows[:_MOST_CHANGES], prose=("A", "B"), note=note)


def _shown(point: ComparedPoint, in_detail: bool) -> list[Difference]:
    barred = [bar.metric for bar in point.bars]
    further = _IF_NOT_ZERO if in_detail else ()
    found = [
        point.metrics[name] for name in dict.fromkeys((*_ALWAYS, *further, *barred)) if name in point.metrics
    ]
    return [each for each in found if each.a or each.b or each.metric in (*_ALWAYS, *barred)]


def _signed(value: float | None) -> str:
    return f"+{number(value)}" if value and value > 0 else number(value)


def _range(found: Estimate, as_percent: bool) -> tuple[str, str]:
    """The value, and its interval."""
    value, low, high = (
        percent(figure, signed=True) if as_percent else _signed(figure)
        for figure in (found.value, found.low, found.high)
    )
    return value, MISSING if low == high else f"{low} to {high}"


def _differences(point: ComparedPoint, in_detail: bool) -> Table:
    rows = []
    for each in _shown(point, in_detail):
        is_relative = each.change.value is not None
        rows.append(
            [
                metric_label(each.metric),
                *_values(each),
                *_range(each.change if is_relative else shown(each.metric, each.difference), is_relative),
                {True: "yes", False: "no", None: MISSING}[each.significant],
            ]
        )
    title = f"Differences at {_label(point)}" if _label(point) else "Differences"
    before, after = point.bottlenecks
    note = (
        f"Bottleneck: {before} in both." if before == after else f"Bottleneck: {before} in A, {after} in B."
    )
    return Table(title, ["metric", "A", "B", "change", "90% interval", "more than noise"], rows, note=note)


def _bar_row(bar: BarVerdict) -> list[str]:
    clear = {True: "yes", False: "no", None: MISSING}[bar.clear]
    return [bar.bar, PASS if bar.holds else FAIL, *_range(bar.value, bar.bar.endswith("%")), clear]


def _bars(answer: Comparison) -> Table:
    several = len(answer.points) > 1
    rows = [[_label(point)] * several + _bar_row(bar) for point in answer.points for bar in point.bars]
    headers = ["point"] * several + ["bar", "verdict", "change", "90% interval", "clear of noise"]
    return Table("Bars", headers, rows, keys=1 + several, prose=("verdict",))
