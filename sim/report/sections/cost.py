"""What a plan costs, before and after."""

from sim.planning.results import Plan
from sim.report.format.tables import Table
from sim.report.format.text import MISSING, number
from sim.report.render.document import Section

_THE_SAME = 0.005


def cost_label(answer: Plan) -> str:
    return "cost, cores" if answer.cost_unit == "cores" else f"{answer.currency or 'cost'} an hour"


def amount(answer: Plan, cost: float | None) -> str:
    """`0.2 USD an hour`, or `3 cores` where there are no prices."""
    return " ".join(filter(None, [number(cost), answer.currency, answer.cost_unit]))


def _more_or_less(before: float | None, after: float | None) -> str:
    if not before or after is None:
        return ""
    change = after / before - 1
    return "the same" if abs(change) < _THE_SAME else f"{abs(change):,.0%} {'more' if change > 0 else 'less'}"


def cost_sentence(answer: Plan) -> str:
    """What the plan costs, beside the set-up as written."""
    assert answer.best
    before, after = answer.current.cost, answer.best.cost
    verb = "reserves" if answer.cost_unit == "cores" else "costs"
    when = " at the usual load" if answer.best.usual and answer.cost_basis == "the usual load" else ""
    text = f"That {verb} {amount(answer, after)}{when}"
    if not (change := _more_or_less(before, after)):
        return f"{text}."
    if change == "the same":
        return f"{text}, the same as now."
    text += f", {change} than the {number(before)} now"
    if monthly := answer.monthly_change:
        money = " ".join(filter(None, [number(abs(monthly)), answer.currency]))
        text += f", or {money} a month {'more' if monthly > 0 else 'less'}"
    return f"{text}."


def cost_section(answer: Plan) -> Section:
    if not (best := answer.best):
        return Section("Cost")
    current, unit, rows = answer.current, cost_label(answer).removeprefix("cost, "), []

    def row(label: str, before: float | None, after: float | None, pods: str = MISSING) -> list[str]:
        return [label, number(before), number(after), _more_or_less(before, after), pods]

    for name, before, after in (("usual load", current.usual, best.usual), ("peak", current.peak, best.peak)):
        if before and after:
            pods = " to ".join(dict.fromkeys(number(round(each.pods, 1), 2) for each in (before, after)))
            rate = f"{float(f'{after.rate:.2g}'):,g}"
            rows.append(row(f"{name}, {rate}/s", before.total, after.total, pods))
    if answer.cost_basis == "the whole load" or not rows:
        rows.append(row(answer.cost_basis.removeprefix("the "), current.cost, best.cost))
    if best.monthly_cost:
        unit, rows = answer.currency or "cost", [[f"{label}, hourly", *rest] for label, *rest in rows]
        rows.append(row("whole load, monthly", current.monthly_cost, best.monthly_cost))
    headers = [unit, "before", "after", "change", "pods"]
    if all(each[-1] == MISSING for each in rows):
        headers, rows = headers[:-1], [each[:-1] for each in rows]
    return Section("Cost", tables=[Table("", headers, rows, prose=("change", "pods"), note=_note(answer))])


def _note(answer: Plan) -> str:
    notes = []
    if answer.best and answer.best.usual:
        notes.append("Usual and peak costs are taken once the pods have settled.")
        if answer.cost_basis == "the usual load":
            notes.append("The usual load is what you pay for most of the time, so it decides.")
    if answer.cost_unit == "cores":
        notes.append("8 GiB count as one core. For money, set plan.prices.")
    elif not answer.currency:
        notes.append("In the currency of your prices; plan.prices.currency names it.")
    return " ".join(notes)


def reserved_section(answer: Plan) -> Section:
    parts = answer.best.reserved if answer.best else {}
    has_gpus = any(part.gpus for part in parts.values())
    rows = [
        [name, *map(number, (part.cpu_cores, part.memory_gib, *[part.gpus] * has_gpus, part.cost))]
        for name, part in parts.items()
    ]
    headers = ["part", "CPU cores", "memory GiB", *["GPUs"] * has_gpus, cost_label(answer)]
    note = (
        f"Means over time, at {answer.cost_basis}."
        if answer.cost_basis == "the usual load"
        else "Means over time."
    )
    return Section("What the plan reserves", tables=[Table("", headers, rows, note=note)] if rows else [])
