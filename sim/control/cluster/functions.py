"""The experiment's functions, each copy with its own fleet of pods."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sim.control.cluster.census import ServerTotals
from sim.control.cluster.fleet import Fleet
from sim.control.core.world import World, is_used
from sim.engine.gauge import Gauge
from sim.path.pods.pod import Pod, PodSpec
from sim.path.proxy.backend import Backend
from sim.path.proxy.entry import Entry
from sim.schema.function import Function


@dataclass(frozen=True, eq=False)
class Deployed:
    """One function, or one copy of it."""

    settings: Function
    spec: PodSpec
    backend: Backend
    fleet: Fleet[Pod]


class Functions:
    def __init__(self, world: World, entry: Entry) -> None:
        self._world = world
        self.census = ServerTotals[Pod](world.clock, {"pod_cpu": lambda pod: pod.cpu_seconds()})
        self.all: list[Deployed] = []
        """Indexed by `backend.index`."""
        self.by_name: dict[str, list[Deployed]] = {}
        self.sizes: dict[str, Gauge] = {}
        """Pods of each function, its copies together."""
        self.terminating: dict[str, Gauge] = {}
        """Pods of each function that are deleted, and still keep their requests on a node."""
        for settings in world.experiment.functions:
            self._deploy(settings, entry)

    def named(self, name: str | None) -> list[Deployed]:
        """The copies of one function, or of all."""
        return self.all if name is None else self.by_name[name]

    def _deploy(self, settings: Function, entry: Entry) -> None:
        world = self._world
        spec = PodSpec(settings, world.streams)
        start_time = world.streams.durations(f"function.{settings.name}.startTime", settings.start_time)
        self.sizes[settings.name] = Gauge(world.clock)
        gauges = (self.sizes[settings.name], self.census.size)
        terminating = self.terminating[settings.name] = Gauge(world.clock)
        spawn = self._spawner(settings, spec)
        copies = self.by_name[settings.name] = []
        for index in range(len(self.all), len(self.all) + settings.count):
            backend = Backend(index, entry)
            backend.multiplexed = settings.protocol == "h2c"
            own_spawn = partial(spawn, backend)
            fleet = Fleet(
                world,
                settings,
                start_time,
                own_spawn,
                backend.publish,
                self.census,
                world.nodes,
                gauges,
                (terminating,),
            )
            copies.append(Deployed(settings, spec, backend, fleet))
        self.all += copies

    def _spawner(self, settings: Function, spec: PodSpec) -> Callable[[Backend, int], Pod]:
        world, host, own, sidecar = self._world, settings.host, settings.cpu, settings.sidecar.cpu
        uses_own, uses_sidecar = is_used(own), is_used(sidecar)

        def spawn(backend: Backend, index: int) -> Pod:
            cpu = world.cpu("pods", own, host) if uses_own else None
            sidecar_cpu = world.cpu("sidecar", sidecar, host) if uses_sidecar else None
            return Pod(world.site, index, backend, spec, cpu, sidecar_cpu)

        return spawn
