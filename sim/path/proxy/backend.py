"""One function, or one copy of it, as the request path sees it."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from sim.path.pods.pod import Endpoints, Pod

if TYPE_CHECKING:
    from sim.path.proxy.entry import Entry
    from sim.path.proxy.route import Route
    from sim.path.proxy.split import Split


@final
class Backend(Endpoints):
    def __init__(self, index: i64, entry: Entry) -> None:
        super().__init__(index)
        self.entry = entry
        """Where clients send its requests. A platform may swap it at any time."""
        self.subset: Entry | None = None
        """The replicas of the proxy to which a gateway sends its requests, if not all of them."""
        self.skips_proxy = False
        """Whether a gateway sends its requests straight to the pods."""
        self.routes: list[Route] = []
        """One for each live replica that has had a request for it."""
        self.split: Split | None = None
        """Set on a function's first revision once it has others, among which its requests are divided."""

    def publish(self, endpoints: list[Pod]) -> None:
        self.endpoints = endpoints
        for route in self.routes:
            route.endpoints_changed()
