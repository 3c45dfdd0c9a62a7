"""Fission: routers that admit from their own index, and an executor that finds or makes the pods."""

from collections.abc import Mapping

from sim.control.cluster.functions import Deployed
from sim.control.cluster.revisions import RevisionPods
from sim.control.core.world import World
from sim.control.metering.measures import ratio
from sim.control.platform import Platform
from sim.engine.gauge import Gauge
from sim.path.proxy.backend import Backend
from sim.path.proxy.replica import Replica
from sim.path.proxy.route import Route
from sim.platforms.fission.control.addressed import Newdeploy, SinglePod
from sim.platforms.fission.control.host import ExecutorHost, Manager
from sim.platforms.fission.control.poolmgr import Poolmgr
from sim.platforms.fission.control.specialization import SpecializationSpec, specialization_timeout
from sim.platforms.fission.control.warm_pool import WarmPool
from sim.platforms.fission.path.spec import Counts, FunctionSpec, RouterSpec
from sim.schema.events import Event
from sim.schema.function import Function
from sim.schema.outcome import Metrics
from sim.schema.platforms.fission import Fission, FissionFunction
from sim.schema.platforms.fission_rules import pool_key

_FALLBACKS = ("fallbacks_all_busy", "fallbacks_all_quarantined", "fallbacks_strict", "fallbacks_no_endpoints")
_TOTALS = ("index_misses", *_FALLBACKS, "quarantines", "specializations", "executor_429s", "pool_pod_seconds")
_FINDINGS = {
    "dial-timeouts": "a router that was short of CPU timed out its own dials to healthy pods, which can "
    "quarantine them and start a pod storm; raise fission.router.roundTrip.timeout, or add routers",
    "quarantine": "a router quarantined a pod whose dial failed; while no other has room, each request "
    "specializes a new one",
    "concurrency-cap": "the executor answered 429, at the function's concurrency or the cap on pending "
    "specializations; the router retries before a client sees it",
    "untap-leak": "the executor never got a slot back, as in v1.25 to v1.27, so that pod is never reaped; "
    "requests that the index admits are not affected",
}


class FissionPlatform(Platform):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._settings = settings = world.experiment.fission or Fission()
        self._counts = Counts(world.clock, lambda name: world.note(name, _FINDINGS[name]))
        self.host = ExecutorHost(
            world, settings, RouterSpec(settings.router, world.clock, world.streams, self._counts)
        )
        self._pool_pods = Gauge(world.clock)
        self._router_births: dict[Replica, float] = {}
        self._admits_from_index = False
        self.proxies.fleet.watchers.append(self._record_births)
        for function in world.experiment.functions:
            self.host.managers += self._managers(function)

    def route(self, replica: Replica, backend: Backend) -> Route:
        if not self._settings.router.shared_transport:
            replica.transport.spec.keep_alive = False
        return self.host.managers[backend.index].route(replica, self._router_births.get(replica, 0.0))

    def start(self) -> None:
        self._record_births()
        for manager in self.host.managers:
            manager.start()
        for pool in self.host.pools.values():
            pool.fill()

    def scale(self, function: Deployed, pods: int) -> None:
        self.host.managers[function.backend.index].scale(pods)

    def deploy(self, function: Deployed, revision: RevisionPods, percent: int | None) -> None:
        """A Deployment rolls, and poolmgr deletes every specialized pod at once (poolmgr/reconciler.go)."""
        self.host.managers[function.backend.index].forget_pods()
        super().deploy(function, revision, percent)

    def disturb_executor(self, event: Event) -> None:
        self.host.disturb(event)

    def longest_timeout(self) -> float:
        """A request may wait for a specialization, and then for its pod."""
        settings = [function.fission or FissionFunction() for function in self.world.experiment.functions]
        waits = (specialization_timeout(each) + 2 * each.function_timeout for each in settings)
        return max(waits)

    def counters(self) -> dict[str, float]:
        counts = self._counts
        return {
            "index_hits": int(counts.hits),
            "index_misses": int(counts.misses),
            "fallbacks_all_busy": int(counts.all_busy),
            "fallbacks_all_quarantined": int(counts.all_quarantined),
            "fallbacks_strict": int(counts.strict),
            "fallbacks_no_endpoints": int(counts.no_endpoints),
            "quarantines": int(counts.quarantines),
            "specializations": self.host.specializations,
            "executor_429s": int(counts.refusals),
            "pool_pod_seconds": self._pool_pods.area(),
        }

    def metrics(self, counts: Mapping[str, float], peaks: Mapping[str, float], seconds: float) -> Metrics:
        fallbacks = sum(counts[name] for name in _FALLBACKS)
        lookups = counts["index_hits"] + counts["index_misses"] + fallbacks
        return {
            "hit_ratio": ratio(counts["index_hits"], lookups) if self._admits_from_index else None,
            "fallbacks": fallbacks,
            **{name: counts[name] for name in _TOTALS},
        }

    def queued(self) -> int:
        return self._counts.resolving

    def timeline_row(self) -> dict[str, float]:
        return {
            "pods_warm": sum(pool.ready for pool in self.host.pools.values()),
            "pods_specializing": self.host.specializing,
            "pods_serving": self.functions.census.ready,
        }

    def _managers(self, function: Function) -> list[Manager]:
        settings, router, host = function.fission or FissionFunction(), self._settings.router, self.host
        spec = FunctionSpec(settings, router, self.world.clock)
        copies = self.functions.by_name[function.name]
        if settings.executor != "poolmgr":
            self._admits_from_index |= router.endpoint_slice_cache.endpoint_lb
            return [Newdeploy(host, copy, settings, spec) for copy in copies]
        name = f"function.{function.name}.specializationTime"
        duration = self.world.streams.durations(name, settings.specialization_time)
        recipe = SpecializationSpec(host, settings, self._pool(function, settings), duration)
        if router.single_pod:
            return [SinglePod(recipe, copy, spec) for copy in copies]
        self._admits_from_index = True
        return [Poolmgr(recipe, copy, spec, router.untap_leak) for copy in copies]

    def _pool(self, function: Function, settings: FissionFunction) -> WarmPool:
        key, pools, world = pool_key(function), self.host.pools, self.world
        if key not in pools:
            start_time = world.streams.durations(f"function.{function.name}.pool", function.start_time)
            pre_stop = function.termination.pre_stop
            pools[key] = WarmPool(
                world, self._settings.executor, settings.warm_pods, start_time, pre_stop, self._pool_pods
            )
        return pools[key]

    def _record_births(self) -> None:
        births, now = self._router_births, self.world.env.now
        self._router_births = {replica: births.get(replica, now) for replica in self.proxies.census.live}
