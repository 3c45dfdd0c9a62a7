"""Which limit is behind a trial's breach, and whether a setting caps the pods that would relieve it."""

from sim.planning.results import Ceiling
from sim.platforms import plugin_for
from sim.runner.traffic.warm_start import function_scaling
from sim.runner.verdict.trial import Trial
from sim.schema.metrics import BOTTLENECKS
from sim.schema.result import Point

_RELIEVED_BY_PODS = (
    "pod-",
    "sidecar-",
    "batch-queue",
    "activator-slice",
    "concurrency-cap",
    "untap-leak",
    "cold-start",
)
_OF_A_CEILING = ("pods_peak", "p99_ms")


def suspects(trial: Trial) -> list[str]:
    """The limits that may be what binds, the likeliest first."""
    point = trial.telling.point
    pressure = point.pressure
    if any(name in text for text in trial.breaches[:1] for name in ("error_ratio", "failures")):
        # A few failures breach a threshold, yet weigh little beside the waiting.
        waits, total = point.stages_ms, sum(point.stages_ms.values()) or 1.0
        names = sorted(pressure, key=lambda name: round(waits.get(name, 0) / total - pressure[name], 4))
        if names[:1] == ["timeout"] and _failures_mostly_waited(point):
            names.insert(2, names.pop(0))
        return names
    return list(pressure)


def blamed(trial: Trial) -> str:
    """The limit to name without a further run. One that the data has not shown gets no name."""
    if trial.fails_for_lack_of_data:
        return "none"
    point = trial.telling.point
    is_diluted = any(check.owner for check in trial.failed) and point.bottleneck == "none"
    looks_further = not trial.holds() and (point.errors or is_diluted)
    return next(iter(suspects(trial)), "none") if looks_further else point.bottleneck


def _failures_mostly_waited(point: Point) -> bool:
    """If so, a timeout is not simply shorter than the work."""
    mean, ok, failed = (point.metric(name).value or 0.0 for name in ("mean_ms", "ok_mean_ms", "error_ratio"))
    waiting = sum(ms for stage, ms in point.stages_ms.items() if stage in BOTTLENECKS)
    return 2 * waiting > mean - ok * (1 - failed)


def ceiling(trial: Trial, bottleneck: str) -> Ceiling | None:
    """The setting that kept a function from getting more pods, if more would have relieved the bottleneck."""
    telling = trial.telling.worst_period
    experiment, point = telling.experiment, telling.point
    if trial.refusal or not bottleneck.startswith(_RELIEVED_BY_PODS):
        return None
    scalings = function_scaling(experiment, {load.name: 1000.0 for load in experiment.loads})
    plugin, capped = plugin_for(experiment.platform), []
    for function in experiment.functions:
        scaling = scalings.get(function.name)
        bound = scaling and scaling.most and (scaling.most_key, scaling.most)
        peak, p99 = (point.metric(f"function.{function.name}.{each}").value or 0 for each in _OF_A_CEILING)
        if (bound := bound or plugin.pod_ceiling(experiment, function)) and peak >= function.count * bound[1]:
            capped.append((p99, function, *bound))
    if not capped:
        return None
    _, function, key, pods = max(capped, key=lambda each: each[0])
    return Ceiling(key=experiment.key_of(function, key), pods=pods)
