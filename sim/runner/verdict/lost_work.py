"""The bounds on lost work that a verdict adds to a file's thresholds.

Without them, a system that refuses everything quickly would meet any bound on latency.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim.runner.stats.checks import Check, Side, checks_of
from sim.schema.experiment import Experiment
from sim.schema.load import Load
from sim.schema.result import Point
from sim.schema.thresholds import EACH, Threshold

MOST_LOST = 0.01
FEW_FAILURES = "error_ratio <= 1%"

_OF_FAILURES = ("error_ratio", "failures")
_OF_DROPS = ("dropped", "dropped_ratio")


def _allows_losses(threshold: Threshold) -> bool:
    """Whether the threshold expects more failures than the added bound would let pass."""
    if threshold.bare_metric == "failures":
        return threshold.bound > 1 or not threshold.is_ceiling
    return threshold.bound > MOST_LOST or not threshold.is_ceiling


def _covers(threshold: Threshold, load: Load, function: str | None) -> bool:
    """Whether the threshold is about all of this load's requests to this function."""
    owner = {"load": load.name, "function": function}.get(threshold.scope or "")
    return threshold.scope in (None, "window") or (
        threshold.scope != "phase" and threshold.owner in (EACH, owner)
    )


def _stated(thresholds: Sequence[str], metrics: Sequence[str]) -> list[Threshold]:
    return [each for each in map(Threshold.parse, thresholds) if each.bare_metric in metrics]


def expects_losses(thresholds: Sequence[str], load: Load, function: str | None) -> bool:
    """Whether the file lets this load lose more than the added bound of its requests to this function."""
    stated = _stated(thresholds, (*_OF_FAILURES, *_OF_DROPS))
    return any(_covers(each, load, function) and _allows_losses(each) for each in stated)


def added_thresholds(experiment: Experiment) -> list[str]:
    """A bound on failures for each function and load that has none, and one on dropped arrivals."""
    stated = _stated(experiment.thresholds, _OF_FAILURES)
    added = list(_on_drops(experiment, stated))
    if not any(each.scope in (None, "window", "phase") and _allows_losses(each) for each in stated):
        added += _on_failures(experiment, stated)
    if not any(map(_allows_losses, stated)):
        windows = {
            each.owner for each in map(Threshold.parse, experiment.thresholds) if each.scope == "window"
        }
        windows -= {each.owner for each in stated if each.scope == "window"}
        added += sorted(f"window.{length}.{FEW_FAILURES}" for length in windows)
    return added


def _on_failures(experiment: Experiment, stated: Sequence[Threshold]) -> Iterator[str]:
    names = [function.name for function in experiment.functions]
    loads = [load for load in experiment.loads if load.measured]
    if len(names) == len(loads) == 1:
        yield from () if any(_covers(each, loads[0], names[0]) for each in stated) else [FEW_FAILURES]
        return
    # A bound on the whole run says little of a function or a load that has few of the requests.
    own = [each for each in stated if each.scope in ("function", "load")]
    pairs = [(load, name) for load in loads for name in names if load.function in (None, name)]
    covered = [(load, name) for load, name in pairs if any(_covers(each, load, name) for each in own)]
    partly = {name for _, name in covered}
    callers = Counter(name for _, name in pairs)
    functions = [name for name in callers if name not in partly and len(names) > 1]
    if len(functions) == len(names):
        functions = [EACH]
    yield from (f"function.{name}.{FEW_FAILURES}" for name in functions)
    for load in loads:
        is_alone = len(names) > 1 and all(callers[name] == 1 for each, name in pairs if each is load)
        if not is_alone and not any(each is load for each, _ in covered):
            yield f"load.{load.name}.{FEW_FAILURES}"


def _on_drops(experiment: Experiment, on_failures: Sequence[Threshold]) -> Iterator[str]:
    """`error_ratio` leaves out what `maxClients` drops, so a bound on it holds for those arrivals too."""
    stated = _stated(experiment.thresholds, _OF_DROPS)
    for load in experiment.loads:
        function = load.function or (experiment.functions[0].name if len(experiment.functions) == 1 else None)
        if load.measured and load.max_clients and not any(_covers(each, load, function) for each in stated):
            ratios = [each for each in on_failures if each.bare_metric == "error_ratio" and each.is_ceiling]
            bound = max([MOST_LOST, *(each.bound for each in ratios if _covers(each, load, function))])
            scope = f"load.{load.name}." if len(experiment.loads) > 1 else ""
            yield f"{scope}dropped_ratio <= {100 * bound:g}%"


def lost_work(experiment: Experiment, added: Sequence[str], point: Point, side: Side) -> list[Check]:
    """The added thresholds against a point. Where nothing was sent, nothing was lost."""
    checks = [check for text in added for check in checks_of(text, point, side) if check.value is not None]
    return [
        each if each.holds else _explained(each) for each in (*checks, *_outside_phases(experiment, point))
    ]


def _outside_phases(experiment: Experiment, point: Point) -> Iterator[Check]:
    """A file that expects failures in some phases expects none in the rest of the run."""
    lenient = [each for each in _stated(experiment.thresholds, _OF_FAILURES) if _allows_losses(each)]
    phases = {each.owner for each in lenient if each.scope == "phase"}
    if not phases or EACH in phases or any(each.scope != "phase" for each in lenient):
        return
    failures, requests = (
        (point.metric(name).value or 0.0)
        - sum(point.metric(f"phase.{each}.{name}").value or 0.0 for each in phases)
        for name in ("failures", "requests")
    )
    if requests >= 1:
        ratio = failures / requests
        text = f"{FEW_FAILURES} outside phase {' and '.join(sorted(map(str, phases)))}"
        yield Check(text, ratio <= MOST_LOST, ratio / MOST_LOST - 1, ratio)


def _explained(check: Check) -> Check:
    scope, name = check.owner or ("", "")
    whose = {"function": f" to {name}", "load": f" of load {name}", "window": f" in the worst {name}"}
    share = f"{100 * (check.value or 0.0):.3g}%"
    if "dropped_ratio <=" in check.text:
        reason = (
            f"{share} of the arrivals{whose.get(scope, '')} are dropped, because maxClients are in flight"
        )
    else:
        reason = f"{share} of the requests{whose.get(scope, '')} fail"
    return replace(check, reason=reason)
