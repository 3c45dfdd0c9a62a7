"""Fitted values as plain numbers, and the way back into an experiment."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import JsonValue

from sim.loader import apply, setting
from sim.schema import units
from sim.schema.distribution import Distribution
from sim.schema.experiment import Experiment

Unit = Literal["duration", "cpu", "memory", "whole", "number"]

_DIGITS = 4


def unit_of(value: JsonValue) -> Unit | None:
    """That of a value as `setting` gives it. None if it is not an amount."""
    if isinstance(value, bool) or value is None:
        return None
    if isinstance(value, int | float):
        return "whole" if isinstance(value, int) else "number"
    text = value if isinstance(value, str) else "s"
    unit: Unit = "duration" if text.endswith("s") else "cpu" if text.endswith("m") else "memory"
    try:
        as_number(value, unit)
    except ValueError:
        return None
    return unit


def as_number(value: Any, unit: Unit) -> float:
    """In seconds, cores or bytes; a distribution gives its mean. Raises ValueError."""
    if unit == "duration":
        return Distribution.model_validate(value).mean
    if unit in ("cpu", "memory"):
        return units.parse_cpu(value) if unit == "cpu" else units.parse_memory(value)
    return float(value)


def as_setting(number: float, unit: Unit) -> str | int | float:
    """As a file would have it, to four significant digits."""
    if unit == "whole":
        return round(number)
    if unit == "memory":
        name, size = next((n, s) for n, s in (("Mi", 2**20), ("Ki", 2**10), ("", 1)) if number >= s or not n)
        return f"{float(f'{number / size:.{_DIGITS}g}'):.12g}{name}"
    number = float(f"{number:.{_DIGITS}g}")
    if unit == "duration":
        return units.format_duration(number if number >= 1e-9 else 0)
    return units.format_cpu(number) if unit == "cpu" else number


def with_values(experiment: Experiment, values: Mapping[str, JsonValue]) -> Experiment:
    """As `apply`, except that a duration for a distribution scales it to that mean and keeps its shape."""
    settings = {}
    for key in sorted(values, key=len):  # a whole distribution before its parts
        current, value = setting(experiment, key), values[key]
        if isinstance(current, dict) and (mean := as_number(current, "duration")):
            value = _scaled(current, as_number(value, "duration") / mean)
        settings[key] = value
    return apply(experiment, settings)


def _scaled(shape: JsonValue, factor: float) -> JsonValue:
    if isinstance(shape, dict):
        return {key: _scaled(part, factor) for key, part in shape.items()}
    if isinstance(shape, list):
        return [_scaled(part, factor) for part in shape]
    if isinstance(shape, str):
        seconds = units.parse_duration(shape)
        return as_setting(max(seconds * factor, 1e-9) if seconds else 0, "duration")
    return shape
