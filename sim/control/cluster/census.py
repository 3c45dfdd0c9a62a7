"""Totals over servers that come and go."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import count
from typing import Generic, TypeVar

from sim.engine.clock import Clock
from sim.engine.gauge import Gauge
from sim.path.core.server import Server

ServerT = TypeVar("ServerT", bound=Server)


class ServerTotals(Generic[ServerT]):
    """All replicas, or all pods. `readers` name what a server counts up; the dead keep their part."""

    def __init__(self, clock: Clock, readers: Mapping[str, Callable[[ServerT], float]]) -> None:
        self.size = Gauge(clock)
        self.ready = 0
        self.live: dict[ServerT, None] = {}
        self.indexes = count()
        self._readers = readers
        self._of_the_dead = dict.fromkeys(readers, 0.0)
        self._arrivals_of_the_dead: Counter[int] = Counter()

    def retire(self, server: ServerT) -> None:
        del self.live[server]
        self._arrivals_of_the_dead[server.index] += server.counted_arrivals
        for name, read in self._readers.items():
            self._of_the_dead[name] += read(server)

    def total(self, name: str) -> float:
        return self._of_the_dead[name] + sum(map(self._readers[name], self.live))

    def totals(self) -> dict[str, float]:
        return {name: self.total(name) for name in self._readers}

    def shares(self) -> list[float]:
        """Each one's part of the counted requests, in order of creation."""
        arrivals = self._arrivals_of_the_dead.copy()
        for server in self.live:
            arrivals[server.index] += server.counted_arrivals
        total = arrivals.total()
        return [arrivals[index] / total if total else 0.0 for index in sorted(arrivals)]
