"""A calendar queue for the later tasks of a clock that has many, so that its heap stays small."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from sim.engine.task import Task

if TYPE_CHECKING:
    from sim.engine.clock import Clock

_PAGES: Final = 4096
_EVENTS_A_PAGE: Final = 1024
_PAGES_A_SAMPLE: Final = 16
_SHORTEST_PAGE: Final = 2.0**-24


@final
class Page(Task):
    """One bucket of the calendar: a single heap entry that moves its tasks to the heap when it starts."""

    def __init__(self, clock: Clock, start: float) -> None:
        super().__init__()
        self.start = start
        self._clock = clock
        self._tasks = vec[Task]()

    def add(self, task: Task) -> None:
        self._tasks = append(self._tasks, task)

    def fire(self) -> None:
        tasks = self._tasks
        self._tasks = vec[Task]()
        for task in tasks:
            self._clock.recall(task)


@final
class Calendar:
    """A ring of pages, whose width follows the rate of events so that each holds a few hundred tasks."""

    def __init__(self) -> None:
        self._page_seconds = 2.0**-10
        self._pages = vec[Page | None]([None] * _PAGES)
        self._sample: i64 = 0
        self._sampled_since = 0.0

    def page_for(self, clock: Clock, time: float) -> Page | None:
        """The page that covers `time`; None if that time is too soon or too far off for the calendar."""
        self._sample += 1
        if self._sample == _PAGES_A_SAMPLE * _EVENTS_A_PAGE:
            self._resize_pages(clock.now)
        if not self._page_seconds < time - clock.now < self._page_seconds * _PAGES:
            return None
        number: i64 = int(time / self._page_seconds)
        start = float(number) * self._page_seconds
        page = self._pages[number & (_PAGES - 1)]
        if page is None or page.start != start:
            page = Page(clock, start)
            self._pages[number & (_PAGES - 1)] = page
            clock.push(start, page)
        return page

    def _resize_pages(self, now: float) -> None:
        """Sets the pages' width to a power of two, so that their starts are exact. Old pages stay."""
        seconds = max((now - self._sampled_since) / _PAGES_A_SAMPLE, _SHORTEST_PAGE)
        self._page_seconds = math.pow(2.0, round(math.log2(seconds)))
        self._sample = 0
        self._sampled_since = now
