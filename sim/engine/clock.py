"""The event loop of the request path. Times are seconds; equal times fire in the order they were set."""

from collections.abc import Callable
from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from sim.engine.calendar import Calendar
from sim.engine.task import Task

# A key is a sequence number above a slot number, so one comparison breaks ties and finds the task.
# A task in the calendar has no slot, and keeps its sequence number in that field.
_SLOTS: Final = 1 << 24
_STANDSTILL_EVENTS: Final = 500_000
_CROWD: Final = 4096
"""With fewer tasks than this, the heap alone is faster."""


class StandstillError(Exception):
    """Events keep causing each other without any time passing."""


@final
class Clock:
    """The event queue: a binary heap of times, a table of their tasks, and a calendar for large queues."""

    def __init__(self) -> None:
        self.now = 0.0
        self.handovers: list[tuple[Callable[[Any], object], object]] = []
        self._halted = False
        self._times = vec[float]()
        self._keys = vec[i64]()
        self._size: i64 = 0
        self._tasks = vec[Task]()
        self._free = vec[i64]()
        self._free_count: i64 = 0
        self._sequence: i64 = 0
        self._events_now: i64 = 0
        self._cancelled = Task()
        self._calendar = Calendar()
        self._in_calendar: i64 = 0
        # While a task fires, the root stays empty: what it schedules next is usually soon, and stays there.
        self._root_is_empty = False

    def after(self, delay: float, task: Task) -> None:
        self.at(self.now + delay, task)

    def at(self, time: float, task: Task) -> None:
        """Schedules a task that is not scheduled, for a time that is not past."""
        if self._size + self._in_calendar > _CROWD:
            page = self._calendar.page_for(self, time)
            if page is not None:
                self._sequence += _SLOTS
                self._in_calendar += 1
                task.slot = self._sequence
                task.fires_at = time
                page.add(task)
                return
        self.push(time, task)

    def push(self, time: float, task: Task) -> None:
        """Schedules a task directly on the heap, bypassing the calendar."""
        self._sequence += _SLOTS
        self._insert(time, self._sequence, task)

    def recall(self, task: Task) -> None:
        """Moves a task from the calendar to the heap. An early move is harmless, so any page may ask."""
        if task.slot >= _SLOTS:
            self._in_calendar -= 1
            self._insert(task.fires_at, task.slot, task)

    def cancel(self, task: Task) -> None:
        """Unschedules a task, if it is scheduled."""
        if task.slot >= _SLOTS:
            self._in_calendar -= 1
        elif task.slot >= 0:
            self._tasks[task.slot] = self._cancelled
        task.slot = -1

    def hand_over(self, callback: Callable[[Any], object], argument: object) -> None:
        """Stops after the current event, for the control plane to run `callback(argument)` right away."""
        self.handovers.append((callback, argument))
        self._halted = True

    def advance(self, until: float) -> None:
        """Fires the tasks due before `until` and sets the time to it, unless `hand_over` is called first."""
        self._halted = len(self.handovers) > 0
        while self._size > 0 and not self._halted:
            time = self._times[0]
            if time >= until:
                break
            if time > self.now:
                self.now = time
                self._events_now = 0
            else:
                self._events_now += 1
                if self._events_now > _STANDSTILL_EVENTS + 16 * len(self._free):
                    raise StandstillError
            slot = self._keys[0] & (_SLOTS - 1)
            task = self._tasks[slot]
            self._free[self._free_count] = slot
            self._free_count += 1
            task.slot = -1
            self._root_is_empty = True
            task.fire()
            if self._root_is_empty:
                self._root_is_empty = False
                self._size -= 1
                self._sink(self._times[self._size], self._keys[self._size])
        if not self._halted:
            self.now = until

    def _insert(self, time: float, sequence: i64, task: Task) -> None:
        if self._free_count == 0:
            self._grow()
        self._free_count -= 1
        slot = self._free[self._free_count]
        self._tasks[slot] = task
        task.slot = slot
        if self._root_is_empty:
            self._root_is_empty = False
            self._sink(time, sequence + slot)
        else:
            self._rise(time, sequence + slot)

    def _grow(self) -> None:
        self._free = append(self._free, 0)
        self._free[0] = len(self._tasks)
        self._free_count = 1
        self._tasks = append(self._tasks, self._cancelled)
        self._times = append(self._times, 0.0)
        self._keys = append(self._keys, 0)

    def _rise(self, time: float, key: i64) -> None:
        times = self._times
        keys = self._keys
        index = self._size
        self._size += 1
        while index > 0:
            parent = (index - 1) >> 1
            if times[parent] < time or (times[parent] == time and keys[parent] < key):
                break
            times[index] = times[parent]
            keys[index] = keys[parent]
            index = parent
        times[index] = time
        keys[index] = key

    def _sink(self, time: float, key: i64) -> None:
        times = self._times
        keys = self._keys
        size = self._size
        index: i64 = 0
        child: i64 = 1
        while child < size:
            earliest = times[child]
            if child + 1 < size:
                other = times[child + 1]
                if other == earliest:
                    child += i64(keys[child + 1] < keys[child])
                else:
                    child += i64(other < earliest)  # no branch: which child is earlier is a coin toss
                    earliest = times[child]
            if earliest > time or (earliest == time and keys[child] > key):
                break
            times[index] = earliest
            keys[index] = keys[child]
            index = child
            child = 2 * index + 1
        times[index] = time
        keys[index] = key
