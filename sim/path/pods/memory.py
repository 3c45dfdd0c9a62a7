"""The memory of a pod's containers: a base, and a part for each request held."""

from collections.abc import Callable
from typing import Any, final

from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.gauge import Gauge
from sim.schema.function import PodMemory


@final
class MemorySpec:
    """One container's memory settings as plain numbers, and totals over all pods of its revision."""

    def __init__(self, clock: Clock, settings: PodMemory) -> None:
        self.clock = clock
        self.base: float = settings.base
        self.per_request: float = settings.per_request
        self.limit: float = settings.limit or float("inf")
        self.held = Gauge(clock)
        self.most_held: i64 = 0
        """The most requests that one container has held since the control plane last reset it."""
        self.kills: i64 = 0

    def bytes_for(self, requests: i64) -> float:
        return self.base + float(requests) * self.per_request


@final
class ContainerMemory:
    def __init__(self, spec: MemorySpec, on_out_of_memory: Callable[[Any], object]) -> None:
        self.spec = spec
        self.held: i64 = 0
        self._on_out_of_memory = on_out_of_memory
        self._is_over_limit = False

    def hold(self) -> None:
        spec = self.spec
        self.held += 1
        spec.held.up()
        if self.held > spec.most_held:
            spec.most_held = self.held
        if spec.bytes_for(self.held) > spec.limit and not self._is_over_limit:
            self._is_over_limit = True
            spec.clock.hand_over(self._on_out_of_memory, self)

    def release(self) -> None:
        self.held -= 1
        self.spec.held.down()

    def bytes_used(self) -> float:
        return self.spec.bytes_for(self.held)
