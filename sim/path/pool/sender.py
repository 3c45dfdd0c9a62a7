"""Base class for a caller that takes its connections from a pool."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sim.engine.clock import Clock
from sim.path.core.caller import Caller
from sim.path.core.causes import Cause
from sim.path.core.job import StageTimes

if TYPE_CHECKING:
    from sim.path.pool.dial import Dial
    from sim.path.pool.upstream import Connection


class Sender(Caller):
    def __init__(self, clock: Clock, stage_times: StageTimes) -> None:
        super().__init__(clock, stage_times)
        self.dial: Dial | None = None
        self.dial_timeout = 0.0

    def send_on(self, connection: Connection) -> None:
        """Sends the request on a connection that is now its own."""
        raise NotImplementedError

    def dialled(self) -> None:
        """The dial that this sender started has opened a connection."""
        raise NotImplementedError

    def dial_failed(self, cause: Cause) -> None:
        raise NotImplementedError

    def leave_queue(self) -> None:
        """Stops waiting for a connection."""
        raise NotImplementedError
