"""How far a recorded figure may lie from the simulated one at the true values.

Two things part them. One is the sampling noise of a single run, which replications show, along with how a
run's figures move together. The other is the model's own error. Its size is estimated for each family of
metrics by restricted maximum likelihood, and part of it is taken to be shared between figures, since twelve
p99s that are all 5% high are not twelve pieces of evidence.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize

from sim.fitting.observations.figures import Figure
from sim.fitting.solver.held_out import Linearised, leave_one_out
from sim.fitting.solver.parameters import Array
from sim.runner.stats.residuals import SCALES
from sim.schema.calibration import Family

_OWN, _WITHIN_A_RUN, _WITHIN_A_METRIC = 0.5, 0.3, 0.2
_TRUST_IN_CORRELATIONS = 0.7
_PRIOR_SPREAD = 1.0
"""Of the logarithm of a family's error, about its typical size."""
_SMALLEST = 0.003
"""The histogram's resolution."""
_OUTLYING = 5.0


class Discrepancy:
    def __init__(self, figures: Sequence[Figure], errors: Array, jacobian: Array) -> None:
        """`errors` are by replication and figure. `jacobian` is for a large change of each parameter."""
        self.mean: Array = errors.mean(axis=0)
        self._jacobian = jacobian
        setups = np.array([figure.setup for figure in figures])
        metrics = np.array([figure.metric for figure in figures])
        same_run = setups[:, None] == setups
        noise = np.atleast_2d(np.cov(errors.T)) * (1 + 1 / len(errors))
        self._noise: Array = np.diag(noise).copy()
        self._typical = np.array([SCALES[figure.family].typical for figure in figures])
        telling = np.array([each.is_telling for each in figures])
        names = np.where(telling, [figure.family for figure in figures], "")
        self.families: list[Family] = list(
            dict.fromkeys(each.family for each, tells in zip(figures, telling, strict=True) if tells)
        )
        self._members = [names == family for family in self.families]
        self.outliers = self._outliers()
        own = (1 - _TRUST_IN_CORRELATIONS) * self._noise + _SMALLEST**2
        own += np.where(telling, 0, self._typical**2) + np.where(self.outliers, self.mean**2, 0)
        self._fixed = _TRUST_IN_CORRELATIONS * noise * same_run + np.diag(own)
        shared = _OWN * np.eye(len(figures)) + _WITHIN_A_RUN * same_run
        shared += _WITHIN_A_METRIC * (metrics[:, None] == metrics)
        self._patterns = [shared * np.outer(members, members) for members in self._members]
        self._prior = np.log([SCALES[family].typical for family in self.families])
        self._best, self._spread = self._estimate()
        self.whitener = self._whitener(self._best)
        """Turns errors into independent ones of unit size."""

    def _outliers(self) -> Array:
        usual = self._typical.copy()
        for members in self._members:
            usual[members] = np.maximum(usual[members], 1.48 * np.median(np.abs(self.mean[members])))
        outlying: Array = np.abs(self.mean) > _OUTLYING * np.sqrt(usual**2 + self._noise)
        return outlying

    def _factor(self, logs: Array) -> Array:
        parts = (np.exp(2 * log) * pattern for log, pattern in zip(logs, self._patterns, strict=True))
        return np.asarray(cholesky(sum(parts, self._fixed), lower=True))

    def _whitener(self, logs: Array) -> Array:
        return np.asarray(solve_triangular(self._factor(logs), np.eye(len(self.mean)), lower=True))

    def _deviance(self, logs: Array) -> float:
        factor = self._factor(logs)
        white = solve_triangular(factor, np.column_stack([self.mean, self._jacobian]), lower=True)
        errors, jacobian = white[:, 0], white[:, 1:]
        reml_term = np.linalg.slogdet(jacobian.T @ jacobian + np.eye(jacobian.shape[1]))[1]
        prior_penalty = np.sum(((logs - self._prior) / _PRIOR_SPREAD) ** 2)
        return float(errors @ errors + 2 * np.log(np.diag(factor)).sum() + reml_term + prior_penalty)

    def _estimate(self) -> tuple[Array, Array]:
        """The most probable logarithms of the families' errors, and their standard deviations."""
        if not self.families:
            return self._prior, self._prior
        best = minimize(self._deviance, self._prior, method="L-BFGS-B", bounds=[(-7, 2)] * len(self._prior))
        step = 0.5
        rises = [
            self._deviance(best.x + move) + self._deviance(best.x - move) - 2 * best.fun
            for move in step * np.eye(len(self._prior))
        ]
        return best.x, 1 / np.sqrt(np.maximum(np.array(rises) / (2 * step**2), _PRIOR_SPREAD**-2))

    def drawn_whitener(self, random: np.random.Generator) -> Array:
        """For one plausible size of the errors: few figures leave that size itself in doubt."""
        return self._whitener(random.normal(self._best, self._spread))

    def misfit(self, errors: Array) -> float:
        """Chi-squared."""
        return float(np.sum((self.whitener @ errors) ** 2))

    def residuals(self) -> dict[Family, float]:
        """The model's own error in each family, as far as the fitted figures show it."""
        return dict(zip(self.families, np.exp(self._best + self._spread**2 / 2).tolist(), strict=True))

    def held_out(self, figures: Sequence[Figure]) -> Array:
        """Each figure's error with its test left out, less what sampling noise explains of it."""
        factor, size = self._factor(self._best), self._jacobian.shape[1]
        fit = Linearised(self.mean, self._jacobian, factor @ factor.T, np.eye(size), np.zeros(size))
        errors = leave_one_out(figures, fit).errors
        return np.asarray(np.sign(errors) * np.sqrt(np.maximum(errors**2 - self._noise, 0)))
