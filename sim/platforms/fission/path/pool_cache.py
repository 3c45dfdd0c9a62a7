"""The executor's count of one poolmgr function's pods and slots (pkg/executor/fscache/poolcache.go)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast, final

from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.engine.task import WaitQueue
from sim.path.core.stages import COLD_START, CONCURRENCY_CAP
from sim.path.pods.pod import Pod
from sim.platforms.fission.path.executor import Call, Executor, Message, Provider
from sim.platforms.fission.path.spec import FunctionSpec
from sim.platforms.fission.path.usage import LastUse


@final
class CachedPod:
    def __init__(self, cache: PoolCache, pod: Pod, revised: bool) -> None:
        self.cache = cache
        self.pod = pod
        self.revised = revised
        """The version of the Function that it is filed under."""
        self.active: i64 = 0
        self.lost: i64 = 0
        """Those of `active` whose UnTap will never land."""
        self.leaked: i64 = 0
        """Those of `lost` that the untap leak took."""
        self.is_cached = True
        self.is_gated = False
        self.is_valid = True
        """False once Kubernetes shows the pod as gone. It stays in the cache until a look-up draws it."""
        self.position: i64 = -1
        """Its place among the pods with room, or -1."""
        self.last_use = LastUse(pod.clock.now)


@final
class Untap(Message):
    def __init__(self, allotted: CachedPod, life: i64) -> None:
        super().__init__(allotted.cache.executor, life)
        self._allotted = allotted

    def handle(self) -> None:
        self._allotted.cache.count(self._allotted, -1)


@final
class _LeakedSlots:
    """Tells which look-ups they would have served, so that those waits are blamed on the leak."""

    def __init__(self) -> None:
        self.count: i64 = 0
        self.holding_time = 0.0
        self._booked_until = 0.0

    def would_serve(self, now: float) -> bool:
        """Together they serve `count` at once, and `count` more in each holding time."""
        if self.count == 0:
            return False
        booked_until = max(self._booked_until, now) + self.holding_time / float(self.count)
        if booked_until > now + self.holding_time + 1e-9:
            return False
        self._booked_until = booked_until
        return True


@final
class PoolCache(Provider):
    """`specialize(call)` is handed over for each new pod, which is `pending` until `add` or `give_up`."""

    def __init__(
        self,
        executor: Executor,
        spec: FunctionSpec,
        max_pending: i64,
        uniform: Draws,
        specialize: Callable[[Any], object],
    ) -> None:
        self.executor = executor
        self.pods: dict[Pod, CachedPod] = {}
        self.pending: i64 = 0
        self.active: i64 = 0
        self.revised_at = float("inf")
        """With the untap leak: when the Ready status was written, which changed the Function's version."""
        self._spec = spec
        self._max_pending = max_pending
        self._uniform = uniform
        self._specialize = specialize
        self._original_with_room: list[CachedPod] = []
        self._revised_with_room: list[CachedPod] = []
        self._leaked = _LeakedSlots()
        self._queue = WaitQueue()
        self._queue_stage: i64 = COLD_START

    def revised(self) -> bool:
        """The version is part of the cache's key. Look-ups name the present one, and UnTaps their route's."""
        return self.revised_at <= self.executor.clock.now

    def look_up(self, call: Call) -> None:
        spec = self._spec
        used: i64 = len(self.pods) + self.pending
        if spec.once_only:
            self._start_pod(call)
        elif call.wants_new_pod:
            if used >= spec.concurrency or 0 < self._max_pending <= self.pending:
                self._refuse(call)
            else:
                self._start_pod(call)
        elif len(self._with_room(call.revised)) > 0:
            self._allot_any(call, self._with_room(call.revised))
        else:
            call.is_due_to_leak = self._leaked.would_serve(self.executor.clock.now)
            self._find_room(call, used)

    def add(self, pod: Pod, revised: bool) -> CachedPod:
        cached = CachedPod(self, pod, revised)
        self.pods[pod] = cached
        self._file(cached)
        return cached

    def specialized(self, pod: Pod, call: Call | None) -> CachedPod:
        """The pod takes its own request and up to requestsPerPod waiters. Nothing else drains the queue."""
        self.pending -= 1
        cached = self.add(pod, self.revised() if call is None else call.revised)
        if call is not None and call.request is not None:
            self._allot(call, cached)
        for _ in range(min(self._spec.requests_per_pod, self._queue.length)):
            self._allot(cast(Call, self._queue.pop()), cached)
        return cached

    def give_up(self) -> None:
        self.pending -= 1

    def remove(self, cached: CachedPod) -> None:
        """Does nothing if the pod has been removed already."""
        if not cached.is_cached:
            return
        del self.pods[cached.pod]
        self.active -= cached.active
        self._leaked.count -= cached.leaked
        cached.is_cached = False
        self._file(cached)

    def count(self, cached: CachedPod, change: i64) -> None:
        cached.active += change
        cached.last_use.touch(self.executor.clock.now)
        if cached.is_cached:
            self.active += change
            self._file(cached)

    def leak(self, cached: CachedPod, held_for: float) -> None:
        """An UnTap has named another version of the Function, and so finds nothing."""
        cached.lost += 1
        if cached.is_cached:
            cached.leaked += 1
            self._leaked.count += 1
            self._leaked.holding_time = held_for

    def gate(self, cached: CachedPod, is_gated: bool) -> None:
        cached.is_gated = is_gated
        self._file(cached)

    def blame_queue_on(self, stage: i64) -> None:
        if stage != self._queue_stage:
            self._queue_stage = stage
            waiter = self._queue.first
            while waiter is not None:
                cast(Call, waiter).wait_for(stage)
                waiter = waiter.behind

    def drop_calls(self) -> None:
        """The executor has died."""
        while self._queue.length > 0:
            cast(Call, self._queue.pop()).undeliverable()

    def _find_room(self, call: Call, used: i64) -> None:
        spec = self._spec
        if used < spec.concurrency:
            self._start_pod(call)
        elif len(self._with_room(not call.revised)) > 0:
            # Here the cap covers the pods of both versions, so at the cap either may serve.
            self._allot_any(call, self._with_room(not call.revised))
        elif used * spec.requests_per_pod > self.active + self.pending + self._queue.length:
            self._queue.push(call)
            call.wait_for(self._queue_stage if self.pending > 0 else CONCURRENCY_CAP)
        else:
            self._refuse(call)

    def _start_pod(self, call: Call) -> None:
        self.pending += 1
        self.executor.clock.hand_over(self._specialize, call)

    def _refuse(self, call: Call) -> None:
        call.refuse(self.executor.router.errors.at_cap, CONCURRENCY_CAP)

    def _allot_any(self, call: Call, with_room: list[CachedPod]) -> None:
        """Upstream walks a Go map, whose order is random. A dead pod is replaced, whoever else has room."""
        cached = with_room[self._uniform.below(len(with_room))]
        if cached.is_valid:
            self._allot(call, cached)
        else:
            self.remove(cached)
            self._start_pod(call)

    def _allot(self, call: Call, cached: CachedPod) -> None:
        self.count(cached, 1)
        call.answer(cached)

    def _with_room(self, revised: bool) -> list[CachedPod]:
        return self._revised_with_room if revised else self._original_with_room

    def _file(self, cached: CachedPod) -> None:
        if not cached.is_cached or cached.is_gated or cached.active >= self._spec.requests_per_pod:
            self._unfile(cached)
        elif cached.position < 0:
            with_room = self._with_room(cached.revised)
            cached.position = len(with_room)
            with_room.append(cached)

    def _unfile(self, cached: CachedPod) -> None:
        if cached.position >= 0:
            with_room = self._with_room(cached.revised)
            last = with_room.pop()
            if last is not cached:
                with_room[cached.position] = last
                last.position = cached.position
            cached.position = -1
