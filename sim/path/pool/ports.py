"""Linux's ephemeral ports towards one destination, and TIME_WAIT."""

from collections import deque
from typing import Final, final

from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.schema.proxy import Ports

_REUSE_AFTER: Final = 1.0
"""With `tcp_tw_reuse`, connect() takes over a socket that has been in TIME_WAIT this long."""


@final
class PortRange:
    def __init__(self, settings: Ports, uniform: Draws) -> None:
        self._count: i64 = settings.count
        self._hold: float = min(settings.time_wait, _REUSE_AFTER) if settings.reuse else settings.time_wait
        self._search_cost: float = settings.search_cost
        self._proxy_closes_first: float = settings.proxy_closes_first
        self._uniform = uniform
        self._open: i64 = 0
        self._free_at: deque[float] = deque()

    def search_cost(self, now: float) -> float:
        """The kernel tries one parity of the range first, so the cost steps up at half."""
        return self._search_cost if 2 * self._taken(now) > self._count else 0.0

    def take(self, now: float) -> bool:
        if self._taken(now) >= self._count:
            return False
        self._open += 1
        return True

    def give_back(self, now: float, closed_first: bool) -> None:
        self._open -= 1
        if closed_first:
            self._free_at.append(now + self._hold)

    def wins_close_race(self) -> bool:
        """After `Connection: close` both ends close, and the backend is mostly first."""
        return self._uniform.next() < self._proxy_closes_first

    def _taken(self, now: float) -> i64:
        while self._free_at and self._free_at[0] <= now:
            self._free_at.popleft()
        return self._open + len(self._free_at)
