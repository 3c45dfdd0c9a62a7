"""The base class of whatever waits for an answer from the next hop."""

from sim.engine.clock import Clock
from sim.path.core.causes import Cause
from sim.path.core.job import Job, StageTimes
from sim.path.core.stream import Stream


class Caller(Job):
    """A client that waits for the proxy, or a request in the proxy that waits for a pod."""

    def __init__(self, clock: Clock, stage_times: StageTimes) -> None:
        super().__init__(clock, stage_times)
        self.is_orphan = False
        """True for a function's call that goes on although nobody waits for that function any longer."""
        self.body_kib = 0.0

    def first_byte(self, stream: Stream) -> None:
        """The next hop has begun a streamed response. `answered` follows at its end."""

    def answered(self, failure: Cause | None, cold: bool) -> None:
        """The next hop has responded. `cold` tells that the request waited for a pod to start."""
        raise NotImplementedError

    def turned_away(self, cause: Cause, crossed_close: bool) -> None:
        """The next hop no longer listens. `crossed_close`: the request crossed its close of a connection."""
        raise NotImplementedError

    def upstream_lost(self, reached_pod: bool) -> None:
        """The next hop closed the connection without an answer, or vanished."""
        raise NotImplementedError

    def is_awaited(self) -> bool:
        """Whether a client still wants the answer."""
        return not self.is_orphan
