"""KServe's batcher, in a pod between the sidecar and the application (pkg/batcher/handler.go)."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast, final

from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.task import Task, WaitQueue
from sim.path.core.causes import Cause
from sim.path.core.stages import BATCH_FILL, BATCH_QUEUE
from sim.schema.batch import Batch

if TYPE_CHECKING:
    from sim.path.pods.visit import Visit


@final
class BatchSpec:
    """A revision's `batch` as plain numbers, and the totals of all its pods' batches."""

    def __init__(self, settings: Batch) -> None:
        self.full_size: i64 = settings.requests
        self.max_latency: float = settings.max_latency
        self.per_request: float = settings.per_request
        self.batches: i64 = 0
        self.batched: i64 = 0


@final
class Batcher(Task):
    """One loop takes requests in and runs their batch, so it takes none in while the application works.

    A request whose caller has left stays in its batch. The first visit goes on for the whole batch.
    """

    def __init__(self, clock: Clock, spec: BatchSpec) -> None:
        super().__init__()
        self._clock = clock
        self._spec = spec
        self._waiting = WaitQueue()
        self._followers: list[Visit] = []
        self._running: i64 = 0
        """The requests in the batch that the application has."""

    def take(self, visit: Visit) -> None:
        self._waiting.push(visit)
        if self._running > 0:
            visit.enter(BATCH_QUEUE)
            return
        visit.enter(BATCH_FILL)
        if self._waiting.length >= self._spec.full_size:
            self._clock.cancel(self)
            self.fire()
        elif self._waiting.length == 1:
            self._clock.after(self._spec.max_latency, self)

    def fire(self) -> None:
        """The batch leaves."""
        spec = self._spec
        self._running = min(self._waiting.length, spec.full_size)
        if self._running == 0:  # the pod has died
            return
        spec.batches += 1
        spec.batched += self._running
        leader = cast("Visit", self._waiting.pop())
        for _ in range(self._running - 1):
            follower = cast("Visit", self._waiting.pop())
            self._followers.append(follower)
            follower.follow_batch()
        leader.lead_batch()

    def seconds_for_items(self) -> float:
        return float(self._running) * self._spec.per_request

    def finish(self, failure: Cause | None) -> None:
        """The leader has its answer. For those who came meanwhile, `maxLatency` starts only now."""
        for follower in self._followers:
            follower.end_with_batch(failure)
        self._followers.clear()
        self._running = 0
        if self._waiting.length >= self._spec.full_size:
            self._clock.after(0.0, self)
        elif self._waiting.length > 0:
            self._clock.after(self._spec.max_latency, self)
            waiter = self._waiting.first
            while waiter is not None:
                cast("Visit", waiter).enter(BATCH_FILL)
                waiter = waiter.behind
