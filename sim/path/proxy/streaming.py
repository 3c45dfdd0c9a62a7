"""A proxy's part in a streamed response: copying it, and the timeouts that cut it off."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from sim.engine.task import Task
from sim.path.core.causes import Cause
from sim.path.core.job import Job
from sim.path.core.stream import Stream

if TYPE_CHECKING:
    from sim.path.proxy.request import Request

_INSTALMENT: Final = 0.001
"""The CPU for chunks is paid in pieces of about this size, and not with an event for each chunk."""
_NEGLIGIBLE: Final = 1e-8


@final
class BodyCopier(Job):
    """Passes the headers on, and then pays for the chunks. The request pays what is left at the end."""

    def __init__(self, request: Request, stream: Stream, header_cost: float) -> None:
        super().__init__(request.clock, request.stage_times)
        self.stream = stream
        self._has_sent_headers = False
        self._request: Request | None = request
        self._cpu = request.replica.cpu
        self._chunk_cost = request.replica.spec.chunk_cost
        self._chunks_paid = 0.0
        self._is_on_cpu = True
        self._cpu.run(self, header_cost)

    def fire(self) -> None:
        request = self._request
        if request is None:
            return
        if not self._is_on_cpu:
            self._is_on_cpu = True
            self._cpu.run(self, self._take_cost())
            return
        self._is_on_cpu = False
        if self._chunk_cost > 0.0 and self.stream.is_open():
            self.clock.after(max(1.0, _INSTALMENT / self._chunk_cost) * self.stream.chunk_time(), self)
        if not self._has_sent_headers:
            self._has_sent_headers = True
            client = request.client
            if client is not None:
                client.first_byte(self.stream)

    def stop(self) -> float:
        """Returns the CPU time that is still owed."""
        self._request = None
        if not self._is_on_cpu:
            self.clock.cancel(self)
        return self._take_cost()

    def _take_cost(self) -> float:
        owed = self.stream.chunks_written() - self._chunks_paid
        self._chunks_paid += owed
        return owed * self._chunk_cost


@final
class StreamWatchdog(Task):
    """Calls the route's `stream_timed_out` at `ends_at`, or once nothing has been written for `idle`."""

    def __init__(self, request: Request, ends_at: float, idle: float) -> None:
        super().__init__()
        self._request = request
        self._ends_at = ends_at
        self._idle = idle
        request.clock.at(min(ends_at, request.clock.now + idle), self)

    def fire(self) -> None:
        request = self._request
        now = request.clock.now
        copier = request.copier
        idle_at = now if copier is None else copier.stream.last_write() + self._idle
        if min(self._ends_at, idle_at) > now + _NEGLIGIBLE:
            request.clock.at(min(self._ends_at, idle_at), self)
            return
        route = request.route
        assert route is not None
        route.stream_timed_out(request, self._ends_at > now + _NEGLIGIBLE)


def after_headers(cause: Cause) -> Cause:
    """What a failure looks like once the status has been sent: the proxy can only abort the response."""
    if cause.truncates or not cause.answered:
        return cause
    return Cause("connection", f"stream-{cause.reason}", cause.limit)
