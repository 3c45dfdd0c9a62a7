"""The two sides of a comparison, simulated on common random numbers."""

from collections.abc import Collection

from sim.loader import apply
from sim.runner import Progress, Runner, run_on
from sim.schema.experiment import Experiment
from sim.schema.result import Result


def paired_results(
    runner: Runner,
    sides: tuple[Experiment | Result, Experiment | Result],
    chosen: Collection[str] = (),
    progress: Progress | None = None,
) -> tuple[Result, Result, list[str]]:
    """Both results, and notes. An experiment takes the seed and replications of a saved result, or else
    A's seed and the larger number of replications. Keys in `chosen` are the user's, and stay."""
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
            side = run_on(runner, apply(side, changes), progress=progress)
        results.append(side)
    return results[0], results[1], notes
