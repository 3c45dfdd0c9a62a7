"""Measurements, and what a fit learned from them."""

from typing import Literal

from pydantic import Field, JsonValue

from sim.schema.base import Number, Settings


class Measurement(Settings):
    name: str | None = None
    """A label for tables and plots."""
    set: dict[str, JsonValue] = Field(default_factory=dict)
    """The settings under which it was taken, by dotted key."""
    use: Literal["fit", "check"] = "fit"
    """`fit` ones are fitted to; `check` ones are only ever predicted."""
    values: dict[str, Number] = Field(default_factory=dict)
    """What was measured, by metric."""
    file: str | None = None
    """A load generator's report to take the values from."""
    tool: str | None = None
    """The load generator whose meaning the values have. Absent: that of `file`, or the simulator's own."""


class CalibratedValue(Settings):
    origin: Literal["measured", "fitted", "default"]
    """Whether it was read off, fitted, or assumed."""
    source: str = ""
    """Where it comes from."""


class Calibration(Settings):
    """Written by `sim calibrate`."""

    values: dict[str, CalibratedValue] = Field(default_factory=dict)
    """The origin of each value, by dotted key."""
