"""One attempt's way from the client through the proxy and back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from sim.engine.task import WaitQueue
from sim.path.core.caller import Caller
from sim.path.core.causes import (
    POD_RESET,
    PROXY_QUEUE,
    PROXY_REFUSED,
    PROXY_REFUSED_AFTER_OOM,
    STALE_CONNECTION,
    Cause,
)
from sim.path.core.server import DRAINING, LISTENING, VANISHED
from sim.path.core.stages import ELSEWHERE, NETWORK, POD_DOWN
from sim.path.pods.visit import Visit, take_visit
from sim.path.pool.sender import Sender
from sim.path.proxy.request_deadline import RequestDeadline

if TYPE_CHECKING:
    from sim.engine.deadlines import Deadlines
    from sim.path.cpu.fifo import Cpu
    from sim.path.pool.upstream import Connection, Upstream
    from sim.path.proxy.backend import Backend
    from sim.path.proxy.replica import Replica
    from sim.path.proxy.route import Route, RouteState
    from sim.path.site import Site

# Before the proxy, or on a CPU: these cannot be cut short.
_ON_CLIENT_CPU: Final = 0
_TRAVELLING: Final = 1
_AT_INGRESS: Final = 2
_INBOUND: Final = 3
_COMPUTING: Final = 4
_OUTBOUND: Final = 5
# These can.
_HELD: Final = 6
_UPSTREAM: Final = 7
_RESET: Final = 8


@final
class Request(Sender):
    def __init__(self, site: Site, replica: Replica, backend: Backend) -> None:
        super().__init__(site.clock, site.stage_times)
        self.site = site
        self.replica = replica
        self.backend = backend
        self.route: Route | None = None
        """Set from `admit` to `release`."""
        self.route_state: RouteState | None = None
        self.cold = False
        """A route sets this if the request waits for a pod to start."""
        self.held = False
        self.upstream: Upstream | None = None
        self.connection: Connection | None = None
        self.client: Caller | None = None
        self._visit: Visit | None = None
        self.deadline: RequestDeadline | None = None
        self._failure: Cause | None = None
        self._step: i64 = _OUTBOUND
        self._connecting = False
        self._replayable = True
        self._cancelled = False
        self._reached_pod = False
        self._outbound_cost = 0.0

    # What a client does

    def send(
        self,
        client: Caller,
        replica: Replica,
        backend: Backend,
        connecting: bool,
        replayable: bool,
        cpu: Cpu | None,
        cost: float,
    ) -> None:
        self.client = client
        self.replica = replica
        self.backend = backend
        self.counted = client.counted
        self.cold = False
        self._connecting = connecting
        self._replayable = replayable
        self._cancelled = False
        if cpu is None:
            self._travel()
        else:
            self._step = _ON_CLIENT_CPU
            cpu.run(self, cost)

    def abandon(self) -> None:
        """The client has hung up."""
        self.client = None
        self.stop_counting()
        if self.replica.spec.release_on_disconnect:
            self._cancel()
        elif self._visit is not None:
            self._visit.stop_counting()

    def orphan(self) -> None:
        """The client waits on, but nobody waits for the client."""
        self.stop_counting()
        if self._visit is not None:
            self._visit.stop_counting()

    # What a route does

    def forward(self, upstream: Upstream, dial_timeout: float) -> None:
        """Sends it to the host, on a pooled or a new connection."""
        self._step = _UPSTREAM
        self.upstream = upstream
        self.dial_timeout = dial_timeout
        upstream.acquire(self)

    def hold(self, stage: i64, queue: WaitQueue | None = None) -> None:
        """Keeps it waiting. If it is cancelled or fails it leaves the queue by itself."""
        self._step = _HELD
        self.enter(stage)
        if queue is not None:
            queue.push(self)

    def pause(self, delay: float, stage: i64) -> None:
        """Calls the route's `resume` after the delay."""
        self.hold(stage)
        self.clock.after(delay, self)

    def compute(self, cpu: Cpu, cost: float) -> None:
        """Calls the route's `resume` once the CPU has done the work."""
        self._step = _COMPUTING
        cpu.run(self, cost)

    def fail(self, cause: Cause) -> None:
        """Answers with an error, from wherever it is. The route's `release` follows in a later event."""
        if self._step == _OUTBOUND:
            return
        self._failure = cause
        if self._step != _COMPUTING:
            self._withdraw()
            self._respond()

    def set_deadline(self, deadlines: Deadlines) -> None:
        """Calls the route's `timed_out` unless it is answered by then. Replaces an earlier deadline."""
        deadline = self.deadline
        if deadline is None:
            deadline = self.deadline = RequestDeadline(self)
        deadline.dequeue()
        deadlines.add(deadline)

    def clear_deadline(self) -> None:
        deadline = self.deadline
        if deadline is not None:
            deadline.dequeue()

    # What the pool, the pod and the replica do

    def send_on(self, connection: Connection) -> None:
        self.connection = connection
        self.enter(ELSEWHERE)
        visit = take_visit(self.site, connection.pod)
        self._visit = visit
        visit.start(
            self, connection.pod, connection, self.replica.is_bypass, connection.reused, connection.last_used
        )

    def dialled(self) -> None:
        self.replica.check_memory()

    def is_awaited(self) -> bool:
        client = self.client
        return client is not None and not client.is_orphan

    def dial_failed(self, cause: Cause) -> None:
        self.leave_queue()
        route = self.route
        assert route is not None
        route.dial_failed(self, cause)

    def answered(self, failure: Cause | None, cold: bool) -> None:
        self._visit = None
        self._failure = failure
        if failure is not None:
            self._step = _RESET  # through the clock, or a long queue of instant rejections would nest
            self.clock.after(0.0, self)
        else:
            self._respond()

    def upstream_lost(self, reached_pod: bool) -> None:
        """The pod closed the connection without an answer, or vanished."""
        connection = self.connection
        assert connection is not None
        self._visit = None
        self._reached_pod = reached_pod
        self.enter(POD_DOWN)
        if connection.pod.state != VANISHED:
            self._step = _RESET
            self.clock.after(0.0, self)

    def leave_queue(self) -> None:
        """Leaves the route's queue or the pool's, but never a CPU's."""
        if self._step < _HELD:
            return
        self.dequeue()
        dial = self.dial
        if dial is not None:
            self.dial = None
            dial.disown()

    def lose(self, cause: Cause) -> None:
        """Its replica has died."""
        client = self.client
        self.client = None
        self.stop_counting()
        self._cancel()
        if client is not None:
            client.answered(cause, False)

    def fire(self) -> None:
        step = self._step
        if step == _TRAVELLING:
            ingress = self.site.ingress
            if ingress is None or not self.replica.is_behind_ingress:
                self._arrive()
            else:
                self._step = _AT_INGRESS
                ingress.run(self, self.site.ingress_time.next())
        elif step == _INBOUND:
            self._admit()
        elif step == _OUTBOUND:
            self._finish()
        elif step == _ON_CLIENT_CPU:
            self._travel()
        elif step == _AT_INGRESS:
            self._arrive()
        elif step == _RESET:
            self._read_failure()
        else:
            self._resume()

    def _travel(self) -> None:
        trip = self.site.client_rtt.next()
        if self._connecting:
            handshake = self.site.client_rtt.next()
            trip += handshake
            if self.counted:
                self.site.connect_seconds += handshake
        self._step = _TRAVELLING
        self.enter(NETWORK)
        self.clock.after(trip, self)

    def _arrive(self) -> None:
        replica = self.replica
        spec = replica.spec
        if replica.state != LISTENING:
            client = self._recycle()
            if client is not None:
                client.turned_away(
                    PROXY_REFUSED_AFTER_OOM if replica.out_of_memory else PROXY_REFUSED,
                    not self._connecting and replica.state == DRAINING,
                )
            return
        self.held = True
        replica.request_started(self.counted)
        replica.check_memory()
        if replica.present > spec.max_requests:
            self._failure = PROXY_QUEUE
        cost = spec.request_cost.next()
        inbound = cost * spec.inbound_share
        self._outbound_cost = cost - inbound
        if self._connecting:
            inbound += spec.accept_cost.next()
        self._step = _INBOUND
        if inbound > 0.0 or replica.cpu.frozen:
            replica.cpu.run(self, inbound)
        else:
            self._admit()

    def _admit(self) -> None:
        if self._cancelled:
            self._finish()
        elif self._failure is not None:
            self._respond()
        else:
            route = self.replica.route(self.backend)
            self.route = route
            self._step = _HELD
            route.admit(self)

    def _resume(self) -> None:
        route = self.route
        assert route is not None
        self._step = _HELD
        if self._cancelled:
            self._finish()
        elif self._failure is not None:
            self._respond()
        else:
            route.resume(self)

    def _read_failure(self) -> None:
        connection = self.connection
        route = self.route
        assert connection is not None and route is not None
        if self._failure is not None:
            self._respond()
            return
        self.connection = None
        connection.upstream.close(False)
        if connection.reused and self._replayable:
            self.forward(connection.upstream, self.dial_timeout)
        else:
            route.connection_lost(self, POD_RESET if self._reached_pod else STALE_CONNECTION)

    def _respond(self) -> None:
        self.clear_deadline()
        self._step = _OUTBOUND
        cpu = self.replica.cpu
        if self._outbound_cost > 0.0 or cpu.frozen:
            cpu.run(self, self._outbound_cost)
        elif self._failure is None:
            self._finish()
        else:
            self.clock.after(0.0, self)

    def _cancel(self) -> None:
        self._cancelled = True
        self.clear_deadline()
        if self._step >= _HELD:
            self._withdraw()
            self._finish()

    def _withdraw(self) -> None:
        """Stops whatever it is waiting for. Cancelling a request closes the connection that it was using."""
        self.clock.cancel(self)
        self.leave_queue()
        visit = self._visit
        if visit is not None:
            self._visit = None
            visit.abandon()
        connection = self.connection
        if connection is not None:
            self.connection = None
            connection.upstream.close(True)

    def _finish(self) -> None:
        """The connection and the route's slot are held until now, when the proxy has had CPU to read."""
        connection = self.connection
        if connection is not None:
            self.connection = None
            connection.upstream.release(connection)
        route = self.route
        if route is not None:
            self.route = None
            route.release(self)
            self.upstream = None
        self.held = False
        self.replica.request_finished()
        failure = self._failure
        self._failure = None
        client = self._recycle()
        if client is not None:
            client.answered(failure, self.cold)

    def _recycle(self) -> Caller | None:
        client = self.client
        self.client = None
        self.enter(ELSEWHERE)
        self.site.spare_requests.append(self)
        return client
