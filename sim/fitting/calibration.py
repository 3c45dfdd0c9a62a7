"""A whole calibration: from an experiment to a model with its intervals, its range and its doubts."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from sim.fitting.observations.comparison import Compared, compare
from sim.fitting.observations.contradictions import contradictions
from sim.fitting.observations.figures import Figure, Figures, worth_fitting
from sim.fitting.observations.knee import knee_of
from sim.fitting.observations.load_tests import LoadTest, load_test, tested_functions
from sim.fitting.solver.choice import sensible_keys
from sim.fitting.solver.fitting import fit_keys
from sim.fitting.solver.held_out import knee_error, residuals
from sim.fitting.solver.objective import RunCounter
from sim.fitting.solver.solution import DRAWS, NextTest, Solution, TriedStructure
from sim.fitting.structures.search import find_structure
from sim.loader import apply, guesses_for, locate
from sim.runner import Progress, Runner
from sim.runner.stats.extrapolation import load_measures, sensitive_settings
from sim.runner.stats.structures import UNSEEN_LIMIT, still_fitted
from sim.schema.calibration import CalibratedValue, Calibration, LoadMeasure, Measurement
from sim.schema.calls import callees_first
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.version import VERSION

_MOST_FIGURES = 1500
_HOPELESS = 0.002
_RATE_NOT_REPRODUCED, _LATENCY_NOT_REPRODUCED = math.log(1.3), math.log(2)


@dataclass(frozen=True)
class Fit:
    experiment: Experiment
    """With the fitted values in place, and its `calibration` describing them."""
    values: dict[str, CalibratedValue]
    """By fitted key."""
    structures: list[TriedStructure]
    """Each one that was tried, the chosen first; empty if the file named the keys to fit."""
    warnings: list[str]
    doubts: list[str]
    """The tests that the model cannot reproduce."""
    next_test: NextTest | None
    held_back: list[Compared]
    """The `refit` checks, as they were predicted before they joined the fit."""
    runs: int


def fit(experiment: Experiment, runner: Runner, progress: Progress | None = None, advise: bool = True) -> Fit:
    """Fits to the `fit` measurements, and then to those with the `refit` checks. Raises InputError."""
    counter = RunCounter(progress)
    first = [each for each in experiment.measurements if each.use == "fit"]
    later = [each for each in experiment.measurements if each.use == "check" and each.refit]
    _check_measurements(experiment, first)
    found = _fit_to(experiment, first, runner, counter, advise and not later)
    if not later:
        return found
    held_back = compare(found.experiment.model_copy(update={"measurements": tuple(later)}), runner)
    ruled_out = _ruled_out(found, held_back)
    refitted = _fit_to(experiment, first + later, runner, counter, advise, ruled_out)
    left_out = ruled_out - {each.name for each in refitted.structures}
    others = [replace(each, weight=0) for each in found.structures if each.name in left_out]
    return replace(refitted, structures=refitted.structures + others, held_back=held_back)


def _ruled_out(found: Fit, held_back: Sequence[Compared]) -> set[str]:
    """The structures that need no second try, since the others have seen the knee and predicted the rest."""
    calibration = found.experiment.calibration
    if not (calibration and calibration.knee_error and all(each.held for each in held_back)):
        return set()
    return {each.name for each in found.structures if each.weight < _HOPELESS}


def _check_measurements(experiment: Experiment, used: Sequence[Measurement]) -> None:
    def refuse(problem: str, key: str = "measurements") -> InputError:
        return locate(experiment, InputError(problem, key=key))

    if not experiment.measurements:
        raise refuse(
            "there is nothing to fit to; add a measurement such as "
            "{set: {load.clients: 10}, values: {rps: 240, p50_ms: 40}}, or {file: hey.txt}"
        )
    if not used:
        raise refuse("every measurement is a check; write `use: fit` in at least one")
    if not all(apply(experiment, each.set).loads for each in experiment.measurements):
        raise refuse(
            "a measurement has no load; add one such as `load: {clients: 10, duration: 30s}`", "load"
        )
    if (count := sum(len(each.values) for each in used)) > _MOST_FIGURES:
        raise refuse(f"these hold {count:,} figures; fit to at most {_MOST_FIGURES:,}")


def _fit_to(
    experiment: Experiment,
    measurements: Sequence[Measurement],
    runner: Runner,
    counter: RunCounter,
    advise: bool,
    ruled_out: Collection[str] = (),
) -> Fit:
    measurements = [worth_fitting(each) for each in measurements]
    figures = Figures(experiment, measurements)
    tests = [load_test(experiment, each) for each in measurements]
    groups = _by_function(tests)
    if experiment.fit or not groups:
        bounds = experiment.fit or sensible_keys(experiment, figures.all)
        solution = fit_keys(experiment, bounds, tests, runner, counter, advise)
    elif len(groups) == 1:
        solution = find_structure(experiment, groups[0], runner, counter, ruled_out)
    else:
        solution = _with_own_range(find_structure(experiment, groups[0], runner, counter))
        for group in groups[1:]:
            found = find_structure(solution.experiment, group, runner, counter)
            solution = _joined(solution, _with_own_range(found))
    doubts = [*_unreproduced(solution), *_untested_callees(experiment, tests)]
    calibration = _calibration(experiment, solution, doubts)
    return Fit(
        experiment=solution.experiment.model_copy(update={"calibration": calibration}),
        values=solution.values,
        structures=solution.tried,
        warnings=[*solution.warnings, *contradictions(experiment, figures)],
        doubts=doubts,
        next_test=solution.next_test,
        held_back=[],
        runs=counter.done,
    )


def _by_function(tests: Sequence[LoadTest]) -> list[list[LoadTest]]:
    """The tests of each function. Empty if one calls several, or if a function has no steady test."""
    groups: dict[str, list[LoadTest]] = {}
    for test in tests:
        called = tested_functions(test.experiment)
        if len(called) != 1:
            return []
        groups.setdefault(called[0].name, []).append(test)
    ordered = [groups[name] for name in callees_first(tests[0].experiment.callees()) if name in groups]
    return ordered if all(map(knee_of, groups.values())) else []


def _untested_callees(experiment: Experiment, tests: Sequence[LoadTest]) -> Iterator[str]:
    tested = dict.fromkeys(each.name for test in tests for each in tested_functions(test.experiment))
    for name in () if experiment.fit else tested:
        if others := [callee for callee in experiment.callees()[name] if callee not in tested]:
            yield (
                f"the tests of {name} include its calls to {others[0]}, and cannot tell which of the two is "
                f"the limit; add tests of {others[0]} alone, with `set: {{load.function: {others[0]}}}`"
            )


def _with_own_range(solution: Solution) -> Solution:
    """A busy function's tests do not vouch for a quiet one."""
    own = {"range": _measured_range(solution.tests)}
    kept = (each.model_copy(update=own) if each.name == UNSEEN_LIMIT else each for each in solution.kept)
    return replace(solution, kept=tuple(kept))


