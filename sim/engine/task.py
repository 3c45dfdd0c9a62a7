"""Tasks, which wait for a time on the clock or for their turn in a queue."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64


class Task:
    """The base class of whatever waits. A task has at most one time on the clock and one place in a queue."""

    def __init__(self) -> None:
        self.slot: i64 = -1
        self.fires_at = 0.0
        """The task's time, while it is in the clock's calendar."""
        self.due = 0.0
        self.queue: WaitQueue | None = None
        self.ahead: Task | None = None
        self.behind: Task | None = None

    def fire(self) -> None:
        """Called when the clock reaches the time for which the task was scheduled."""

    def expire(self) -> None:
        """Called when the task's timeout in a `Deadlines` queue runs out."""

    def dequeue(self) -> None:
        queue = self.queue
        if queue is not None:
            queue.remove(self)


@final
class WaitQueue:
    """A FIFO queue of tasks, doubly linked so that any task can leave in constant time."""

    def __init__(self) -> None:
        self.first: Task | None = None
        self.last: Task | None = None
        self.length: i64 = 0

    def push(self, task: Task) -> None:
        last = self.last
        if last is None:
            self.first = task
        else:
            last.behind = task
            task.ahead = last
        self.last = task
        task.queue = self
        self.length += 1

    def pop(self) -> Task:
        """Removes and returns the oldest task. The queue must not be empty."""
        first = self.first
        assert first is not None
        self.remove(first)
        return first

    def remove(self, task: Task) -> None:
        ahead = task.ahead
        behind = task.behind
        if ahead is None:
            self.first = behind
        else:
            ahead.behind = behind
            task.ahead = None
        if behind is None:
            self.last = ahead
        else:
            behind.ahead = ahead
            task.behind = None
        task.queue = None
        self.length -= 1
