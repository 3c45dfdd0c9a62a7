"""A capacity search as a page."""

from collections.abc import Iterator
from functools import partial

from sim.planning.results import AS_WRITTEN, Capacity, CapacityPoint, RangeEnd, Sensitivity
from sim.report.format.tables import FAIL, PASS, Table
from sim.report.format.text import (
    metric_label,
    number,
    percent,
    setting,
    settings_label,
    short_keys,
    shown,
    span,
)
from sim.report.pages.answer import (
    asked,
    because,
    ceiling_named,
    limit_named,
    provenance,
    sensitivity_section,
    uncalibrated,
    warnings_section,
)
from sim.report.pages.document import Document, Section
from sim.report.series.verdicts import periods_table
from sim.schema.thresholds import Threshold


def capacity_document(answer: Capacity) -> Document:
    sections = [
        Section(
            "What limits it",
            [*_limits(answer), *(f"Finding: {each.message}." for each in answer.findings[:4])],
        ),
        warnings_section(answer.warnings),
        sensitivity_section(answer, "The file as written", _at_an_end, partial(_moved_capacity, answer)),
        Section(
            "Periods judged", tables=periods_table(answer.as_written.periods) if answer.as_written else []
        ),
        Section("Rates tried", tables=[_trials(answer)]),
        Section("Capacity by point", tables=[_by_point(answer)] if len(answer.points) > 1 else []),
        Section("Notes", answer.notes),
    ]
    value, headroom = answer.capacity.value, answer.headroom
    holds = None if value and headroom is None else bool(value) and (headroom or 0) >= 0
    holds = answer.as_written.holds if answer.as_written else holds
    lead = [f"Simulated: {provenance(answer)}.", asked(answer)]
    verdict = f"{_as_written(answer)}{_capacity(answer)}{uncalibrated(answer)}"
    return Document(f"Capacity of {answer.name}", lead, verdict, holds, sections)


def _as_written(answer: Capacity) -> str:
    if (written := answer.as_written) is None:
        return ""
    if written.holds:
        return "The file as written holds. "
    where = "" if written.name == AS_WRITTEN else f" at {written.name}"
    return f"The file as written does not hold{where}: {because(written.reasons)}. "


def _capacity(answer: Capacity) -> str:
    found, own = answer.capacity, number(answer.own_rate)
    where = f" at {settings_label(answer.settings)}, the lowest of the sweep" if answer.settings else ""
    if not found.value:
        return f"No rate holds{where}."
    text = f"Capacity{where}: {'' if answer.bounded else 'at least '}{number(found.value)} requests a second"
    if found.low is not None and found.high is not None:
        text += f" (90% interval {span(found.low, found.high)})"
    if answer.headroom is None:
        return f"{text}."
    side = "above" if answer.headroom >= 0 else "below"
    room = f"{percent(round(abs(answer.headroom), 3))} {side} the file's {own}"
    if answer.peak_capacity is None:
        return f"{text}, {room}."
    if not answer.peak_capacity:
        return f"{text} once it is running at that rate, but the file's own load fails however small it is."
    peak = number(answer.peak_capacity)
    return f"{text} as a steady rate. The file's own load holds up to a peak of {peak}, {room}."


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
    yield f"{'Above it' if found.value else 'Even at the rate that comes closest'}, " + _broken(point)
    if point.bottleneck == "none":
        yield "No queue is to blame: requests hardly wait."
    else:
        yield f"The limit that binds: {limit_named(point.bottleneck)}."
    if point.ceiling:
        yield ceiling_named(point.ceiling)
    if after := point.next:
        relieved = f"With that relieved ({settings_label(after.relief).replace('=default', '=null')})"
        if after.bottleneck == "none":
            yield f"{relieved}, nothing binds up to {number(after.capacity)} a second."
        else:
            rate = number(after.capacity)
            yield f"{relieved}, the next binds at roughly {rate} a second: {limit_named(after.bottleneck)}."
    if found.value and found.low is not None:
        yield f"At the unfavourable bound of simulation noise, {_rate(found.low)}."
    if found.value and found.predicted_low is not None:
        most = f"; at the favourable one, {number(found.predicted_high)}" if found.predicted_high else ""
        yield f"With the model's parameter and residual error too, {_rate(found.predicted_low)}{most}."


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
