"""What an answer rests on: each assumed or poorly known input, tried over a plausible range."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import JsonValue

from sim.loader import inputs, origin, setting
from sim.loader.keys.dotted import EVERY, dotted, overlap, parse_key
from sim.loader.merge.draft import names_of
from sim.planning.results import RangeEnd, Sensitivity
from sim.planning.trials.traffic import happens_once, is_fixed_size, requests_in_a_run
from sim.platforms import plugin_for
from sim.runner.stats.fitted import Unit, as_number, as_setting, with_values
from sim.runner.verdict.judge import Judge
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

START_TIME = "function.startTime"

_GUESSED, _STATED = 2.0, 1.25
"""The factor by which a value may be off, either way: one that is assumed, and one that is only stated."""
_QUICK_START_S, _SLOW_START_S = 3.0, 30.0
"""A pod whose image is on its node starts in about the first, and one that pulls it in about the second."""
_CLOSE_ENOUGH = 1.2
_REQUESTS_FOR_AN_OCCASION, _REQUESTS_FOR_A_STATE = 400_000, 60_000
_MOST_INPUTS = 8

_LOAD_TESTS = "run load tests at two or three loads, up to the knee, and give them to `sim calibrate`"
_TIMING_A_START = (
    "delete a pod under load, and take the time from its successor's creationTimestamp to its Ready "
    "condition, in `kubectl get pod -o yaml`"
)
_COLD_START = "time the first request to an idle function, and take away the time of the second"
_LOOK_IT_UP = "look it up in the running system, and write it in the file without the mark `assumed`"


@dataclass(frozen=True, eq=False)
class Uncertain:
    """One input, for all the functions that have it."""

    key: str
    meaning: str
    how_to_measure: str
    values: dict[str, float]
    """By dotted key, in seconds or as a count."""
    unit: Unit
    is_guess: bool
    factors: tuple[float, float]

    def shown(self, factor: float) -> JsonValue:
        """The value as a file would have it, or the factor if the functions differ."""
        if len(set(self.values.values())) > 1:
            return f"{factor:.2g} times each"
        return self._setting(next(iter(self.values.values())), factor)

    def _setting(self, value: float, factor: float) -> JsonValue:
        scaled = value if factor == 1 else float(f"{value * factor:.2g}")
        return as_setting(max(scaled, 1) if self.unit == "whole" else scaled, self.unit)

    def applied(self, experiment: Experiment, factor: float) -> Experiment:
        """Raises InputError if the value does not go with the other settings."""
        return with_values(
            experiment, {key: self._setting(value, factor) for key, value in self.values.items()}
        )


def uncertain_inputs(experiment: Experiment, chosen: Sequence[str] = ()) -> list[Uncertain]:
    """Costs that were neither fitted nor measured, and values marked as assumed. `chosen` keys are left out.

    A pod's start time counts wherever pods start, since it differs from one start to the next.
    """
    known = [
        ("function.serviceTime", "the service time", _LOAD_TESTS),
        ("function.cpu.perRequest", "the function's CPU time for a request", _LOAD_TESTS),
        ("proxy.cpu.perRequest", "the proxy's CPU time for a request", _LOAD_TESTS),
    ]
    if key := plugin_for(experiment.platform).cold_start_key:
        known.append((f"function.{key}", "the time to specialize a pod", _COLD_START))
    known = (
        known
        if is_fixed_size(experiment)
        else [(START_TIME, "the time a pod takes to start", _TIMING_A_START), *known]
    )
    names = names_of(experiment)
    covered = [parse_key(key, names) for key, _, _ in known]
    for each in inputs(experiment):
        steps = parse_key(each.key, names) if each.source.startswith("assumed") else ("load",)
        steps = (steps[0], EVERY, *steps[2:]) if steps[0] == "function" else steps
        if (
            steps[0] != "load"
            and steps[-1] != "startTime"
            and not any(overlap(steps, other) for other in covered)
        ):
            covered.append(steps)
            known.append((dotted(steps), dotted(steps), _LOOK_IT_UP))
    fixed = list(_parsed(experiment, chosen))
    free = [
        entry
        for entry, steps in zip(known, covered, strict=True)
        if not any(overlap(steps, key) for key in fixed)
    ]
    return [found for entry in free if (found := _uncertain(experiment, *entry))][:_MOST_INPUTS]


def _parsed(experiment: Experiment, keys: Sequence[str]) -> Iterator[tuple[str | int, ...]]:
    for key in keys:
        with suppress(InputError):
            yield parse_key(key, names_of(experiment))


def _uncertain(experiment: Experiment, key: str, meaning: str, how: str) -> Uncertain | None:
    section, _, rest = key.partition(".")
    keys = (
        [experiment.key_of(each, rest) for each in experiment.functions] if section == "function" else [key]
    )
    origins = {each: origin(experiment, each) for each in keys}
    is_start_time = key == START_TIME
    values: dict[str, float] = {}
    unit: Unit = "duration"
    for each, found in origins.items():
        value = setting(experiment, each)
        is_known = found.origin == "fitted" or (found.origin == "measured" and not is_start_time)
        is_assumed = how != _LOOK_IT_UP or found.source.startswith("assumed")
        if is_known or not is_assumed or value is None or isinstance(value, bool):
            continue
        unit = "whole" if isinstance(value, int) else "duration"
        with suppress(ValueError):
            if (number := as_number(value, unit)) and not str(value).endswith("m"):
                values[each] = number
    if not values:
        return None
    is_guess = any(origins[each].origin == "default" for each in values)
    factors = (1 / _GUESSED, _GUESSED) if is_guess or is_start_time else (1 / _STATED, _STATED)
    if is_start_time:
        slowest = max(values.values())
        factors = min(factors[0], _QUICK_START_S / slowest), max(factors[1], _SLOW_START_S / slowest)
    return Uncertain(key, meaning, how, values, unit, is_guess, factors)


def quick_count(judge: Judge, experiment: Experiment) -> int:
    """The replications that one value of an input gets."""
    wanted = _REQUESTS_FOR_AN_OCCASION if happens_once(experiment) else _REQUESTS_FOR_A_STATE
    return min(math.ceil(wanted / requests_in_a_run(judge, experiment)), experiment.replications)


def break_even(holds_at: Callable[[float], bool], holding: float, failing: float) -> float:
    """The factor nearest to `failing` at which it was seen to hold, by bisection."""
    while max(holding, failing) > _CLOSE_ENOUGH * min(holding, failing):
        middle = math.sqrt(holding * failing)
        holding, failing = (middle, failing) if holds_at(middle) else (holding, middle)
    return holding


def sensitivities(
    uncertain: Sequence[Uncertain], answer_at: Callable[[Uncertain, float], RangeEnd]
) -> list[Sensitivity]:
    """One for each input that can take both ends of its range. Those that change the answer come first."""
    found = []
    for each in uncertain:
        with suppress(InputError):
            low, high = (answer_at(each, factor) for factor in each.factors)
            turning = [
                end.break_even for end in sorted((high, low), key=lambda end: end.holds) if end.break_even
            ]
            found.append(
                Sensitivity(
                    key=each.key,
                    meaning=each.meaning,
                    value=each.shown(1),
                    assumed=each.is_guess,
                    low=low,
                    high=high,
                    changes_answer=low.differs or high.differs,
                    break_even=turning[0] if turning else None,
                    how_to_measure=each.how_to_measure,
                )
            )
    return sorted(found, key=lambda each: (not each.changes_answer, each.break_even is None))
