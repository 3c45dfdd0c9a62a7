"""Recorded figures, and the same figures taken from simulated runs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from sim.fitting.observations.load_tests import LoadTest
from sim.fitting.observations.vantages import as_seen, shares_of
from sim.importers.conventions import as_reported
from sim.loader import apply
from sim.runner.stats.residuals import SCALES, family_of
from sim.schema.calibration import Family, Measurement
from sim.schema.experiment import Experiment
from sim.schema.outcome import Outcome
from sim.schema.thresholds import split_metric

_SINGLE_SAMPLES = ("max_ms", "p999_ms")
_SAME_FACT = {"requests": ("rps", "goodput"), "failures": ("error_ratio",)}


@dataclass(frozen=True)
class Figure:
    measurement: Measurement
    number: int
    """Of the measurement, among those given."""
    metric: str
    recorded: float
    setup: int
    baseline: int | None
    """The set-up to which it is a ratio, if it is one."""
    family: Family

    @property
    def label(self) -> str:
        settings = self.measurement.set.items()
        named = ", ".join(f"{key.removeprefix('load.')}={value}" for key, value in settings)
        return self.measurement.name or named or f"measurement {self.number + 1}"

    @property
    def is_telling(self) -> bool:
        """A zero, or a rate that was simply offered, is matched by any model."""
        return bool(self.recorded) and self.family != "offered"

    @property
    def floor(self) -> float:
        return SCALES[self.family].floor


class Figures:
    """The figures of some measurements. Those taken under the same settings share one set-up."""

    def __init__(self, experiment: Experiment, measurements: Sequence[Measurement]) -> None:
        self.setups: list[dict[str, JsonValue]] = []
        self.all: list[Figure] = []
        self._known: dict[str, int] = {}
        self._pod_rtt_s = experiment.network.pod_rtt.mean
        for number, each in enumerate(measurements):
            variant = apply(experiment, each.set)
            settings = LoadTest(each, variant).settings()
            setup = self._setup(settings)
            baseline = None if each.relative_to is None else self._setup(settings | each.relative_to)
            for metric, value in (each.values | shares_of(each)).items():
                family = family_of(metric, baseline is None and _was_offered(variant, metric, value))
                self.all.append(Figure(each, number, metric, value, setup, baseline, family))

    def _setup(self, settings: dict[str, JsonValue]) -> int:
        index = self._known.setdefault(json.dumps(settings, sort_keys=True), len(self.setups))
        if index == len(self.setups):
            self.setups.append(settings)
        return index

    def simulated(self, outcomes: Mapping[int, Outcome]) -> list[float | None]:
        """Each figure as its tool would have reported it, from one run of each set-up that could be run."""
        reports: dict[tuple[int, int], Mapping[str, float | None]] = {}

        def read(figure: Figure, setup: int) -> float | None:
            if setup not in outcomes:
                return None
            measurement, outcome = figure.measurement, outcomes[setup]
            if figure.metric in measurement.values:
                scope, name, metric = split_metric(figure.metric)
                if scope and name:
                    return outcome.scopes[scope].get(name, {}).get(metric)
            key = setup, figure.number
            if key not in reports:
                seen = as_seen(measurement, outcome, self._pod_rtt_s)
                reports[key] = as_reported(measurement.tool, outcome) | seen
            return reports[key].get(figure.metric)

        values = []
        for figure in self.all:
            value = read(figure, figure.setup)
            if figure.baseline is not None:
                other = read(figure, figure.baseline)
                value = value / other if value is not None and other else None
            values.append(value)
        return values


def _was_offered(experiment: Experiment, metric: str, value: float) -> bool:
    """Whether a rate or a count is just the one that an open loop was set to send."""
    loads = [load for load in experiment.loads if load.measured]
    if any(load.kind == "clients" for load in loads):
        return False
    if metric == "requests" or any(load.stages or load.rate is None for load in loads):
        return metric != "goodput"
    return abs(value - sum(load.rate or 0 for load in loads)) <= 0.02 * value


def worth_fitting(measurement: Measurement) -> Measurement:
    """Without the figures that rest on a few requests or repeat another, unless it has no others."""
    values = measurement.values

    def is_useful(metric: str) -> bool:
        twin = "rps" if metric == "goodput" else metric.replace("ok_", "")
        repeats = twin != metric and values.get(twin) == values[metric]
        is_implied = any(other in values for other in _SAME_FACT.get(metric, ()))
        return not (metric.endswith(_SINGLE_SAMPLES) or repeats or is_implied)

    kept = {metric: value for metric, value in values.items() if is_useful(metric)}
    return measurement.model_copy(update={"values": kept or values})
