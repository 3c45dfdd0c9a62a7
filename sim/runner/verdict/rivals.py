"""What a calibrated model's open questions add to a verdict.

A model keeps every structure that explains its tests, and an experiment must hold under each. One whose
tests reached no limit cannot vouch for a load far above them, however many pods serve it: the limit may be
one that they all share.
"""

from collections.abc import Iterator
from dataclasses import replace

from sim.runner.stats.checks import Check
from sim.runner.stats.structures import UNSEEN_LIMIT, rival_variants
from sim.runner.traffic.curves import is_open_loop, peak_levels
from sim.runner.traffic.demand import Work
from sim.schema.calibration import Calibration, LoadRange, Structure
from sim.schema.experiment import Experiment
from sim.schema.result import Point
from sim.schema.thresholds import EACH, describe_breach

BEYOND_THE_DATA = "the load is above any that the model has seen"
_FARTHEST_IN_ALL, _FARTHEST_FOR_A_POD = 1.5, 1.1
"""The factors on the heaviest measured rate up to which a model that has seen no limit may pass a load."""
_FLUTTER = 1.2
"""A trace's highest sample may be this many times the steady rate that was measured around it."""


def rivals_of(experiment: Experiment) -> list[tuple[Structure, Experiment]]:
    """The experiment under each other structure. These have no rivals of their own."""
    return [
        (structure, variant.model_copy(update={"calibration": None}))
        for structure, variant in rival_variants(experiment)
    ]


def described(structure: Structure) -> str:
    return structure.description or structure.name


def open_limits(experiment: Experiment) -> list[str]:
    """In words, the limits that the model's data cannot tell apart; none if it keeps no rival."""
    rivals = [structure for structure, _ in rival_variants(experiment)]
    own = (experiment.calibration or Calibration()).structures[:1] if rivals else ()
    return list(dict.fromkeys(map(described, (*own, *rivals))))


def under(structure: Structure, check: Check) -> Check:
    """A check of a run under a rival structure, worded for the verdict on the file."""
    names = [check.owner[1]] if check.owner and f".{EACH}." in check.text else []
    what = check.reason or describe_breach(check.text, check.value, names)
    reason = f"if the limit is {described(structure)}, {what}"
    return replace(check, text=f"{check.text} under {structure.name}", reason=reason)


def unseen_limit(experiment: Experiment) -> Structure | None:
    structures = experiment.calibration.structures if experiment.calibration else ()
    return next((each for each in structures if each.name == UNSEEN_LIMIT), None)


def checks_of_range(experiment: Experiment, point: Point) -> Iterator[Check]:
    """On a model that has seen no limit: the peak rate of each tested function against the heaviest test."""
    calibration = experiment.calibration or Calibration()
    for unseen in calibration.structures:
        if unseen.name == UNSEEN_LIMIT:
            yield from _checks_under(unseen, unseen.range or calibration.range, experiment, point)


def _checks_under(
    unseen: Structure, seen: LoadRange, experiment: Experiment, point: Point
) -> Iterator[Check]:
    functions, work = experiment.functions, Work(experiment)
    named = [
        each for each in functions if any(key.startswith(f"function.{each.name}.") for key in unseen.set)
    ]
    reached = [(load, work.demands({load.name: 1.0})) for load in experiment.loads if is_open_loop(load)]
    for function in named or functions:
        loads = [load for load, demands in reached if demands[function.name].rate]
        levels = zip(loads, peak_levels(loads) if loads else (), strict=True)
        peak = function.count * work.demands({load.name: level for load, level in levels})[function.name].rate
        flutter = _FLUTTER if any(load.trace for load in loads) else 1.0
        if any(load.kind == "clients" for load in experiment.loads):
            peak = max(peak, point.metric(f"function.{function.name}.rps").value or 0.0)
        whose = f" to {function.name}" if len(functions) > 1 else ""
        pods = max(point.metric(f"function.{function.name}.pods_peak").value or 0.0, 1.0)
        for rate, heaviest, farthest, unit in (
            (peak, seen.get("rps"), _FARTHEST_IN_ALL, "a second"),
            (peak / pods, seen.get("rps_per_pod"), _FARTHEST_FOR_A_POD, "a second for each pod"),
        ):
            if heaviest and heaviest[1]:
                reason = (
                    f"the data cannot tell: the load{whose} reaches {rate:,.0f} requests {unit}, and the "
                    f"model has seen neither a limit nor more than {heaviest[1]:,.0f}"
                )
                excess = rate / (flutter * farthest * heaviest[1]) - 1
                yield Check(BEYOND_THE_DATA, excess <= 0, excess, None, ("function", function.name), reason)


def open_question(experiment: Experiment) -> list[str]:
    """One sentence on the structures that a verdict had to hold under, with the test that would settle it."""
    calibration = experiment.calibration or Calibration()
    if unseen_limit(experiment):
        text = (
            "the model's data reached no limit, so the answer assumes one just above the heaviest load "
            "measured, and the real capacity may be higher"
        )
    elif places := open_limits(experiment):
        question = f"whether the limit is {', or '.join(places)}" if places[1:] else "which fit is right"
        text = f"the model's data cannot tell {question}, so the answer has to hold under each"
    else:
        return []
    return [f"{text}; to settle that, {calibration.next_test}" if calibration.next_test else text]
