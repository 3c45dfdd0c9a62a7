"""Fits the candidate structures in rounds, the best ones most closely, and weighs them by held-out error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from sim.fitting.observations.figures import Figures
from sim.fitting.observations.load_tests import LoadTest
from sim.fitting.solver.held_out import HeldOut, leave_one_out
from sim.fitting.solver.objective import Objective, RunCounter
from sim.fitting.solver.parameters import Array, Space
from sim.fitting.structures.estimate import Estimate, deviance, error_covariance, estimate
from sim.fitting.structures.structure import Candidate
from sim.loader import apply
from sim.runner import Runner
from sim.schema.calibration import Measurement
from sim.schema.experiment import Experiment

_SHORTEST_WINDOW = 3.0
_OF_THE_LENGTH = ("requests", "failures", "retries", "dropped", "seconds", "kills", "pods_", "max_ms")
_AS_GOOD_AS_A_RERUN = 0.02
_TIED, _UNLIKELY = 0.12, 0.003
"""The least weight, beside the best's, of a structure that is kept."""
_SMALLEST_SCALE = 0.4


@dataclass(frozen=True)
class _Round:
    requests: int
    """The most that one test sends."""
    steps: int
    replications: int
    most: int
    """Of the structures that go on from it."""
    least_weight: float
    """Of one that goes on, beside the best's."""


_GLANCE = _Round(requests=1_500, steps=2, replications=1, most=8, least_weight=0)
_ROUGH = _Round(requests=6_000, steps=7, replications=1, most=4, least_weight=_UNLIKELY)
_CLOSE = _Round(requests=25_000, steps=3, replications=2, most=4, least_weight=0)


@dataclass(frozen=True, eq=False)
class Fitted:
    """A candidate structure with its costs fitted."""

    scenario: "Scenario"
    candidate: Candidate
    objective: Objective
    estimate: Estimate
    covariance: Array
    weight: float = 0.0
    is_refined: bool = False

    @property
    def held_out(self) -> HeldOut:
        return leave_one_out(self.objective.figures.all, self.estimate.linearised(self.covariance))

    @property
    def held_out_error(self) -> float:
        """The median relative error of the figures, each with its test left out."""
        telling = [figure.is_telling for figure in self.objective.figures.all]
        errors = np.abs(self.held_out.errors[telling if any(telling) else slice(None)])
        return float(np.expm1(np.median(errors)))

    @property
    def bottleneck(self) -> str:
        """What the test that waited most waited for."""
        runs = self.objective.first_runs(self.estimate.values)
        pressures = [entry for outcome in runs for entry in outcome.pressure.items()]
        name, part = max(pressures, key=lambda entry: entry[1], default=("none", 0.0))
        return name if part > 0.05 else "none"

    def penalty(self) -> float:
        """Minus twice the logarithm of its unnormalised weight."""
        held_out = self.held_out
        misprediction = deviance(held_out.errors / np.sqrt(held_out.variances))
        misprediction += float(np.log(held_out.variances).sum())
        misfit = deviance(np.linalg.solve(np.linalg.cholesky(self.covariance), self.estimate.errors))
        unlikely = float(np.sum(self.estimate.prior_distances**2)) - 2 * math.log(self.candidate.plausibility)
        return (misprediction + misfit) / 2 + unlikely


def shortened(test: LoadTest, most_requests: int) -> Measurement:
    """A steady test gives the same figures in less time. An overloaded one does not."""
    measurement, loads = test.measurement, test.experiment.loads
    counts = any(name in metric for metric in measurement.values for name in _OF_THE_LENGTH)
    if not test.is_steady or test.is_overloaded or counts or len(loads) > 1 or test.experiment.events:
        return measurement
    length, warmup = loads[0].length or math.inf, loads[0].warmup
    window = max(most_requests / (test.rate or 1.0), _SHORTEST_WINDOW, 30 * (test.latency or 0.0))
    if length < 1.5 * window or test.experiment.phases:
        return measurement
    warmup = min(warmup, window / 2)
    shorter = {
        "load.duration": f"{warmup + window:.3f}s",
        "load.warmup": f"{warmup:.3f}s",
        "load.requests": None,
    }
    return measurement.model_copy(update={"set": measurement.set | shorter})


