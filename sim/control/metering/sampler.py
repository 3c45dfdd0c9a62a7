"""What is read once a second: CPU, memory and the timeline."""

from collections import defaultdict

from sim.control.core.environment import Steps
from sim.control.platform import Platform
from sim.engine.histogram import Histogram
from sim.path.proxy.replica import Replica
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.units import MIB

_SHORTEST_PEAK = 0.5


class Usage:
    """The proxy's busiest second, and its memory summed over time and replicas."""

    def __init__(self, platform: Platform) -> None:
        self.mib_seconds = 0.0
        self.replica_seconds = 0.0
        self._replicas = platform.proxies.census.live
        self._env = platform.world.env
        self._read_at = 0.0
        self._cpu_seconds: dict[Replica, float] = {}
        self._peak_cores = 0.0

    def read(self) -> None:
        elapsed = self._env.now - self._read_at
        if elapsed <= 0:
            return
        self._read_at = self._env.now
        before, self._cpu_seconds = self._cpu_seconds, {}
        for replica in self._replicas:
            used = self._cpu_seconds[replica] = replica.cpu_seconds()
            if elapsed >= _SHORTEST_PEAK:
                self._peak_cores = max(self._peak_cores, (used - before.get(replica, 0.0)) / elapsed)
            self.mib_seconds += replica.memory() / MIB * elapsed
            self.replica_seconds += elapsed

    def take_peak_cores(self) -> float:
        peak, self._peak_cores = self._peak_cores, 0.0
        return peak


class Timeline:
    """Each row covers the second that ends at its `time_s`; levels are those at that instant."""

    def __init__(self, platform: Platform) -> None:
        self.columns: dict[str, list[float | None]] = defaultdict(list)
        self._platform = platform
        self._before: dict[str, float] = defaultdict(float)
        platform.world.traffic.recent = Histogram()

    def add_row(self) -> None:
        platform = self._platform
        world, replicas = platform.world, platform.proxies.census
        traffic = world.traffic
        latencies, traffic.recent = traffic.recent, Histogram()
        assert latencies is not None
        failures = self._rise("failures", int(traffic.failures))
        row = {
            "time_s": world.env.now,
            "sent": self._rise("sent", int(traffic.in_flight.arrivals)),
            "rps": latencies.count,
            "goodput": int(latencies.count) - failures,
            "failures": failures,
            "mean_ms": 1000 * latencies.total() / int(latencies.count) if latencies.count else None,
            "p50_ms": 1000 * latencies.percentile(0.5) if latencies.count else None,
            "p99_ms": 1000 * latencies.percentile(0.99) if latencies.count else None,
            "in_flight": traffic.in_flight.level,
            "queued": world.site.queued(),
            "proxy_replicas": len(platform.proxies.fleet.ready),
            "proxy_cpu_cores": self._rise("cpu", replicas.total("proxy_cpu")),
            "proxy_memory_mib": max((replica.memory() for replica in replicas.live), default=0.0) / MIB,
            "connections": sum(replica.transport.connections for replica in replicas.live),
            "dials": self._rise("dials", replicas.total("dials")),
            "pods": platform.functions.census.size.level,
            "ready_pods": platform.functions.census.ready,
            **platform.timeline_row(),
        }
        for name, value in row.items():
            self.columns[name].append(value if value is None else round(float(value), 6))

    def _rise(self, name: str, total: float) -> float:
        rise, self._before[name] = total - self._before[name], total
        return rise


def sample(platform: Platform, usage: Usage, timeline: Timeline | None) -> Steps:
    world = platform.world
    while True:
        yield world.env.timeout(1.0)
        if world.env.now > 2 * limits.SIMULATED_SECONDS + 1:  # the longest load and the longest gracefulStop
            raise InputError("the run had not ended after 62 simulated days; give it a duration", key="load")
        usage.read()
        if timeline:
            timeline.add_row()
