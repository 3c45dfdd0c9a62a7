"""The executor's process, and what all of its functions share."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Protocol

import simpy

from sim.control.core.environment import Steps
from sim.control.core.world import World
from sim.engine.bucket import TokenBucket
from sim.path.proxy.replica import Replica
from sim.path.proxy.route import Route
from sim.platforms.fission.control.warm_pool import WarmPool
from sim.platforms.fission.path.executor import Executor
from sim.platforms.fission.path.spec import RouterSpec
from sim.schema.events import Event
from sim.schema.platforms.fission import Fission


class Manager(Protocol):
    """Looks after the pods of one function, or of one copy of it."""

    def start(self) -> None: ...

    def route(self, replica: Replica, built_at: float) -> Route: ...

    def scale(self, pods: int) -> None:
        """A `scale: pods` event."""

    def forget_pods(self) -> None:
        """The function has been updated, and its present pods are about to be replaced."""

    def drop_calls(self) -> None:
        """The executor has died."""

    def adopt(self) -> None:
        """A new executor has started, and keeps the pods."""

    def clean_up(self) -> None:
        """A new executor has started, and deletes the pods."""


class ExecutorHost:
    def __init__(self, world: World, settings: Fission, router: RouterSpec) -> None:
        self.world = world
        self.env = env = world.env
        self.settings = executor = settings.executor
        self.router = router
        streams = world.streams
        self.executor = Executor(
            world.site,
            router,
            streams.durations("fission.cacheTime", executor.cache_time),
            world.cpu_if_used("executor", executor.cpu, executor.host),
            streams.durations("fission.executor.cpu", executor.cpu.per_request),
        )
        self.managers: list[Manager] = []
        """Indexed by `backend.index`."""
        self.pools: dict[object, WarmPool] = {}
        self.specializing = 0
        self.specializations = 0
        self.map_order = streams.uniform("fission.cache")
        self.publication_lag = streams.durations(
            "fission.publicationLag", settings.router.endpoint_slice_cache.publication_lag
        )
        limit, client = executor.specialization_concurrency, executor.kube_client
        self.turns = simpy.Resource(env, limit) if limit else None
        self.kube_client = TokenBucket(client.qps, client.burst) if client else None
        self._start_time = streams.durations("fission.executor.startTime", executor.start_time)
        self._checks: dict[int, list[Callable[[], None]]] = defaultdict(list)
        self._passes = 0
        env.process(self._reap())

    @property
    def is_working(self) -> bool:
        return self.executor.is_up and self.executor.stalled_until <= self.env.now

    def thawed(self) -> Steps:
        """Waits while it is stalled."""
        while self.executor.stalled_until > self.env.now:
            yield self.env.at(self.executor.stalled_until)

    def check_at(self, time: float, check: Callable[[], None]) -> None:
        """Has the reaper call `check` on its first pass from then on, so that it never scans all pods."""
        due = math.ceil(time / self.settings.object_reaper_interval - 1e-9)
        self._checks[max(due, self._passes + 1)].append(check)

    def disturb(self, event: Event) -> None:
        executor = self.executor
        if event.stall:
            executor.stalled_until = max(executor.stalled_until, self.env.now + (event.duration or 0.0))
            return
        if not event.restart:
            self._end_life()
        if event.replace:
            self.env.later(self._start_time.next(), self._begin_life, executor.life)

    def _end_life(self) -> None:
        self.executor.change_life(False)
        for manager in self.managers:
            manager.drop_calls()

    def _begin_life(self, predecessor: int) -> None:
        """In a rolling restart the old executor has served until now. A later event overrides this one."""
        if self.executor.life == predecessor:
            self._end_life()
            self.executor.change_life(True)
            if self.settings.adopt_existing_resources:
                for manager in self.managers:
                    manager.adopt()
            else:
                self._clean_up()

    def _clean_up(self) -> None:
        """CleanupOldExecutorObjects (pkg/executor/start.go)."""
        self.world.note(
            "pods-not-adopted",
            "the new executor deleted its predecessor's pods, so every function started cold; set "
            "fission.executor.adoptExistingResources",
        )
        for pool in self.pools.values():
            pool.renew()
        for manager in self.managers:
            manager.clean_up()

    def _reap(self) -> Steps:
        while True:
            yield self.env.at((self._passes + 1) * self.settings.object_reaper_interval)
            self._passes += 1
            for check in self._checks.pop(self._passes, []):
                if self.is_working:
                    check()
                else:
                    self.check_at(0.0, check)
