"""The pool's rules for one host: `getConn` and `tryPutIdleConn` in Go's net/http/transport.go."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from sim.engine.task import Line, Task
from sim.path.dial import Dial
from sim.path.ports import PortRange
from sim.path.request import Request
from sim.path.server import LISTENING
from sim.path.stages import DIAL, MAX_CONNS

if TYPE_CHECKING:
    from sim.path.backend import Backend
    from sim.path.pod import Pod
    from sim.path.transport import Transport


@final
class Connection(Task):
    def __init__(self, upstream: Upstream, pod: Pod) -> None:
        super().__init__()
        self.upstream = upstream
        self.pod = pod
        self.reused = False
        self.last_used = pod.clock.now

    def expire(self) -> None:
        """It is the longest idle of all, and so at the bottom of its host's stack."""
        self.upstream.drop_bottom(True)

    def preload(self) -> i64:
        return i64(self.behind is None) ^ i64(self.last_used > 0.0)


@final
class Upstream:
    """One host as one replica sees it: a pod's address or, with no `pod`, the function's Service."""

    def __init__(
        self, transport: Transport, backend: Backend, pod: Pod | None, ports: PortRange | None
    ) -> None:
        # What every request reads comes first, to share the processor's cache lines.
        self.in_flight: i64 = 0
        """For the route's own use."""
        self.pod = pod
        self._top: Connection | None = None
        """The idle connection parked last, until it is taken. Most of many hosts need no other."""
        self._waiting: Line | None = None
        self.transport = transport
        self.spec = transport.spec
        self.clock = transport.site.clock
        self._below = vec[Connection]()
        """The other idle connections, longest idle first."""
        self.backend = backend
        self.ports = ports
        self.permits: i64 = 0
        """Connections that are being dialled, busy or idle."""
        self._closes: i64 = 0
        self._unstarted_dials: Line | None = None

    def idle_count(self) -> i64:
        return len(self._below) + i64(self._top is not None)

    def preload(self) -> i64:
        """For `acquire` and the visit that follows."""
        total: i64 = len(self._below)
        if self.pod is not None:
            total ^= self.pod.preload()
        if self._top is not None:
            total ^= self._top.preload() ^ self._top.preload_neighbours()
        return total

    def acquire(self, request: Request) -> None:
        """Sends the request on the connection parked last, or on the first to be dialled or released."""
        while self.idle_count() > 0:
            connection = self._top
            self._top = None
            if connection is None:
                self._below, connection = pop(self._below)
            connection.leave_line()
            if not connection.pod.has_closed(connection):
                request.send_on(connection)
                return
            self.close(False)
        self._waiting = _joined(self._waiting, request)
        spare = self.transport.spare_dials
        dial = spare.pop() if len(spare) > 0 else Dial(self)
        dial.prepare(self, request)
        if self.permits < self.spec.max_per_host:
            request.enter(DIAL)
            self._start(dial)
        else:
            request.enter(MAX_CONNS)
            self._unstarted_dials = _joined(self._unstarted_dials, dial)

    def connected(self, pod: Pod, request: Request | None) -> None:
        """A dial has succeeded. `request` is the one that asked for it, if that still waits."""
        transport = self.transport
        transport.connections += 1
        if transport.connections > transport.connections_peak:
            transport.connections_peak = transport.connections
        if self.pod is None:
            pod.callers[self] = None
        connection = Connection(self, pod)
        if request is None:
            self.release(connection)
        else:
            request.replica.check_memory()
            request.leave_queue()
            request.send_on(connection)

    def release(self, connection: Connection) -> None:
        """The response has been read: the oldest waiter gets the connection, or it is parked or closed."""
        spec = self.spec
        connection.reused = True
        connection.last_used = self.clock.now
        waiting = self._waiting
        if not spec.keep_alive:
            ports = self.ports
            self.close(ports is not None and ports.wins_close_race())
        elif connection.pod.state != LISTENING:
            self.close(False)
        elif spec.max_idle_per_host < 0 or not self.transport.alive:
            self.close(True)
        elif waiting is not None and waiting.length > 0:
            request = cast(Request, waiting.first)
            request.leave_queue()
            request.send_on(connection)
        elif self.idle_count() >= spec.max_idle_per_host and not self._drop_closed_bottom():
            self.close(True)
        else:
            self._waiting = None  # it is empty, and not worth a read next time
            self._put_top_below()
            self._top = connection
            self.transport.park(connection)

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
        if unstarted is not None and unstarted.length > 0:
            dial = cast(Dial, unstarted.pop())
            request = dial.request
            assert request is not None
            request.enter(DIAL)
            self._start(dial)

    def drop_idle_to(self, pod: Pod) -> None:
        """The pod has closed its end."""
        self._put_top_below()
        idle = self._below
        closed = [connection for connection in idle if connection.pod is pod]
        self._below = vec[Connection]([connection for connection in idle if connection.pod is not pod])
        for connection in closed:
            connection.leave_line()
            self.close(False)

    def drop_bottom(self, closed_first: bool) -> None:
        """Closes the connection that has been idle longest."""
        self._bottom().leave_line()
        if len(self._below) > 0:
            self._below, _ = pop(self._below, 0)
        else:
            self._top = None
        self.close(closed_first)

    def _bottom(self) -> Connection:
        return self._below[0] if len(self._below) > 0 else cast(Connection, self._top)

    def _put_top_below(self) -> None:
        top = self._top
        if top is not None:
            self._top = None
            self._below = append(self._below, top)

    def _start(self, dial: Dial) -> None:
        self.permits += 1
        self.transport.dials += 1
        dial.start()

    def _drop_closed_bottom(self) -> bool:
        """A pod's own idle timeout is noticed only here and in `acquire`, which saves a timer for each."""
        connection = self._bottom()
        if not connection.pod.has_closed(connection):
            return False
        self.drop_bottom(False)
        return True


def _joined(line: Line | None, task: Task) -> Line:
    if line is None:
        line = Line()
    line.push(task)
    return line
