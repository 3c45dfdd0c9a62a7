"""The way into the cluster: a forwarder, and the replicas of the ingress gateway."""

from collections.abc import Callable

from sim.control.cluster.hpa import run_hpa
from sim.control.cluster.proxies import Proxies
from sim.control.core.world import World
from sim.path.pool.transport import Transport, TransportSpec
from sim.path.proxy.backend import Backend
from sim.path.proxy.entry import Entry
from sim.path.proxy.forwarder import Forwarder
from sim.path.proxy.gateway import ClusterSpec
from sim.path.proxy.replica import Replica, ReplicaSpec
from sim.path.proxy.route import Route
from sim.schema import proxy
from sim.schema.kubernetes import Cpu

ClusterMaker = Callable[[Replica, Backend, ClusterSpec], Route]

_ENVOY_POOL = {"maxIdleConns": 0, "maxIdleConnsPerHost": 2**30, "idleConnTimeout": "1h"}


class Ingress:
    """`pod_policy` is how it chooses a pod where a platform sends requests past its proxy."""

    def __init__(self, world: World, proxies: Proxies, make_cluster: ClusterMaker, pod_policy: str) -> None:
        self._world = world
        self._make_cluster = make_cluster
        self._pod_policy = pod_policy
        self._proxies = proxies
        self._settings = settings = world.experiment.gateway
        self._spec = ClusterSpec(settings, pod_policy, world.streams.uniform("ingress.balancing"))
        self._to_pods: Entry | None = None
        self.forwarder = _forwarder(world)
        self.gateways: Proxies | None = None
        self.entry = proxies.entry
        """Where each function's clients go, unless its platform says otherwise."""
        if settings:
            self._spec.proxies = proxies.entry
            self._spec.proxy_policy = world.experiment.proxy.spread
            self.gateways = Proxies(world, self._router(self._spec), _as_proxy(settings), "gateway")
            self.entry = self.gateways.entry
            self.gateways.on_listing.append(self._drain_unlisted)

    def start(self) -> None:
        settings, env = self._settings, self._world.env
        if settings and self.gateways:
            self.gateways.fleet.populate(settings.replicas)
            if settings.hpa and settings.cpu.request:
                env.process(run_hpa(env, self.gateways.fleet, settings.hpa, settings.cpu.request))

    def point(self, backend: Backend, subset: Entry | None) -> None:
        """From now on sends the function's requests to these replicas of the proxy, or with None to pods."""
        backend.subset, backend.skips_proxy = subset, subset is None
        if self.gateways is None:
            if subset is None and self._to_pods is None:
                self._to_pods = self.straight_to_pods(self._pod_policy)
            backend.entry = subset or self._to_pods or self.entry

    def straight_to_pods(self, policy: str, keep_alive: bool = True) -> Entry:
        """A gateway that costs nothing, has no limits and is not counted, whose members are the pods."""
        world = self._world
        free = proxy.Proxy.model_validate({"transport": _ENVOY_POOL | {"disableKeepAlives": not keep_alive}})
        cpu = world.cpu("free", free.cpu, None)
        transport = Transport(world.site, TransportSpec(free, proxy.Network(), world.streams), cpu)
        spec = ReplicaSpec(free, world.streams, self._proxies.functions, "free")
        router = self._router(ClusterSpec(None, policy, world.streams.uniform("ingress.balancing")))
        entry = Entry("first", world.streams.uniform("free"))
        entry.replicas = [Replica(world.site, -1, spec, cpu, transport, router, lambda _: None)]
        return entry

    def counters(self) -> dict[str, float]:
        if self.gateways is None:
            return {}
        census = self.gateways.census
        return {"ingress_cpu": census.total("proxy_cpu"), "ingress_replica_seconds": census.size.area()}

    def _drain_unlisted(self) -> None:
        """A gateway that is being deleted closes each connection after its next response."""
        assert self.gateways is not None
        for gateway in self.gateways.census.live:
            gateway.sheds_connections = gateway not in self.entry.replicas

    def _router(self, spec: ClusterSpec) -> Callable[[Replica, Backend], Route]:
        make_cluster = self._make_cluster
        return lambda replica, backend: make_cluster(replica, backend, spec)


def _forwarder(world: World) -> Forwarder | None:
    settings = world.experiment.ingress
    if settings is None or settings.service_time is None:
        return None
    workers = world.cpu("ingress", Cpu(cores=settings.workers), settings.host)
    return Forwarder(workers, world.streams.durations("ingress", settings.service_time), settings.per_kib)


def _as_proxy(gateway: proxy.Ingress) -> proxy.Proxy:
    """The gateway's Deployment, in the terms of the proxy's. It pays a request's CPU in one piece."""
    shared = ("host", "start_time", "termination", "rollout", "spread")
    return proxy.Proxy.model_validate({"transport": _ENVOY_POOL}).with_parts(
        cpu=gateway.cpu, **{name: getattr(gateway, name) for name in shared}
    )
