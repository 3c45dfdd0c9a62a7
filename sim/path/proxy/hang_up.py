"""A client's leaving, which a proxy notices only once it has sent the request's body on.

Go's HTTP/1.1 server starts to watch a connection when the body has been read (net/http/server.go), and a
reverse proxy reads the body only when it has a connection to write it to.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from sim.engine.task import Task

if TYPE_CHECKING:
    from sim.path.proxy.request import Request


@final
class LateHangUp(Task):
    def __init__(self, request: Request) -> None:
        super().__init__()
        self.request = request

    def fire(self) -> None:
        self.request.abandon()
