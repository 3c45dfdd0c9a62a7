"""How clients spread over the replicas of the proxy or the gateway."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.path.core.causes import PROXY_REFUSED, Cause

if TYPE_CHECKING:
    from sim.path.proxy.replica import Replica

_RANDOM: Final = 0
_CONNECTION: Final = 1
_EVEN: Final = 2
_ROUND_ROBIN: Final = 3
_TWO_CHOICES: Final = 4
_SPREADS: Final = ("random", "connection", "even", "round-robin", "two-choices", "first")


@final
class Entry:
    def __init__(self, spread: str, uniform: Draws) -> None:
        self.replicas: list[Replica] = []
        """Those that clients believe to be ready."""
        self._spread: i64 = _SPREADS.index(spread)
        self.pins = spread in ("connection", "first")
        """Whether a client's connection stays with the replica that it first reached."""
        self.refusal: Cause = PROXY_REFUSED
        """What a client gets while there is no replica."""
        self._uniform = uniform
        self._turn: i64 = -1

    def pick(self, client_number: i64) -> Replica | None:
        count: i64 = len(self.replicas)
        if count == 0:
            return None
        if count == 1:
            return self.replicas[0]
        if self._spread in (_RANDOM, _CONNECTION):
            return self.replicas[self._uniform.below(count)]
        if self._spread == _ROUND_ROBIN:
            self._turn = (self._turn + 1) % count
            return self.replicas[self._turn]
        if self._spread == _TWO_CHOICES:
            first = self.replicas[self._uniform.below(count)]
            second = self.replicas[self._uniform.below(count)]
            return second if second.present < first.present else first
        return self.replicas[client_number % count if self._spread == _EVEN else 0]
