"""A plan as a page."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from pydantic import JsonValue

from sim.loader.checks.questions import as_written
from sim.planning.results import (
    AS_WRITTEN,
    Option,
    Plan,
    RangeEnd,
    Sensitivity,
    SettingChange,
    under_condition,
)
from sim.report.format.tables import FAIL, PASS, Table
from sim.report.format.text import MISSING, counted, metric_label, number, percent, setting, short_keys, shown
from sim.report.render.document import Document, Section
from sim.report.sections import cost, trust
from sim.report.sections.cost import amount, cost_label
from sim.report.sections.patches import all_changes_section, change_section, patch_sections
from sim.report.sections.wording import (
    because,
    ceiling_named,
    latency_bound,
    limit_named,
    plainly,
    sentence,
    simulated,
)
from sim.report.series.verdicts import periods_table, threshold_value
from sim.runner.stats.structures import UNSEEN_LIMIT
from sim.runner.verdict.rivals import BEYOND_THE_DATA
from sim.schema.thresholds import Threshold

_MOST_ROWS = 10
_MOST_CHANGES_NAMED = 2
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


def plan_document(answer: Plan, with_plots: bool, evidence: Sequence[Section] = ()) -> Document:
    """`evidence` from other results goes between the timeline and the frontier."""
    chosen = answer.best or answer.closest
    assert chosen
    subject = "The plan" if answer.best else "The closest set-up"
    summary = [
        change_section(answer),
        cost.cost_section(answer),
        Section("Why none holds", [] if answer.best else list(_failure(answer, chosen))),
        trust.rests_on(answer, subject, partial(_cheaper, answer)),
        Section(trust.TRUST, [*trust.model_lines(answer), *_checks(answer)]),
    ]
    invalid = dict.fromkeys(
        text for each in answer.others if each.status == "invalid" for text in each.breaches[:1]
    )
    sections = [
        _before_and_after(answer, chosen, with_plots),
        *evidence,
        _choices(answer, chosen, with_plots),
        *patch_sections(answer),
        all_changes_section(answer),
        trust.inputs_tried(answer, _at_an_end),
        cost.reserved_section(answer),
        Section("Why some candidates are invalid", list(invalid)[:_NEAR_MISSES]),
        Section("Notes", answer.notes),
    ]
    verdict, gist = _verdict(answer, chosen)
    return Document(
        title=f"Plan for {answer.name}",
        verdict=verdict,
        holds=answer.best is not None,
        gist=f"{gist} {trust.caveat(answer, subject)}".strip(),
        warnings=list(map(sentence, answer.warnings)),
        summary=summary,
        lead=simulated(answer, counted(answer.candidates, "candidate")),
        sections=sections,
    )


def _verdict(answer: Plan, chosen: Option) -> tuple[str, str]:
    """What to do, and then why and at what cost."""
    current = answer.current
    if answer.structure:
        verdict = f"No set-up holds if the limit is {answer.structure}, which the tests cannot rule out."
        return verdict, f"Under the model's other explanations, {_named(answer, chosen)} holds."
    if not answer.best:
        verdict = "No set-up holds safely." if chosen.holds else "No set-up holds."
        return verdict, f"The closest is {_named(answer, chosen)}{', which holds only just' * chosen.holds}."
    if answer.calibrated is not None and not answer.changes and current.holds:
        gist = f"The set-up as written is the cheapest that holds safely, {_priced(answer, chosen)}."
        return "Change nothing.", gist
    changes = list(map(_changed, answer.changes))
    change = f"change {' and '.join(changes)}" if changes else f"set {_named(answer, chosen)}"
    change = f"change the {len(changes)} settings listed" if len(changes) > _MOST_CHANGES_NAMED else change
    price = cost.cost_sentence(answer)
    if not current.holds:
        verdict = f"The set-up as written does not hold. It holds if you {change}."
        return verdict, f"{price} Without the change, {because(_breaches(current))}."
    if current.holds_at_bound is False:
        verdict = f"The set-up as written holds only just. To be safe, {change}."
        return verdict, f"{price} Without the change, {plainly(current.doubt)}."
    found = " found" * answer.per_function
    return f"The set-up as written holds. For the cheapest safe one{found}, {change}.", price


def _changed(change: SettingChange) -> str:
    """`min-scale from 2 to 4`. The table of changes has the whole name."""
    name = (change.field or change.key).rpartition("/")[2]
    before = "" if change.before is None else f" from {setting(change.before)}"
    return f"{name}{before} to {'its default' if change.after is None else setting(change.after)}"


def _before_and_after(answer: Plan, chosen: Option, with_plots: bool) -> Section:
    sides = {"as written": answer.current, "plan" if answer.best else "closest": chosen}
    if chosen.settings == answer.current.settings:
        sides = {"as written": answer.current}
    judged = [
        {each.threshold: each for standing in option.conditions[:1] for each in standing.thresholds}
        for option in sides.values()
    ]
    rows = [
        [
            text,
            *(
                f"{threshold_value(text, own[text].value)}, {PASS if own[text].holds else FAIL}"
                if text in own
                else ""
                for own in judged
            ),
        ]
        for text in judged[-1]
    ]
    is_one_case = len(chosen.conditions) < 2
    tables = [Table("", ["threshold", *sides], rows, prose=sides)] if rows and is_one_case else []
    tables += [_conditions(answer, chosen), *periods_table(chosen.conditions[0].periods)]
    plots = []
    if with_plots:
        from sim.report.plots.before_after import timeline_plots

        timelines = {label: option.timeline for label, option in sides.items()}
        bound = latency_bound(answer, "p99_ms")[1]
        plots = timeline_plots("plan-timeline", "The load over time", timelines, bound)
    title = "Before and after" if len(sides) > 1 else "Under the load"
    return Section(title, plots=plots, tables=[table for table in tables if table.rows])


def _choices(answer: Plan, chosen: Option, with_plots: bool) -> Section:
    if answer.per_function:
        line = "Each function's settings were chosen by themselves, so a cheaper combination may exist."
        return Section("The choices", [line], tables=[_functions(answer, chosen)])
    ceiling = answer.best.cost if answer.best else None
    missed = [
        option
        for option in answer.others
        if option.breaches and (ceiling is None or option.cost is None or option.cost < ceiling)
    ]
    tables = [
        _options(answer, "Options that hold, cheapest first", answer.options[:_MOST_ROWS], ""),
        _misses(
            answer, "Cheaper, but failing" if answer.best else "The dearest tried", missed[-_NEAR_MISSES:]
        ),
    ]
    plots = []
    if with_plots:
        from sim.report.plots.frontier import frontier_plot

        plots = [frontier_plot(answer)]
    if len(answer.options) + len(answer.others) > _MOST_ROWS:
        tables.append(
            _options(answer, "Cost and latency frontier", _thinned(answer.frontier), _FRONTIER_NOTE)
        )
    line = _fates(answer) + (f" The plan is {_listed(chosen.settings)}." if answer.best else "")
    return Section("The choices", [line], plots, tables=[table for table in tables if table.rows])


def _at_an_end(end: RangeEnd) -> str:
    return "a cheaper set-up holds" if end.cheaper is not None else "holds" if end.holds else "fails"


def _cheaper(answer: Plan, each: Sensitivity) -> Iterator[str]:
    for end, side in ((each.low, "less"), (each.high, "more")):
        if end.cheaper is not None:
            is_own = end.cheaper in ({}, answer.current.settings)
            name = "the set-up as written" if is_own else _listed(end.cheaper)
            name = "a cheaper set-up" if answer.per_function and not is_own else name
            yield f"If that is about {setting(end.break_even)} or {side}, {name} holds too, and is cheaper."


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


def _checks(answer: Plan) -> Iterator[str]:
    if answer.best:
        bound = "and" if answer.best.holds_at_bound else "but was not shown to hold"  # as 0.1.0 could choose
        yield f"The plan held again on fresh random numbers, {bound} at each interval's unfavourable end."
        if marginal := answer.marginal:
            label = f"{_named(answer, marginal)}, {_priced(answer, marginal)}"
            yield f"A cheaper set-up, {label}, holds only just: {plainly(marginal.doubt)}."


def _failure(answer: Plan, closest: Option) -> Iterator[str]:
    if answer.current.breaches and answer.current.settings != closest.settings:
        yield f"The set-up as written does not hold: {because(_breaches(answer.current))}."
    if closest.holds:
        yield f"The closest holds on average, but {plainly(closest.doubt)}. Add larger values to plan.vary."
        return
    yield f"Where the closest fails: {because(_breaches(closest))}."
    if closest.bottleneck != "none":
        yield f"What limits it{' then' * bool(answer.structure)}: {limit_named(closest.bottleneck)}."
    elif not any(UNSEEN_LIMIT in text or BEYOND_THE_DATA in text for text in closest.breaches):
        yield "Its requests hardly wait, so more capacity would not help."
    yield from [ceiling_named(each.ceiling) for each in closest.conditions if each.ceiling][:1]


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
    return Table(title, headers, rows, keys=len(keys), prose=("verdict",), note=note.strip())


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
    before = {each.name: PASS if each.holds else FAIL for each in answer.current.conditions}
    rows = [
        [
            "no stress" if standing.name == AS_WRITTEN else standing.name,
            before.get(standing.name, MISSING),
            PASS if standing.holds else FAIL,
            *(
                number(shown(name, standing.metrics.get(name)).value)
                for name in ("goodput", answer.latency_metric, "error_ratio")
            ),
            standing.bottleneck,
        ]
        for standing in option.conditions
    ]
    name = "plan" if answer.best else "closest"
    headers = ["condition", AS_WRITTEN, name, metric_label("goodput"), *_figure_labels(answer), "binds"]
    prose, note = (AS_WRITTEN, name, "binds"), f"The figures are those of the {name}."
    return Table("Under each condition", headers, rows if len(rows) > 1 else [], prose=prose, note=note)
