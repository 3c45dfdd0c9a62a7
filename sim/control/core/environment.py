"""The coupling of SimPy to the compiled clock."""

from collections.abc import Callable, Generator
from heapq import heappush
from typing import Any

import simpy
from simpy.events import NORMAL

from sim.engine.clock import Clock

Steps = Generator[simpy.Event, Any, None]
"""A SimPy process."""


class _Call:
    """As much of an event as SimPy's `step` reads. Nothing can wait for it, so it needs no more."""

    __slots__ = ("_arguments", "_callback", "callbacks")
    _ok = True

    def __init__(self, callback: Callable[..., object], arguments: tuple[object, ...]) -> None:
        self.callbacks = (_Call._make,)
        self._callback = callback
        self._arguments = arguments

    def _make(self) -> None:
        self._callback(*self._arguments)


class Environment(simpy.Environment):
    """Runs the request path up to each SimPy event. At equal times SimPy goes first."""

    def __init__(self) -> None:
        super().__init__(0.0)
        self.clock = Clock()

    def step(self) -> None:
        clock, next_event = self.clock, self.peek()
        clock.advance(next_event)
        if handovers := clock.handovers:
            self._now = clock.now
            if len(handovers) == 1 and clock.now < next_event:  # as an event it would come next anyway
                callback, argument = handovers.pop()
                callback(argument)
                return
            for callback, argument in handovers:
                self.later(0, callback, argument)
            handovers.clear()
        super().step()

    def later(self, delay: float, callback: Callable[..., object], *arguments: object) -> None:
        """Calls `callback(*arguments)` after the delay."""
        if delay < 0:
            raise ValueError(f"Negative delay {delay}")
        self._schedule_at(self._now + delay, _Call(callback, arguments))

    def at(self, time: float) -> simpy.Event:
        """An event at exactly this time, or now if that is past; `timeout(time - now)` can round."""
        event = self.event()
        event._ok, event._value = True, None
        self._schedule_at(max(time, self._now), event)
        return event

    def _schedule_at(self, time: float, event: Any) -> None:
        heappush(self._queue, (time, NORMAL, next(self._eid), event))
