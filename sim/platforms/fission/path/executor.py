"""Calls to the executor, on their way there and through its serial cache (pkg/executor/api.go)."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, final

from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.engine.task import WaitQueue
from sim.path.core.causes import Cause
from sim.path.core.job import Job
from sim.path.core.stages import EXECUTOR, UNTAP_LEAK
from sim.path.cpu.fifo import Cpu
from sim.path.site import Site
from sim.platforms.fission.path.spec import RouterSpec

if TYPE_CHECKING:
    from sim.path.proxy.request import Request
    from sim.platforms.fission.path.pool_cache import CachedPod
    from sim.platforms.fission.path.round_tripper import RoundTripper


@final
class Executor:
    def __init__(
        self, site: Site, router: RouterSpec, cache_time: Draws, cpu: Cpu | None, cpu_cost: Draws
    ) -> None:
        self.clock = site.clock
        self.stage_times = site.stage_times
        self.cpu = cpu
        self.cpu_cost = cpu_cost
        """Of a look-up and its UnTap together."""
        self.router = router
        self.is_up = True
        self.life: i64 = 0
        """Rises whenever its process ends or begins. What an earlier life was told is forgotten."""
        self.stalled_until = 0.0
        self.frozen_messages = WaitQueue()
        self._cache_time = cache_time
        self._cache_free_at = 0.0

    def book_cache(self) -> float:
        """Returns when one more operation on the cache will be over."""
        start = max(self.clock.now, max(self._cache_free_at, self.stalled_until))
        self._cache_free_at = start + self._cache_time.next()
        return self._cache_free_at

    def change_life(self, is_up: bool) -> None:
        self.is_up = is_up
        self.life += 1
        self.stalled_until = 0.0
        self._cache_free_at = 0.0
        while self.frozen_messages.length > 0:
            message = self.frozen_messages.pop()
            self.clock.cancel(message)
            self.clock.after(0.0, message)


class Message(Job):
    """A call to the executor: it crosses the network, has its turns at the CPU and the cache, and is
    handled."""

    def __init__(self, executor: Executor, life: i64) -> None:
        super().__init__(executor.clock, executor.stage_times)
        self.executor = executor
        self.life = life
        self._has_had_cpu = executor.cpu is None
        self._arrived = False

    def send(self) -> None:
        self.executor.clock.after(self.executor.router.rpc_time.next(), self)

    def fire(self) -> None:
        executor = self.executor
        is_stalled = executor.stalled_until > executor.clock.now
        self.dequeue()
        if not executor.is_up or executor.life != self.life:
            self.undeliverable()
        elif not self._has_had_cpu and executor.cpu is not None:
            self._has_had_cpu = True
            executor.cpu.run(self, executor.cpu_cost.next() / 2)
        elif not self._arrived or is_stalled:
            self._arrived = True
            if is_stalled:
                executor.frozen_messages.push(self)
            executor.clock.at(executor.book_cache(), self)
        else:
            self.handle()

    def handle(self) -> None:
        raise NotImplementedError

    def undeliverable(self) -> None:
        """The executor is down, or is not the one that it was meant for."""


class Provider:
    """The executor's side of one function."""

    def look_up(self, call: Call) -> None:
        """Answers or refuses the call, now or later."""
        raise NotImplementedError


@final
class Call(Message):
    """One try of getServiceForFunction or EnsureCapacity. Once its caller has left, it ignores all news."""

    def __init__(self, route: RoundTripper, request: Request, wants_new_pod: bool, revised: bool) -> None:
        super().__init__(route.executor, route.executor.life)
        self.request: Request | None = request
        self.wants_new_pod = wants_new_pod
        """True for EnsureCapacity."""
        self.revised = revised
        """Which version of the Function it names; see `PoolCache.revised`."""
        self.on_left: Callable[[Any], object] | None = None
        """Handed over if the caller leaves."""
        self.is_due_to_leak = False
        """A pod would have had room for it, but for the untap leak."""
        self._route = route

    def handle(self) -> None:
        if self.request is not None:
            self._route.provider.look_up(self)

    def undeliverable(self) -> None:
        self.refuse(self.executor.router.errors.executor_down, EXECUTOR)

    def wait_for(self, stage: i64) -> None:
        """It has to wait for a new pod, held up by this stage."""
        request = self.request
        if request is not None:
            self._route.waits_for_pod(request, UNTAP_LEAK if self.is_due_to_leak else stage)

    def answer(self, allotted: CachedPod | None) -> None:
        request = self._end()
        if request is not None:
            self._route.call_answered(request, allotted)

    def refuse(self, cause: Cause, stage: i64) -> None:
        """`stage` is to blame for the back-off before the next try."""
        request = self._end()
        if request is not None:
            self._route.call_refused(request, cause, UNTAP_LEAK if self.is_due_to_leak else stage)

    def abandon(self) -> None:
        if self._end() is not None and self.on_left is not None:
            self.executor.clock.hand_over(self.on_left, self)

    def _end(self) -> Request | None:
        request = self.request
        self.request = None
        self.dequeue()
        return request
