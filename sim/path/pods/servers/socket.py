"""The application's end of a connection."""

from sim.engine.task import Task
from sim.path.core.job import Job
from sim.path.pods.servers.process import Process


class Socket(Task):
    """The kernel completes a dial at once, so a request can be sent before any process has accepted it."""

    def __init__(self) -> None:
        super().__init__()
        self.process: Process | None = None
        """The process that accepted the connection, and serves all of its requests."""
        self.unread: Job | None = None
        """A request that arrived before that."""

    def accept(self, process: Process) -> None:
        self.process = process
        unread = self.unread
        if unread is not None:
            self.unread = None
            unread.fire()
