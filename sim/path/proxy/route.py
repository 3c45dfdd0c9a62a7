"""The seam for admission: a platform decides here which pod a request goes to, and when."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sim.path.core.causes import UPSTREAM_TIMEOUT, Cause

if TYPE_CHECKING:
    from sim.path.proxy.backend import Backend
    from sim.path.proxy.replica import Replica
    from sim.path.proxy.request import Request


class RouteState:
    """A route's own notes on a request. It stays with the `Request` object, which is reused."""


class Route:
    """One replica's rules and state for one function.

    `admit`, `resume` and `dial_failed` each end by calling one of the request's `forward`, `relay`, `hold`,
    `pause`, `compute` or `fail`. A held request is later given one of the others.
    """

    def __init__(self, replica: Replica, backend: Backend) -> None:
        self.replica = replica
        self.backend = backend

    def admit(self, request: Request) -> None:
        """The request has paid its inbound CPU."""
        raise NotImplementedError

    def resume(self, request: Request) -> None:
        """Its `pause` or `compute` is over."""
        raise NotImplementedError

    def dial_failed(self, request: Request, cause: Cause) -> None:
        """`cause` is DIAL_REFUSED, NO_PORTS, or one for which `is_dial_timeout` holds."""
        request.fail(cause)

    def connection_lost(self, request: Request, cause: Cause) -> None:
        """The connection to the pod, or to the next proxy, broke and the request is not sent again."""
        request.fail(cause)

    def timed_out(self, request: Request) -> None:
        """The request's `set_deadline` ran out. This must `fail` it."""
        request.fail(UPSTREAM_TIMEOUT)

    def response_started(self, request: Request) -> None:
        """The first byte of a streamed response has come. The request's deadline still runs."""

    def stream_timed_out(self, request: Request, is_idle: bool) -> None:
        """The request's `watch_stream` ran out. This must `fail` it."""
        request.fail(UPSTREAM_TIMEOUT)

    def release(self, request: Request) -> None:
        """The request leaves the proxy, however it ended. Called exactly once for each `admit`."""

    def endpoints_changed(self) -> None:
        """`backend.endpoints` is new."""

    def slots_held(self) -> int:
        """Whatever the route counts as taken. It must be 0 once every request has been released."""
        return 0
