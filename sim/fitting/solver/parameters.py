"""The keys that a fit may change, as numbers between bounds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import JsonValue

from sim.loader import apply, locate, setting
from sim.runner.stats.fitted import Unit, as_number, as_setting, unit_of
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.platforms import SECTIONS

Array = NDArray[np.float64]
Bounds = Mapping[str, tuple[JsonValue, JsonValue]]

SYSTEM = ("platform", "network", "hosts", "cluster", "ingress", "proxy", *SECTIONS, "function")
"""The sections that a model holds."""

_MOST = 16
_ZERO_IS = 0.01


@dataclass(frozen=True)
class Parameter:
    key: str
    unit: Unit
    low: float
    high: float
    start: float

    @property
    def offset(self) -> float:
        """Added before the logarithm is taken, so that a bound can be zero."""
        return 0.0 if self.low else 1.0 if self.unit == "whole" else _ZERO_IS * self.high

    def text(self, number: float) -> str | int | float:
        return as_setting(number, self.unit)


class Space:
    """All the parameters, as vectors in their natural units."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.parameters = tuple(parameters)
        self.low, self.high, self.start, self.offset = (
            np.array([getattr(each, name) for each in parameters], dtype=float)
            for name in ("low", "high", "start", "offset")
        )
        self.whole = np.array([each.unit == "whole" for each in parameters])
        self.width = self.log(self.high) - self.log(self.low)

    def log(self, values: Array) -> Array:
        return np.asarray(np.log(values + self.offset))

    def from_log(self, logs: Array) -> Array:
        return self.snap(np.exp(logs) - self.offset)

    def snap(self, values: Array) -> Array:
        """The nearest values that a file can hold: inside the bounds, and rounded as they are written."""
        inside = np.clip(values, self.low, self.high)
        written = [as_number(p.text(x), p.unit) for p, x in zip(self.parameters, inside, strict=True)]
        return np.clip(written, self.low, self.high)

    def scale(self, values: Array) -> Array:
        """The size of a large change. It does not shrink to nothing with a value that is near zero."""
        middle = np.exp(self.log(self.low) + self.width / 2)
        return np.asarray(np.minimum(np.maximum(values + self.offset, middle), self.high - self.low))

    def settings(self, values: Array) -> dict[str, JsonValue]:
        return {p.key: p.text(float(x)) for p, x in zip(self.parameters, values, strict=True)}


def space_of(experiment: Experiment, bounds: Bounds) -> Space:
    """Raises InputError, at its line, for a key that cannot be fitted."""
    if len(bounds) > _MOST:
        raise locate(experiment, InputError(f"this lists {len(bounds)} keys; fit at most {_MOST}", key="fit"))
    return Space([_parameter(experiment, bounds, key) for key in bounds])


def _parameter(experiment: Experiment, bounds: Bounds, key: str) -> Parameter:
    def refuse(problem: str) -> InputError:
        return locate(experiment, InputError(problem, key=f"fit.{key}"))

    if key.partition(".")[0] not in SYSTEM:
        raise refuse("a model describes only the system, so this cannot be fitted; state it instead")
    ends = []
    for end in (0, 1):
        try:
            variant = apply(experiment, {key: bounds[key][end]})
        except InputError:  # it needs another of the keys, as a lognormal's mean needs its sigma
            variant = apply(experiment, {other: pair[end] for other, pair in bounds.items()})
        ends.append(None if isinstance(bounds[key][end], dict | list | None) else setting(variant, key))
    unit = unit_of(ends[1])
    if unit is None or unit_of(ends[0]) is None:
        raise refuse("only an amount can be fitted; write two bounds such as [100us, 2ms] or [1, 64]")
    low, high = (as_number(end, unit) for end in ends)
    if not 0 <= low < high:
        raise refuse("write the lower bound first, from zero up, and a higher one after it")
    current = setting(experiment, key)
    guess = as_number(current, unit) if unit_of(current) else 0.0
    if not guess:
        guess = math.sqrt((low or _ZERO_IS * high) * high)
    return Parameter(key, unit, low, high, min(max(guess, low), high))
