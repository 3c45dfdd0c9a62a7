"""Samples the parameters' posterior by Metropolis on the linearised model."""

import numpy as np

from sim.fitting.solver.objective import Objective
from sim.fitting.solver.parameters import Array, Space
from sim.fitting.solver.refinement import Effort, Refined, delta_chi2

_CHAINS = 1000
_ERROR_SIZES = 25
_STEPS_PER_PARAMETER = 120
_WIDE = 1.5
_RULED_OUT = 25.0
_BISECTIONS = 4


def posterior(objective: Objective, refined: Refined, effort: Effort) -> Array:
    """By draw and parameter. The ends of a wide interval are simulated, since a Jacobian does not see a
    knee."""
    space, values = objective.space, refined.values
    low, high = space.low.copy(), space.high.copy()
    draws = _sample(space, refined, low, high)

    def is_ruled_out(trial: Array) -> bool:
        return (
            delta_chi2(objective, values, space.snap(trial), refined.discrepancy, effort.probe) > _RULED_OUT
        )

    for index in np.flatnonzero(~space.whole):
        for sign, bounds in ((1, high), (-1, low)):
            tail = draws[np.argsort(-sign * draws[:, index])[: _CHAINS // 10]]
            move = np.where(space.whole, 0, tail.mean(axis=0) - values)
            is_near = sign * (space.log(values + move) - space.log(values))[index] < np.log(_WIDE)
            if is_near or not is_ruled_out(values + move):
                continue
            inside, outside = 0.0, 1.0
            for _ in range(_BISECTIONS):
                part = (inside + outside) / 2
                inside, outside = (inside, part) if is_ruled_out(values + part * move) else (part, outside)
            bounds[index] = values[index] + outside * move[index]
            draws = _sample(space, refined, low, high)
    return draws


def _sample(space: Space, refined: Refined, low: Array, high: Array) -> Array:
    """Metropolis chains side by side, on the linear errors and a prior that is flat in the logarithm."""
    random = np.random.default_rng(0)
    scale, free = space.scale(refined.values), ~space.whole
    jacobian = refined.jacobian * scale
    draws = np.tile(refined.values, (_CHAINS, 1))
    errors = np.tile(refined.discrepancy.mean, (_CHAINS, 1))
    for index, tried in refined.neighbours.items():
        draws[:, index], changes = _whole_numbers(refined, jacobian, tried, random)
        errors += changes
    if not free.any():
        return draws
    precision = np.zeros((_CHAINS, len(scale), len(scale)))
    pull = np.zeros((_CHAINS, len(scale)))
    for chains in np.array_split(np.arange(_CHAINS), _ERROR_SIZES):
        whitener = refined.discrepancy.drawn_whitener(random)
        white = whitener @ jacobian
        precision[chains], pull[chains] = white.T @ white, errors[chains] @ whitener.T @ white

    def density(points: Array) -> Array:
        moves = (points - refined.values) / scale
        misfit = np.einsum("ci,cij,cj->c", moves, precision, moves) + 2 * np.sum(moves * pull, axis=1)
        prior = -space.log(np.clip(points, low, high)).sum(axis=1)
        return np.where(np.all((points >= low) & (points <= high), axis=1), prior - misfit / 2, -np.inf)

    # Moves go along the axes of the uncertainty, or of one parameter, at sizes over two orders of magnitude.
    tied = (np.median(precision, axis=0) + np.diag((scale / (high - low + 1e-300)) ** 2))[np.ix_(free, free)]
    strengths, directions = np.linalg.eigh(tied)
    axes = np.zeros((2 * free.sum(), len(scale)))
    principal = (directions / np.sqrt(np.maximum(strengths, 1e-12))).T
    axes[:, free] = np.vstack([principal, np.diag(np.diag(tied) ** -0.5)]) * scale[free]
    current = density(draws)
    for _ in range(_STEPS_PER_PARAMETER * (1 + free.sum())):
        sizes = random.normal(size=_CHAINS) * 3 * 0.01 ** (random.random(_CHAINS) ** 2)
        proposed = draws + sizes[:, None] * axes[random.integers(len(axes), size=_CHAINS)]
        offered = density(proposed)
        taken = np.log(random.random(_CHAINS)) < offered - current
        draws[taken], current[taken] = proposed[taken], offered[taken]
    return draws


def _whole_numbers(
    refined: Refined, jacobian: Array, tried: dict[float, Array], random: np.random.Generator
) -> tuple[Array, Array]:
    """Draws of one whole number, and the change that each makes to the errors."""
    known = sorted(tried)
    options = np.unique(np.round(np.geomspace(known[0] + 1, known[-1] + 1, 400))) - 1
    changes = np.array(
        [np.interp(options, known, column) for column in np.array([tried[x] for x in known]).T]
    )
    white = refined.discrepancy.whitener @ (refined.discrepancy.mean[:, None] + changes)
    whitened_jacobian = refined.discrepancy.whitener @ jacobian
    amends = np.linalg.solve(
        whitened_jacobian.T @ whitened_jacobian + np.eye(whitened_jacobian.shape[1]),
        whitened_jacobian.T @ white,
    )
    misfits = np.sum((white - whitened_jacobian @ amends) ** 2, axis=0) + np.sum(amends**2, axis=0)
    weights = np.exp((misfits.min() - misfits) / 2) * np.gradient(options) / (options + 1)
    chosen = random.choice(len(options), _CHAINS, p=weights / weights.sum())
    return options[chosen], changes.T[chosen]
