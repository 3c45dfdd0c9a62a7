"""One revision's settings, with Knative's defaults filled in.

See pkg/autoscaler/config/config.go and pkg/reconciler/autoscaling/resources/.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

from sim.schema.platforms.knative import KnativeRevision

_DEFAULTS: dict[str, Any] = {
    "container_concurrency": 0,
    "timeout_seconds": 300,
    "idle_timeout_seconds": 0,
    "class_": "kpa",
    "metric": "concurrency",
    "container_concurrency_target_default": 100.0,
    "requests_per_second_target_default": 200.0,
    "container_concurrency_target_percentage": 70.0,
    "stable_window": 60.0,
    "panic_window_percentage": 10.0,
    "panic_threshold_percentage": 200.0,
    "metric_aggregation_algorithm": "linear",
    "max_scale_up_rate": 1000.0,
    "max_scale_down_rate": 2.0,
    "scale_down_delay": 0.0,
    "target_burst_capacity": 211.0,
    "min_scale": 0,
    "max_scale": 0,
    "activation_scale": 1,
    "enable_scale_to_zero": True,
    "scale_to_zero_grace_period": 30.0,
    "scale_to_zero_pod_retention_period": 0.0,
    "progress_deadline": 600.0,
    "activator_capacity": 100.0,
}
_RPS_UTILIZATION = 0.7
_SMALLEST_TARGET = 0.01
_FEWEST_ACTIVATORS = 2


@dataclass(frozen=True)
class Rules:
    concurrency: int
    timeout: float
    """The earliest of the three timeouts, at which a request gets a 504."""
    timeout_seconds: int
    """The revision's `timeoutSeconds`, which is also its pods' grace period."""
    response_start_timeout: int
    idle_timeout: int
    custom: bool
    metric: str
    total: float
    """The metric's value for one full pod."""
    target: float
    """The value that the autoscaler aims for in one pod."""
    stable_window: int
    panic_window: int
    panic_threshold: float
    weighted: bool
    up_rate: float
    down_rate: float
    scale_down_delay: float
    burst_capacity: float
    min_scale: int
    max_scale: int
    initial_scale: int | None
    activation_scale: int
    scales_to_zero: bool
    grace_period: float
    retention: float
    progress_deadline: float
    activator_capacity: float

    @classmethod
    def of(cls, cluster: KnativeRevision | None, revision: KnativeRevision | None = None) -> Self:
        """The revision's keys lie over those of the cluster's ConfigMaps."""
        keys = _DEFAULTS | _stated(cluster)
        # pkg/apis/config/defaults.go: the start timeout follows the cluster's timeout, not the revision's.
        keys.setdefault("response_start_timeout_seconds", keys["timeout_seconds"])
        keys |= _stated(revision)
        total, utilization = _total_and_utilization(keys)
        window = int(keys["stable_window"])
        timeouts = ("timeout_seconds", "response_start_timeout_seconds", "idle_timeout_seconds")
        return cls(
            concurrency=keys["container_concurrency"],
            timeout=float(min(keys[name] for name in timeouts if keys[name])),
            timeout_seconds=keys["timeout_seconds"],
            response_start_timeout=keys["response_start_timeout_seconds"],
            idle_timeout=keys["idle_timeout_seconds"],
            custom=keys["class_"] == "custom",
            metric=keys["metric"],
            total=total,
            target=max(_SMALLEST_TARGET, total * utilization),
            stable_window=window,
            panic_window=max(1, math.floor(window * keys["panic_window_percentage"] / 100 + 0.5)),
            panic_threshold=keys["panic_threshold_percentage"] / 100,
            weighted=keys["metric_aggregation_algorithm"] != "linear",
            up_rate=keys["max_scale_up_rate"],
            down_rate=keys["max_scale_down_rate"],
            scale_down_delay=keys["scale_down_delay"],
            burst_capacity=keys["target_burst_capacity"],
            min_scale=keys["min_scale"],
            max_scale=keys["max_scale"],
            initial_scale=keys.get("initial_scale"),
            activation_scale=keys["activation_scale"],
            scales_to_zero=keys["enable_scale_to_zero"],
            grace_period=keys["scale_to_zero_grace_period"],
            retention=keys["scale_to_zero_pod_retention_period"],
            progress_deadline=keys["progress_deadline"],
            activator_capacity=keys["activator_capacity"],
        )

    @property
    def is_fixed(self) -> bool:
        return 0 < self.min_scale == self.max_scale

    @property
    def needs_autoscaler(self) -> bool:
        """False if neither the number of pods nor the mode can depend on the load."""
        return self.custom or not self.is_fixed or self.burst_capacity > 0

    def bounded(self, pods: int) -> int:
        return min(max(pods, self.min_scale), self.max_scale or pods + self.min_scale)

    def headroom(self, ready: int) -> float:
        """The load up to which these pods still have the target burst capacity to spare."""
        if self.burst_capacity <= 0:
            return math.inf if self.burst_capacity == 0 else -math.inf
        return ready * self.total - self.burst_capacity

    def activators(self, ready: int) -> int:
        """The number of activators that are put in the path, if that many run."""
        capacity = ready * self.total + max(self.burst_capacity, 0) if self.burst_capacity else 0
        return max(_FEWEST_ACTIVATORS, math.ceil(capacity / self.activator_capacity))

    def how_to_use(self, activators: int, ready: int) -> str:
        """The setting that would put this many activators in the path."""
        if replace(self, activator_capacity=1).activators(ready) >= activators:
            return "set knative.activator-capacity to 1"
        return f"set target-burst-capacity to {math.ceil(activators * self.activator_capacity)}"


def _stated(section: KnativeRevision | None) -> dict[str, Any]:
    return {name: value for name, value in section or () if value is not None}


def _total_and_utilization(keys: dict[str, Any]) -> tuple[float, float]:
    if keys["metric"] == "rps":
        total, utilization = keys.get("target", keys["requests_per_second_target_default"]), _RPS_UTILIZATION
    else:
        limit = keys["container_concurrency"]
        total = keys.get("target", limit or keys["container_concurrency_target_default"])
        total = min(total, limit or total)
        percentage = keys["container_concurrency_target_percentage"]
        utilization = percentage if percentage <= 1 else percentage / 100
    if "target_utilization_percentage" in keys:
        utilization = keys["target_utilization_percentage"] / 100
    return float(total), utilization
