"""A capacity search as a page."""

from collections.abc import Iterator, Sequence
from functools import partial

from sim.planning.results import AS_WRITTEN, Capacity, CapacityPoint, RangeEnd, Sensitivity
from sim.report.format.tables import FAIL, PASS, Table
from sim.report.format.text import (
    counted,
    metric_label,
    number,
    percent,
    setting,
    settings_label,
    short_keys,
    shown,
    span,
)
from sim.report.render.document import Document, Section
from sim.report.sections import trust
from sim.report.sections.wording import (
    because,
    ceiling_named,
    latency_bound,
    limit_named,
    sentence,
    simulated,
)
from sim.report.series.verdicts import periods_table
from sim.schema.result import Measured
from sim.schema.thresholds import Threshold

_SUBJECT = "The set-up as written"
_MOST_FINDINGS = 4


def capacity_document(answer: Capacity, with_plots: bool, tests: Sequence[Measured] = ()) -> Document:
    """`tests` are drawn on the curve if the answer has no measurements of its own."""
    curve, timeline = [], []
    if with_plots:
        from sim.report.plots.before_after import timeline_plots
        from sim.report.plots.rate_latency import capacity_curve

        curve = capacity_curve(
            answer, *latency_bound(answer), answer.measurements or tests, _tested_on(answer)
        )
        title, bound = "The file's own load over time", latency_bound(answer, "p99_ms")[1]
        timeline = timeline_plots("capacity-timeline", title, {AS_WRITTEN: answer.timeline}, bound)
    sections = [
        Section("Latency against the rate", plots=curve, tables=[_trials(answer)]),
        Section(
            "Under the file's own load",
            plots=timeline,
            tables=periods_table(answer.as_written.periods) if answer.as_written else [],
        ),
        Section("Capacity by point", tables=[_by_point(answer)] if len(answer.points) > 1 else []),
        Section(
            "Findings at the limit", [sentence(each.message) for each in answer.findings[:_MOST_FINDINGS]]
        ),
        trust.inputs_tried(answer, _at_an_end),
        Section("Notes", answer.notes),
    ]
    value, headroom = answer.capacity.value, answer.headroom
    holds = None if value and headroom is None else bool(value) and (headroom or 0) >= 0
    sentences = list(filter(None, [_as_written(answer), _capacity(answer), trust.caveat(answer, _SUBJECT)]))
    return Document(
        title=f"Capacity of {answer.name}",
        verdict=sentences[0],
        holds=answer.as_written.holds if answer.as_written else holds,
        gist=" ".join(sentences[1:]),
        warnings=list(map(sentence, answer.warnings)),
        summary=[
            Section("What limits it", [*_own_limit(answer), *_limits(answer)]),
            trust.rests_on(answer, _SUBJECT, partial(_moved_capacity, answer)),
            Section(trust.TRUST, [*trust.model_lines(answer), *_bounds(answer)]),
        ],
        lead=simulated(answer),
        sections=sections,
    )


def _tested_on(answer: Capacity) -> str:
    in_all, for_each = answer.fitted_range.get("rps"), answer.fitted_range.get("rps_per_pod")
    if not in_all or not for_each or not all(for_each):
        return ""
    pods = {round(rate / share) for rate, share in zip(in_all, for_each, strict=True)}
    return f", on {counted(pods.pop(), 'pod')}" if len(pods) == 1 else ""


def _as_written(answer: Capacity) -> str:
    if (written := answer.as_written) is None:
        return ""
    if written.holds:
        return f"{_SUBJECT} holds."
    where = "" if written.name == AS_WRITTEN else f" at {written.name}"
    return f"{_SUBJECT} does not hold{where}: {because(written.reasons)}."


def _capacity(answer: Capacity) -> str:
    found, own = answer.capacity, number(answer.own_rate)
    where = f" at {settings_label(answer.settings)}, the lowest of the sweep" if answer.settings else ""
    if not found.value:
        return f"No rate holds{where}."
    is_floor = answer.at_least or not answer.bounded
    rate = f"{'at least ' * is_floor}{number(found.value)} requests a second"
    low, high = (found.predicted_low, found.predicted_high)
    low, high = (found.low, found.high) if low is None or high is None else (low, high)
    if low is not None and high is not None and low != high and not is_floor:
        rate += f" (90% interval {span(low, high)})"
    if answer.headroom is None:
        return f"Capacity{where}: {rate}."
    room = f"{abs(answer.headroom):,.0%} {'above' if answer.headroom >= 0 else 'below'} the file's {own}"
    if answer.peak_capacity is None:
        return f"Capacity{where}: {rate}, {room}."
    steady = f"Capacity at a steady rate, with its pods already running{where}: {rate}."
    if not answer.peak_capacity:
        return f"The file's own load fails however small it is. {steady}"
    peak = number(answer.peak_capacity)
    return f"A load of this shape holds up to a peak of {peak} a second, {room}. {steady}"


