"""On a calibrated model: where one real run should fall, and whether the fit has seen such a load."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean, stdev

from sim.runner.stats.extrapolation import Extrapolation
from sim.runner.stats.intervals import Z90, t_factor
from sim.runner.stats.residuals import SCALES, family_of
from sim.schema.calibration import Calibration, Family
from sim.schema.experiment import Experiment
from sim.schema.outcome import Metrics, Outcome
from sim.schema.result import Estimate, Point


def is_calibrated(experiment: Experiment) -> bool:
    calibration = experiment.calibration
    return calibration is not None and bool(calibration.draws or calibration.residuals)


def knee_error(calibration: Calibration) -> float:
    """As the standard deviation of a logarithm. Tests that did not reach the knee say nothing of it."""
    return calibration.knee_error or SCALES["throughput"].unmeasured


class Predictor:
    """Intervals for one point, from its replications and the runs of its `drawn_variants`."""

    def __init__(self, experiment: Experiment, outcomes: Sequence[Outcome]) -> None:
        self._calibration = experiment.calibration or Calibration()
        self._extrapolation = Extrapolation(experiment, outcomes)
        self._ceilings = _cpu_ceilings(experiment)
        self._keeps_up = all(load.kind != "clients" and not load.max_clients for load in experiment.loads)
        self._keeps_up &= all(each.steady and (each.metrics["error_ratio"] or 0) < 0.01 for each in outcomes)

    def warnings(self) -> list[str]:
        return self._extrapolation.warnings()

    def _residual(self, family: Family) -> float:
        """The model's own error here, as the standard deviation of a logarithm."""
        residual = self._calibration.residuals.get(family, SCALES[family].unmeasured)
        if family == "offered":
            return residual
        if family == "throughput" and self._extrapolation.overshoot > 1:
            return max(residual, knee_error(self._calibration))
        return residual * self._extrapolation.widening

    def interval(
        self, metric: str, runs: Sequence[float | None], drawn: Sequence[float | None], ratio: bool = False
    ) -> tuple[float, float] | None:
        """The 90% interval of one real run. `ratio`: the values are ratios of two runs' metrics."""
        own, varied = ([value for value in values if value is not None] for values in (runs, drawn))
        if not own or min(own + varied) < 0:
            return None
        if not any(own + varied):
            return 0.0, 0.0
        family: Family = family_of(metric, self._keeps_up)
        scale = SCALES[family]
        # A floor at the size of the values themselves: one failure in a million must not widen to one in 500.
        floor = min(scale.floor, max(own + varied))
        centre = math.log(fmean(own) + floor)
        noise, spread = ([math.log(value + floor) - centre for value in values] for values in (own, varied))
        by_chance = 0.0
        if len(own) > 1:
            by_chance = t_factor(len(own) - 1) * stdev(noise) * math.sqrt(1 + 1 / len(own))
        residual = Z90 * self._residual(family) * (math.sqrt(2) if ratio else 1)
        # The drawn runs include both ends of each structure, so their range is the interval of the
        # parameters.
        steps = [0.0, *noise, *spread]
        if max(residual, max(steps) - min(steps)) < 1e-9:  # logarithms would leave rounding error on a count
            return fmean(own), fmean(own)
        # Near a knee the runs scatter upwards only, so chance widens a side only as far again as they reach.
        down, up = (max(reach, min(by_chance, 2 * reach)) for reach in (-min(steps), max(steps)))
        low = math.exp(centre - math.hypot(down, residual)) - floor
        high = math.exp(centre + math.hypot(up, residual)) - floor
        ceiling = 1.0 if metric.endswith("_ratio") else self._ceilings.get(metric, math.inf)
        return max(low, 0.0), high if ratio else min(high, max(ceiling, *own))


def _cpu_ceilings(experiment: Experiment) -> dict[str, float]:
    """However uncertain its costs, a proxy cannot use more cores than it has."""
    proxy = experiment.proxy
    cores = proxy.cpu.usable_cores
    is_fixed = proxy.hpa is None and not experiment.events
    return {
        "proxy_cpu_peak_cores": cores,
        "proxy_cpu_cores": proxy.replicas * cores if is_fixed else math.inf,
    }


def with_predictions(
    experiment: Experiment, point: Point, outcomes: Sequence[Outcome], drawn: Sequence[Outcome]
) -> Point:
    """The point with `predicted_low`, `predicted_high` and any warning that it extrapolates.

    `drawn` are the outcomes of its `drawn_variants`. On a model that no fit wrote, nothing changes.
    """
    if not is_calibrated(experiment):
        return point
    predictor = Predictor(experiment, outcomes)

    def predicted(estimates: Mapping[str, Estimate], scope: str = "", name: str = "") -> dict[str, Estimate]:
        def rows(runs: Sequence[Outcome]) -> list[Metrics]:
            return [run.scopes[scope].get(name, {}) if scope else run.metrics for run in runs]

        own, varied = rows(outcomes), rows(drawn)
        found = dict(estimates)
        for metric, estimate in estimates.items():
            bounds = predictor.interval(
                metric, [row.get(metric) for row in own], [row.get(metric) for row in varied]
            )
            if bounds and estimate.value is not None:
                held = [
                    each
                    for each in (*bounds, estimate.low, estimate.value, estimate.high)
                    if each is not None
                ]
                found[metric] = estimate.model_copy(
                    update={"predicted_low": min(held), "predicted_high": max(held)}
                )
        return found

    scopes = {"function": point.functions, "load": point.loads, "phase": point.phases}
    update: dict[str, object] = {
        f"{scope}s": {name: predicted(estimates, scope, name) for name, estimates in parts.items()}
        for scope, parts in scopes.items()
    }
    warnings = [*point.warnings, *predictor.warnings()]
    return point.model_copy(update=update | {"metrics": predicted(point.metrics), "warnings": warnings})
