"""What the answers of both searches have in common."""

from collections.abc import Sequence

from sim.loader import locate
from sim.planning.results import Answer, Sensitivity, Standing
from sim.planning.trials.blame import blamed, ceiling
from sim.runner import result_of
from sim.runner.stats.prediction import is_calibrated
from sim.runner.verdict.lost_work import added_thresholds
from sim.runner.verdict.rivals import open_limits, open_question
from sim.runner.verdict.trial import Trial
from sim.schema.calibration import Calibration
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.result import Estimate
from sim.schema.thresholds import Threshold

NO_FAILURES = "error_ratio <= 0"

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


def with_thresholds(experiment: Experiment) -> Experiment:
    """A search needs something to hold. With no thresholds, that is to have no failures."""
    return (
        experiment if experiment.thresholds else experiment.model_copy(update={"thresholds": (NO_FAILURES,)})
    )


def heading(
    experiment: Experiment, notes: Sequence[str], warnings: Sequence[str], sensitivity: Sequence[Sensitivity]
) -> Answer:
    result, judged = result_of(experiment, []), with_thresholds(experiment)
    added, calibration = added_thresholds(judged), experiment.calibration or Calibration()
    if not experiment.thresholds:
        notes = [*notes, "There are no thresholds, so to hold means no failures and no growing queue."]
    if added:
        notes = [
            *notes,
            f"To bound lost work, {' and '.join(added[:3])} is added; write your own to replace it.",
        ]
    return Answer(
        name=result.name,
        description=result.description,
        engine=result.engine,
        routersim=result.routersim,
        seed=result.seed,
        replications=result.replications,
        model=result.model,
        calibrated=is_calibrated(experiment),
        fitted_range=calibration.range,
        residuals=calibration.residuals,
        doubts=list(calibration.doubts),
        structures=open_limits(experiment),
        next_test=calibration.next_test,
        thresholds=[*judged.thresholds, *added],
        sensitivity=list(sensitivity),
        inputs=result.inputs,
        measurements=result.measurements,
        notes=list(dict.fromkeys(notes)),
        warnings=list(dict.fromkeys([*result.warnings, *open_question(experiment), *warnings])),
    )


def main_metrics(trial: Trial) -> dict[str, Estimate]:
    """The usual metrics, and those of the thresholds."""
    judged = [Threshold.parse(text).metric for text in trial.experiment.thresholds]
    return {name: trial.point.metric(name) for name in (*_MAIN_METRICS, *judged)}


def standing(name: str, trial: Trial) -> Standing:
    point, bottleneck = trial.judged_point(), blamed(trial)
    return Standing(
        name=name,
        holds=trial.holds(),
        breaches=trial.breaches,
        reasons=trial.reasons,
        thresholds=point.thresholds,
        guards=point.guards,
        bottleneck=bottleneck,
        ceiling=None if trial.holds() else ceiling(trial, bottleneck),
        metrics=main_metrics(trial),
        findings=trial.telling.point.findings,
        periods=point.periods,
    )
