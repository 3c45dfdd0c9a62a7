"""Garbage collection, as spells in which a process's work is slower."""

from typing import final

from sim.engine.draws import Draws
from sim.schema.kubernetes import GarbageCollection


@final
class Collector:
    """A cycle starts after so much work, and the work that follows pays for it, as Go's mark assists do."""

    def __init__(self, settings: GarbageCollection, uniform: Draws) -> None:
        self._own_share: float = 1.0 - settings.share
        self._cycle: float = settings.cycle
        self._assist: float = settings.slowdown - 1.0
        self._work_between: float = settings.cycle * self._own_share / settings.share
        self._uniform = uniform
        self._work_until_next = uniform.next() * self._work_between
        self._debt = 0.0

    def charge(self, cost: float) -> float:
        """The CPU time that this work takes now. `cost` is its mean, collection included."""
        own = cost * self._own_share
        self._work_until_next -= own
        if self._work_until_next < 0.0:
            cycles = 1.0 + -self._work_until_next // self._work_between
            self._work_until_next += cycles * self._work_between
            self._debt += cycles * self._cycle * (0.5 + self._uniform.next())
        paid = min(self._debt, own * self._assist)
        self._debt -= paid
        return own + paid
