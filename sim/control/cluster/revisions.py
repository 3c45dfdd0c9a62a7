"""The pods of one revision of a function: how they are made, counted, and killed for their memory."""

from collections.abc import Callable
from functools import partial

from sim.control.cluster.fleet import Fleet
from sim.control.cluster.template import Template
from sim.control.core.world import World, is_used
from sim.engine.draws import Draws
from sim.engine.gauge import Gauge
from sim.path.pods.memory import ContainerMemory, MemorySpec
from sim.path.pods.pod import Pod, PodSpec
from sim.path.proxy.backend import Backend
from sim.schema.revisions import Revision
from sim.schema.units import MIB

_ONE_THREAD_EACH = ("node", "uvicorn", "gunicorn-threads")


class RevisionPods:
    """It covers all copies of the function. `gauges` and `terminating` count wider groups of pods as well."""

    def __init__(
        self, world: World, revision: Revision, gauges: tuple[Gauge, ...], terminating: Gauge
    ) -> None:
        self.revision = revision
        self.settings = settings = revision.settings
        self.key = key = f"function.{settings.name if revision.number == 1 else revision.name}"
        """The start of its random streams' names."""
        self.spec = PodSpec(settings, world.streams, key)
        self.size = Gauge(world.clock)
        self.terminating = Gauge(world.clock)
        containers = {"pod": settings.memory, "sidecar": settings.sidecar.memory}
        self.memory = {name: MemorySpec(world.clock, own) for name, own in containers.items() if own.is_used}
        """Of the containers that use any: the application's as `pod`, and the `sidecar`."""
        self._world = world
        self._gauges = (self.size, *gauges)
        self._terminating = (self.terminating, terminating)
        self._start_time = world.streams.durations(f"{key}.startTime", settings.start_time)
        self._sidecar_start_time = world.streams.durations(
            f"{key}.sidecar.startTime", settings.sidecar.start_time
        )
        self._uses_cpu, self._uses_sidecar_cpu = is_used(settings.cpu), is_used(settings.sidecar.cpu)

    def template(self, backend: Backend, fleet_of: Callable[[Backend], Fleet[Pod]]) -> Template[Pod]:
        settings = self.settings
        nodes, size = self._world.node_pools.place_for(settings)
        return Template(
            partial(self._spawn, backend, fleet_of),
            self._start_time,
            settings.termination,
            settings.rollout,
            nodes,
            self._gauges,
            self._terminating,
            size,
        )

    def _spawn(self, backend: Backend, fleet_of: Callable[[Backend], Fleet[Pod]], index: int) -> Pod:
        world, settings = self._world, self.settings
        server = settings.server
        has_one_thread = server is not None and server.processes == 1 and server.kind in _ONE_THREAD_EACH
        cpu = world.cpu("pods", settings.cpu, settings.host, has_one_thread) if self._uses_cpu else None
        sidecar_cpu = (
            world.cpu("sidecar", settings.sidecar.cpu, settings.host) if self._uses_sidecar_cpu else None
        )
        pod = Pod(world.site, index, backend, self.spec, cpu, sidecar_cpu)
        if spec := self.memory.get("pod"):
            kill = partial(self._kill, fleet_of(backend), pod, "pod", self._start_time)
            pod.memory = ContainerMemory(spec, kill)
        if spec := self.memory.get("sidecar"):
            kill = partial(self._kill, fleet_of(backend), pod, "sidecar", self._sidecar_start_time)
            pod.sidecar_memory = ContainerMemory(spec, kill)
        return pod

    def _kill(
        self, fleet: Fleet[Pod], pod: Pod, container: str, start_time: Draws, memory: ContainerMemory
    ) -> None:
        """Only that container restarts, but the pod loses all its requests with either."""
        lost = int(pod.present)
        if fleet.crash(pod, start_time):
            memory.spec.kills += 1
            self._world.note(
                f"{container}-memory",
                f"a {container} of {self.settings.name} passed its memory limit of "
                f"{memory.spec.limit / MIB:.0f} MiB and was killed, losing the pod's {lost:,} requests",
            )
