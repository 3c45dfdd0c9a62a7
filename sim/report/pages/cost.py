"""What a plan costs, before and after."""

from collections.abc import Iterator

from sim.planning.results import Plan
from sim.report.format.tables import Table
from sim.report.format.text import number, percent

_THE_SAME = 0.005


def cost_label(answer: Plan) -> str:
    return "cost, cores" if answer.cost_unit == "cores" else f"{answer.currency or 'cost'} an hour"


def amount(answer: Plan, cost: float | None) -> str:
    """`0.2 USD an hour`, or `3 cores` where there are no prices."""
    return " ".join(filter(None, [number(cost), answer.currency, answer.cost_unit]))


def _more_or_less(before: float, after: float) -> str:
    change = after / before - 1
    if abs(change) < _THE_SAME:
        return "the same"
    return f"{percent(round(abs(change), 3))} {'more' if change > 0 else 'less'}"


def _monthly(answer: Plan, change: float) -> str:
    return " ".join(
        filter(None, [number(abs(change)), answer.currency, "a month", "more" if change > 0 else "less"])
    )


def cost_change(answer: Plan) -> str:
    """The end of a sentence on the plan's cost, which compares it with the file's."""
    best, before = answer.best, answer.current.cost
    if not best or best.cost is None or not before:
        return ""
    when = " at the usual load" if best.usual and answer.cost_basis == "the usual load" else ""
    change = _more_or_less(before, best.cost)
    monthly = f", which is {_monthly(answer, answer.monthly_change)}" if answer.monthly_change else ""
    return f"{when}, {'the same as' if change == 'the same' else change + ' than'} now{monthly}"


def cost_sentences(answer: Plan) -> Iterator[str]:
    if answer.best and answer.best.usual and answer.cost_basis == "the usual load":
        yield "Set-ups are ranked by their cost at the usual load, which is paid for nearly all the time."


def cost_tables(answer: Plan) -> list[Table]:
    if not (best := answer.best):
        return []
    current, rows = answer.current, []

    def row(label: str, before: float | None, after: float | None) -> list[str]:
        return [
            label,
            number(before),
            number(after),
            _more_or_less(before, after) if before and after else "",
        ]

    for name, before, after in (("usual load", current.usual, best.usual), ("peak", current.peak, best.peak)):
        if before and after:
            rows.append(
                row(
                    f"at the {name}, {number(float(f'{after.rate:.2g}'))} a second", before.total, after.total
                )
            )
    if answer.cost_basis == "the whole load" or not rows:
        rows.append(row("over the whole load", current.cost, best.cost))
    if best.monthly_cost:
        rows.append(row("for a month of that load", current.monthly_cost, best.monthly_cost))
    parts = [
        [name, number(part.cpu_cores), number(part.memory_gib), number(part.cost)]
        for name, part in best.reserved.items()
    ]
    note = "Means over time." + (" 8 GiB of memory count as one core." if answer.cost_unit == "cores" else "")
    return [
        Table(
            "Before and after", [cost_label(answer), "as written", "plan", "change"], rows, prose=("change",)
        ),
        Table(
            "What the plan reserves",
            ["part", "CPU cores", "memory GiB", cost_label(answer)],
            parts,
            note=note,
        ),
    ]
