"""Timeouts of equal length, which expire in order and so share one entry on the clock."""

from typing import final

from sim.engine.clock import Clock
from sim.engine.task import Task, WaitQueue


@final
class Deadlines(Task):
    """Calls `expire` on each task that is still in the queue `timeout` after it was added."""

    def __init__(self, clock: Clock, timeout: float) -> None:
        super().__init__()
        self.timeout = timeout
        self.waiting = WaitQueue()
        self._clock = clock
        self._armed = False

    def add(self, task: Task) -> None:
        task.due = self._clock.now + self.timeout
        self.waiting.push(task)
        if not self._armed:
            self._armed = True
            self._clock.at(task.due, self)

    def fire(self) -> None:
        oldest = self.waiting.first
        while oldest is not None and oldest.due <= self._clock.now:
            self.waiting.remove(oldest)
            oldest.expire()
            oldest = self.waiting.first
        if oldest is None:
            self._armed = False
        else:
            self._clock.at(oldest.due, self)
