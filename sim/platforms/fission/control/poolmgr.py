"""One poolmgr function: its specializations, and the reaping of its pods (pkg/executor/reaper/idle)."""

import math
from functools import partial

from sim.control.cluster.fleet import Member
from sim.control.cluster.functions import Deployed
from sim.control.core.environment import Steps
from sim.path.core.causes import Cause
from sim.path.core.stages import CONCURRENCY_CAP
from sim.path.pods.pod import Pod
from sim.path.proxy.replica import Replica
from sim.path.proxy.route import Route
from sim.platforms.fission.control.specialization import Specialization, SpecializationSpec
from sim.platforms.fission.path.executor import Call
from sim.platforms.fission.path.pool_cache import CachedPod, PoolCache
from sim.platforms.fission.path.pool_route import PoolRoute
from sim.platforms.fission.path.spec import FunctionSpec

_SHORTEST_DRAIN = 30.0
_LONGEST_DRAIN = 300.0
_CPU_GATE = 0.85
_CPU_GATE_INTERVAL = 30.0


class _Order(Specialization):
    """A pod for one call or, with none, for the provisioner or a `scale` event."""

    def __init__(self, owner: "Poolmgr", call: Call | None, is_provisioned: bool = False) -> None:
        super().__init__(owner.recipe, owner.fleet)
        self.call = call
        self.is_provisioned = is_provisioned
        self._owner = owner

    def held_up(self) -> None:
        if self.call is not None:
            self.call.wait_for(self.stage)
        self._owner.blame_queue()

    def succeeded(self, member: Member[Pod], pod: Pod) -> None:
        self._owner.order_succeeded(self, member, pod)

    def failed(self, cause: Cause) -> None:
        self._owner.order_failed(self)
        if self.call is not None:
            self.call.refuse(cause, self.stage)


