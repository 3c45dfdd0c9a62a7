"""The fine stage of a fit: generalised least squares on a Jacobian that is measured where it matters.

Errors are taken as linear in the parameters' natural units, since costs add: a service time and a round trip
that trade against each other lie on a straight line there, and on a curve in logarithms. The Jacobian is
measured along the axes of the uncertainty itself, over a distance at which their effect stands clear of the
noise.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import least_squares

from sim.fitting.solver.discrepancy import Discrepancy
from sim.fitting.solver.objective import Objective
from sim.fitting.solver.parameters import Array, Space
from sim.fitting.solver.search import Rough

_ROUNDS = 6
_PROBE_DEVIATIONS = 10.0
_LONGEST_PROBE = 0.7
_NOISE_MARGIN = 1.5
_ROUNDING = 0.005
_HALVINGS = 3
_EXCLUDED = 25.0
"""A rise in chi-squared that rules a value out."""


@dataclass(frozen=True)
class Effort:
    """Replications at the fitted values, and at each probe around them."""

    centre: int
    probe: int

    @classmethod
    def of(cls, replications: int) -> "Effort":
        return cls(max(8, 2 * replications), max(2, (replications + 1) // 2))


@dataclass(frozen=True)
class Refined:
    values: Array
    jacobian: Array
    """By figure and parameter; zero for whole numbers."""
    discrepancy: Discrepancy
    neighbours: dict[int, dict[float, Array]]
    """For each whole-number parameter, the change in the errors at each value that was tried."""
    settled: bool


def refine(objective: Objective, rough: Rough, effort: Effort) -> Refined:
    space = objective.space
    values, jacobian = rough.values, rough.jacobian * ~space.whole

    def assess() -> Discrepancy:
        return _assess(objective, values, jacobian, effort)

    settled = False
    for _ in range(_ROUNDS):
        discrepancy = assess()
        axes = _axes(space, values, jacobian, discrepancy)
        jacobian = _measure(objective, values, axes, discrepancy, effort.probe)
        target, _ = _solve(space, values, jacobian, discrepancy.mean, discrepancy)
        for index, tried in _neighbours(objective, values, jacobian, discrepancy, effort.probe).items():
            options = {
                whole: _solve(space, values, jacobian, discrepancy.mean + change, discrepancy)
                for whole, change in tried.items()
            }
            best = min(options, key=lambda whole: options[whole][1])
            if options[best][1] < options[values[index]][1] - 1:
                target = options[best][0]
                target[index] = best
                break
        moved = _step(objective, values, target, discrepancy, effort.probe)
        step, values = moved - values, moved
        # In units of the probes: the step stayed among them, and the next ones would be much the same.
        back = np.linalg.pinv(axes.T / space.scale(values)[:, None])
        again = back @ (_axes(space, values, jacobian, assess()) / space.scale(values)).T
        sizes = np.linalg.svd(again, compute_uv=False)
        distance = float(np.linalg.norm(back @ (step / space.scale(values))))
        settled = distance < 0.7 and not step[space.whole].any()
        if settled and np.all((sizes > 0.4) & (sizes < 2.5)):
            break
    discrepancy = assess()
    neighbours = _neighbours(objective, values, jacobian, discrepancy, effort.probe)
    return Refined(values, jacobian, discrepancy, neighbours, settled)


def below_any_knee(objective: Objective, refined: Refined, effort: Effort) -> Refined:
    """The jacobian at half of a value, if that half fits about as well; otherwise `refined` itself.

    Noise in light tests can pass for the start of a knee. The Jacobian there is steep, and would claim to
    know a cost that the data only bounds from above.
    """
    space, discrepancy = objective.space, refined.discrepancy
    here = objective.errors([refined.values], effort.probe)[0]
    for index in np.flatnonzero(~space.whole & (refined.values > 2 * space.low)):
        half, others = refined.values.copy(), refined.jacobian.copy()
        half[index] /= 2
        others[:, index] = 0
        predicted = discrepancy.mean - refined.jacobian[:, index] * half[index]
        least = _solve(space, refined.values, others, discrepancy.mean, discrepancy)[1]
        if _solve(space, half, others, predicted, discrepancy)[1] < least + _EXCLUDED:
            continue  # the Jacobian allows it already
        for replications in (1, effort.probe):  # one run rules out nearly all
            changes = objective.errors([space.snap(half)], replications)[0] - here[:replications]
            values, misfit = _solve(space, half, others, discrepancy.mean + changes.mean(axis=0), discrepancy)
            if misfit > least + _EXCLUDED * (1 if replications > 1 else 4):
                break
        else:
            values[index] = space.snap(half)[index]
            there = _assess(objective, values, others, effort)
            jacobian = _measure(objective, values, _axes(space, values, others, there), there, effort.probe)
            return replace(refined, values=values, jacobian=jacobian, discrepancy=there)
    return refined


def _assess(objective: Objective, values: Array, jacobian: Array, effort: Effort) -> Discrepancy:
    errors = objective.errors([values], effort.centre)[0]
    return Discrepancy(objective.figures.all, errors, jacobian * objective.space.scale(values))


def _axes(space: Space, values: Array, jacobian: Array, discrepancy: Discrepancy) -> Array:
    """One row for each probe: from the best known combination of parameters to the least."""
    scale, free = space.scale(values), ~space.whole
    white = (discrepancy.whitener @ jacobian * scale)[:, free]
    strengths, directions = np.linalg.eigh(white.T @ white)
    lengths = _PROBE_DEVIATIONS / np.sqrt(np.maximum(strengths, (_PROBE_DEVIATIONS / _LONGEST_PROBE) ** 2))
    axes = np.zeros((free.sum(), len(values)))
    axes[:, free] = (directions * lengths).T * scale[free]
    return axes


def room(space: Space, values: Array, move: Array) -> float:
    """The part of a move, up to all of it, that stays inside the bounds."""
    gaps = np.where(move > 0, space.high - values, values - space.low)
    return float(np.min(gaps[move != 0] / np.abs(move[move != 0]), initial=1.0))


def _measure(
    objective: Objective, values: Array, axes: Array, discrepancy: Discrepancy, replications: int
) -> Array:
    """Central differences, less the part of them that is noise and would pass for information."""
    space, scale = objective.space, objective.space.scale(values)
    if not len(axes):
        return np.zeros((len(discrepancy.mean), len(values)))
    ends = []
    for axis in axes:
        parts = [room(space, values, axis), room(space, values, -axis)]
        ahead, behind = parts if sum(parts) > 0.5 else (1.0, 1.0)  # in a corner, slide along the bounds
        ends += [space.snap(values + ahead * axis), space.snap(values - behind * axis)]
    errors = objective.errors(ends, replications)
    changes = errors[0::2] - errors[1::2]
    white = changes @ discrepancy.whitener.T
    mixes, signals, _ = np.linalg.svd(white.mean(axis=1), full_matrices=False)
    noises = np.einsum("am,arf->mrf", mixes, white).var(axis=1, ddof=1).sum(axis=1) / replications
    # With nothing random in a run, replications agree even on a request more or less at the window's edge.
    rounding = np.minimum(np.abs(changes[:, 0]), _ROUNDING) * (np.ptp(changes, axis=1) < 1e-9)
    noises += mixes.T**2 @ rounding**2 @ np.sum(discrepancy.whitener**2, axis=0)
    kept = np.sqrt(np.maximum(1 - _NOISE_MARGIN * noises / np.maximum(signals**2, 1e-12), 0))
    cleaned = (mixes * kept) @ mixes.T @ changes.mean(axis=1)
    moves = (np.array(ends[0::2]) - np.array(ends[1::2])) / scale
    jacobian: Array = (np.linalg.pinv(moves, 1e-4) @ cleaned).T / scale
    return jacobian


def _solve(
    space: Space, values: Array, jacobian: Array, errors: Array, discrepancy: Discrepancy
) -> tuple[Array, float]:
    """The best values if the jacobian held, and their misfit. What the data leaves open stays at its
    guess."""
    scale = space.scale(values)
    white, whitened_jacobian = discrepancy.whitener @ errors, discrepancy.whitener @ jacobian * scale

    def residuals(shifted: Array) -> Array:
        moves = shifted - 1
        logs = space.log(np.clip(values + moves * scale, space.low, space.high))
        return np.concatenate(
            [white + whitened_jacobian @ moves, (logs - space.log(space.start)) / space.width]
        )

    # Shifted by one, since scipy sizes its first step by the distance from zero.
    bounds = 1 + (space.low - values) / scale, 1 + (space.high - values) / scale
    moves = least_squares(residuals, np.ones(len(values)), bounds=bounds).x - 1
    found = np.where(space.whole, values, values + moves * scale)
    return space.snap(found), float(np.sum((white + whitened_jacobian @ moves) ** 2))


def _neighbours(
    objective: Objective, values: Array, jacobian: Array, discrepancy: Discrepancy, replications: int
) -> dict[int, dict[float, Array]]:
    """Walks each whole number outwards in doubling steps, until the other parameters cannot make up."""
    space = objective.space
    here = objective.errors([values], replications)[0].mean(axis=0)
    found = {}
    for index in map(int, np.flatnonzero(space.whole)):
        tried = found[index] = {values[index]: np.zeros_like(here)}
        least = _solve(space, values, jacobian, discrepancy.mean, discrepancy)[1]
        for sign in (1, -1):
            step, trial = max(1.0, 0.03 * values[index]), values.copy()
            while True:
                trial[index] = values[index] + sign * step
                trial = space.snap(trial)
                if trial[index] in tried:
                    break
                change = tried[trial[index]] = objective.errors([trial], replications)[0].mean(axis=0) - here
                misfit = _solve(space, values, jacobian, discrepancy.mean + change, discrepancy)[1]
                if misfit > least + _EXCLUDED:
                    break
                least, step = min(least, misfit), 2 * step
    return found


def delta_chi2(
    objective: Objective, values: Array, trial: Array, discrepancy: Discrepancy, replications: int
) -> float:
    """How much worse `trial` really fits, in chi-squared, beyond what simulation noise could make it seem."""
    here, there = objective.errors([values, trial], replications)
    changes = there - here
    noise = float((changes @ discrepancy.whitener.T).var(axis=0, ddof=1).sum()) / replications
    worse = discrepancy.misfit(discrepancy.mean + changes.mean(axis=0)) - discrepancy.misfit(discrepancy.mean)
    return worse - noise - 4 * float(np.sqrt(noise))


def _step(
    objective: Objective, values: Array, target: Array, discrepancy: Discrepancy, replications: int
) -> Array:
    for halving in range(_HALVINGS + 1):
        trial = objective.space.snap(values + (target - values) / 2**halving)
        if delta_chi2(objective, values, trial, discrepancy, replications) < 2:
            return trial
    return values
