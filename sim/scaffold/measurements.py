"""Runs as the `measurements` of an experiment."""

from dataclasses import dataclass
from typing import Any

from pydantic import JsonValue

from sim.importers.quantities import duration_text, rounded
from sim.importers.reports import Run
from sim.importers.yaml_text import Commented, block
from sim.scaffold.contents import Contents
from sim.schema.errors import InputError
from sim.schema.load import KINDS
from sim.schema.metrics import PERCENTILES
from sim.schema.units import parse_duration

_TOO_NOISY = ("requests", "max_ms", "p999_ms")
_LONGEST_S = 120
_SETTLING_S = 30
_ENOUGH_TO_HOLD_ONE_BACK = 3
_NEARLY_AS_BUSY = 0.8


@dataclass
class Taken:
    """A run, and how an experiment repeats it."""

    name: str
    run: Run
    settings: dict[str, JsonValue]
    assumed: dict[str, str]
    values: dict[str, float]
    held_back: str = ""
    """Why it is only predicted; empty if it is fitted to."""
    refit: bool = False
    """Whether it joins the fit once it has been predicted."""

    @property
    def is_fitted(self) -> bool:
        return self.refit or not self.held_back

    @property
    def rate(self) -> float:
        return self.values.get("rps") or self.values.get("goodput") or 0

    @property
    def kind(self) -> str | None:
        return next((kind for kind in KINDS if f"load.{kind}" in self.settings), None)

    def entry(self) -> dict[str, Any]:
        notes = {key: f"assumed: {reason}" for key, reason in self.assumed.items()}
        return {
            "name": self.name,
            "use": Commented("check" if self.held_back else "fit", self.held_back),
            **({"refit": True} if self.refit else {}),
            "tool": self.run.convention,
            "set": {key: Commented(value, notes.get(key, "")) for key, value in self.settings.items()},
            "values": Commented(self.values),
        }


def take(files: list[Contents]) -> tuple[list[Taken], list[str]]:
    """The runs that can be repeated, and what is wrong with the others."""
    taken: list[Taken] = []
    unusable = []
    for contents in files:
        for run in contents.runs:
            name = contents.path.name + (f":{run.line}" if len(contents.runs) > 1 else "")
            name += f" {run.name}" if run.name and len(contents.runs) > 1 else ""
            name += f" ({len(taken) + 1})" if any(other.name == name for other in taken) else ""
            one = Taken(name, run, run.settings(), dict(run.assumed), _values(run))
            if not (one.kind or (run.tool == "table" and one.settings)) or not one.values:
                unusable.append(f"{name}: it states no {'load' if one.values else 'result'}")
                continue
            if one.kind in ("clients", "rate"):
                _set_length(one)
            taken.append(one)
    _hold_back(taken)
    return taken, unusable


def as_yaml(files: list[Contents]) -> str:
    """A `measurements:` section to paste into an experiment."""
    taken, unusable = take(files)
    if not taken:
        raise InputError("; ".join(unusable) or "these files hold no load-test report; drop --measurements")
    return "".join(f"{line}\n" for line in block({"measurements": [one.entry() for one in taken]}))


def _values(run: Run) -> dict[str, float]:
    """The results that are worth fitting to."""
    found = run.values()
    if run.tool != "table":
        dropped = {*_TOO_NOISY, *(name for name in found if name.startswith("ok_"))}
        dropped |= {"p90_ms"} if "p95_ms" in found else set()
        dropped |= {name for name in PERCENTILES if found.get(name, 0) < 5 * run.resolution_ms}
        found = {name: value for name, value in found.items() if name not in dropped}
    return {name: rounded(value, 5) for name, value in found.items() if name != "requests"}


def _set_length(one: Taken) -> None:
    def assume(key: str, seconds: float, reason: str) -> None:
        one.settings[key], one.assumed[key] = duration_text(seconds), reason

    if "load.duration" not in one.settings:
        assume("load.duration", 30, "the file does not state it")
    try:
        length = parse_duration(one.settings["load.duration"])
    except ValueError as error:
        raise InputError(str(error), one.name) from None
    if length > 1.5 * _LONGEST_S:
        assume("load.duration", _LONGEST_S, f"shortened from {duration_text(length)}, to keep fitting quick")
        assume("load.warmup", _SETTLING_S, "the start counts for little in so long a test")


def _hold_back(taken: list[Taken]) -> None:
    for one in taken:
        if one.values.get("error_ratio", 0) > 0.5:
            one.held_back = "most requests failed"
        elif one.run.fell_behind:
            one.held_back = f"{one.run.tool} fell behind its schedule"
        elif one.run.varied:
            one.held_back = "its load varied, and is simulated as steady"
    fitted = [one for one in taken if not one.held_back]
    if not fitted:
        for one in taken:
            one.held_back = ""
    elif spare := _heaviest_to_spare([one for one in fitted if one.kind in ("clients", "rate")]):
        spare.held_back, spare.refit = "predicted first, to show how well the others extrapolate", True


def _heaviest_to_spare(steady: list[Taken]) -> Taken | None:
    """The only test near the top rate cannot be spared, since the others would not show the limit."""
    if len(steady) < _ENOUGH_TO_HOLD_ONE_BACK:
        return None
    *_, second, busiest = sorted(steady, key=lambda one: one.rate)
    is_needed = second.rate < _NEARLY_AS_BUSY * busiest.rate
    spares = [one for one in steady if not (is_needed and one is busiest)]
    return max(spares, key=lambda one: one.run.in_flight or one.rate)
