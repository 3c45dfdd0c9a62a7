"""The coarse stage of a fit: from any starting guess to the right valley, on one replication."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares
from scipy.stats import qmc

from sim.fitting.solver.objective import Objective
from sim.fitting.solver.parameters import Array
from sim.runner.stats.residuals import SCALES

_STEP = 0.15
"""Of a finite difference, in the logarithm: wide enough to stand clear of simulation noise."""
_MOST_TRIALS = 14
_STARTS = 3
_GOOD_COST = 0.5
_SLOWEST = 4.0


@dataclass(frozen=True)
class Rough:
    values: Array
    jacobian: Array
    """Of each figure's error, by figure and parameter, in natural units."""
    cost: float


def search(objective: Objective) -> Rough:
    """Screens the bounds, then runs bounded least squares from the best point, and from others if need be."""
    space = objective.space
    weights = np.array([0.5 / max(SCALES[each.family].typical, 0.02) for each in objective.figures.all])
    count = 8 if len(space.start) == 1 else 16 if len(space.start) < 5 else 32
    spread = qmc.Sobol(len(space.start), rng=1).random(count)
    trials = [space.from_log(space.log(space.low) + row * space.width) for row in spread]
    # A closed loop on a system made absurdly fast sends millions of requests, to no purpose.
    seconds = [objective.seconds(trial) for trial in trials]
    affordable = max(_SLOWEST * float(np.median(seconds)), 0.1)
    trials = [space.snap(space.start), *(t for t, s in zip(trials, seconds, strict=True) if s <= affordable)]
    costs = [_cost(row[0] * weights) for row in objective.errors(trials)]
    found: list[Rough] = []
    for index in np.argsort(costs, kind="stable")[:_STARTS]:
        found.append(_descend(objective, trials[index], weights))
        agree = len(found) > 1 and abs(found[-1].cost / found[0].cost - 1) < 0.1
        if found[-1].cost < _GOOD_COST or agree:
            break
    return min(found, key=lambda rough: rough.cost)


def _cost(errors: Array) -> float:
    """The mean of scipy's soft L1 loss."""
    return float(np.mean(2 * (np.sqrt(1 + errors**2) - 1)))


def _descend(objective: Objective, start: Array, weights: Array) -> Rough:
    space = objective.space
    low, high = space.log(space.low), space.log(space.high)
    # Measured from the start, so that the first trust region is a factor of e whatever the units.
    origin = np.clip(space.log(start), low + 0.01 * space.width, high - 0.01 * space.width)
    jacobian = np.zeros((len(weights), len(start)))

    def residuals(logs: Array) -> Array:
        errors: Array = objective.errors([space.from_log(origin + logs)])[0, 0]
        return errors * weights

    def differentiate(logs: Array) -> Array:
        here = space.from_log(origin + logs)
        steps = np.maximum(np.minimum(_STEP, space.width / 3) * (here + space.offset), space.whole)
        steps = np.where(here + steps > space.high, -steps, steps)
        moved = [space.snap(here + step) for step in np.diag(steps)]
        errors = objective.errors([here, *moved])[:, 0]
        taken = np.diag(np.array(moved) - here)
        jacobian[:] = (errors[1:] - errors[0]).T / np.where(taken == 0, np.inf, taken)
        return np.asarray(jacobian * (here + space.offset) * weights[:, None])

    with np.errstate(divide="ignore", invalid="ignore"):  # scipy divides by a slope that can be zero
        result = least_squares(
            residuals,
            np.zeros(len(start)),
            differentiate,
            bounds=(low - origin, high - origin),
            loss="soft_l1",
            ftol=0.03,
            xtol=0.02,
            max_nfev=_MOST_TRIALS,
        )
    return Rough(space.from_log(origin + result.x), jacobian, _cost(result.fun))
