"""The pool's rules for one host: `getConn` and `tryPutIdleConn` in Go's net/http/transport.go."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from sim.engine.task import WaitQueue
from sim.path.core.causes import Cause
from sim.path.core.server import LISTENING
from sim.path.core.stages import DIAL, MAX_CONNS
from sim.path.pods.pod import Endpoints, Peer, Pod
from sim.path.pods.servers.socket import Socket
from sim.path.pool.dial import Dial
from sim.path.pool.ports import PortRange
from sim.path.pool.sender import Sender

if TYPE_CHECKING:
    from sim.path.pool.transport import Transport


@final
class Connection(Socket):
    def __init__(self, upstream: Upstream, pod: Pod) -> None:
        super().__init__()
        self.upstream = upstream
        self.pod = pod
        self.reused = False
        self.opened_at = pod.clock.now
        self.last_used = pod.clock.now

    def expire(self) -> None:
        """It is the longest idle of all, and so at the bottom of its host's stack."""
        self.upstream.drop_bottom(True)


class Upstream(Peer):
    """One host as one replica sees it: a pod's address or, with no `pod`, the function's Service."""

    def __init__(
        self, transport: Transport, backend: Endpoints, pod: Pod | None, ports: PortRange | None
    ) -> None:
        self.in_flight: i64 = 0
        """For the route's own use."""
        self.pod = pod
        self.waiting = WaitQueue()
        self.transport = transport
        self.spec = transport.spec
        self.clock = transport.site.clock
        self._idle = vec[Connection]()
        """Idle connections, longest idle first."""
        self.backend = backend
        self.ports = ports
        self.permits: i64 = 0
        """Connections that are being dialled, busy or idle."""
        self._closes: i64 = 0
        self._unstarted_dials = WaitQueue()

    def idle_count(self) -> i64:
        return len(self._idle)

    def acquire(self, request: Sender) -> None:
        """Sends the request on the connection parked last, or on the first to be dialled or released."""
        while self.idle_count() > 0:
            self._idle, connection = pop(self._idle)
            connection.dequeue()
            if not connection.pod.has_closed(connection.last_used):
                request.send_on(connection)
                return
            self.close(False)
        self.waiting.push(request)
        dial = self.prepare_dial(request)
        if self.permits < self.spec.max_per_host:
            request.enter(DIAL)
            self.start_dial(dial)
        else:
            request.enter(MAX_CONNS)
            self._unstarted_dials.push(dial)

    def connected(self, pod: Pod, request: Sender | None) -> None:
        """A dial has succeeded. `request` is the one that asked for it, if that still waits."""
        connection = self.open_connection(pod)
        if request is None:
            self.release(connection, False)
        else:
            request.dialled()
            request.leave_queue()
            request.send_on(connection)

    def dial_failed(self, request: Sender | None, cause: Cause) -> None:
        self.free_permit()
        if request is not None:
            request.dial_failed(cause)

    def release(self, connection: Connection, was_used: bool = True) -> None:
        """The response has been read: the oldest waiter gets the connection, or it is parked or closed."""
        spec = self.spec
        connection.reused = True
        connection.last_used = self.clock.now
        waiting = self.waiting
        if not spec.keep_alive:
            ports = self.ports
            self.close(ports is not None and ports.wins_close_race())
        elif connection.pod.state != LISTENING or (was_used and connection.pod.spec.closes_connections):
            self.close(False)
        elif spec.max_idle_per_host < 0 or not self.transport.alive:
            self.close(True)
        elif waiting.length > 0:
            request = cast(Sender, waiting.first)
            request.leave_queue()
            request.send_on(connection)
        elif self.idle_count() >= spec.max_idle_per_host and not self._drop_closed_bottom():
            self.close(True)
        else:
            self._idle = append(self._idle, connection)
            self.transport.park(connection)

    def cancel(self, connection: Connection) -> None:
        """The request on the connection has been cancelled, which closes it."""
        self.close(True)

    def lose(self, connection: Connection, reached_pod: bool) -> bool:
        """The pod has closed the connection under a request. Returns whether Go would send a GET again."""
        self.close(False)
        return connection.reused

    def close(self, closed_first: bool) -> None:
        """Closes a connection that is not idle. The side that closes first holds the port in TIME_WAIT."""
        self.transport.connections -= 1
        if closed_first:
            self._closes += 1
            self.transport.most_closes = max(self.transport.most_closes, self._closes)
        ports = self.ports
        if ports is not None:
            ports.give_back(self.clock.now, closed_first)
        self.free_permit()

    def free_permit(self) -> None:
        self.permits -= 1
        unstarted = self._unstarted_dials
        if unstarted.length > 0:
            dial = cast(Dial, unstarted.pop())
            request = dial.request
            assert request is not None
            request.enter(DIAL)
            self.start_dial(dial)

    def drop_idle_to(self, pod: Pod) -> None:
        """The pod has closed its end."""
        idle = self._idle
        closed = [connection for connection in idle if connection.pod is pod]
        self._idle = vec[Connection]([connection for connection in idle if connection.pod is not pod])
        for connection in closed:
            connection.dequeue()
            self.close(False)

    def forget(self, pod: Pod) -> None:
        self.transport.upstreams.pop(pod, None)

    def drop_bottom(self, closed_first: bool) -> None:
        """Closes the connection that has been idle longest."""
        self._idle, connection = pop(self._idle, 0)
        connection.dequeue()
        self.close(closed_first)

    def open_connection(self, pod: Pod) -> Connection:
        transport = self.transport
        transport.connections += 1
        if transport.connections > transport.connections_peak:
            transport.connections_peak = transport.connections
        if self.pod is None:
            pod.callers[self] = None
        connection = Connection(self, pod)
        pod.connect(connection)
        return connection

    def prepare_dial(self, request: Sender) -> Dial:
        spare = self.transport.spare_dials
        dial = spare.pop() if len(spare) > 0 else Dial(self)
        dial.prepare(self, request)
        return dial

    def start_dial(self, dial: Dial) -> None:
        self.permits += 1
        self.transport.dials += 1
        dial.start()

    def _drop_closed_bottom(self) -> bool:
        """A pod's own idle timeout is noticed only here and in `acquire`, which saves a timer for each."""
        connection = self._idle[0]
        if not connection.pod.has_closed(connection.last_used):
            return False
        self.drop_bottom(False)
        return True
