"""Turning a generic pod into a function's (pkg/executor/executortype/poolmgr/gp_specialize.go)."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import simpy

from sim.control.cluster.fleet import Fleet, Member, State
from sim.control.core.environment import Steps
from sim.engine.draws import Draws
from sim.path.core.causes import Cause
from sim.path.core.stages import COLD_START, EXECUTOR, KUBE_CLIENT
from sim.path.pods.pod import Pod
from sim.platforms.fission.control.host import ExecutorHost
from sim.platforms.fission.control.warm_pool import GenericPod, WarmPool
from sim.schema.platforms.fission import FissionFunction

_SHORTEST_TIMEOUT = 120.0
_TIMEOUT_MARGIN = 10.0
_FIRST_REQUEUE_DELAY = 0.1


def specialization_timeout(function: FissionFunction) -> float:
    return max(_SHORTEST_TIMEOUT, function.specialization_timeout)


@dataclass(frozen=True)
class SpecializationSpec:
    """What a function and its copies need for a new pod."""

    host: ExecutorHost
    settings: FissionFunction
    pool: WarmPool
    duration: Draws


class _StoppedError(Exception):
    """It has run out of time, or nobody wants its pod."""


class Specialization:
    """A SimPy process that ends in `succeeded` or `failed`, exactly once. Subclasses say who is told."""

    def __init__(self, recipe: SpecializationSpec, fleet: Fleet[Pod]) -> None:
        self.stage = COLD_START
        self._recipe = recipe
        self._fleet = fleet
        self._host = host = recipe.host
        self._env = host.env
        self._deadline = host.env.now + specialization_timeout(recipe.settings) + _TIMEOUT_MARGIN
        self._is_wanted = True
        self._over = host.env.event()
        self._member: Member[Pod] | None = None
        host.env.process(self._run())

    def held_up(self) -> None:
        """Its `stage` has changed."""

    def succeeded(self, member: Member[Pod], pod: Pod) -> None:
        raise NotImplementedError

    def failed(self, cause: Cause) -> None:
        raise NotImplementedError

    def caller_left(self, _: object = None) -> None:
        """While it waits for a pod, the executor notices only when it draws one."""
        self._is_wanted = False
        if self._member is not None:
            self.abort(self._host.router.errors.pod_lost)

    def abort(self, cause: Cause) -> None:
        """Fails it now, unless it is over. A pod that it has taken is deleted."""
        if self._end():
            if self._member is not None:
                self._fleet.delete(self._member)
            self.failed(cause)

    def _end(self) -> bool:
        if self._over.triggered:
            return False
        self._over.succeed()
        self._host.specializing -= self._member is not None
        return True

    def _enter(self, stage: int) -> None:
        if not self._over.triggered:
            self.stage = stage
            self.held_up()

    def _run(self) -> Steps:
        turns = self._host.turns
        try:
            if turns is None:
                yield from self._specialize()
                return
            with turns.request() as turn:
                self._enter(EXECUTOR)
                yield turn
                self._go_on_if_before(self._deadline)
                yield from self._specialize()
        except _StoppedError:
            self.abort(self._host.router.errors.timeout_in(self.stage))

    def _specialize(self) -> Steps:
        host, fleet = self._host, self._fleet
        generic = yield from self._choose_pod()
        try:
            yield from self._call_api()
        except _StoppedError:
            generic.is_taken = False
            self._recipe.pool.offer(generic)
            raise
        self._recipe.pool.take(generic)
        member = self._member = fleet.adopt()
        host.specializing += 1
        yield from self._wait(self._recipe.duration.next(), COLD_START)
        label_lag = yield from self._write_label_and_status()
        if member.state is State.DELETED:
            self.abort(host.router.errors.pod_lost)
            return
        self._end()
        fleet.listing_lag = label_lag + host.publication_lag.next()
        fleet.make_ready(member)
        host.specializations += 1
        self.succeeded(member, fleet.ready[member])

    def _choose_pod(self) -> Generator[simpy.Event, Any, GenericPod]:
        env, pool = self._env, self._recipe.pool
        deadline = min(self._deadline, env.now + self._host.settings.pod_ready_timeout)
        requeue_delay = _FIRST_REQUEUE_DELAY
        self._enter(pool.shortage)
        pool.waiters[self._enter] = None
        try:
            while True:
                pod: GenericPod = yield pool.draw()
                try:
                    self._go_on_if_before(deadline)
                except _StoppedError:
                    pool.offer(pod)
                    raise
                if pod.is_ready:
                    pod.is_taken = True
                    return pod
                env.later(requeue_delay, pool.offer, pod)
                requeue_delay = min(2 * requeue_delay, self._host.settings.pod_ready_timeout)
        finally:
            del pool.waiters[self._enter]

    def _write_label_and_status(self) -> Generator[simpy.Event, Any, float]:
        """Returns how long after the reply the served label is written."""
        host = self._host
        client, bucket = host.settings.kube_client, host.kube_client
        if client is None or bucket is None:
            return 0.0
        calls = range(client.calls_per_specialization - 1)
        if host.settings.background_writes:
            return min([bucket.reserve(self._env.now, math.inf) for _ in calls], default=0.0)
        for _ in calls:
            yield from self._call_api()
        return 0.0

    def _call_api(self) -> Steps:
        """A call whose token would come after the deadline fails at once."""
        bucket = self._host.kube_client
        wait = 0.0 if bucket is None else bucket.reserve(self._env.now, self._deadline)
        if wait < 0:
            self._enter(KUBE_CLIENT)
            raise _StoppedError
        if wait > 0 or not self._host.is_working:
            yield from self._wait(wait, KUBE_CLIENT if wait > 0 else EXECUTOR)

    def _wait(self, delay: float, stage: int) -> Steps:
        self._enter(stage)
        end = self._env.now + delay
        yield self._env.at(min(end, self._deadline)) | self._over
        if not self._host.is_working:
            self._enter(EXECUTOR)
            yield from self._host.thawed()
        self._go_on_if_before(self._deadline)

    def _go_on_if_before(self, deadline: float) -> None:
        if self._over.triggered or not self._is_wanted or self._env.now >= deadline:
            raise _StoppedError
