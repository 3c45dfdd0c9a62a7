"""The replicas of the router or activator, or of the ingress gateway."""

from collections.abc import Callable

from sim.control.cluster.census import ServerTotals
from sim.control.cluster.fleet import Fleet
from sim.control.cluster.template import Template
from sim.control.core.nodes import Nodes
from sim.control.core.world import World
from sim.path.core.causes import PROXY_REFUSED, PROXY_REFUSED_AFTER_OOM
from sim.path.pool.transport import Transport, TransportSpec
from sim.path.proxy.backend import Backend
from sim.path.proxy.entry import Entry
from sim.path.proxy.replica import Replica, ReplicaSpec
from sim.path.proxy.route import Route
from sim.schema.proxy import Proxy
from sim.schema.units import MIB

RouteMaker = Callable[[Replica, Backend], Route]


class Proxies:
    def __init__(self, world: World, make_route: RouteMaker, settings: Proxy, role: str) -> None:
        experiment = world.experiment
        self._world = world
        self._settings = settings
        self._role = role
        self._make_route = make_route
        self.functions = sum(function.count for function in experiment.functions)
        self._spec = ReplicaSpec(settings, world.streams, self.functions, role)
        self._transport_spec = TransportSpec(settings, experiment.network, world.streams)
        self._since_last_peaks: list[Replica] = []
        self.oom_kills = 0
        self.entry = Entry(settings.spread, world.streams.uniform(f"{role}.spread"))
        """All listed replicas: where each function's clients go unless its platform says otherwise."""
        self.on_listing: list[Callable[[], None]] = []
        """Called when `entry.replicas` has changed."""
        self.census = ServerTotals[Replica](
            world.clock,
            {
                "proxy_requests": lambda replica: int(replica.arrivals),
                "dials": lambda replica: int(replica.transport.dials),
                "proxy_cpu": lambda replica: replica.cpu_seconds(),
                "proxy_throttled": lambda replica: replica.cpu.throttled_seconds(),
            },
        )
        start_time = world.streams.durations(f"{role}.startTime", settings.start_time)
        template = Template(
            self._spawn, start_time, settings.termination, settings.rollout, Nodes(None), (self.census.size,)
        )
        self.fleet = Fleet(world, template, self._publish, self.census)

    def take_peaks(self) -> dict[str, float]:
        """The highest of any replica since the last call."""
        replicas, self._since_last_peaks = self._since_last_peaks, list(self.census.live)
        peaks = {
            "connections_peak": max((int(r.transport.connections_peak) for r in replicas), default=0),
            "proxy_memory_mib": max((max(r.memory_peak, r.memory()) for r in replicas), default=0) / MIB,
            "proxy_replicas_peak": int(self.census.size.take_peak()),
        }
        for replica in self.census.live:
            replica.transport.connections_peak = replica.transport.connections
            replica.memory_peak = min(replica.memory(), self._spec.memory_limit)
        return peaks

    def _spawn(self, index: int) -> Replica:
        site = self._world.site
        cpu = self._world.cpu(self._role, self._settings.cpu, self._settings.host)
        transport = Transport(site, self._transport_spec, cpu)
        replica = Replica(site, index, self._spec, cpu, transport, self._make_route, self._kill_for_memory)
        self._since_last_peaks.append(replica)
        return replica

    def _publish(self, replicas: list[Replica]) -> None:
        out_of_memory = any(replica.out_of_memory for replica in self.entry.replicas)
        self.entry.refusal = PROXY_REFUSED_AFTER_OOM if out_of_memory else PROXY_REFUSED
        self.entry.replicas = replicas
        for listener in self.on_listing:
            listener()

    def _kill_for_memory(self, replica: Replica) -> None:
        self.oom_kills += 1
        self._world.note(
            "proxy-memory",
            f"a replica passed its memory limit of {self._spec.memory_limit / MIB:.0f} MiB and was killed, "
            f"losing the {replica.present:,} requests that it held",
        )
        self.fleet.crash(replica, self.fleet.template.start_time)
