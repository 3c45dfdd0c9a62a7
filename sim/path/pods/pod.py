"""A function's pod: a sidecar's breaker in front of the application's workers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.engine.gauge import Gauge
from sim.engine.streams import Streams
from sim.engine.task import WaitQueue
from sim.path.core.server import DEAD, VANISHED, Server
from sim.path.cpu.fifo import Cpu
from sim.path.pods.batcher import Batcher, BatchSpec
from sim.path.pods.callee import Callee
from sim.path.pods.memory import ContainerMemory
from sim.path.pods.servers.listener import NO_LIMIT, Listener, ServerSpec
from sim.path.pods.servers.socket import Socket
from sim.path.pods.sidecar_pool import SidecarPool
from sim.path.pods.streaming import StreamPace, StreamSpec
from sim.path.site import Site
from sim.schema.function import Function

if TYPE_CHECKING:
    from sim.path.pods.visit import Visit


class Endpoints:
    """The pods of one function, or of one copy of it, as Kubernetes lists them."""

    def __init__(self, index: i64) -> None:
        self.index = index
        self.endpoints: list[Pod] = []
        """The pods that callers believe to be ready, oldest first."""
        self.arrivals: i64 = 0
        self.dialled_as_service = False
        self.multiplexed = False
        """Whether the function speaks HTTP/2."""


class Peer:
    """A connection pool that has dialled a pod, and must hear when the pod closes its connections."""

    def drop_idle_to(self, pod: Pod) -> None:
        raise NotImplementedError

    def forget(self, pod: Pod) -> None:
        raise NotImplementedError


@final
class PodSpec:
    """The settings that all pods of a revision and its copies share, as plain numbers."""

    def __init__(self, function: Function, streams: Streams, name: str) -> None:
        """`name` is the start of its random streams' names."""
        self.settings = function
        batch = function.batch
        self.batch = None if batch is None else BatchSpec(batch)
        self.callees = vec[Callee]()
        """One for each of the function's `calls`."""
        self.service_time: Draws = streams.durations(f"{name}.serviceTime", function.service_time)
        self.overhead: Draws = streams.durations(f"{name}.overhead", function.overhead)
        self.cpu_cost: Draws = streams.durations(f"{name}.cpu", function.cpu.per_request)
        self.sidecar_cost: Draws = streams.durations(f"{name}.sidecar", function.sidecar.cpu.per_request)
        self.cpu_per_kib: float = function.cpu.per_kib
        self.sidecar_per_kib: float = function.sidecar.cpu.per_kib
        self.stream = StreamSpec(function.stream, streams, f"{name}.stream") if function.stream else None
        waiting = function.service_time.mean + function.overhead.mean + (batch.per_item if batch else 0.0)
        self.waits: bool = waiting > 0 or len(function.calls) > 0
        """Whether a request gives up its thread between reading and responding."""
        self.inbound_share: float = function.cpu.inbound_share
        self.server = ServerSpec(function, streams.uniform(f"{name}.server"))
        self.queue: i64 = NO_LIMIT if function.queue is None else function.queue
        self.cancel_queued: bool = function.cancel_queued and batch is None
        sidecar_cost = function.sidecar.cpu.per_request.mean + self.sidecar_per_kib
        self.has_sidecar: bool = sidecar_cost > 0 or batch is not None
        """If so, callers are connected to the sidecar, which has connections of its own to the server."""
        self.closes_connections = self.server.kind == "gunicorn-sync" and not self.has_sidecar
        is_servers_own = "keep_alive_timeout" not in function.model_fields_set
        timeout = None if self.has_sidecar and is_servers_own else function.keep_alive_timeout
        self.keep_alive_timeout: float = timeout or float("inf")
        self.breaker_slots: i64 = 0
        """Requests that the sidecar lets through at once; 0 for no breaker. A platform sets it."""
        self.breaker_queue: i64 = 0
        self.served: i64 = 0
        """The requests that its pods have served so far."""

    def set_callees(self, callees: list[Callee]) -> None:
        self.callees = vec[Callee](callees)


@final
class Pod(Server):
    def __init__(
        self,
        site: Site,
        index: i64,
        backend: Endpoints,
        spec: PodSpec,
        cpu: Cpu | None,
        sidecar_cpu: Cpu | None,
    ) -> None:
        super().__init__(site.clock, index)
        self.site = site
        self.backend = backend
        self.spec = spec
        self.cpu = cpu
        self.sidecar_cpu = sidecar_cpu
        self.memory: ContainerMemory | None = None
        self.sidecar_memory: ContainerMemory | None = None
        batch = spec.batch
        self.batcher = None if batch is None else Batcher(site.clock, batch)
        self.breaker_taken: i64 = 0
        self.breaker_queue = WaitQueue()
        self.listener = Listener(spec.server, cpu)
        self.sidecar_pool = SidecarPool(self.listener, backend.multiplexed)
        self.streams = None if spec.stream is None else StreamPace(site.clock, spec.stream)
        self.bypassed = Gauge(site.clock)
        """Requests present that did not come through the proxy."""
        self.callers: dict[Peer, None] = {}
        self.backend_arrivals_before = backend.arrivals
        self.slowness = 1.0
        self.stalled_until = 0.0
        self.stalled_seconds = 0.0

    def connect(self, socket: Socket) -> None:
        """A caller's dial has succeeded."""
        if not self.spec.has_sidecar:
            self.listener.connect(socket)

    def has_closed(self, last_used: float) -> bool:
        """Whether the pod's idle timeout has by now closed a connection that was last used at this time."""
        return self.clock.now - last_used > self.spec.keep_alive_timeout and self.state != VANISHED

    def backlog_is_full(self) -> bool:
        return not self.spec.has_sidecar and self.listener.backlog_is_full()

    def stop_listening(self, on_drained: Callable[[Any], object]) -> None:
        super().stop_listening(on_drained)
        self._close_idle_connections()

    def kill(self, silently: bool) -> None:
        self.state = VANISHED if silently else DEAD
        for cpu in self._cpus():
            cpu.shut_down()
        if self.present > 0:
            lost = [
                visit
                for visit in cast("list[Visit]", self.site.visits)
                if visit.pod is self and visit.arrived
            ]
            for visit in lost:
                visit.leave_queue()
            for visit in lost:
                visit.lose()
        if not silently:
            self._close_idle_connections()
            for upstream in self.callers:
                upstream.forget(self)

    def stall(self, until: float) -> None:
        self.stalled_seconds += max(0.0, until - max(self.clock.now, self.stalled_until))
        self.stalled_until = max(until, self.stalled_until)
        for cpu in self._cpus():
            cpu.stall(until)
        if self.streams is not None:
            self.streams.stall(until)

    def slow(self, factor: float) -> None:
        self.slowness *= factor
        if self.cpu is not None:
            self.cpu.slow(factor)
        if self.streams is not None:
            self.streams.slow(factor)

    def cpu_seconds(self) -> float:
        return sum([cpu.used_seconds() for cpu in self._cpus()], 0.0)

    def _cpus(self) -> list[Cpu]:
        return [cpu for cpu in (self.cpu, self.sidecar_cpu) if cpu is not None]

    def _close_idle_connections(self) -> None:
        for upstream in list(self.callers):
            upstream.drop_idle_to(self)
