"""A whole experiment: its points, their replications, and the result."""

from collections.abc import Mapping, Sequence

from pydantic import JsonValue

from sim import compiled
from sim.loader import apply, at_settings, inputs, locate, model_used, sweep_points, warnings_of
from sim.runner.execution.runs import Progress, Run, Runner
from sim.runner.stats.prediction import with_predictions
from sim.runner.stats.structures import drawn_variants
from sim.runner.stats.summary import summarize
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.outcome import Outcome
from sim.schema.result import Measured, Point, Result
from sim.simulation import Process
from sim.version import VERSION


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
) -> Result:
    """As `run`, on a runner that the caller has set up."""
    swept = points(
        runner,
        experiment,
        sweep_points(experiment),
        predict=True,
        timeline=timeline,
        processes=processes,
        progress=progress,
    )
    return result_of(experiment, swept)


def points(
    runner: Runner,
    experiment: Experiment,
    settings: Sequence[Mapping[str, JsonValue]],
    *,
    predict: bool = False,
    timeline: bool = False,
    processes: Sequence[Process] = (),
    progress: Progress | None = None,
) -> list[Point]:
    """One point for each set of dotted keys. Outcomes are dropped as soon as their point is complete.

    `predict` adds a calibrated model's predicted intervals and warnings, for about twice the runs.
    """
    variants = [apply(experiment, each) for each in settings]
    _check_runnable(experiment, variants)
    planned = [
        [Run(variant, n, timeline and n == 0, tuple(processes)) for n in range(variant.replications)]
        + [
            Run(drawn, n, False, tuple(processes))
            for n, drawn in enumerate(drawn_variants(variant) if predict else ())
        ]
        for variant in variants
    ]
    slots = [(point, n) for point, runs in enumerate(planned) for n in range(len(runs))]
    unfinished: dict[int, dict[int, Outcome | InputError]] = {}
    finished: dict[int, Point] = {}
    for index, outcome in runner.as_finished([run for runs in planned for run in runs], progress):
        point, n = slots[index]
        variant = variants[point]
        if isinstance(outcome, InputError) and n < variant.replications:
            raise at_settings(outcome, settings[point], "the sweep")
        unfinished.setdefault(point, {})[n] = outcome
        if len(unfinished[point]) == len(planned[point]):
            outcomes = [
                each for _, each in sorted(unfinished.pop(point).items()) if isinstance(each, Outcome)
            ]
            own, drawn = outcomes[: variant.replications], outcomes[variant.replications :]
            summary = summarize(variant, settings[point], own)
            finished[point] = with_predictions(variant, summary, own, drawn) if predict else summary
    return [finished[point] for point in range(len(variants))]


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
        ],
        warnings=warnings_of(experiment),
    )
