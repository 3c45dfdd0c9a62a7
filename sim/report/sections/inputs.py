"""Each input of an answer, with where it came from."""

from collections import Counter
from collections.abc import Sequence

from pydantic import JsonValue

from sim.report.format.tables import Table
from sim.report.format.text import setting
from sim.report.render.document import Section
from sim.schema.result import Input

_ORIGINS = {
    "measured": "read off a real system",
    "fitted": "estimated from load tests",
    "set": "chosen for this experiment",
    "default": "not checked against your system",
}


def _without_nulls(value: JsonValue) -> JsonValue:
    """An event lists every action that it is not."""
    if isinstance(value, list):
        return list(map(_without_nulls, value))
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return value


def inputs_section(inputs: Sequence[Input]) -> Section:
    counts: Counter[str] = Counter(each.origin for each in inputs)
    summary = [
        f"{counts[origin]} {origin} ({meaning})" for origin, meaning in _ORIGINS.items() if counts[origin]
    ]
    ordered = sorted(inputs, key=lambda each: list(_ORIGINS).index(each.origin))
    headers = ["setting", "value", "origin", "source"][: 4 if any(each.source for each in ordered) else 3]
    rows = [
        [each.key, setting(_without_nulls(each.value)), each.origin, each.source][: len(headers)]
        for each in ordered
    ]
    if not rows:
        return Section("Inputs")
    return Section(
        "Inputs", [", ".join(summary) + "."], tables=[Table("Inputs", headers, rows, prose=headers)]
    )