def _own_limit(answer: Capacity) -> Iterator[str]:
    """A spike can fail for another reason than a steady rate does."""
    written = answer.as_written
    if written and not written.holds and written.bottleneck not in ("none", answer.bottleneck):
        yield f"The file's own load fails on {limit_named(written.bottleneck)}."


def _at_an_end(end: RangeEnd) -> str:
    return f"{'holds' if end.holds else 'fails'}, capacity {number(end.capacity)}"


def _moved_capacity(answer: Capacity, each: Sensitivity) -> Iterator[str]:
    moved = [end for end in (each.low, each.high) if end.capacity != answer.capacity.value]
    if moved:
        rates = " and ".join(f"{number(end.capacity)} at {setting(end.value)}" for end in moved)
        yield f"The capacity is roughly {rates}."


def _limits(point: CapacityPoint) -> Iterator[str]:
    found = point.capacity
    if not point.bounded:
        yield f"Nothing binds up to {number(found.value)} a second, where the search stops."
        yield "A real function has a limit of its own; give it workers, or cpu.perRequest."
        return
    where = "Above the capacity" if found.value else "Even at the rate that comes closest"
    if point.bottleneck == "none":
        yield f"{where}, {_broken(point)} No queue is to blame: requests hardly wait."
    else:
        yield f"{where}, {_broken(point)} The limit that binds: {limit_named(point.bottleneck)}."
    if point.ceiling:
        yield ceiling_named(point.ceiling)
    if after := point.next:
        relieved = (
            f"With {point.bottleneck} relieved ({settings_label(after.relief).replace('=default', '=null')})"
        )
        if after.bottleneck == "none":
            yield f"{relieved}, nothing binds up to {number(after.capacity)} a second."
        else:
            rate = number(after.capacity)
            yield f"{relieved}, the next binds at roughly {rate} a second: {limit_named(after.bottleneck)}."
    if collapse := point.collapse:
        remedy = (
            f" With {settings_label(collapse.remedy)} it recovers at 90% of that." if collapse.remedy else ""
        )
        yield (
            f"Undisturbed, it carries {number(collapse.calm_capacity)} a second, but above the capacity it "
            f"does not recover from {collapse.hiccup}.{remedy}"
        )


def _bounds(point: CapacityPoint) -> Iterator[str]:
    found = point.capacity
    if point.structure:
        yield f"The capacity is that of the least favourable limit that fits the tests: {point.structure}."
    if not point.bounded:
        return
    if point.at_least:
        yield "No load test reached a limit, so the real capacity may be higher."
    if found.value and found.low is not None:
        noise = f"Allowing for simulation noise, {_rate(found.low)}"
        error = (
            ""
            if found.predicted_low is None
            else f"; allowing for the model's error too, {_rate(found.predicted_low)}"
        )
        yield f"{noise}{error}."


def _broken(point: CapacityPoint) -> str:
    named = (f"{text} fails" if any(sign in text for sign in "<=>") else text for text in point.binding)
    return f"{because(point.reasons) or ' and '.join(named)}."


def _rate(rate: float) -> str:
    return f"{number(rate)} a second holds" if rate else "no rate holds"


def _trials(answer: Capacity) -> Table:
    judged = [
        Threshold.parse(verdict.threshold).metric for each in answer.trials for verdict in each.thresholds
    ]
    metrics = list(dict.fromkeys(["goodput", "p99_ms", "error_ratio", *judged]))
    rows = [
        [
            number(trial.rate, 4),
            PASS if trial.holds else FAIL,
            *(number(shown(name, trial.metrics.get(name)).value) for name in metrics),
            ", ".join(trial.breaches),
        ]
        for trial in answer.trials
    ]
    headers = ["rate /s", "verdict", *map(metric_label, metrics), "breached"]
    note = f"At {settings_label(answer.settings)}." if answer.settings else ""
    return Table("Rates tried", headers, rows, prose=("verdict", "breached"), note=note)


def _by_point(answer: Capacity) -> Table:
    keys = short_keys(list(answer.settings))
    rows = [
        [
            *(setting(point.settings[key]) for key in keys),
            ("" if point.bounded else "over ") + number(point.capacity.value),
            span(point.capacity.low, point.capacity.high),
            percent(point.headroom, signed=True),
            point.bottleneck,
            point.next.bottleneck if point.next else "-",
        ]
        for point in answer.points
    ]
    headers = [*keys.values(), "capacity /s", "90% interval", "headroom", "binds", "next"]
    return Table("Capacity by point", headers, rows, keys=len(keys), prose=("binds", "next"))
