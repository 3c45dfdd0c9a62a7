"""What a measurement says of its load, by the operational laws, and how to simulate it as it was run."""

import math
from dataclasses import dataclass

from sim.loader import apply, is_assumed
from sim.platforms import plugin_for
from sim.platforms.base import Changes
from sim.platforms.scaling import Demand
from sim.schema.calibration import Measurement
from sim.schema.experiment import Experiment
from sim.schema.function import Function

_RATES = ("goodput", "rps")
_TYPICAL_LATENCIES = ("mean_ms", "ok_mean_ms", "p50_ms", "ok_p50_ms")
_ANY_LATENCIES = ("p90_ms", "ok_p90_ms", "p95_ms", "ok_p95_ms", "p99_ms", "ok_p99_ms")
_OF_COLD_STARTS = ("cold_", "specializations")


def tested_functions(experiment: Experiment) -> list[Function]:
    """The functions that the experiment's measured loads call."""
    called = {each.name for load in experiment.loads if load.measured for each in experiment.called_by(load)}
    return [function for function in experiment.functions if function.name in called]


def are_tested_pods_a_guess(experiment: Experiment) -> bool:
    """Whether the file only assumes how many pods its tests had, or says nothing of it."""
    is_silent = "pods" not in experiment.tested.model_fields_set
    has_no_pods = all(function.pods is None for function in experiment.functions)
    return is_assumed(experiment, "tested.pods") or (is_silent and has_no_pods)


@dataclass(frozen=True)
class LoadTest:
    measurement: Measurement
    experiment: Experiment
    """With the measurement's own settings."""

    def _first(self, metrics: tuple[str, ...]) -> float | None:
        return next(
            (self.measurement.values[name] for name in metrics if self.measurement.values.get(name)), None
        )

    @property
    def is_steady(self) -> bool:
        """Whether it is a constant load on a warm system, to which the operational laws apply."""
        loads = [load for load in self.experiment.loads if load.measured]
        is_constant = bool(loads) and all(
            load.kind in ("clients", "rate") and not load.stages for load in loads
        )
        return is_constant and self.measurement.relative_to is None

    @property
    def clients(self) -> int:
        return sum(load.clients or 0 for load in self.experiment.loads if load.measured)

    @property
    def offered(self) -> float:
        """The rate of its open loops."""
        return sum(load.rate or 0.0 for load in self.experiment.loads if load.measured)

    @property
    def _think_time(self) -> float:
        return max((load.think_time.mean for load in self.experiment.loads if load.clients), default=0.0)

    @property
    def latency(self) -> float | None:
        """The typical one, in seconds."""
        if recorded := self._first(_TYPICAL_LATENCIES):
            return recorded / 1000
        rate = self._first(_RATES)
        if self.clients and rate and self.clients / rate > self._think_time:
            return self.clients / rate - self._think_time
        median_bound = min(
            (at for at, share in self.measurement.within.items() if share >= 0.5), default=None
        )
        return (self._first(_ANY_LATENCIES) or 0.0) / 1000 or median_bound

    @property
    def streaming(self) -> float | None:
        """The typical seconds from a response's first byte to its last, if the test timed the first."""
        values = self.measurement.values
        pairs = [(values.get(name), values.get(f"ttfb_{name}")) for name in ("mean_ms", "p50_ms", "p95_ms")]
        return next(((last - first) / 1000 for last, first in pairs if last and first and last > first), None)

    @property
    def body_kib(self) -> float:
        return max((load.body_size for load in self.experiment.loads if load.measured), default=0.0) / 1024

    @property
    def rate(self) -> float | None:
        """Requests served in a second."""
        if recorded := self._first(_RATES) or self.offered:
            return recorded
        return self.clients / (self.latency + self._think_time) if self.clients and self.latency else None

    @property
    def in_flight(self) -> float:
        """By Little's law."""
        never_pause = not self._think_time and not any(load.rate_per_client for load in self.experiment.loads)
        if self.clients and never_pause:
            return self.clients
        return (self.rate or 0.0) * (self.latency or 0.0)

    @property
    def most_in_flight(self) -> float:
        """An open loop's requests in flight are about Poisson."""
        return self.clients or self.in_flight + 3 * math.sqrt(self.in_flight)

    @property
    def is_overloaded(self) -> bool:
        fell_behind = (self._first(_RATES) or self.offered) < 0.95 * self.offered
        return fell_behind or self.measurement.values.get("error_ratio", 0.0) > 0.01

    @property
    def pods(self) -> int:
        """Of the functions that it calls, together."""
        recorded = self.measurement.values.get("pods_final")
        functions = tested_functions(self.experiment)
        return round(recorded or sum(function.count * (function.pods or 1) for function in functions)) or 1

    def _settled_pods(self, function: Function) -> int | None:
        """The pods on which its autoscaler would settle under this test; None if nothing scales them."""
        if not self.is_steady or self.is_overloaded:
            return None
        share = 1 / sum(each.count for each in tested_functions(self.experiment))
        cores = self.measurement.values.get("pod_cpu_cores", 0.0)
        demand = Demand(share * (self.rate or 0.0), share * self.in_flight, share * cores)
        scaling = plugin_for(self.experiment.platform).scaling(self.experiment, function, demand)
        return max(1, scaling.pods) if scaling else None

    def settings(self) -> Changes:
        """Its own settings, over those that start it warm on the pods that it had."""
        experiment, tested = self.experiment, self.experiment.tested
        changes: Changes = {} if tested.through_proxy else {"load.direct": True}
        is_cold = any(name in metric for metric in self.measurement.values for name in _OF_COLD_STARTS)
        is_cold |= any(load.burst is not None for load in experiment.loads)
        for function in () if is_cold else tested_functions(experiment):
            if {experiment.key_of(function, "pods"), "function.pods"} & self.measurement.set.keys():
                continue
            own = plugin_for(experiment.platform).as_tested(function, tested.pods, self.most_in_flight)
            if tested.pods is None and function.pods is None and (settled := self._settled_pods(function)):
                own["pods"] = settled
            changes |= {experiment.key_of(function, key): value for key, value in own.items()}
        for function in () if tested.through_proxy else tested_functions(experiment):
            unguarded = plugin_for(experiment.platform).without_sidecar()
            changes |= {experiment.key_of(function, key): value for key, value in unguarded.items()}
        return changes | self.measurement.set


def load_test(experiment: Experiment, measurement: Measurement) -> LoadTest:
    """The measurement, with the experiment as it was during that test."""
    as_written = LoadTest(measurement, apply(experiment, measurement.set))
    return LoadTest(measurement, apply(experiment, as_written.settings()))
