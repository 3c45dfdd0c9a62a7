"""What the answers of both searches have in common."""

from collections.abc import Sequence

from sim.loader import locate
from sim.planning.results import Answer
from sim.planning.trials.trial import Trial, guarded
from sim.runner import result_of
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.result import Estimate
from sim.schema.thresholds import Threshold

_MAIN_METRICS = (
    "goodput",
    "error_ratio",
    "mean_ms",
    "p50_ms",
    "p95_ms",
    "p99_ms",
    "proxy_cpu_cores",
    "proxy_memory_mib",
    "pods_peak",
)


def require_load(experiment: Experiment) -> None:
    if not experiment.loads:
        problem = "there is no load to start from; add one such as `load: {rate: 100, duration: 60s}`"
        raise locate(experiment, InputError(problem, key="load"))


def heading(experiment: Experiment, notes: Sequence[str], warnings: Sequence[str]) -> Answer:
    result = result_of(experiment, [])
    return Answer(
        name=result.name,
        engine=result.engine,
        routersim=result.routersim,
        seed=result.seed,
        replications=result.replications,
        model=result.model,
        thresholds=list(guarded(experiment.thresholds)[0]),
        inputs=result.inputs,
        notes=list(dict.fromkeys(notes)),
        warnings=list(dict.fromkeys([*result.warnings, *warnings])),
    )


def main_metrics(trial: Trial) -> dict[str, Estimate]:
    """The usual metrics, and those of the thresholds."""
    judged = [Threshold.parse(text).metric for text in trial.experiment.thresholds]
    return {name: trial.point.metric(name) for name in (*_MAIN_METRICS, *judged)}
