"""The two sides of a comparison, simulated on common random numbers."""

from collections.abc import Collection, Sequence

from sim.loader import apply, sweep_points
from sim.loader.checks.thresholds import why_not_simulated
from sim.planning.compare.differences import Bar
from sim.runner import Progress, Runner, run_on
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.result import Result


def paired_results(
    runner: Runner,
    sides: tuple[Experiment | Result, Experiment | Result],
    chosen: Collection[str] = (),
    progress: Progress | None = None,
    bars: Sequence[Bar] = (),
) -> tuple[Result, Result, list[str]]:
    """Both results, and notes. An experiment takes the seed and replications of a saved result, or else
    A's seed and the larger number of replications. Keys in `chosen` are the user's, and stay.
    With `bars`, a side that has no thresholds is still judged for lost work and growing queues."""
    for bar in bars:
        _check_simulated(bar, sides)
    saved = next((side for side in sides if isinstance(side, Result)), None)
    common = {
        "seed": (saved or sides[0]).seed,
        "replications": saved.replications if saved else max(side.replications for side in sides),
    }
    results, notes = [], []
    for name, side in zip("AB", sides, strict=True):
        if isinstance(side, Experiment):
            changes = {
                key: value
                for key, value in common.items()
                if key not in chosen and getattr(side, key) != value
            }
            notes += [
                f"{name} ran with {key}: {value}, so that the runs pair up." for key, value in changes.items()
            ]
            side = run_on(runner, apply(side, changes), progress=progress, judged=bool(bars))
        results.append(side)
    return results[0], results[1], notes


def _check_simulated(bar: Bar, sides: Sequence[Experiment | Result]) -> None:
    """A bar on something that neither side simulates would hold whatever the change."""
    experiments = [side for side in sides if isinstance(side, Experiment)]
    variants = (apply(each, point) for each in experiments for point in sweep_points(each))
    reasons = [why_not_simulated(variant, bar.threshold) for variant in variants]
    if len(experiments) == len(sides) and all(reasons):
        raise InputError(
            f"{bar.threshold.bare_metric} cannot be judged here, because {reasons[0]}", key="--bar"
        )
