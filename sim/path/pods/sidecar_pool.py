"""The connections from a pod's sidecar to its application server."""

from typing import final

from librt.vecs import append, pop, vec

from sim.path.pods.servers.listener import Listener
from sim.path.pods.servers.socket import MAX_STREAMS, Socket


@final
class SidecarPool:
    """Its connections never close. Each stays with the process that accepted it."""

    def __init__(self, listener: Listener, multiplexed: bool) -> None:
        self._listener = listener
        self._multiplexed = multiplexed
        self._sockets = vec[Socket]()
        """The idle connections or, with HTTP/2, all of them."""

    def take(self) -> Socket:
        if self._multiplexed:
            return self._open_stream()
        if len(self._sockets) == 0:
            return self._dial()
        self._sockets, socket = pop(self._sockets)
        return socket

    def give_back(self, socket: Socket) -> None:
        if self._multiplexed:
            socket.streams -= 1
        else:
            self._sockets = append(self._sockets, socket)

    def _open_stream(self) -> Socket:
        for socket in self._sockets:
            if socket.streams < MAX_STREAMS:
                socket.streams += 1
                return socket
        socket = self._dial()
        socket.streams = 1
        self._sockets = append(self._sockets, socket)
        return socket

    def _dial(self) -> Socket:
        socket = Socket()
        self._listener.connect(socket)
        return socket
