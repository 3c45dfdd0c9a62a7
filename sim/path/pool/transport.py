"""Go's `http.Transport` (net/http/transport.go): one replica's pool of connections to all hosts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from mypy_extensions import i64

from sim.engine.deadlines import Deadlines
from sim.engine.draws import Draws
from sim.engine.streams import Streams
from sim.path.cpu.fifo import Cpu
from sim.path.pool.multiplexed import MultiplexedUpstream
from sim.path.pool.ports import PortRange
from sim.path.pool.upstream import Connection, Upstream
from sim.path.site import Site
from sim.schema.proxy import Network, Proxy

if TYPE_CHECKING:
    from sim.path.pods.pod import Endpoints, Pod
    from sim.path.pool.dial import Dial

_DEFAULT_MAX_IDLE_CONNS_PER_HOST: Final = 2
_NO_LIMIT: Final = 1 << 62
_NEVER: Final = 1e18


@final
class TransportSpec:
    """The settings that all replicas' pools share, with Go's meanings of zero worked out."""

    def __init__(self, proxy: Proxy, network: Network, streams: Streams) -> None:
        settings = proxy.transport
        self.keep_alive: bool = not settings.disable_keep_alives
        self.max_idle: i64 = settings.max_idle_conns or _NO_LIMIT
        self.max_idle_per_host: i64 = settings.max_idle_conns_per_host or _DEFAULT_MAX_IDLE_CONNS_PER_HOST
        self.max_per_host: i64 = settings.max_conns_per_host or _NO_LIMIT
        self.idle_timeout: float = settings.idle_conn_timeout or _NEVER
        self.dial_time: Draws = streams.durations("dialTime", settings.dial_time or network.pod_rtt)
        self.dial_cost: Draws = streams.durations("proxy.cpu.perDial", proxy.cpu.per_dial)
        self.kube_proxy: Draws = streams.uniform("kube-proxy")
        self.close_race: Draws = streams.uniform("close-race")
        self.ports = proxy.ports


@final
class Transport:
    def __init__(self, site: Site, spec: TransportSpec, cpu: Cpu) -> None:
        self.site = site
        self.spec = spec
        self.cpu = cpu
        self.idle = Deadlines(site.clock, spec.idle_timeout)
        """Idle connections to all hosts, longest idle first: the order of both expiry and eviction."""
        self.connections: i64 = 0
        self.connections_peak: i64 = 0
        self.dials: i64 = 0
        self.most_closes: i64 = 0
        """The most connections to one host that this side closed first."""
        self.spare_dials: list[Dial] = []
        self.alive = True
        self.upstreams: dict[object, Upstream] = {}

    def to_pod(self, pod: Pod) -> Upstream:
        """The host that is this pod's own address."""
        return self._upstream(pod, pod.backend, pod)

    def to_service(self, backend: Endpoints) -> Upstream:
        """The host that is the function's Service: kube-proxy picks a pod for each connection."""
        backend.dialled_as_service = True
        return self._upstream(backend, backend, None)

    def park(self, connection: Connection) -> None:
        self.idle.add(connection)
        if self.idle.waiting.length > self.spec.max_idle:
            self.idle.waiting.pop().expire()

    def shut_down(self) -> None:
        self.alive = False
        while self.idle.waiting.length > 0:
            cast(Connection, self.idle.waiting.pop()).expire()

    def _upstream(self, address: object, backend: Endpoints, pod: Pod | None) -> Upstream:
        upstream = self.upstreams.get(address)
        if upstream is None:
            ports = PortRange(self.spec.ports, self.spec.close_race) if self.spec.ports else None
            if backend.multiplexed:
                upstream = MultiplexedUpstream(self, backend, pod, ports)
            else:
                upstream = Upstream(self, backend, pod, ports)
            self.upstreams[address] = upstream
            if pod is not None:
                pod.callers[upstream] = None
        return upstream
