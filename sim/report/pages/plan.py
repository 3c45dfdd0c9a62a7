"""A plan as a page."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sim.loader.checks.questions import as_written
from sim.planning.results import Option, Plan, under_condition
from sim.report.format.tables import FAIL, PASS, Table
from sim.report.format.text import counted, metric_label, number, percent, setting, short_keys, shown
from sim.report.pages.answer import asked, limit_named, provenance, remarks
from sim.report.pages.document import Document, Section
from sim.report.pages.patches import patch_sections
from sim.schema.thresholds import Threshold

_MOST_ROWS = 10
_NEAR_MISSES = 5
_FRONTIER_NOTE = "Each is quicker than every cheaper set-up, leaving out those that fail for another reason."
_VERDICTS = {"holds": PASS, "dearer": "not finished", "invalid": "invalid"}
_FATES = {
    "holds": "holding",
    "fails": "failing",
    "unconfirmed": "failing only on fresh seeds",
    "dropped": "dropped early as hopeless",
    "dearer": "left as too dear",
    "invalid": "with settings that do not go together or cannot be deployed",
}


def cost_label(answer: Plan) -> str:
    return "cost, cores" if answer.cost_unit == "cores" else "cost an hour"


def plan_document(answer: Plan) -> Document:
    chosen = answer.best or answer.closest
    assert chosen
    ceiling = answer.best.cost if answer.best else None
    missed = [
        option
        for option in answer.others
        if option.breaches and option.cost is not None and (ceiling is None or option.cost <= ceiling)
    ]
    tables = [
        _options(answer, "Options that hold, cheapest first", answer.options[:_MOST_ROWS], _fates(answer)),
        _misses(
            answer, "Cheaper, but failing" if answer.best else "The dearest tried", missed[-_NEAR_MISSES:]
        ),
        _options(answer, "Cost and latency frontier", _thinned(answer.frontier), _FRONTIER_NOTE),
        _conditions(answer, chosen),
        _reserved(answer, chosen),
    ]
    sections = [
        Section("Findings", list(_findings(answer, chosen))),
        *(Section(table.title, tables=[table]) for table in tables if table.rows),
        *patch_sections(answer),
        remarks(answer.notes, answer.warnings),
    ]
    if answer.best:
        verdict = f"The cheapest set-up that holds: {_named(chosen)}, {_priced(answer, chosen)}."
    else:
        verdict = f"No set-up holds. The closest is {_named(chosen)}."
    lead = [f"Simulated: {counted(answer.candidates, 'candidate')}, {provenance(answer)}.", asked(answer)]
    return Document(f"Plan for {answer.name}", lead, verdict, answer.best is not None, sections)


def _thinned(options: Sequence[Option]) -> list[Option]:
    """Evenly, keeping both ends."""
    if len(options) <= _MOST_ROWS:
        return list(options)
    return [options[round(row * (len(options) - 1) / (_MOST_ROWS - 1))] for row in range(_MOST_ROWS)]


def _named(option: Option) -> str:
    """With whole keys, as `--set` takes them."""
    return ", ".join(f"{key}={as_written(value)}" for key, value in option.settings.items())


def _priced(answer: Plan, option: Option) -> str:
    return f"at {number(option.cost)} {answer.cost_unit}"


def _fates(answer: Plan) -> str:
    counts = Counter[str](option.status for option in (*answer.options, *answer.others))
    counts["dearer"] += answer.candidates - counts.total()
    fates = ", ".join(f"{counts[status]:,} {words}" for status, words in _FATES.items() if counts[status])
    return f"Of {counted(answer.candidates, 'candidate')}: {fates}."


def _breaches(option: Option) -> list[str]:
    """Worst first, each with the value that was reached: `p99_ms < 100 (2 times the load), got 143`."""
    reached = {}
    for standing in option.conditions:
        for verdict in standing.thresholds:
            is_ratio = Threshold.parse(verdict.threshold).metric.endswith("_ratio")
            figure = "no data" if verdict.value is None else (percent if is_ratio else number)(verdict.value)
            reached[under_condition(verdict.threshold, standing.name)] = f", got {figure}"
    return [text + reached.get(text, "") for text in option.breaches]


def _findings(answer: Plan, chosen: Option) -> Iterator[str]:
    if not answer.best:
        yield _fates(answer)
        yield f"Where the closest fails: {'; '.join(_breaches(chosen))}."
        if chosen.bottleneck == "none":
            yield "Its requests hardly wait, so more capacity would not help."
        else:
            yield f"What binds there: {limit_named(chosen.bottleneck)}."
    else:
        yield f"It held again on {counted(answer.replications, 'fresh seed')}."
        if answer.cautious == answer.best:
            yield "It also holds at the unfavourable bound of each interval."
        elif cautious := answer.cautious:
            label = f"{_named(cautious)}, {_priced(answer, cautious)}"
            yield f"At the unfavourable bound it does not hold; the cheapest that does is {label}."
        elif chosen.holds_at_bound is not None:
            yield "At the unfavourable bound it does not hold, and nor does any other that was finished."
    current = answer.current
    if current.cost is not None:
        state = "holds" if current.holds else f"does not hold: {_breaches(current)[0]}"
        text = f"The file as written, {_priced(answer, current)}, {state}."
        if answer.best and current.cost and chosen.cost is not None and chosen.cost != current.cost:
            change = chosen.cost / current.cost - 1
            text += f" The plan costs {percent(abs(change))} {'more' if change > 0 else 'less'}."
        yield text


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


def _reserved(answer: Plan, option: Option) -> Table:
    rows = [
        [name, number(part.cpu_cores), number(part.memory_gib), number(part.cost)]
        for name, part in option.reserved.items()
    ]
    note = "Means over time." + (" 8 GiB of memory count as one core." if answer.cost_unit == "cores" else "")
    headers = ["part", "CPU cores", "memory GiB", cost_label(answer)]
    return Table("What the plan reserves", headers, rows if answer.best else [], note=note)
