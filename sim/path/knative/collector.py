"""The autoscaler's round of all revisions, once a second."""

from collections.abc import Callable
from typing import Any, final

from librt.vecs import append, vec
from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.task import PRELOADED_AT_ONCE
from sim.path.knative.demand import Demand
from sim.path.knative.reporter import Reporter
from sim.path.knative.window import Window


@final
class Collector:
    """Measures the revisions that have load. An idle one is left alone until something happens to it."""

    def __init__(self, clock: Clock, on_wake: Callable[[Any], object]) -> None:
        self.clock = clock
        self.on_wake = on_wake
        """Is handed a `Demand` that was asleep and has had a request."""
        self.joined: list[Demand] = []
        """Those to be watched from the end of this second."""
        self.second: i64 = 0
        self.has_woken = False
        self._watched: list[Demand] = []
        self._reporters = vec[Reporter]()
        self._sampled = vec[Demand]()
        self._preloaded: i64 = 0

    def listen_to(self, reporter: Reporter) -> None:
        self._reporters = append(self._reporters, reporter)

    def scrape_next(self, demand: Demand) -> None:
        self._sampled = append(self._sampled, demand)

    def collect(self, second: i64, is_tick: bool) -> list[Demand]:
        """Ends a second, and returns those whose decision may change now, with their averages set."""
        self.second = second
        self._hear_reporters()
        self._scrape()
        due: list[Demand] = []
        if not (is_tick or self.has_woken):
            return due
        self.has_woken = False
        self._take_in_newcomers()
        watched = self._watched
        kept: i64 = 0
        for demand in watched:
            is_forced = demand.woken or (is_tick and demand.due)
            if is_forced or (is_tick and not demand.stays_at_one_pod(second)):
                if demand.read(second) or is_forced:
                    demand.due = demand.woken = False
                    due.append(demand)
                elif demand.is_idle(second):
                    demand.watched = False
                    continue
            watched[kept] = demand
            kept += 1
        del watched[kept:]
        return due

    def _hear_reporters(self) -> None:
        reporters = self._reporters
        self._reporters = vec[Reporter](capacity=len(reporters))
        for start in range(0, len(reporters), PRELOADED_AT_ONCE):
            batch = reporters[start : start + PRELOADED_AT_ONCE]
            self._preload_reporters(batch)
            for reporter in batch:
                reporter.report(self.clock.now)
                if reporter.reporting:
                    self.listen_to(reporter)

    def _scrape(self) -> None:
        sampled = self._sampled
        self._sampled = vec[Demand](capacity=len(sampled))
        for start in range(0, len(sampled), PRELOADED_AT_ONCE):
            batch = sampled[start : start + PRELOADED_AT_ONCE]
            self._preload_sampled(batch)
            for demand in batch:
                demand.scrape()

    def _preload_reporters(self, reporters: vec[Reporter]) -> None:
        total: i64 = 0
        for reporter in reporters:
            total ^= reporter.preload()
        for reporter in reporters:
            total ^= reporter.demand.preload()
        windows = vec[Window](capacity=len(reporters))
        for reporter in reporters:
            if reporter.is_first_report:
                total ^= reporter.demand.window.preload()
        for reporter in reporters:
            if reporter.is_first_report:
                windows = append(windows, reporter.demand.window)
        for window in windows:
            total ^= window.preload_buckets(self.second)
        self._preloaded = total

    def _preload_sampled(self, demands: vec[Demand]) -> None:
        total: i64 = 0
        for demand in demands:
            total ^= demand.preload()
        for demand in demands:
            total ^= demand.window.preload()
            if demand.scraper is not None:
                total ^= demand.scraper.preload()
        for demand in demands:
            total ^= demand.window.preload_buckets(self.second)
        for demand in demands:
            if demand.scraper is not None:
                total ^= demand.scraper.preload_pod()
        self._preloaded = total

    def _take_in_newcomers(self) -> None:
        """By index: revisions share the cluster's rate of creating pods, so order counts."""
        watched = self._watched
        place: i64 = len(watched) - 1
        watched.extend(self.joined)
        free: i64 = len(watched) - 1
        for newcomer in sorted(self.joined, key=_index_of, reverse=True):
            while place >= 0 and watched[place].index > newcomer.index:
                watched[free] = watched[place]
                free -= 1
                place -= 1
            watched[free] = newcomer
            free -= 1
        self.joined = []


def _index_of(demand: Demand) -> int:
    return demand.index
