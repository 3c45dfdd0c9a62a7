"""From one function's load tests to a model, which keeps every structure that explains them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import JsonValue

from sim.fitting.observations.knee import knee_of
from sim.fitting.observations.load_tests import LoadTest, are_tested_pods_a_guess, load_test
from sim.fitting.solver.held_out import knee_error
from sim.fitting.solver.objective import RunCounter
from sim.fitting.solver.parameters import Array
from sim.fitting.solver.solution import DRAWS, Solution, TriedStructure, fitted_values, kept_draws
from sim.fitting.structures.candidates import candidates, unseen_limit
from sim.fitting.structures.costs import Costs
from sim.fitting.structures.selection import Fitted, Scenario, ranked, tied
from sim.fitting.structures.structure import Candidate, Part
from sim.fitting.structures.tiebreak import limit_finding_test, settling_test, tie_in_words
from sim.loader import apply, setting
from sim.runner import Runner
from sim.runner.stats.fitted import with_values
from sim.runner.stats.structures import UNSEEN_LIMIT
from sim.schema.calibration import CalibratedValue, Draws, Structure
from sim.schema.experiment import Experiment

_SAMPLES = 1000
_RUNS_FOR_A_TEST = 30
_KNEE_SHOWS_IN_CPU = 0.4
"""From this utilization of known cores, CPU readings place the knee though no test reached it."""
_OPTIONAL_SECTIONS = ("gc", "server", "shared", "ingress", "stream")


@dataclass(frozen=True)
class _Assumption:
    """A value of `tested.pods`, and how likely it is beside the one that the file assumes."""

    pods: int | None
    likelihood: float
    suffix: str = ""
    remark: str = ""


_AS_WRITTEN = _Assumption(None, 1.0)
_OTHER_PODS = (
    _Assumption(1, 0.5, "/one-pod", ", if the tests had one pod"),
    _Assumption(None, 0.5, "/autoscaled", ", if pods were added during the tests"),
)


def find_structure(
    experiment: Experiment,
    tests: Sequence[LoadTest],
    runner: Runner,
    counter: RunCounter,
    ruled_out: Collection[str] = (),
) -> Solution:
    """The tests all call one function, and `knee_of` has an answer for them."""
    planned: list[tuple[Scenario, Candidate]] = []
    for variant, own, assumed in _scenarios(experiment, tests):
        scenario = Scenario(variant, own, runner, counter)
        planned += [(scenario, candidate) for candidate in _candidates(variant, own, assumed)]
    planned = [each for each in planned if each[1].name not in ruled_out] or planned
    counter.expect(_RUNS_FOR_A_TEST * len(tests) * (8 + len(planned)))
    fits = ranked(planned)
    best, kept = fits[0], tied(fits)
    best.objective.check_simulated(best.estimate.values)

    # What a pod is known to carry rests on the most pods that the tests may have had.
    tests = max((each.scenario.tests for each in kept), key=lambda own: sum(test.pods for test in own))
    figures, held_out = best.objective.figures.all, best.held_out.errors
    drift = knee_error(tests, figures, held_out) or 0.0
    samples = [_samples(each, drift) for each in kept]
    source = f"fitted to {experiment.name}"
    values = fitted_values(best.objective.space, best.estimate.values, samples[0], source)
    fitted = _with_fitted_values(experiment, best)
    for key in best.candidate.part.settings:
        if not any(f"{known}.".startswith(f"{key}.") for known in values):
            values[key] = CalibratedValue(origin="fitted", source=source, value=setting(fitted, key))

    solution = Solution(
        experiment=fitted,
        values=values,
        draws=_draws(best, samples[0], DRAWS),
        figures=figures,
        errors=best.estimate.errors,
        held_out_errors=held_out,
        tests=list(tests),
        warnings=[],
        kept=_mixture(experiment, kept, samples),
        tried=[_tried(experiment, each, each in kept) for each in fits],
    )
    if len(kept) > 1:
        solution = replace(solution, warnings=[tie_in_words(kept)], next_test=settling_test(kept, tests))
    return _with_unseen_limit(solution, tests)


def _scenarios(
    experiment: Experiment, tests: Sequence[LoadTest]
) -> Iterator[tuple[Experiment, Sequence[LoadTest], _Assumption]]:
    """The tests as the file has them, and if their pods are only assumed, on other plausible numbers."""
    yield experiment, tests, _AS_WRITTEN
    seen = [[test.pods for test in tests]]
    for assumption in _OTHER_PODS if are_tested_pods_a_guess(experiment) else ():
        variant = apply(experiment, {"tested.pods": assumption.pods})
        own = [load_test(variant, test.measurement) for test in tests]
        if (pods := [test.pods for test in own]) not in seen:
            seen.append(pods)
            yield variant, own, assumption


def _candidates(
    experiment: Experiment, tests: Sequence[LoadTest], assumed: _Assumption
) -> Iterator[Candidate]:
    knee = knee_of(tests)
    assert knee is not None
    costs = Costs(experiment, tests, knee)
    # If the system's own number of pods is a guess too, it is the one that the tests had.
    is_both = assumed.pods and costs.function.pods and costs.is_assumed("pods")
    same_pods = Part({costs.key("pods"): assumed.pods} if is_both else {})
    for each in candidates(costs, knee):
        if assumed is not _AS_WRITTEN and each.bottlenecks and not each.name.startswith("pod-"):
            continue  # the number of pods makes no difference to a limit outside them
        yield replace(
            each,
            name=each.name + assumed.suffix,
            description=each.description + assumed.remark,
            plausibility=each.plausibility * assumed.likelihood,
            part=each.part + same_pods,
        )


def _samples(fitted: Fitted, drift: float) -> Array:
    """From the Laplace approximation. The machine's own drift moves the costs that set the knee together."""
    random, space = np.random.default_rng(0), fitted.objective.space
    speeds = np.array([prior.is_speed for prior in fitted.candidate.part.priors], dtype=float)
    covariance = fitted.estimate.uncertainty(fitted.covariance) + drift**2 * np.outer(speeds, speeds)
    logs = random.multivariate_normal(np.log(fitted.estimate.values), covariance, _SAMPLES, method="cholesky")
    return np.clip(np.exp(logs), space.low, space.high)


