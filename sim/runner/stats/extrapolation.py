"""How far a point lies outside what a calibrated model's tests covered, in its load and in its settings."""

import json
import math
from collections.abc import Sequence
from statistics import fmean

from pydantic import JsonValue

from sim.loader import setting
from sim.schema.calibration import Calibration, LoadMeasure
from sim.schema.experiment import Experiment
from sim.schema.outcome import Outcome

EXTRAPOLATING = "extrapolating: "

_ABOVE, _BELOW = 1.1, 0.5
_WORDS: dict[LoadMeasure, str] = {
    "rps": "requests a second",
    "in_flight": "requests in flight",
    "rps_per_pod": "requests a second for each pod",
    "in_flight_per_pod": "requests in flight for each pod",
    "rps_per_replica": "requests a second for each proxy replica",
}
_CHANGE_COSTS = (
    "proxy.cpu.cores",
    "proxy.cpu.limit",
    "proxy.transport.disableKeepAlives",
    "function.cpu.cores",
    "function.cpu.limit",
    "function.workers",
    "function.server.kind",
    "function.server.processes",
    "function.server.threads",
)
"""A request's measured cost may not carry over to other values of these, as it does to more pods."""
_LOOP = "loop"
_WIDEST = 3.0


def load_measures(rate: float, in_flight: float, pods: float, replicas: float) -> dict[LoadMeasure, float]:
    return {
        "rps": rate,
        "in_flight": in_flight,
        "rps_per_pod": rate / max(pods, 1),
        "in_flight_per_pod": in_flight / max(pods, 1),
        "rps_per_replica": rate / max(replicas, 1),
    }


def load_of(outcomes: Sequence[Outcome]) -> dict[LoadMeasure, float]:
    """How heavy a simulated load was, by the names of a calibration's `range`."""

    def mean(metric: str) -> float:
        return fmean(each.metrics.get(metric) or 0 for each in outcomes)

    seconds = fmean(each.window_s[1] - each.window_s[0] for each in outcomes) or math.inf
    return load_measures(
        mean("requests") / seconds,
        mean("in_flight_mean"),
        mean("pod_seconds") / seconds,
        mean("proxy_replicas_mean"),
    )


def sensitive_settings(experiment: Experiment) -> dict[str, JsonValue]:
    """Those that change what a request costs, and the kind of load: a closed loop hides pauses."""
    loads = [load for load in experiment.loads if load.measured]
    return {key: setting(experiment, key) for key in _CHANGE_COSTS} | {
        "load.bodySize": max((load.body_size for load in loads), default=0),
        _LOOP: "closed" if all(load.kind == "clients" for load in loads) else "open",
    }


class Extrapolation:
    def __init__(self, experiment: Experiment, outcomes: Sequence[Outcome]) -> None:
        calibration = experiment.calibration or Calibration()
        self._load = load_of(outcomes)
        for_each = {name: ends for name, ends in calibration.range.items() if "_per_" in name}
        self._range = for_each or calibration.range
        own = sensitive_settings(experiment)
        self._untested = {
            key: (own[key], had)
            for key, had in calibration.tested.items()
            if key in own and own[key] not in had
        }

    @property
    def overshoot(self) -> float:
        """The load over the heaviest that was measured."""
        return max((self._load[name] / high for name, (_, high) in self._range.items() if high), default=1.0)

    @property
    def widening(self) -> float:
        """The factor on the held-out error: a rule of thumb.

        Its variance grows by its own size for each doubling of the load, and for each untested setting.
        """
        return min(_WIDEST, math.sqrt(1 + math.log2(max(1.0, self.overshoot)) + len(self._untested)))

    def warnings(self) -> list[str]:
        outside = []
        for name, (low, high) in self._range.items():
            load = self._load[name]
            if load > _ABOVE * high or (name in ("rps", "rps_per_pod") and 0 < load < _BELOW * low):
                fitted = " to ".join(dict.fromkeys(map(_rough, (low, high))))
                outside.append(f"{_rough(load)} {_WORDS[name]}, where the model was fitted on {fitted}")
        outside += [
            f"{key} is {_written(value)}, where the tests had {' or '.join(map(_written, had))}"
            for key, (value, had) in self._untested.items()
            if key != _LOOP
        ]
        return [EXTRAPOLATING + "; ".join(outside)] if outside else []


def _written(value: JsonValue) -> str:
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value)


def _rough(load: float) -> str:
    return f"{load:,.0f}" if load >= 10 else f"{load:.2g}"