class Scenario:
    """The tests as they may have been run. Where that is assumed, each possibility is a scenario."""

    def __init__(
        self, experiment: Experiment, tests: Sequence[LoadTest], runner: Runner, counter: RunCounter
    ) -> None:
        self.experiment = experiment
        self.tests = tests
        self._runner = runner
        self._counter = counter
        self._figures = {
            each: Figures(experiment, [shortened(test, each.requests) for test in tests])
            for each in (_GLANCE, _ROUGH, _CLOSE)
        }

    def fit(self, candidate: Candidate, effort: _Round, earlier: "Fitted | None" = None) -> "Fitted":
        figures = self._figures[effort]
        covariance = earlier.covariance if earlier and effort is _CLOSE else error_covariance(figures.all)
        priors = candidate.part.priors
        space = Space([prior.parameter() for prior in priors])
        system = apply(self.experiment, candidate.part.settings)
        objective = Objective(system, space, figures, self._runner, self._counter)
        start = earlier.estimate.values if earlier else space.start
        found = estimate(objective, priors, start, covariance, effort.steps, effort.replications)
        return Fitted(self, candidate, objective, found, covariance)


def ranked(planned: Sequence[tuple[Scenario, Candidate]]) -> list[Fitted]:
    """The likeliest first. Those that drop out of a round keep the weight that they had in it."""
    rounds = (_GLANCE, _ROUGH, _CLOSE) if len(planned) > _GLANCE.most else (_ROUGH, _CLOSE)
    fits = _weighed([scenario.fit(candidate, rounds[0]) for scenario, candidate in planned])
    dropped: list[Fitted] = []
    for last, this in pairwise(rounds):
        could_win = [each for each in fits if each.weight >= last.least_weight * fits[0].weight]
        best = _one_for_each_place_first(could_win)[: last.most]
        dropped = [each for each in fits if each not in best] + dropped
        share = sum(each.weight for each in best)
        closer = _weighed([each.scenario.fit(each.candidate, this, each) for each in best])
        fits = [replace(each, weight=each.weight * share) for each in closer]
    return [replace(each, is_refined=True) for each in fits] + dropped


def _weighed(fits: Sequence[Fitted]) -> list[Fitted]:
    """On one scale of error, which the closest fit sets: precise tests tell structures apart more sharply."""
    covariance = error_covariance(fits[0].objective.figures.all)
    whitener = np.linalg.inv(np.linalg.cholesky(covariance))
    closest = min(fits, key=lambda each: deviance(whitener @ each.estimate.errors))
    spare = max(len(covariance) - len(closest.estimate.values) / 2, 0)
    scale = max((deviance(whitener @ closest.estimate.errors) + 4) / (spare + 4), _SMALLEST_SCALE**2)
    fits = [replace(each, covariance=scale * covariance) for each in fits]
    penalties = np.array([each.penalty() + (0 if _is_what_it_says(each) else 10) for each in fits])
    weights = np.exp((penalties.min() - penalties) / 2)
    weighed = [
        replace(each, weight=float(weight / weights.sum()))
        for each, weight in zip(fits, weights, strict=True)
    ]
    return sorted(weighed, key=lambda each: -each.weight)


def _is_what_it_says(fitted: Fitted) -> bool:
    """A structure whose own limit never binds only repeats another."""
    return not fitted.candidate.bottlenecks or fitted.bottleneck in fitted.candidate.bottlenecks


def _one_for_each_place_first(fits: Sequence[Fitted]) -> list[Fitted]:
    """Another place for the limit changes the advice, which another kind of server seldom does."""
    firsts = {each.candidate.bottlenecks: each for each in reversed(fits)}
    leading = [each for each in fits if each is firsts[each.candidate.bottlenecks]]
    return [*leading[:3], *(each for each in fits if each not in leading[:3])]


def tied(fits: Sequence[Fitted]) -> list[Fitted]:
    """The best, and the refined ones that the data cannot rule out beside it.

    Another place for the limit changes the advice, so one that predicts closely is kept against the odds.
    """
    kept: list[Fitted] = []
    for each in (each for each in fits if each.is_refined):
        is_new_place = each.bottleneck not in {other.bottleneck for other in kept}
        is_close = each.held_out_error < _AS_GOOD_AS_A_RERUN
        if each.weight >= (_UNLIKELY if is_new_place and is_close else _TIED) * fits[0].weight:
            kept.append(each)
    return kept
