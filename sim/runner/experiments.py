"""A whole experiment: its points, their replications, and the result."""

from collections.abc import Iterator, Mapping, Sequence

from pydantic import JsonValue

from sim import compiled
from sim.loader import (
    apply,
    at_settings,
    inputs,
    locate,
    model_used,
    observed_series,
    sweep_points,
    warnings_of,
)
from sim.runner.execution.runs import Progress, Runner
from sim.runner.traffic.whole_trace import with_whole_traces
from sim.runner.verdict.judge import Judge
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.result import Measured, Point, Result
from sim.simulation import Process
from sim.version import VERSION

_RUNS_AT_ONCE = 4096
"""Outcomes are kept until their batch is judged, so this bounds the memory of a large sweep."""


def run(
    experiment: Experiment,
    *,
    jobs: int | None = None,
    timeline: bool = False,
    processes: Sequence[Process] = (),
    progress: Progress | None = None,
) -> Result:
    """Simulates every point of the sweep, `experiment.replications` times, on `jobs` processes.

    `timeline` keeps each point's first replication second by second. Each of `processes` is started in
    every run. `progress(done, total)` counts runs. Raises InputError for what cannot be simulated.
    """
    with Runner(jobs) as runner:
        return run_on(runner, experiment, timeline=timeline, processes=processes, progress=progress)


def run_on(
    runner: Runner,
    experiment: Experiment,
    *,
    timeline: bool = False,
    processes: Sequence[Process] = (),
    progress: Progress | None = None,
    judged: bool = False,
) -> Result:
    """As `run`, on a runner that the caller has set up.

    An experiment is judged if it has thresholds. `judged` also holds one without them to the guards.
    """
    settings = sweep_points(experiment)
    variants = [apply(experiment, each) for each in settings]
    _check_runnable(experiment, variants)
    observed = observed_series(experiment) if timeline else {}
    judge, points = Judge(runner, progress, processes), list[Point]()
    at_once = max(1, _RUNS_AT_ONCE // experiment.replications)
    for first in range(0, len(variants), at_once):
        batch = slice(first, first + at_once)
        points += _points(judge, variants[batch], settings[batch], timeline, judged)
        judge.forget()
    return result_of(experiment, points).model_copy(update={"observed": observed})


def _points(
    judge: Judge,
    variants: Sequence[Experiment],
    settings: Sequence[Mapping[str, JsonValue]],
    timeline: bool,
    judged: bool,
) -> Iterator[Point]:
    def refuse(index: int, error: InputError) -> None:
        raise at_settings(error, settings[index], "the sweep")

    asked = [index for index, each in enumerate(variants) if judged or each.thresholds]
    wholes = {index: with_whole_traces(variants[index]) for index in asked}
    simulated = [wholes[index][0] if index in wholes else each for index, each in enumerate(variants)]
    trials = judge.predicted(judge.measured(simulated, totals=True, timeline=timeline, on_refusal=refuse))
    verdicts = dict(zip(asked, judge.confirmed([trials[index] for index in asked]), strict=True))
    for index, trial in enumerate(trials):
        point = verdicts[index].judged_point() if index in verdicts else trial.point
        warnings = [*(wholes[index][1] if index in wholes else ()), *point.warnings]
        yield point.model_copy(update={"settings": dict(settings[index]), "warnings": warnings})


def _check_runnable(experiment: Experiment, variants: Sequence[Experiment]) -> None:
    if not all(variant.loads for variant in variants):
        problem = "there is nothing to simulate; add one such as `load: {rate: 100, duration: 60s}`"
        raise locate(experiment, InputError(problem, key="load"))
    runs = sum(variant.replications for variant in variants)
    if runs > limits.RUNS:
        problem = f"this makes {runs:,} runs; use fewer points or replications, for at most {limits.RUNS:,}"
        raise locate(experiment, InputError(problem, key="replications"))


def result_of(experiment: Experiment, points: Sequence[Point]) -> Result:
    """The points, with all that a reader needs in order to judge and to repeat them."""
    return Result(
        name=experiment.name,
        description=experiment.description,
        engine="interpreted" if compiled.why_interpreted() else "compiled",
        points=list(points),
        routersim=VERSION,
        seed=experiment.seed,
        replications=experiment.replications,
        model=model_used(experiment),
        settings=experiment.model_dump(mode="json"),
        inputs=inputs(experiment),
        measurements=[
            Measured(name=each.name, settings=each.set, use=each.use, values=each.values, tool=each.tool)
            for each in experiment.measurements
            if not each.is_from_production  # whose latency is not the client's
        ],
        warnings=warnings_of(experiment),
    )
