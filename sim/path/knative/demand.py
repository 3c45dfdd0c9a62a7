"""A revision's load as its autoscaler sees it: activators' reports and scraped pods, averaged.

See pkg/activator/handler/concurrency_reporter.go and pkg/autoscaler/metrics/collector.go.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, final

from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.gauge import Gauge
from sim.path.knative.scraper import Scraper
from sim.path.knative.window import NEVER, Window
from sim.path.pod import Pod


@final
class Reporter:
    """One activator's count of one revision's requests, queued ones included."""

    def __init__(self, demand: Demand) -> None:
        self.present = Gauge(demand.clock)
        self.concurrency = 0.0
        self.arrivals = 0.0
        self.reporting = False
        self._demand = demand
        self._since = 0.0
        self._area = 0.0
        self._arrivals: i64 = 0
        self._advance = 0.0

    def arrive(self) -> None:
        self.present.up()
        if not self.reporting:
            self.reporting = True
            self._since = self._demand.clock.now
            self._advance = 1.0
            self._demand.first_request(self)

    def report(self, now: float) -> None:
        """Sets `concurrency` and `arrivals`, less the 1 that a first request reported in advance."""
        area = self.present.area()
        mean = (area - self._area) / (now - self._since) if now > self._since else float(self.present.level)
        arrivals = self.present.arrivals - self._arrivals
        self.concurrency = max(0.0, mean - self._advance)
        self.arrivals = float(arrivals) - self._advance
        self.reporting = mean > 0.0 or arrivals > 0
        self._since = now
        self._area = area
        self._arrivals = self.present.arrivals
        self._advance = 0.0


@final
class Demand:
    """`scraper` is None where pods are never scraped, and then no tick is skipped for want of data."""

    def __init__(
        self,
        collector: Collector,
        index: i64,
        counts_arrivals: bool,
        target: float,
        stable: Window,
        panic: Window,
        scraper: Scraper | None,
    ) -> None:
        self.clock = collector.clock
        self.index = index
        self.stable_average = 0.0
        self.panic_average = 0.0
        self.has_data = False
        self.headroom = 0.0
        """The panic average above which there is no excess burst capacity."""
        self.calm_below = 0.0
        """While the panic average wants fewer pods than this, how many it wants decides nothing."""
        self.asleep = False
        """The last decision was 0, so that any load calls for the next at once."""
        self.due = False
        self.watched = False
        self.bypassing: i64 = 0
        self._collector = collector
        self._counts_arrivals = counts_arrivals
        self._target = target
        self._stable = stable
        self._panic = panic
        self._scraper = scraper
        self._reporters: list[Reporter] = []
        self._last_load: i64 = NEVER
        self._measuring = False
        self._scraped_from: i64 = NEVER
        self._stable_pods = 0.0
        self._panic_pods = 0.0
        self._had_headroom = False

    def record(self, second: i64, value: float) -> None:
        self._stable.record(second, value)
        self._panic.record(second, value)
        if value > 0.0:
            self._last_load = second

    def read(self, second: i64) -> bool:
        """Sets the averages. False if they differ from the last in nothing that a decision depends on."""
        self._catch_up()
        had_data = self.has_data
        self.has_data = self._scraper is None or second - self._stable.last <= self._stable.seconds
        self.stable_average = self._stable.average(second)
        self.panic_average = self._panic.average(second)
        stable_pods = float(math.ceil(self.stable_average / self._target))
        panic_pods = float(math.ceil(self.panic_average / self._target))
        if panic_pods < self.calm_below:
            panic_pods = 0.0
        has_headroom = self.panic_average <= self.headroom
        same_pods = stable_pods == self._stable_pods and panic_pods == self._panic_pods
        same = same_pods and has_headroom == self._had_headroom and had_data == self.has_data
        self._stable_pods = stable_pods
        self._panic_pods = panic_pods
        self._had_headroom = has_headroom
        return not same

    def call_for_decision(self) -> None:
        """At the next tick, whatever the load."""
        self.due = True
        self._watch()

    def set_ready(self, pods: list[Pod], since: list[float]) -> None:
        self.call_for_decision()
        scraper = self._scraper
        if scraper is None:
            return
        self._catch_up()
        if len(pods) == 0:
            self._scraped_from = NEVER
        elif len(scraper.pods) == 0:
            self._scraped_from = self._collector.second + 1
        scraper.pods = pods
        scraper.ready_since = since

    def first_request(self, reporter: Reporter) -> None:
        self._start_measuring()
        self._reporters.append(reporter)
        self.record(int(self.clock.now), 1.0)
        if self.asleep:
            self.asleep = False
            self.clock.hand_over(self._collector.on_wake, self)

    def bypass(self) -> None:
        """A request is on its way to a pod without an activator."""
        self.bypassing += 1
        scraper = self._scraper
        if scraper is not None and len(scraper.sample) == 0:
            self._start_measuring()
            scraper.draw_sample(self.clock.now)

    def collect(self, second: i64) -> bool:
        """Records the second that has just ended. True if an activator held a request in it."""
        if not self._measuring:
            return False
        scraper = self._scraper
        if scraper is not None:
            scraped = scraper.read_sample()
            if len(scraper.pods) > 0:
                self.record(second, scraped)
            if self.bypassing > 0:
                scraper.draw_sample(self.clock.now)
        held = False
        kept: i64 = 0
        for reporter in self._reporters:
            reporter.report(self.clock.now)
            self.record(second, reporter.arrivals if self._counts_arrivals else reporter.concurrency)
            held = held or reporter.concurrency > 0.0
            if reporter.reporting:
                self._reporters[kept] = reporter
                kept += 1
        while len(self._reporters) > kept:
            self._reporters.pop()
        self._measuring = kept > 0 or self.bypassing > 0
        return held

    def is_idle(self, second: i64) -> bool:
        """Whether both averages are 0 and will stay so until the next request."""
        return not self._measuring and second - self._last_load >= self._stable.seconds

    def _start_measuring(self) -> None:
        self._catch_up()
        self._measuring = True
        self._watch()

    def _watch(self) -> None:
        if not self.watched:
            self.watched = True
            self._collector.joined.append(self)

    def _catch_up(self) -> None:
        """Records the zeros that idle pods would have reported while nothing was measured."""
        second = self._collector.second
        if self._scraped_from == NEVER or second < self._scraped_from or second <= self._stable.last:
            return
        if self._stable.last < self._scraped_from:
            self.record(self._scraped_from, 0.0)
        self._stable.extend(second)
        self._panic.extend(second)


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
        self._watched: list[Demand] = []

    def collect(self, second: i64, is_tick: bool) -> list[Demand]:
        """Ends a second, and returns those whose decision may change now, with their averages set."""
        self.second = second
        due: list[Demand] = []
        watched: list[Demand] = []
        for demand in self._in_order():
            woken = demand.collect(second) and demand.asleep
            if (is_tick or woken) and (demand.read(second) or demand.due or woken):
                demand.due = False
                due.append(demand)
            elif is_tick and demand.is_idle(second):
                demand.watched = False
                continue
            watched.append(demand)
        self._watched = watched
        return due

    def _in_order(self) -> list[Demand]:
        """By index: revisions share random draws and the cluster's rate of creating pods, so order counts."""
        if len(self.joined) == 0:
            return self._watched
        merged: list[Demand] = []
        place: i64 = 0
        for newcomer in sorted(self.joined, key=_index_of):
            while place < len(self._watched) and self._watched[place].index < newcomer.index:
                merged.append(self._watched[place])
                place += 1
            merged.append(newcomer)
        self.joined = []
        return merged + self._watched[place:]


def _index_of(demand: Demand) -> int:
    return demand.index