def _joined(first: Solution, second: Solution) -> Solution:
    """Two functions' solutions as one. Each rival structure differs from the model in one function."""
    shift = 1 + max(figure.setup for figure in first.figures)
    own = first.kept[0].model_copy(update={"set": first.kept[0].set | second.kept[0].set})
    return Solution(
        experiment=second.experiment,
        values=first.values | second.values,
        draws=first.draws | second.draws,
        figures=first.figures + [replace(figure, setup=figure.setup + shift) for figure in second.figures],
        errors=np.concatenate([first.errors, second.errors]),
        held_out_errors=np.concatenate([first.held_out_errors, second.held_out_errors]),
        tests=first.tests + second.tests,
        warnings=first.warnings + second.warnings,
        next_test=first.next_test or second.next_test,
        kept=(own, *first.kept[1:], *second.kept[1:]),
        tried=first.tried + second.tried,
    )


def _unreproduced(solution: Solution) -> Iterator[str]:
    """Names the worst figure, if a test's rate or most of its latencies are far from what was recorded."""
    by_test: dict[int, list[tuple[float, Figure]]] = {}
    for error, figure in zip(solution.errors.tolist(), solution.figures, strict=True):
        by_test.setdefault(figure.setup, []).append((error, figure))
    missed = []
    for pairs in by_test.values():
        rates = [pair for pair in pairs if pair[1].family in ("throughput", "offered")]
        latencies = [pair for pair in pairs if pair[1].family in ("latency", "tail")]
        worst_rate = max((abs(error) for error, _ in rates), default=0)
        typical_latency = median([abs(error) for error, _ in latencies] or [0])
        if worst_rate > _RATE_NOT_REPRODUCED or typical_latency > _LATENCY_NOT_REPRODUCED:
            missed.append(max(rates + latencies, key=lambda pair: abs(pair[0])))
    if missed:
        error, figure = max(missed, key=lambda pair: abs(pair[0]))
        yield (
            f"the model cannot reproduce {len(missed)} of the tests that it was fitted to ({figure.metric} "
            f"of {figure.label} is {math.expm1(error):+.0%} off), so do not rely on its answers; check the "
            "stated pods, cores and workers, remove any `fit` keys, and calibrate again"
        )


