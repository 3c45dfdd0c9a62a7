"""The error of a fit on tests that it has not seen, by leaving out one test at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.fitting.observations.figures import Figure
from sim.fitting.observations.knee import knee_of
from sim.fitting.observations.load_tests import LoadTest
from sim.fitting.solver.parameters import Array
from sim.runner.stats.intervals import Z90, t_factor
from sim.runner.stats.residuals import SCALES
from sim.schema.calibration import Family

_WORTH_OF_THE_TYPICAL = 3
"""How many tests the typical error of a family counts for, beside those at hand."""
_LARGEST = 10.0
_LEAST_KNEE_ERROR = 0.03


@dataclass(frozen=True)
class Linearised:
    """A fit near its optimum, where the errors are linear in the parameters."""

    errors: Array
    """log(simulated / recorded) of each figure."""
    jacobian: Array
    covariance: Array
    """Of the errors, if the model were right."""
    prior_precision: Array
    prior_gradient: Array
    """Of half the prior's penalty, at the optimum."""


@dataclass(frozen=True)
class HeldOut:
    errors: Array
    """Of each figure, when its test is left out."""
    variances: Array
    """What the other tests lead one to expect of each of those."""


def leave_one_out(figures: Sequence[Figure], fit: Linearised) -> HeldOut:
    """Refits the linearised model without each set-up in turn, which takes no new runs."""
    setups = np.array([figure.setup for figure in figures])
    errors, variances = fit.errors.copy(), np.diag(fit.covariance).copy()
    for setup in np.unique(setups):
        out, kept = setups == setup, setups != setup
        weighted = np.linalg.solve(fit.covariance[np.ix_(kept, kept)], fit.jacobian[kept]).T
        uncertainty = np.linalg.inv(weighted @ fit.jacobian[kept] + fit.prior_precision)
        errors[out] -= fit.jacobian[out] @ uncertainty @ (weighted @ fit.errors[kept] + fit.prior_gradient)
        variances[out] += np.einsum("fi,ij,fj->f", fit.jacobian[out], uncertainty, fit.jacobian[out])
    return HeldOut(errors, variances)


def expected_error(family: Family, figures: Sequence[Figure], errors: Sequence[float]) -> float:
    """The standard deviation to expect of a new test's error, widened for the few tests that show it.

    A test counts once, however many figures it has, and no single one can more than triple the result.
    """
    by_test: dict[int, list[float]] = {}
    for figure, error in zip(figures, errors, strict=True):
        by_test.setdefault(figure.setup, []).append(error**2)
    typical = SCALES[family].typical ** 2
    squares = np.array([np.mean(test) for test in by_test.values()])
    squares = np.minimum(squares, 9 * max(typical, float(np.median(squares))))
    count = len(squares) + _WORTH_OF_THE_TYPICAL
    deviation = math.sqrt((squares.sum() + _WORTH_OF_THE_TYPICAL * typical) / count)
    return float(f"{min(_LARGEST, deviation * t_factor(count) / Z90):.2g}")


def residuals(figures: Sequence[Figure], errors: Array) -> dict[Family, float]:
    """The expected error of each family of metrics that the tests have."""
    found = {}
    for family in dict.fromkeys(figure.family for figure in figures if figure.is_telling):
        own = [index for index, figure in enumerate(figures) if figure.is_telling and figure.family == family]
        found[family] = expected_error(family, [figures[index] for index in own], errors[own].tolist())
    return found


def knee_error(tests: Sequence[LoadTest], figures: Sequence[Figure], errors: Array) -> float | None:
    """The held-out error in the rates of the tests that were past the knee; None if none was."""
    knee = knee_of(tests)
    past_it = [test.measurement.values for test in knee.past_it] if knee else []
    own = [
        index
        for index, figure in enumerate(figures)
        if figure.family == "throughput" and figure.measurement.values in past_it
    ]
    if not own:
        return SCALES["throughput"].unmeasured if past_it else None
    return max(
        _LEAST_KNEE_ERROR, expected_error("throughput", [figures[i] for i in own], errors[own].tolist())
    )
