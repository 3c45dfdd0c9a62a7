"""One attempt's way from its caller through one proxy or gateway, and back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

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
from sim.path.proxy.hang_up import LateHangUp
from sim.path.proxy.request_deadline import RequestDeadline
from sim.path.proxy.streaming import BodyCopier, StreamWatchdog, after_headers

if TYPE_CHECKING:
    from sim.engine.deadlines import Deadlines
    from sim.path.core.stream import Stream
    from sim.path.cpu.fifo import Cpu
    from sim.path.pool.upstream import Connection, Upstream
    from sim.path.proxy.backend import Backend
    from sim.path.proxy.forwarder import Forwarder
    from sim.path.proxy.gateway import Member
    from sim.path.proxy.replica import Replica
    from sim.path.proxy.route import Route, RouteState
    from sim.path.site import Site

# Before the proxy, or on a CPU: these cannot be cut short.
_ON_CLIENT_CPU: Final = 0
_TRAVELLING: Final = 1
_AT_FORWARDER: Final = 2
_INBOUND: Final = 3
_COMPUTING: Final = 4
_OUTBOUND: Final = 5
# These can.
_HELD: Final = 6
_UPSTREAM: Final = 7
_RESET: Final = 8

_JUST_AFTER: Final = 1e-6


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
        self.member: Member | None = None
        """At a gateway: where it goes, once that is chosen."""
        self.is_pending = False
        """At a gateway: whether it waits for a connection to its `member`."""
        self.copier: BodyCopier | None = None
        """Set from the first byte of a streamed response to the last."""
        self._watchdog: StreamWatchdog | None = None
        self._onward: Request | None = None
        self._forwarder: Forwarder | None = None
        self._failure: Cause | None = None
        self._step: i64 = _OUTBOUND
        self._connecting = False
        self._replayable = True
        self._cancelled = False
        self._body_is_unread = False
        self._hang_up: LateHangUp | None = None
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
        forwarder: Forwarder | None,
    ) -> None:
        self._begin(client, replica, backend, connecting, replayable)
        self._forwarder = forwarder
        if cpu is None:
            self._travel()
        else:
            self._step = _ON_CLIENT_CPU
            cpu.run(self, cost)

    def abandon(self) -> None:
        """The client has hung up."""
        self.client = None
        self.stop_counting()
        if not self.replica.spec.release_on_disconnect:
            if self._visit is not None:
                self._visit.stop_counting()
        elif self._body_is_unread:
            self._hang_up = LateHangUp(self)
        else:
            self._cancel()

    def orphan(self) -> None:
        """The client waits on, but nobody waits for the client."""
        self.stop_counting()
        if self._visit is not None:
            self._visit.stop_counting()
        if self._onward is not None:
            self._onward.orphan()

    # What a route does

    def forward(self, upstream: Upstream, dial_timeout: float) -> None:
        """Sends it to the host, on a pooled or a new connection."""
        self._step = _UPSTREAM
        self.upstream = upstream
        self.dial_timeout = dial_timeout
        upstream.acquire(self)

    def relay(self, replica: Replica, connecting: bool) -> None:
        """Sends it on to a replica of the proxy, as a request of its own."""
        self._step = _UPSTREAM
        self.enter(ELSEWHERE)
        onward = self._onward = take_request(self.site, replica, self.backend)
        onward._begin(self, replica, self.backend, connecting, self._replayable)
        onward._forwarder = None
        trip = self.site.pod_rtt.next()
        if connecting:
            trip += self.site.pod_rtt.next()
        if trip > 0.0:
            onward._travel_for(trip)
        else:
            onward._arrive()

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

    def watch_stream(self, ends_at: float, idle: float) -> None:
        """Calls the route's `stream_timed_out` at that time, or once nothing has come for `idle` seconds."""
        self._watchdog = StreamWatchdog(self, ends_at, idle)

    # What the pool, the pod and the replica do

    def send_on(self, connection: Connection) -> None:
        self.connection = connection
        if self._body_is_unread:
            self._body_is_unread = False
            if self._hang_up is not None:  # the close follows the request to the pod
                self.clock.after(self.site.pod_rtt.next() + _JUST_AFTER, self._hang_up)
        self.enter(ELSEWHERE)
        visit = take_visit(self.site, connection.pod)
        self._visit = visit
        bypassed = not self.replica.spec.is_proxy
        visit.start(self, connection.pod, connection, bypassed, connection.reused, connection.last_used)

    def dialled(self) -> None:
        self.replica.check_memory()

    def is_awaited(self) -> bool:
        client = self.client
        return client is not None and client.is_awaited()

    def dial_failed(self, cause: Cause) -> None:
        self.leave_queue()
        route = self.route
        assert route is not None
        route.dial_failed(self, cause)

    def first_byte(self, stream: Stream) -> None:
        route = self.route
        assert route is not None
        self.copier = BodyCopier(self, stream, self._outbound_cost)
        route.response_started(self)

    def turned_away(self, cause: Cause, crossed_close: bool) -> None:
        self.answered(cause, False)

    def answered(self, failure: Cause | None, cold: bool) -> None:
        self._visit = None
        self._onward = None
        if cold:
            self.cold = True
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

    def break_connection(self) -> None:
        """The connection to the pod is reset from outside. A request whose answer has come is not harmed."""
        visit = self._visit
        if visit is not None:
            visit.abandon()
            self.upstream_lost(True)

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
            forwarder = self._forwarder
            if forwarder is None:
                self._arrive()
            else:
                self._step = _AT_FORWARDER
                forwarder.carry(self)
        elif step == _INBOUND:
            self._admit()
        elif step == _OUTBOUND:
            self._finish()
        elif step == _ON_CLIENT_CPU:
            self._travel()
        elif step == _AT_FORWARDER:
            self._arrive()
        elif step == _RESET:
            self._read_failure()
        else:
            self._resume()

    def _begin(
        self, client: Caller, replica: Replica, backend: Backend, connecting: bool, replayable: bool
    ) -> None:
        self.client = client
        self.replica = replica
        self.backend = backend
        self.counted = client.counted
        self.body_kib = client.body_kib
        self.cold = False
        self._connecting = connecting
        self._replayable = replayable
        self._body_is_unread = not replayable and replica.spec.is_proxy and not backend.multiplexed
        self._cancelled = False

    def _travel(self) -> None:
        trip = self.site.client_rtt.next()
        if self._connecting:
            handshake = self.site.client_rtt.next()
            trip += handshake
            if self.counted:
                self.site.connect_seconds += handshake
        self._travel_for(trip)

    def _travel_for(self, trip: float) -> None:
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
        cost = spec.request_cost.next() + spec.kib_cost * self.body_kib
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
        failure = self._failure
        assert route is not None
        if failure is not None:
            if failure.answered:
                self._respond()
            else:
                route.connection_lost(self, failure)
            return
        assert connection is not None
        self.connection = None
        may_replay = connection.upstream.lose(connection, self._reached_pod)
        if may_replay and self._replayable and self.replica.spec.replays and self.copier is None:
            self.forward(connection.upstream, self.dial_timeout)
        else:
            route.connection_lost(self, POD_RESET if self._reached_pod else STALE_CONNECTION)

    def _respond(self) -> None:
        self._stop_timers()
        self._step = _OUTBOUND
        cpu = self.replica.cpu
        copier = self.copier
        if copier is not None:
            self.copier = None
            if self._failure is not None:
                self._failure = after_headers(self._failure)
            cpu.run(self, copier.stop())  # even at no cost, so that it stays behind its headers
        elif self._outbound_cost > 0.0 or cpu.frozen:
            cpu.run(self, self._outbound_cost)
        elif self._failure is None:
            self._finish()
        else:
            self.clock.after(0.0, self)

    def _cancel(self) -> None:
        self._cancelled = True
        self._stop_timers()
        if self.copier is not None:
            self.copier.stop()
            self.copier = None
        if self._step >= _HELD:
            self._withdraw()
            self._finish()

    def _stop_timers(self) -> None:
        self.clear_deadline()
        watchdog = self._watchdog
        if watchdog is not None:
            self._watchdog = None
            self.clock.cancel(watchdog)
        hang_up = self._hang_up
        if hang_up is not None:
            self._hang_up = None
            self.clock.cancel(hang_up)

    def _withdraw(self) -> None:
        """Stops whatever it is waiting for, and cancels what it has sent on."""
        self.clock.cancel(self)
        self.leave_queue()
        visit = self._visit
        if visit is not None:
            self._visit = None
            visit.abandon()
        onward = self._onward
        if onward is not None:
            self._onward = None
            onward.abandon()
        connection = self.connection
        if connection is not None:
            self.connection = None
            connection.upstream.cancel(connection)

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
        self._hang_up = None
        self.enter(ELSEWHERE)
        self.site.spare_requests.push(self)
        return client


def take_request(site: Site, replica: Replica, backend: Backend) -> Request:
    if site.spare_requests.length > 0:
        return cast(Request, site.spare_requests.pop())
    site.requests.append(Request(site, replica, backend))
    return cast(Request, site.requests[-1])