class Poolmgr:
    def __init__(
        self, recipe: SpecializationSpec, function: Deployed, spec: FunctionSpec, leaks: bool
    ) -> None:
        self.recipe = recipe
        self.fleet = function.fleet
        self._function = function
        self._spec = spec
        self._leaks = leaks
        self._host = host = recipe.host
        self._settings = recipe.settings
        self.cache = PoolCache(
            host.executor, spec, host.settings.max_pending_specializations, host.map_order, self._serve_call
        )
        self._orders: dict[_Order, None] = {}
        self._members: dict[CachedPod, Member[Pod]] = {}
        self._provisioned: dict[CachedPod, None] = {}
        self._spared: list[CachedPod] = []
        """Idle pods that the reaper must leave, and so does not look at until something changes."""
        self._ready_before = 0
        self.fleet.is_deployment = False
        self.fleet.watchers.append(self._notice_lost_pods)

    def start(self) -> None:
        self.fleet.populate(self._function.settings.pods or 0)
        self._ready_before = len(self.fleet.ready)
        if self.fleet.ready:
            self._write_status()
        for member, pod in self.fleet.ready.items():
            self._watch(self.cache.add(pod, self.cache.revised()), member)
        host = self._host
        if self._settings.provisioned_concurrency and host.settings.provisioned_concurrency.enabled:
            self._provisioned = dict.fromkeys(self._members)
            host.env.process(self._provision())
        if host.settings.cpu_gate:
            host.env.process(self._gate_on_cpu())

    def route(self, replica: Replica, built_at: float) -> Route:
        return PoolRoute(replica, self._function.backend, self._spec, self.cache, built_at)

    def scale(self, pods: int) -> None:
        """Specializes the shortfall, or drains the newest pods."""
        for _ in range(pods - len(self.fleet.ready) - len(self._orders) if self._host.executor.is_up else 0):
            self._order_ahead(is_provisioned=False)
        for cached in list(self._members)[pods:]:
            self._drain(cached)

    def forget_pods(self) -> None:
        """The cache's key holds the function's generation, so look-ups no longer find the old pods."""
        self._spared.clear()
        for cached in list(self.cache.pods.values()):
            self._forget(cached)

    def drop_calls(self) -> None:
        for order in list(self._orders):
            order.abort(self._host.router.errors.executor_down)
        self.cache.drop_calls()

    def adopt(self) -> None:
        """Adopted pods stay in the routers' indexes, but not in the cache that look-ups and the reaper
        read."""
        self.forget_pods()

    def clean_up(self) -> None:
        self.adopt()
        for member in list(self.fleet.ready):
            self.fleet.delete(member)

    # Specializations

    def blame_queue(self) -> None:
        """The queue waits for whatever holds up the oldest specialization, or for the cap to allow one."""
        oldest = next(iter(self._orders), None)
        self.cache.blame_queue_on(CONCURRENCY_CAP if oldest is None else oldest.stage)

    def order_succeeded(self, order: _Order, member: Member[Pod], pod: Pod) -> None:
        del self._orders[order]
        cached = self.cache.specialized(pod, order.call)
        self._write_status()
        if order.is_provisioned:
            self._provisioned[cached] = None
        self._watch(cached, member)
        self._reconsider_spared()
        self.blame_queue()

    def order_failed(self, order: _Order) -> None:
        del self._orders[order]
        self.cache.give_up()
        self.blame_queue()

    def _serve_call(self, call: Call) -> None:
        order = _Order(self, call)
        self._orders[order] = None
        call.on_left = order.caller_left
        # Either can have happened in the same instant, between the hand-over and now.
        if call.life != self._host.executor.life:
            order.abort(self._host.router.errors.executor_down)
        elif call.request is None:
            order.caller_left()

    def _order_ahead(self, is_provisioned: bool) -> None:
        if len(self.cache.pods) + self.cache.pending < self._settings.concurrency:
            self.cache.pending += 1
            self._orders[_Order(self, None, is_provisioned)] = None

    def _write_status(self) -> None:
        if self._leaks:
            self.cache.revised_at = min(self.cache.revised_at, self._host.env.now)

    # Reaping

    def _watch(self, cached: CachedPod, member: Member[Pod]) -> None:
        self._members[cached] = member
        self._check_at(self._host.env.now + self._settings.idletimeout, cached)

    def _check_at(self, time: float, cached: CachedPod) -> None:
        self._host.check_at(time, partial(self._reap_if_idle, cached))

    def _reap_if_idle(self, cached: CachedPod) -> None:
        if not cached.is_cached:
            return
        now = self._host.env.now
        idle_at = (now if cached.active else cached.last_use.known_at(now)) + self._settings.idletimeout
        if idle_at > now:
            self._check_at(idle_at, cached)
        elif cached in self._provisioned or len(self.cache.pods) <= self._settings.retain_pods:
            self._spared.append(cached)
        else:
            self._drain(cached)

    def _reconsider_spared(self) -> None:
        while self._spared:
            self._check_at(0.0, self._spared.pop())

    def _drain(self, cached: CachedPod) -> None:
        """The executor does not count what routers admit from their index, so it gives that time to end."""
        grace = min(max(self._settings.function_timeout, _SHORTEST_DRAIN), _LONGEST_DRAIN)
        if member := self._forget(cached):
            self.fleet.delete(member, grace if self._host.router.has_index else 0.0)

    def _forget(self, cached: CachedPod) -> Member[Pod] | None:
        """Returns its pod, unless that is dead."""
        self.cache.remove(cached)
        self._provisioned.pop(cached, None)
        return self._members.pop(cached, None)

    def _notice_lost_pods(self) -> None:
        """A dead pod stays in the cache, and counts towards `concurrency` (pkg/executor/api.go)."""
        ready = self.fleet.ready
        if len(ready) < self._ready_before:
            for cached in [cached for cached, member in self._members.items() if member not in ready]:
                del self._members[cached]
                self._provisioned.pop(cached, None)
                self._host.env.later(self.fleet.removal_lag, setattr, cached, "is_valid", False)
        self._ready_before = len(ready)

    # Optional loops

    def _provision(self) -> Steps:
        """poolmgr/provisioner.go."""
        env, limits = self._host.env, self._host.settings.provisioned_concurrency
        while True:
            if self._host.is_working:
                target = min(self._provisioned_target(), limits.max_per_function)
                for surplus in list(self._provisioned)[target:]:
                    del self._provisioned[surplus]
                    self._reconsider_spared()
                in_flight = sum(order.is_provisioned for order in self._orders)
                shortfall = target - len(self._provisioned) - in_flight
                for _ in range(min(shortfall, limits.max_inflight_per_function - in_flight)):
                    self._order_ahead(is_provisioned=True)
            yield env.timeout(limits.reconcile_interval)

    def _provisioned_target(self) -> int:
        wanted, now = self._settings.provisioned_concurrency, self._host.env.now
        assert wanted is not None
        open_targets = [w.target for w in wanted.windows if w.start <= now < w.start + w.duration]
        return max(open_targets, default=wanted.target)

    def _gate_on_cpu(self) -> Steps:
        """poolmgr/gp_metrics.go. With no limits the threshold is 0."""
        settings = self._function.settings
        threshold = _CPU_GATE * math.fsum(cpu.limit or 0.0 for cpu in (settings.cpu, settings.sidecar.cpu))
        before: dict[CachedPod, float] = {}
        while True:
            yield self._host.env.timeout(_CPU_GATE_INTERVAL)
            used = {cached: cached.pod.cpu_seconds() for cached in self._members}
            for cached, seconds in used.items():
                cores = (seconds - before.get(cached, 0.0)) / _CPU_GATE_INTERVAL
                self.cache.gate(cached, cores > threshold + 1e-12)
            before = used
