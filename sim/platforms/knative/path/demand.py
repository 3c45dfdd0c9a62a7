"""A revision's load as its autoscaler sees it: activators' reports and scraped pods, averaged.

See pkg/autoscaler/metrics/collector.go.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from sim.path.pods.pod import Pod
from sim.platforms.knative.path.reporter import Reporter
from sim.platforms.knative.path.scraper import Scraper
from sim.platforms.knative.path.window import NEVER, Window

if TYPE_CHECKING:
    from sim.platforms.knative.path.collector import Collector

# Margins within which no rounding takes an average above the target or down to 0.
_LIGHT_SHARE_OF_TARGET: Final = 0.99
_NOTICEABLE_LOAD: Final = 0.01
_NOTICEABLE_SECONDS: Final = 1000


@final
class Demand:
    """`scraper` is None where pods are never scraped, and then no tick is skipped for want of data."""

    def __init__(
        self,
        collector: Collector,
        index: i64,
        counts_arrivals: bool,
        target: float,
        window: Window,
        scraper: Scraper | None,
    ) -> None:
        self.index = index
        self.headroom = 0.0
        """The panic average above which there is no excess burst capacity."""
        self.calm_below = 0.0
        """While the panic average wants fewer pods than this, how many it wants decides nothing."""
        self._target = target
        self._heavy_until: i64 = NEVER
        self._loaded_until: i64 = NEVER
        self.has_data = False
        self.asleep = False
        """The last decision was 0, so that any load calls for the next at once."""
        self.woken = False
        self.due = False
        self.watched = False
        self._is_sampled = False
        self._counts_arrivals = counts_arrivals
        self._had_headroom = False
        self._stable_pods = 0.0
        self._panic_pods = 0.0
        self.clock = collector.clock
        self._collector = collector
        self._reporters: i64 = 0
        self._first_requests: i64 = 0
        self._first_requests_at: i64 = NEVER
        self._scraped_from: i64 = NEVER
        self._last_load: i64 = NEVER
        self.window = window
        self.scraper = scraper
        self.bypassing: i64 = 0
        self.stable_average = 0.0
        self.panic_average = 0.0

    def record(self, second: i64, value: float) -> None:
        self.window.record(second, value)
        if value > 0.0:
            self._last_load = second
            if self.window.latest() > _LIGHT_SHARE_OF_TARGET * self._target:
                self._heavy_until = second + self.window.seconds
            if value > _NOTICEABLE_LOAD:
                self._loaded_until = second + min(self.window.seconds, _NOTICEABLE_SECONDS)

    def read(self, second: i64) -> bool:
        """Sets the averages. False if they differ from the last in nothing that a decision depends on."""
        self._catch_up()
        had_data = self.has_data
        self.has_data = self.scraper is None or second - self.window.last <= self.window.seconds
        self.stable_average = self.window.average(second)
        self.panic_average = self.window.short_average(second)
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

    def stays_at_one_pod(self, second: i64) -> bool:
        """Whether `read` is sure to return False, as it is for most of many tenants."""
        is_light = self._heavy_until <= second < self._loaded_until
        was_light = self._stable_pods == 1.0 and self._panic_pods == 0.0 and self.has_data
        keeps_mode = self.headroom >= self._target if self._had_headroom else self.headroom < 0.0
        return is_light and was_light and keeps_mode and self.calm_below > 1.0

    def is_idle(self, second: i64) -> bool:
        """Whether both averages are 0 and will stay so until the next request."""
        is_measured = self._reporters > 0 or self._is_sampled
        return not is_measured and second - self._last_load >= self.window.seconds

    def call_for_decision(self) -> None:
        """At the next tick, whatever the load."""
        self.due = True
        self._watch()

    def set_ready(self, pods: list[Pod], since: list[float]) -> None:
        self.call_for_decision()
        scraper = self.scraper
        if scraper is None:
            return
        self._catch_up()
        if len(pods) == 0:
            self._scraped_from = NEVER
        elif scraper.pod_count == 0:
            self._scraped_from = self._collector.second + 1
        scraper.set_pods(pods, since)

    def first_request(self, reporter: Reporter) -> None:
        """It counts as 1 at once, but is entered in the windows only when they are next needed."""
        self._watch()
        self._reporters += 1
        self._collector.listen_to(reporter)
        self._first_requests += 1
        self._first_requests_at = self._collector.second
        if self.asleep:
            self.asleep = False
            self.clock.hand_over(self._collector.on_wake, self)

    def hear(self, concurrency: float, arrivals: float, more_follows: bool) -> None:
        """One activator's report."""
        self._enter(arrivals if self._counts_arrivals else concurrency)
        self._reporters -= i64(not more_follows)
        if concurrency > 0.0 and self.asleep:
            self.woken = self._collector.has_woken = True

    def bypass(self) -> None:
        """A request is on its way to a pod without an activator."""
        self.bypassing += 1
        scraper = self.scraper
        if scraper is not None and not scraper.has_sample:
            self._watch()
            self._draw_sample(scraper)

    def scrape(self) -> None:
        """Records what pods were sent directly in the second that has just ended."""
        scraper = self.scraper
        assert scraper is not None
        self._is_sampled = False
        scraped = scraper.read_sample()
        if scraper.pod_count > 0:
            self._enter(scraped)
        if self.bypassing > 0:
            self._draw_sample(scraper)

    def _draw_sample(self, scraper: Scraper) -> None:
        if not self._is_sampled:
            self._is_sampled = True
            self._collector.scrape_next(self)
        scraper.draw_sample(self.clock.now)

    def _enter(self, value: float) -> None:
        if value != 0.0 or self._scraped_from == NEVER or self._first_requests > 0:
            self._catch_up()
            self.record(self._collector.second, value)

    def _watch(self) -> None:
        if not self.watched:
            self.watched = True
            self._collector.joined.append(self)

    def _catch_up(self) -> None:
        if self._first_requests > 0:
            self._record_idle_pods(self._first_requests_at)
            self.record(self._first_requests_at, float(self._first_requests))
            self._first_requests = 0
        self._record_idle_pods(self._collector.second)

    def _record_idle_pods(self, second: i64) -> None:
        """The zeros that they would have reported up to this second."""
        if self._scraped_from == NEVER or second < self._scraped_from or second <= self.window.last:
            return
        if self.window.last < self._scraped_from:
            self.record(self._scraped_from, 0.0)
        self.window.extend(second)
