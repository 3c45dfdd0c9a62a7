"""A revision's timeouts once a response has started (pkg/http/handler/timeout.go).

Until then all three mean the same, so a request has one deadline: the earliest.
"""

from typing import Final, final

from sim.path.core.causes import Cause
from sim.path.proxy.request import Request

# The handler appends its message and ends the body in good order, so the status stays.
_TOO_LONG: Final = Cause("200", "stream-timeout")
_IDLE: Final = Cause("200", "stream-idle")


@final
class StreamTimeouts:
    """`timeoutSeconds` and `idleTimeoutSeconds`, of which 0 is off, and the `earliest` of all three."""

    def __init__(self, earliest: float, whole: float, idle: float) -> None:
        self._extension = whole - earliest
        self._idle = idle or float("inf")

    def take_over(self, request: Request) -> None:
        """Replaces the request's deadline, at its first byte."""
        deadline = request.deadline
        assert deadline is not None
        request.clear_deadline()
        request.watch_stream(deadline.due + self._extension, self._idle)


def cut_off(request: Request, is_idle: bool) -> None:
    request.fail(_IDLE if is_idle else _TOO_LONG)
