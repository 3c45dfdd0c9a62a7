"""The coupling of SimPy to the compiled clock."""

from collections.abc import Callable, Generator
from heapq import heappush
from typing import Any

import simpy
from simpy.events import NORMAL

from sim.engine.clock import Clock

Steps = Generator[simpy.Event, Any, None]
"""A SimPy process."""


class Environment(simpy.Environment):
    """Runs the request path up to each SimPy event. At equal times SimPy goes first."""

    def __init__(self) -> None:
        super().__init__(0.0)
        self.clock = Clock()

    def step(self) -> None:
        clock = self.clock
        clock.advance(self.peek())
        if clock.handovers:
            self._now = clock.now
            for callback, argument in clock.handovers:
                self.later(0, callback, argument)
            clock.handovers.clear()
        super().step()

    def later(self, delay: float, callback: Callable[..., object], *arguments: object) -> None:
        """Calls `callback(*arguments)` after the delay."""

        def call(_: simpy.Event) -> None:
            callback(*arguments)

        self.timeout(delay).callbacks.append(call)

    def at(self, time: float) -> simpy.Event:
        """An event at exactly this time, or now if that is past; `timeout(time - now)` can round."""
        event = self.event()
        event._ok, event._value = True, None
        heappush(self._queue, (max(time, self.now), NORMAL, next(self._eid), event))
        return event
