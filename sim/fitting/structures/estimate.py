"""Fits one structure's costs: the posterior's mode by Gauss-Newton steps in the logarithms, and draws."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.fitting.observations.figures import Figure
from sim.fitting.solver.held_out import Linearised
from sim.fitting.solver.objective import Objective
from sim.fitting.solver.parameters import Array
from sim.fitting.structures.structure import Prior
from sim.runner.stats.residuals import SCALES

_DRIFT = 0.04
"""How much a machine's speed differs between tests. It moves all figures of one test together."""
_WITH_THE_DRIFT = {"throughput": -1.0, "latency": 1.0, "tail": 1.0}
_DEGREES = 4
"""Of Student's t for the errors, so that one odd figure cannot decide a fit."""
_DIFFERENCE_STEP = 0.12
_LONGEST_STEP = 0.8
_SETTLED = 0.5


def error_covariance(figures: Sequence[Figure]) -> Array:
    """The errors that a right structure leaves on a real system. All structures are judged against these."""
    own = np.array([max(SCALES[figure.family].typical, 0.02) for figure in figures])
    setups = np.array([figure.setup for figure in figures])
    drift = _DRIFT * np.array([_WITH_THE_DRIFT.get(figure.family, 0.0) for figure in figures])
    return np.asarray(np.diag(own**2) + np.outer(drift, drift) * (setups[:, None] == setups))


def deviance(standardised: Array) -> float:
    """Minus twice the log-likelihood of these errors under Student's t."""
    return float((_DEGREES + 1) * np.log1p(standardised**2 / _DEGREES).sum())


@dataclass(frozen=True)
class Estimate:
    values: Array
    errors: Array
    jacobian: Array
    """Of the errors, in the logarithms of the values."""
    prior_distances: Array
    """From each prior's median, in its standard deviations."""
    prior_spreads: Array

    def linearised(self, covariance: Array) -> Linearised:
        """With the variance of each odd figure raised, as Student's t weighs it."""
        own = 1 / np.diag(np.linalg.inv(covariance))
        standardised = own * (np.linalg.solve(covariance, self.errors)) ** 2
        extra = own * np.maximum((_DEGREES + standardised) / (_DEGREES + 1) - 1, 0)
        precision = np.diag(self.prior_spreads**-2)
        gradient = self.prior_distances / self.prior_spreads
        return Linearised(self.errors, self.jacobian, covariance + np.diag(extra), precision, gradient)

    def uncertainty(self, covariance: Array) -> Array:
        """The covariance of the logarithms of the values."""
        fit = self.linearised(covariance)
        return np.asarray(
            np.linalg.inv(
                fit.jacobian.T @ np.linalg.solve(fit.covariance, fit.jacobian) + fit.prior_precision
            )
        )


def estimate(
    objective: Objective,
    priors: Sequence[Prior],
    start: Array,
    covariance: Array,
    steps: int,
    replications: int,
) -> Estimate:
    """Takes up to `steps` steps from `start`, each on slopes from `replications` runs of every test."""
    space = objective.space
    medians, spreads = (
        np.log([prior.median for prior in priors]),
        np.array([prior.spread for prior in priors]),
    )
    whitener = np.linalg.inv(np.linalg.cholesky(covariance))

    def errors_at(points: Sequence[Array]) -> Array:
        return np.asarray(objective.errors(points, replications).mean(axis=1))

    def penalty(values: Array, errors: Array) -> float:
        return deviance(whitener @ errors) + float(np.sum(((np.log(values) - medians) / spreads) ** 2))

    values = space.snap(start)
    jacobian = np.zeros((len(covariance), len(values)))
    for _ in range(steps):
        jacobian = _jacobian(objective, values, priors, replications)
        here = Estimate(
            values, errors_at([values])[0], jacobian, (np.log(values) - medians) / spreads, spreads
        )
        fit = here.linearised(covariance)
        gradient = jacobian.T @ np.linalg.solve(fit.covariance, fit.errors) + fit.prior_gradient
        move = -here.uncertainty(covariance) @ gradient
        move *= _LONGEST_STEP / max(_LONGEST_STEP, float(np.abs(move).max()))
        trials = [space.snap(values * np.exp(part * move)) for part in (1.0, 0.4)]
        penalties = [penalty(trial, errors) for trial, errors in zip(trials, errors_at(trials), strict=True)]
        gain = penalty(values, here.errors) - min(penalties)
        if gain > 0:
            values = trials[int(np.argmin(penalties))]
        if gain < _SETTLED:
            break
    return Estimate(values, errors_at([values])[0], jacobian, (np.log(values) - medians) / spreads, spreads)


def _jacobian(objective: Objective, values: Array, priors: Sequence[Prior], replications: int) -> Array:
    """By one-sided differences on common random numbers. A weak effect needs a longer step to show."""
    space = objective.space
    sizes = np.array(
        [_DIFFERENCE_STEP * (1 if prior.is_speed or prior.spread > 1.2 else 3) for prior in priors]
    )
    sizes = np.where(values * np.exp(sizes) > space.high, -sizes, sizes)
    moved = [space.snap(values * np.exp(step)) for step in np.diag(sizes)]
    errors = objective.errors([values, *moved], replications).mean(axis=1)
    taken = np.diag(np.log(np.array(moved) / values))
    return np.asarray((errors[1:] - errors[0]).T / np.where(taken == 0, math.inf, taken))
