"""On a calibrated model: where one real run should fall, and whether the fit has seen such a load."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from statistics import fmean

from pydantic import JsonValue

from sim.loader import setting
from sim.runner.stats.fitted import as_number, unit_of, with_values
from sim.runner.stats.intervals import Z90, t_factor
from sim.runner.stats.residuals import SCALES, family_of, widening
from sim.schema.calibration import Calibration, Family
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.outcome import Metrics, Outcome
from sim.schema.result import Estimate, Point

_FEWEST_DRAWS, _MOST_DRAWS = 4, 12
_PAST_THE_LOWEST = math.log(1.5)
_ABOVE, _BELOW = 1.1, 0.5
_LOADS = {"rps": "requests a second", "in_flight": "requests in flight"}


def is_calibrated(experiment: Experiment) -> bool:
    calibration = experiment.calibration
    return calibration is not None and bool(calibration.draws or calibration.residuals)


def drawn_variants(experiment: Experiment) -> list[Experiment]:
    """The experiment at some joint draws of its fitted values: one for each replication, from 4 to 12.

    The nth is to be run as replication n. A value that the experiment overrides stays as it is.
    """
    calibration = experiment.calibration
    if calibration is None:
        return []
    columns = {
        target: column
        for key, column in calibration.draws.items()
        for target in still_fitted(experiment, calibration, key)
    }
    count = min(max(experiment.replications, _FEWEST_DRAWS), _MOST_DRAWS)
    variants: list[Experiment] = []
    for row in zip(*columns.values(), strict=True):
        with suppress(InputError):  # such as idle CPU above a limit that the experiment has lowered
            variants.append(with_values(experiment, dict(zip(columns, row, strict=True))))
        if len(variants) == count:
            break
    return variants


def still_fitted(experiment: Experiment, calibration: Calibration, key: str) -> Iterator[str]:
    """The spellings of `key`, one for each function that it covers, that still hold the fitted value."""
    entry = calibration.values.get(key)
    section, _, rest = key.partition(".")
    several = section == "function" and len(experiment.functions) > 1
    named = [f"function.{function.name}.{rest}" for function in experiment.functions if several]
    for target in [each for each in named if _holds(experiment, each, None)] or [key]:
        if _holds(experiment, target, entry.value if entry else None):
            yield target


def _holds(experiment: Experiment, key: str, value: JsonValue) -> bool:
    """With no value: whether the key has any amount."""
    try:
        current = setting(experiment, key)
        if (unit := unit_of(current)) is None or value is None:
            return unit is not None
        return math.isclose(as_number(current, unit), as_number(value, unit), rel_tol=2e-3)
    except (InputError, ValueError, TypeError):
        return False


def load_of(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """How heavy a load was, by the names of a calibration's `range`."""
    return {
        "rps": fmean(
            (each.metrics.get("requests") or 0) / ((each.window_s[1] - each.window_s[0]) or math.inf)
            for each in outcomes
        ),
        "in_flight": fmean(each.metrics.get("in_flight_mean") or 0 for each in outcomes),
    }


class Predictor:
    """Intervals for one point, from its replications and the runs of its `drawn_variants`."""

    def __init__(self, experiment: Experiment, outcomes: Sequence[Outcome]) -> None:
        self._calibration = experiment.calibration or Calibration()
        self._load = load_of(outcomes)
        self._ceilings = _cpu_ceilings(experiment)
        self._keeps_up = all(load.kind != "clients" and not load.max_clients for load in experiment.loads)
        self._keeps_up &= all(each.steady and (each.metrics["error_ratio"] or 0) < 0.01 for each in outcomes)
        heaviest = {name: high for name, (_, high) in self._calibration.range.items() if high}
        self._widening = widening(max((self._load[name] / heaviest[name] for name in heaviest), default=1))

    def warnings(self) -> list[str]:
        outside = []
        for name, (low, high) in self._calibration.range.items():
            load = self._load[name]
            if load > _ABOVE * high or (name == "rps" and 0 < load < _BELOW * low):
                fitted = " to ".join(dict.fromkeys(map(_rough, (low, high))))
                outside.append(f"{_rough(load)} {_LOADS[name]}, where the model was fitted on {fitted}")
        return [f"extrapolating: {'; '.join(outside)}"] if outside else []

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
            by_chance = sum(step**2 for step in noise) / (len(own) - 1) * (1 + 1 / len(own))
        # A drawn run differs by chance as well as by its parameters, so the two are pooled, not added.
        in_all = fmean(step**2 for step in spread) if spread else 0.0
        freedom = len(spread)
        if in_all <= by_chance:
            freedom += len(own) - 1
            in_all = (in_all * len(spread) + by_chance * (len(own) - 1)) / max(freedom, 1)
        simulated = t_factor(freedom) * math.sqrt(in_all) if freedom else 0.0
        residual = self._calibration.residuals.get(family, scale.unmeasured)
        residual *= Z90 * (1 if family == "offered" else self._widening) * (math.sqrt(2) if ratio else 1)
        if max(simulated, residual) < 1e-9:  # logarithms would leave rounding error on an exact count
            return fmean(own), fmean(own)
        # Near a knee the runs scatter upwards only; a side that none of them reached stays narrow.
        steps = [0.0, *noise, *spread]
        down, up = (min(simulated, max(3 * reach, 0.1)) for reach in (-min(steps), max(steps)))
        down = min(down, _PAST_THE_LOWEST - min(steps))  # one overloaded draw says nothing of the low side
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


def _rough(load: float) -> str:
    return f"{load:,.0f}" if load >= 10 else f"{load:.2g}"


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
