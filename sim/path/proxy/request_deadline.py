"""A request's place in a queue of timeouts. It is apart from the request, which may wait in another queue."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from sim.engine.task import Task

if TYPE_CHECKING:
    from sim.path.proxy.request import Request


@final
class RequestDeadline(Task):
    def __init__(self, request: Request) -> None:
        super().__init__()
        self.request = request

    def expire(self) -> None:
        route = self.request.route
        assert route is not None
        route.timed_out(self.request)
