"""What all activators know of one revision."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from sim.engine.deadlines import Deadlines
from sim.engine.draws import Draws
from sim.engine.streams import Streams
from sim.path.core.server import DEAD
from sim.path.core.stages import ACTIVATOR_SLICE, ELSEWHERE, POD_CONCURRENCY
from sim.path.pods.pod import Pod
from sim.path.proxy.backend import Backend
from sim.path.proxy.replica import Replica
from sim.platforms.knative.path.demand import Demand
from sim.platforms.knative.path.timeouts import StreamTimeouts
from sim.schema.platforms.knative import Knative

if TYPE_CHECKING:
    from sim.platforms.knative.path.throttler import Throttler


@final
class Activators:
    """The settings that all activators share, as plain numbers, and their queue."""

    def __init__(self, settings: Knative, streams: Streams) -> None:
        self.of_2019: bool = settings.activator == "july-2019"
        self.cluster_ip: bool = self.of_2019 or settings.routing == "cluster-ip"
        self.shared_slices: bool = settings.slicing == "shared"
        self.probe_cache: bool = settings.probe_cache
        self.probe_time: Draws = streams.durations("knative.probe-time", settings.probe_time)
        self.probe_cost: Draws = streams.durations("knative.probe-cpu", settings.probe_cpu)
        self.choices: Draws = streams.uniform("knative.policy")
        self.jitter: Draws = streams.uniform("knative.dial")
        self.waiting: i64 = 0


@final
class Revision:
    def __init__(
        self,
        activators: Activators,
        backend: Backend,
        concurrency: i64,
        timeouts: Deadlines,
        stream_timeouts: StreamTimeouts,
        demand: Demand | None,
    ) -> None:
        self.activators = activators
        self.backend = backend
        self.concurrency = concurrency
        self.timeouts = timeouts
        self.stream_timeouts = stream_timeouts
        self.demand = demand
        """None if no autoscaler reads it."""
        self.pods: list[Pod] = []
        """Those that the activators take for healthy, in the order of their addresses."""
        self.in_path: list[Replica] = []
        self.throttlers: list[Throttler] = []
        self.shortage: i64 = ELSEWHERE
        """The stage that names why it has fewer pods than it wants, if it has."""
        self.running: i64 = 0
        self.waiting: i64 = 0
        self.admitted: i64 = 0
        self.waits_beside_free_slots: Counter[tuple[int, int]] = Counter()
        """By the numbers of pods and of activators at the time."""

    def set_pods(self, pods: list[Pod]) -> None:
        self.pods = pods
        self._assign_pods()

    def set_in_path(self, in_path: list[Replica]) -> None:
        self.in_path = in_path
        self.throttlers = [throttler for throttler in self.throttlers if throttler.replica.state != DEAD]
        self._assign_pods()

    def set_shortage(self, stage: i64) -> None:
        if stage != self.shortage:
            self.shortage = stage
            for throttler in self.throttlers:
                throttler.rename_waits()

    def reason_to_wait(self) -> i64:
        """The stage of a request that finds its activator's breaker full at this instant."""
        if self.running < self.concurrency * len(self.pods):
            return ACTIVATOR_SLICE
        return POD_CONCURRENCY if self.shortage == ELSEWHERE else self.shortage

    def _assign_pods(self) -> None:
        for throttler in self.throttlers:
            throttler.assign_pods()
