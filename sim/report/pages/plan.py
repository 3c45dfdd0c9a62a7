"""A plan as a page."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from pydantic import JsonValue

from sim.loader.checks.questions import as_written
from sim.planning.results import Option, Plan, RangeEnd, Sensitivity, under_condition
from sim.report.format.tables import FAIL, PASS, Table
from sim.report.format.text import counted, metric_label, number, percent, setting, short_keys, shown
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
from sim.report.pages.cost import amount, cost_change, cost_label, cost_sentences, cost_tables
from sim.report.pages.document import Document, Section
from sim.report.pages.patches import patch_sections
from sim.report.series.verdicts import periods_table
from sim.schema.thresholds import Threshold

_MOST_ROWS = 10
_MOST_CHANGES_NAMED = 4
_NEAR_MISSES = 5
_FRONTIER_NOTE = "Each is quicker than every cheaper set-up, leaving out those that fail for another reason."
_VERDICTS = {"holds": PASS, "dearer": "not finished", "invalid": "invalid"}
_FATES = {
    "holds": "holding",
    "fails": "failing",
    "unconfirmed": "failing only on fresh seeds",
    "dropped": "dropped at a breach in one run",
    "dearer": "left as too dear",
    "invalid": "with settings that do not go together or cannot be deployed",
}


def plan_document(answer: Plan) -> Document:
    chosen = answer.best or answer.closest
    assert chosen
    ceiling = answer.best.cost if answer.best else None
    missed = [
        option
        for option in answer.others
        if option.breaches and (ceiling is None or option.cost is None or option.cost <= ceiling)
    ]
    tables = [
        _options(answer, "Options that hold, cheapest first", answer.options[:_MOST_ROWS], _fates(answer)),
        _misses(
            answer, "Cheaper, but failing" if answer.best else "The dearest tried", missed[-_NEAR_MISSES:]
        ),
        _options(answer, "Cost and latency frontier", _thinned(answer.frontier), _FRONTIER_NOTE),
    ]
    tables = [_changes(answer), _functions(answer, chosen)] if answer.per_function else tables
    tables += [_conditions(answer, chosen), *periods_table(chosen.conditions[0].periods)]
    subject = "The plan" if answer.best else "The closest set-up"
    sections = [
        Section("Findings", list(_findings(answer, chosen))),
        warnings_section(answer.warnings),
        sensitivity_section(answer, subject, _at_an_end, partial(_cheaper, answer)),
        Section("Cost", list(cost_sentences(answer)), tables=cost_tables(answer)),
        *(Section(table.title, tables=[table]) for table in tables if table.rows),
        Section("Notes", answer.notes),
        *patch_sections(answer),
    ]
    lead = [f"Simulated: {counted(answer.candidates, 'candidate')}, {provenance(answer)}.", asked(answer)]
    verdict = _verdict(answer, chosen) + uncalibrated(answer)
    return Document(f"Plan for {answer.name}", lead, verdict, answer.best is not None, sections)


def _verdict(answer: Plan, chosen: Option) -> str:
    if not answer.best:
        if chosen.holds:
            return f"No set-up holds safely. The closest is {_named(answer, chosen)}, which holds only just."
        return f"No set-up holds. The closest is {_named(answer, chosen)}."
    if answer.calibrated is not None and not answer.changes and answer.current.holds:
        return f"Change nothing: the file as written is the cheapest safe set-up, {_priced(answer, chosen)}."
    now = "holds, but not safely" if answer.current.holds_at_bound is False else "holds"
    now = now if answer.current.holds else "does not hold"
    changes = [f"{each.key} from {setting(each.before)} to {setting(each.after)}" for each in answer.changes]
    change = f"change {' and '.join(changes)}" if changes else f"set {_named(answer, chosen)}"
    change = f"change the {len(changes)} settings below" if len(changes) > _MOST_CHANGES_NAMED else change
    found = " found" if answer.per_function else ""
    return (
        f"The file as written {now}. For the cheapest safe set-up{found}, {change}. "
        f"It costs {amount(answer, chosen.cost)}{cost_change(answer)}."
    )


def _at_an_end(end: RangeEnd) -> str:
    return "a cheaper set-up holds" if end.cheaper is not None else "holds" if end.holds else "fails"


def _cheaper(answer: Plan, each: Sensitivity) -> Iterator[str]:
    for end, side in ((each.low, "at most"), (each.high, "at least")):
        if end.cheaper is not None:
            is_own = end.cheaper in ({}, answer.current.settings)
            name = "the file as written" if is_own else _listed(end.cheaper)
            name = "a cheaper set-up" if answer.per_function and not is_own else name
            yield f"If that is {side} about {setting(end.break_even)}, {name} holds too, for less."


def _thinned(options: Sequence[Option]) -> list[Option]:
    """Evenly, keeping both ends."""
    if len(options) <= _MOST_ROWS:
        return list(options)
    return [options[round(row * (len(options) - 1) / (_MOST_ROWS - 1))] for row in range(_MOST_ROWS)]


def _listed(settings: Mapping[str, JsonValue]) -> str:
    """With whole keys, as `--set` takes them."""
    return ", ".join(f"{key}={as_written(value)}" for key, value in settings.items())


def _named(answer: Plan, option: Option) -> str:
    return "a choice for each function" if answer.per_function else _listed(option.settings)


def _priced(answer: Plan, option: Option) -> str:
    return f"at {amount(answer, option.cost)}"


def _fates(answer: Plan) -> str:
    counts = Counter[str](option.status for option in (*answer.options, *answer.others))
    counts["dearer"] += answer.candidates - counts.total()
    fates = ", ".join(f"{counts[status]:,} {words}" for status, words in _FATES.items() if counts[status])
    return f"Of {counted(answer.candidates, 'candidate')}: {fates}."


def _breaches(option: Option) -> list[str]:
    """Each with the value that was reached. An answer that was saved without reasons has only thresholds."""
    if told := [under_condition(text, each.name) for each in option.conditions for text in each.reasons]:
        return told
    reached = {}
    for standing in option.conditions:
        for verdict in standing.thresholds:
            is_ratio = Threshold.parse(verdict.threshold).metric.endswith("_ratio")
            figure = "no data" if verdict.value is None else (percent if is_ratio else number)(verdict.value)
            reached[under_condition(verdict.threshold, standing.name)] = f", got {figure}"
    return [text + reached.get(text, "") for text in option.breaches]


def _findings(answer: Plan, chosen: Option) -> Iterator[str]:
    current = answer.current
    if current.breaches:
        yield f"The file as written does not hold: {because(_breaches(current))}."
    elif current.doubt and current.settings != chosen.settings:
        yield f"The file as written holds, but not safely: {current.doubt}."
    if answer.best:
        yield "The plan held on fresh seeds too, and at the unfavourable bound of each interval."
        if marginal := answer.marginal:
            label = f"{_named(answer, marginal)}, {_priced(answer, marginal)}"
            yield f"A cheaper one, {label}, is marginal: {marginal.doubt}."
        if answer.per_function:
            yield "Each function's settings were chosen by themselves, so a cheaper combination may exist."
        return
    yield from () if answer.per_function else [_fates(answer)]
    if chosen.holds:
        yield f"The closest holds on average, but {chosen.doubt}. Add larger values to plan.vary."
        return
    yield f"Where the closest fails: {because(_breaches(chosen))}."
    if chosen.bottleneck == "none":
        yield "Its requests hardly wait, so more capacity would not help."
    else:
        yield f"What binds there: {limit_named(chosen.bottleneck)}."
    yield from [ceiling_named(each.ceiling) for each in chosen.conditions if each.ceiling][:1]


def _changes(answer: Plan) -> Table:
    rows = [[each.key, setting(each.before), setting(each.after)] for each in answer.changes]
    return Table("What changes", ["setting", "as written", "plan"], rows)


def _functions(answer: Plan, chosen: Option) -> Table:
    metric = answer.latency_metric.rpartition(".")[2]

    def figure(option: Option, name: str, of: str) -> float | None:
        return shown(of, option.functions.get(name, {}).get(of)).value

    names = sorted(chosen.functions, key=lambda name: -(figure(chosen, name, metric) or 0.0))
    columns = [(answer.current, metric), (chosen, metric), (chosen, "error_ratio"), (chosen, "goodput")]
    rows = [
        [name, *(number(figure(option, name, of)) for option, of in columns)] for name in names[:_MOST_ROWS]
    ]
    headers = ["function", f"{metric_label(metric)} as written", *(metric_label(of) for _, of in columns[1:])]
    return Table(f"The slowest functions of the {'plan' if answer.best else 'closest'}", headers, rows)


def _keys(options: Sequence[Option]) -> dict[str, str]:
    return short_keys(list(options[0].settings)) if options else {}


def _figures(answer: Plan, option: Option) -> list[str]:
    return [
        number(shown(name, option.metrics.get(name)).value) for name in (answer.latency_metric, "error_ratio")
    ]


def _figure_labels(answer: Plan) -> list[str]:
    return [metric_label(answer.latency_metric), metric_label("error_ratio")]


def _options(answer: Plan, title: str, options: Sequence[Option], note: str) -> Table:
    keys = _keys(options)
    rows = [
        [
            *map(setting, option.settings.values()),
            number(option.cost),
            *_figures(answer, option),
            "marginal" if option.holds_at_bound is False else _VERDICTS.get(option.status, FAIL),
        ]
        for option in options
    ]
    if any(option.holds_at_bound is False for option in options):
        note += " A marginal one holds, but not at the unfavourable bound."
    if any(option.status == "dearer" for option in options):
        note += " One that is not finished had a single run."
    headers = [*keys.values(), cost_label(answer), *_figure_labels(answer), "verdict"]
    return Table(title, headers, rows, keys=len(keys), prose=("verdict",), note=note)


def _misses(answer: Plan, title: str, options: Sequence[Option]) -> Table:
    keys = _keys(options)
    rows = [
        [
            *map(setting, option.settings.values()),
            number(option.cost),
            _breaches(option)[0] + (", on fresh seeds" if option.status == "unconfirmed" else ""),
            option.bottleneck,
        ]
        for option in options
    ]
    headers = [*keys.values(), cost_label(answer), "breached", "binds"]
    return Table(title, headers, rows, keys=len(keys), prose=("breached", "binds"))


def _conditions(answer: Plan, option: Option) -> Table:
    rows = [
        [
            standing.name,
            PASS if standing.holds else FAIL,
            *(
                number(shown(name, standing.metrics.get(name)).value)
                for name in ("goodput", answer.latency_metric, "error_ratio")
            ),
            standing.bottleneck,
        ]
        for standing in option.conditions
    ]
    title = f"The {'plan' if answer.best else 'closest'} under each condition"
    headers = ["condition", "verdict", metric_label("goodput"), *_figure_labels(answer), "binds"]
    return Table(title, headers, rows if len(rows) > 1 else [], prose=("verdict", "binds"))