def _draws(fitted: Fitted, samples: Array, count: int) -> Draws:
    slows = np.array([prior.is_speed for prior in fitted.candidate.part.priors], dtype=float)
    return kept_draws(fitted.objective.space, samples, slows if slows.any() else slows + 1, count)


def _with_fitted_values(experiment: Experiment, fitted: Fitted) -> Experiment:
    system = apply(experiment, fitted.candidate.part.settings)
    return with_values(system, fitted.objective.space.settings(fitted.estimate.values))


def _keys(fitted: Fitted) -> list[str]:
    """Those that the structure sets, each as the whole distribution or optional section that holds it."""
    part = fitted.candidate.part
    found = []
    for key in (*part.settings, *(prior.key for prior in part.priors)):
        steps = key.partition(".lognormal")[0].partition(".uniform")[0].split(".")
        found.append(".".join(steps[:-1] if steps[-2] in _OPTIONAL_SECTIONS else steps))
    return list(dict.fromkeys(found))


def _settings(experiment: Experiment, keys: Sequence[str]) -> dict[str, JsonValue]:
    return {key: setting(experiment, key) for key in keys}


def _mixture(
    experiment: Experiment, kept: Sequence[Fitted], samples: Sequence[Array]
) -> tuple[Structure, ...]:
    keys = list(dict.fromkeys(key for each in kept for key in _keys(each))) if len(kept) > 1 else []
    total = sum(each.weight for each in kept)
    return tuple(
        Structure(
            name=each.candidate.name,
            description=each.candidate.description,
            weight=round(each.weight / total, 2),
            tested=None if each.scenario.experiment is experiment else each.scenario.experiment.tested,
            set=_settings(_with_fitted_values(experiment, each), keys),
            draws={} if each is kept[0] else _draws(each, own, 2),
        )
        for each, own in zip(kept, samples, strict=True)
    )


def _tried(experiment: Experiment, fitted: Fitted, is_kept: bool) -> TriedStructure:
    return TriedStructure(
        name=fitted.candidate.name,
        description=fitted.candidate.description,
        bottleneck=fitted.bottleneck,
        held_out_error=round(fitted.held_out_error, 4),
        weight=round(fitted.weight, 4),
        kept=is_kept,
        settings=_settings(_with_fitted_values(experiment, fitted), _keys(fitted)),
    )


def _with_unseen_limit(solution: Solution, tests: Sequence[LoadTest]) -> Solution:
    """Tests short of the knee bound the capacity only from below, so the model keeps that bound as a
    structure."""
    knee = knee_of(tests)
    assert knee is not None
    costs = Costs(solution.experiment, tests, knee)
    limit = unseen_limit(costs, tests)
    # CPU bounds the knee only from above, and in production a pool or a database often gives out first.
    shows_in_cpu = costs.known_pod_utilization() > _KNEE_SHOWS_IN_CPU and not costs.is_from_production
    if knee.past_it or limit is None or shows_in_cpu:
        return solution
    before = _settings(solution.experiment, list(limit.settings))
    kept = [
        each.model_copy(update={"set": before | each.set, "weight": each.weight / 2})
        for each in solution.kept
    ]
    description = "one that no test reached, which may lie just above the heaviest"
    unseen = Structure(
        name=UNSEEN_LIMIT, description=description, weight=0.5, set=kept[0].set | limit.settings
    )
    warning = (
        f"no test reached a limit, so the data shows only that a pod carries at least "
        f"{knee.rate_per_pod:,.0f} requests a second; answers assume that the limit lies just above that"
    )
    return replace(
        solution,
        kept=(*kept, unseen),
        warnings=[*solution.warnings, warning],
        next_test=limit_finding_test(knee, next(iter(limit.settings))),
    )
