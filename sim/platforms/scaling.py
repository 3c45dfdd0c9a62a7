"""What can be said of an autoscaler without a run: where it settles, and how long that takes.

The estimates come from Little's law and the utilization law. They choose how to start and how long to
simulate, and never take the place of a simulated figure.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sim.schema.function import Function
    from sim.schema.kubernetes import Hpa

SAMPLING_SLACK = 0.9
"""An autoscaler sees a noisy load, and may take it for this part of what it is."""

_HPA_STABILIZATION_S = 300
_REQUESTS_THAT_KEEP_IT_AWAKE = 20


@dataclass(frozen=True)
class Demand:
    """A constant load on one copy of a function, or on the proxy."""

    rate: float
    concurrency: float
    """Requests in service at once, if none has to wait."""
    cores: float

    @classmethod
    def on(cls, function: Function, rate: float, concurrency: float) -> Demand:
        cpu = function.cpu.per_request.mean + function.sidecar.cpu.per_request.mean
        return cls(rate, concurrency, rate * cpu)

    def can_pause_for(self, seconds: float) -> bool:
        """Whether so long may pass without a request."""
        return self.rate * seconds < _REQUESTS_THAT_KEEP_IT_AWAKE


@dataclass(frozen=True)
class Scaling:
    """How a number of pods follows one demand."""

    pods: int
    """The likeliest number once the demand has lasted a long time."""
    least: int
    """The number does not stay below this under that demand."""
    most: int | None
    most_key: str
    """The setting that gives `most`, relative to the function."""
    clock: str
    """What delays the settling, in words."""
    clock_s: float
    """The longest time from a change of load until the number of pods has followed it."""
    leaked_after: float | None = None
    """With a leak: the number of requests after which nothing is left to serve the next."""
    bypasses_proxy: bool = False
    """Whether requests then reach the pods directly."""


def pods_to_keep_up(function: Function, demand: Demand) -> int:
    """The fewest pods whose workers and cores can serve the demand at all."""
    cores, slots = function.cpu.usable_cores, function.workers or math.inf
    if (server := function.server) and server.kind != "go":
        cores = cores if server.kind == "threads" else min(cores, server.processes)
        threads = 1 if server.kind == "gunicorn-sync" else server.threads or math.inf
        slots = min(slots, server.processes * threads)
    # Each is the part of a pod's time that one request a second takes up.
    shares = [function.cpu.per_request.mean / cores]
    if stream := function.stream:
        shares.append(stream.chunks * stream.per_active)
    if batch := function.batch:
        shares = [(shares[0] + function.service_time.mean) / batch.requests + batch.per_request]
        slots = math.inf
    return math.floor(max(demand.rate * max(shares), demand.concurrency / slots)) + 1


def hpa_scaling(hpa: Hpa | None, cores: float, request: float, start_s: float, key: str) -> Scaling | None:
    """The scaling of pods that use `cores` in all and each request `request`; None if it has no room."""
    if hpa is None or not request or hpa.min_replicas == hpa.max_replicas:
        return None
    wanted = cores / (request * hpa.cpu_utilization / 100)
    pods, least = (
        min(max(math.ceil(wanted * part), hpa.min_replicas), hpa.max_replicas) for part in (1, SAMPLING_SLACK)
    )
    rules = (hpa.behavior.scale_up, hpa.behavior.scale_down) if hpa.behavior else (None, None)
    up, down = (each.stabilization_window_seconds if each else None for each in rules)
    window = max(up or 0, _HPA_STABILIZATION_S if down is None else down)
    seconds = window + hpa.metric_window + hpa.metric_lag + hpa.sync_period + start_s
    return Scaling(pods, least, hpa.max_replicas, key, "the HPA's stabilization window", seconds)


def function_hpa_scaling(function: Function, hpa: Hpa | None, demand: Demand, key: str) -> Scaling | None:
    request = function.cpu.request and function.cpu.request + (function.sidecar.cpu.request or 0.0)
    return hpa_scaling(hpa, demand.cores, request or 0.0, function.start_time.mean, key)
