"""Settings as positions along an axis, whether they are numbers, quantities or words."""

import math
import re
import statistics
from collections.abc import Hashable, Iterable
from contextlib import suppress

from pydantic import JsonValue

from sim.report.format.text import setting, short_keys
from sim.schema.units import MIB, parse_cpu, parse_duration, parse_memory

_LOAD_UNITS = {
    "rate": "requests/s",
    "clients": "concurrent clients",
    "burst": "requests at once",
    "ratePerClient": "requests/s per client",
    "scale": "times the trace",
    "target": "load at the stage's end",
}


def load_unit(key: str) -> str | None:
    """The unit of a key that sets the amount of load; None for any other key."""
    return _LOAD_UNITS.get(key.rpartition(".")[2]) if key.startswith("load.") else None


def _quantity(key: str, value: JsonValue) -> tuple[float, str] | None:
    """A value and its unit. Only the key can tell 500m of CPU from 500 minutes."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    with suppress(ValueError, OverflowError):
        if re.search(r"cpu\.(limit|request|idle)$|cores$", key):
            return parse_cpu(value), "cores"
        if re.search(r"(^|\.)memory(\.|$)", key):
            return parse_memory(value) / MIB, "MiB"
    with suppress(ValueError, OverflowError):
        if math.isfinite(float(value)):
            return float(value), ""
    with suppress(ValueError):
        return parse_duration(value), "s"
    return None


def identity(key: str, value: JsonValue) -> Hashable:
    """A key for comparing values, which is equal for two spellings such as 1s and 1000ms."""
    if isinstance(value, dict):
        return frozenset((name, identity(f"{key}.{name}", item)) for name, item in value.items())
    if isinstance(value, list):
        return tuple(identity(key, item) for item in value)
    quantity = _quantity(key, value)
    return quantity[0] if quantity else setting(value)


def _entries(value: JsonValue) -> dict[str, JsonValue]:
    only = value[0] if isinstance(value, list) and len(value) == 1 else value
    return only if isinstance(only, dict) else {}


def _is_geometric(values: list[float]) -> bool:
    """Whether rising positive values are spread more evenly by a logarithmic scale than a linear one."""
    if len(values) < 3 or values[-1] < 16 * values[0]:
        return False
    middle, ends = statistics.median(values), (values[0], values[-1])
    linear = (middle - ends[0]) / (ends[1] - ends[0])
    logarithmic = math.log(middle / ends[0]) / math.log(ends[1] / ends[0])
    return abs(logarithmic - 0.5) < abs(linear - 0.5)


class Axis:
    """The distinct values of one key, in rising order if they have one, and where each is drawn."""

    def __init__(self, key: str, values: Iterable[JsonValue]) -> None:
        distinct: dict[Hashable, JsonValue] = {}
        for value in values:
            distinct.setdefault(identity(key, value), value)
        self.key = key
        self.values = list(distinct.values())
        self.positions = [float(index) for index in range(len(distinct))]
        self.scale = "steps"
        """`linear`, `log`, or `steps` for values that are spaced evenly and labelled as written."""
        self.is_ordered = False
        self.unit = load_unit(key) or ""
        quantities = [quantity for value in self.values if (quantity := _quantity(key, value))]
        if quantities and len(quantities) == len(distinct):
            self._measure(quantities)
        self._index = {identity(key, value): index for index, value in enumerate(self.values)}

    def _measure(self, quantities: list[tuple[float, str]]) -> None:
        order = sorted(range(len(quantities)), key=quantities.__getitem__)
        self.values = [self.values[index] for index in order]
        self.is_ordered = True
        amounts = [quantities[index][0] for index in order]
        geometric = _is_geometric([amount for amount in amounts if amount > 0])
        if geometric and amounts[0] <= 0:
            return
        self.unit = self.unit or max(unit for _, unit in quantities)
        if self.unit == "s" and amounts[-1] < 2:
            self.unit, amounts = "ms", [1000 * amount for amount in amounts]
        self.positions = amounts
        self.scale = "log" if geometric else "linear"

    @property
    def label(self) -> str:
        name = short_keys([self.key])[self.key] if len(self.key) > 40 else self.key
        return f"{name} ({self.unit})" if self.unit else name

    def brief(self, value: JsonValue) -> JsonValue:
        """A value for a label. Of a mapping, it keeps only the entries in which the axis's values differ."""
        entries = _entries(value)
        others = [found for other in self.values if (found := _entries(other))]
        own = {k: item for k, item in entries.items() if any(other.get(k) != item for other in others)}
        return setting(own)[1:-1] if own else value

    def index(self, value: JsonValue) -> int:
        return self._index[identity(self.key, value)]

    def position(self, value: JsonValue) -> float:
        return self.positions[self.index(value)]
