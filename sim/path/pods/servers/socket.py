"""The application's end of a connection."""

from typing import Final

from mypy_extensions import i64

from sim.engine.task import Task, WaitQueue
from sim.path.pods.servers.process import Process

MAX_STREAMS: Final = 250
"""The requests that Go's HTTP/2 server takes at once on one connection."""


class Socket(Task):
    """The kernel completes a dial at once, so a request can be sent before any process has accepted it."""

    def __init__(self) -> None:
        super().__init__()
        self.process: Process | None = None
        """The process that accepted the connection, and serves all of its requests."""
        self.streams: i64 = 0
        """The requests on it, if it speaks HTTP/2."""
        self._unread: WaitQueue | None = None

    def hold(self, request: Task) -> None:
        """Keeps a request that has arrived before the connection was accepted, and fires it then."""
        unread = self._unread
        if unread is None:
            unread = self._unread = WaitQueue()
        unread.push(request)

    def accept(self, process: Process) -> None:
        self.process = process
        unread = self._unread
        while unread is not None and unread.length > 0:
            unread.pop().fire()