def _measured_range(tests: Sequence[LoadTest]) -> dict[LoadMeasure, tuple[float, float]]:
    loads = [
        load_measures(test.rate, test.in_flight, test.pods, test.experiment.proxy.replicas)
        for test in tests
        if test.is_steady and test.rate
    ]
    columns = {name: [load[name] for load in loads if load[name]] for name in (loads[0] if loads else ())}
    if not tests[0].experiment.tested.through_proxy:
        columns.pop("rps_per_replica", None)
    return {
        name: (float(f"{min(seen):.3g}"), float(f"{max(seen):.3g}")) for name, seen in columns.items() if seen
    }


def _calibration(experiment: Experiment, solution: Solution, doubts: list[str]) -> Calibration:
    values, draws, tests = dict(solution.values), dict(solution.draws), solution.tests
    # What an earlier fit found for other keys still stands, and is as uncertain as it was.
    earlier = experiment.calibration or Calibration()
    for key, column in earlier.draws.items():
        is_refitted = any(
            f"{a}.".startswith(f"{b}.") for new in solution.values for a, b in ((key, new), (new, key))
        )
        if not is_refitted and key in earlier.values and any(still_fitted(solution.experiment, earlier, key)):
            draws[key] = tuple(column[(DRAWS - 1 - row) % len(column)] for row in range(DRAWS))
            values[key] = earlier.values[key]
    loaded = [test for test in tests if test.is_steady] or tests  # a cold start says little of these costs
    had = [sensitive_settings(load_test(solution.experiment, test.measurement).experiment) for test in loaded]
    return Calibration.model_validate(
        {
            "routersim": VERSION,
            "values": values,
            "range": _measured_range(tests),
            "tested": {key: list({repr(each[key]): each[key] for each in had}.values()) for key in had[0]},
            "kneeError": knee_error(tests, solution.figures, solution.held_out_errors),
            "residuals": residuals(solution.figures, solution.held_out_errors),
            "draws": draws,
            "structures": solution.kept,
            "nextTest": solution.next_test.in_words if solution.next_test else "",
            "replaces": guesses_for(experiment, solution.values),
            "doubts": doubts,
        }
    )


def predictions(fitted: Fit, runner: Runner, progress: Progress | None = None) -> list[Compared]:
    """Every recorded figure beside its simulation. A `refit` check keeps the prediction made without it."""
    experiment = fitted.experiment
    others = tuple(each for each in experiment.measurements if not (each.use == "check" and each.refit))
    return (
        compare(experiment.model_copy(update={"measurements": others}), runner, progress) + fitted.held_back
    )
