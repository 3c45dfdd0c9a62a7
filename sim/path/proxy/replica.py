"""One process of the router, the activator or the ingress gateway."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast, final

from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.engine.streams import Streams
from sim.path.core.causes import PROXY_OUT_OF_MEMORY, PROXY_RESET
from sim.path.core.server import DEAD, Server
from sim.path.cpu.fifo import Cpu
from sim.path.pool.transport import Transport
from sim.path.site import Site
from sim.schema.proxy import Proxy

if TYPE_CHECKING:
    from sim.path.proxy.backend import Backend
    from sim.path.proxy.request import Request
    from sim.path.proxy.route import Route


@final
class ReplicaSpec:
    """The settings that all replicas share, as plain numbers. `role` is `proxy`, `gateway` or `free`."""

    def __init__(self, proxy: Proxy, streams: Streams, functions: int, role: str) -> None:
        memory = proxy.memory
        self.request_cost: Draws = streams.durations(f"{role}.cpu.perRequest", proxy.cpu.per_request)
        self.accept_cost: Draws = streams.durations(f"{role}.cpu.perAccept", proxy.cpu.per_accept)
        self.kib_cost: float = proxy.cpu.per_kib
        self.chunk_cost: float = proxy.cpu.per_chunk
        self.is_proxy = role == "proxy"
        """A pod can tell whether a request has come through the platform's own proxy."""
        self.replays = role != "gateway"
        """Whether a GET is sent again when its pooled connection proves dead. Envoy does not do that."""
        self.inbound_share: float = proxy.cpu.inbound_share
        self.max_requests: i64 = proxy.max_requests or 1 << 62
        self.release_on_disconnect: bool = proxy.release_on_disconnect
        self.idle_memory: float = memory.base + memory.per_function * functions
        self.request_memory: float = memory.per_request
        self.connection_memory: float = memory.per_connection
        self.memory_limit: float = memory.limit or float("inf")
        self.functions = functions


@final
class Replica(Server):
    def __init__(
        self,
        site: Site,
        index: i64,
        spec: ReplicaSpec,
        cpu: Cpu,
        transport: Transport,
        make_route: Callable[[Replica, Backend], Route],
        on_out_of_memory: Callable[[Any], object],
    ) -> None:
        super().__init__(site.clock, index)
        self.site = site
        self.spec = spec
        self.cpu = cpu
        self.transport = transport
        self.sheds_connections = False
        """Whether it still listens, but tells its clients to connect elsewhere."""
        self.out_of_memory = False
        self.memory_peak = 0.0
        self.routes: list[Route | None] = [None] * spec.functions
        self._make_route = make_route
        self._on_out_of_memory = on_out_of_memory

    def route(self, backend: Backend) -> Route:
        while backend.index >= len(self.routes):  # a revision that is newer than the replica's spec
            self.routes.append(None)
        route = self.routes[backend.index]
        if route is None:
            route = self._make_route(self, backend)
            self.routes[backend.index] = route
            backend.routes.append(route)
        return route

    def memory(self) -> float:
        spec = self.spec
        held = float(self.present) * spec.request_memory
        return spec.idle_memory + held + float(self.transport.connections) * spec.connection_memory

    def check_memory(self) -> None:
        memory = self.memory()
        if memory > self.memory_peak:
            self.memory_peak = memory
            if memory > self.spec.memory_limit and not self.out_of_memory:
                self.out_of_memory = True
                self.clock.hand_over(self._on_out_of_memory, self)

    def kill(self, silently: bool) -> None:
        self.state = DEAD
        self.transport.shut_down()
        self.cpu.shut_down()
        if self.present > 0:
            lost = [
                request
                for request in cast("list[Request]", self.site.requests)
                if request.held and request.replica is self
            ]
            # All leave their queues first, so that no freed slot goes to a request that is about to be lost.
            for request in lost:
                request.leave_queue()
            for request in lost:
                request.lose(PROXY_OUT_OF_MEMORY if self.out_of_memory else PROXY_RESET)
        for route in self.routes:
            if route is not None:
                route.backend.routes.remove(route)

    def stall(self, until: float) -> None:
        self.cpu.stall(until)

    def slow(self, factor: float) -> None:
        self.cpu.slow(factor)

    def cpu_seconds(self) -> float:
        return self.cpu.used_seconds()
