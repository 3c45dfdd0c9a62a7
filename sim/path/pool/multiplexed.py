"""The pool's rules for an HTTP/2 host (golang.org/x/net/http2/client_conn_pool.go and transport.go)."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast, final

from mypy_extensions import i64

from sim.engine.task import WaitQueue
from sim.path.core.causes import Cause
from sim.path.core.server import DEAD
from sim.path.core.stages import DIAL
from sim.path.pods.pod import Endpoints, Pod
from sim.path.pods.servers.socket import MAX_STREAMS
from sim.path.pool.ports import PortRange
from sim.path.pool.sender import Sender
from sim.path.pool.upstream import Connection, Upstream

if TYPE_CHECKING:
    from sim.path.pool.transport import Transport


@final
class MultiplexedUpstream(Upstream):
    """Requests are streams on shared connections, which no idle limit or timeout of the proxy closes."""

    def __init__(
        self, transport: Transport, backend: Endpoints, pod: Pod | None, ports: PortRange | None
    ) -> None:
        super().__init__(transport, backend, pod, ports)
        self._open: list[Connection] = []
        """Connections that take new streams, oldest first. Any other closes with its last stream."""
        self._is_dialling = False

    def idle_count(self) -> i64:
        return len([connection for connection in self._open if connection.streams == 0])

    def acquire(self, request: Sender) -> None:
        """Sends the request on the oldest connection with a free stream. It never waits for a stream."""
        index: i64 = 0
        while index < len(self._open):
            connection = self._open[index]
            if connection.streams == 0 and connection.pod.has_closed(connection.last_used):
                self._retire(connection)
            elif connection.streams < MAX_STREAMS:
                connection.reused = True
                self._open_stream(request, connection)
                return
            else:
                index += 1
        request.enter(DIAL)
        self.waiting.push(request)
        self._dial_for_waiters()

    def connected(self, pod: Pod, request: Sender | None) -> None:
        self._is_dialling = False
        connection = self.open_connection(pod)
        self._open.append(connection)
        if request is not None:
            request.dialled()
        while self.waiting.length > 0 and connection.streams < MAX_STREAMS:
            self._open_stream(cast(Sender, self.waiting.pop()), connection)
        self._dial_for_waiters()

    def dial_failed(self, request: Sender | None, cause: Cause) -> None:
        """All who wait share the failure."""
        self._is_dialling = False
        self.free_permit()
        failed = self.waiting
        self.waiting = WaitQueue()
        while failed.length > 0:
            cast(Sender, failed.pop()).dial_failed(cause)

    def release(self, connection: Connection, was_used: bool = True) -> None:
        connection.streams -= 1
        connection.last_used = self.clock.now
        if connection.streams == 0 and connection not in self._open:
            self.close(False)

    def cancel(self, connection: Connection) -> None:
        """Only the stream is reset."""
        self.release(connection)

    def lose(self, connection: Connection, reached_pod: bool) -> bool:
        """Only a stream beyond the server's GOAWAY is sent again."""
        if connection in self._open:
            self._retire(connection)
        self.release(connection)
        return connection.reused and not reached_pod and connection.pod.state < DEAD

    def drop_idle_to(self, pod: Pod) -> None:
        for connection in [connection for connection in self._open if connection.pod is pod]:
            self._retire(connection)

    def _open_stream(self, request: Sender, connection: Connection) -> None:
        if connection.streams > 0:
            connection.last_used = self.clock.now
        connection.streams += 1
        request.send_on(connection)

    def _retire(self, connection: Connection) -> None:
        self._open.remove(connection)
        if connection.streams == 0:
            self.close(False)

    def _dial_for_waiters(self) -> None:
        """At most one dial to a host is under way."""
        if self.waiting.length > 0 and not self._is_dialling:
            self._is_dialling = True
            self.start_dial(self.prepare_dial(cast(Sender, self.waiting.first)))
