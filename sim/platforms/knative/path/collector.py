"""The autoscaler's round of all revisions, once a second."""

from collections.abc import Callable
from typing import Any, final

from librt.vecs import append, vec
from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.platforms.knative.path.demand import Demand
from sim.platforms.knative.path.reporter import Reporter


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
        for reporter in reporters:
            reporter.report(self.clock.now)
            if reporter.reporting:
                self.listen_to(reporter)

    def _scrape(self) -> None:
        sampled = self._sampled
        self._sampled = vec[Demand](capacity=len(sampled))
        for demand in sampled:
            demand.scrape()

    def _take_in_newcomers(self) -> None:
        """Keeps the revisions sorted: they share the cluster's rate of creating pods, so order counts."""
        if len(self.joined) > 0:
            self._watched.extend(self.joined)
            self._watched.sort(key=_index_of)
            self.joined = []


def _index_of(demand: Demand) -> int:
    return demand.index
