"""A function's traffic, divided among its revisions."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.draws import Draws

if TYPE_CHECKING:
    from sim.path.proxy.backend import Backend


@final
class Split:
    """The ingress draws a revision for each request, with no stickiness."""

    def __init__(self, uniform: Draws) -> None:
        self._uniform = uniform
        self._backends: list[Backend] = []
        self._percentages = vec[float]()

    def set_shares(self, backends: list[Backend], percentages: list[float]) -> None:
        """The percentages are above 0, and add up to 100."""
        self._backends = backends
        self._percentages = vec[float](percentages)

    def pick(self) -> Backend:
        last: i64 = len(self._backends) - 1
        index: i64 = 0
        if last > 0:
            draw = 100.0 * self._uniform.next()
            while index < last and draw >= self._percentages[index]:
                draw -= self._percentages[index]
                index += 1
        return self._backends[index]
