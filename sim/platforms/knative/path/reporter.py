"""An activator's report of a revision's load (pkg/activator/handler/concurrency_reporter.go)."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from sim.engine.gauge import Gauge

if TYPE_CHECKING:
    from sim.platforms.knative.path.demand import Demand


@final
class Reporter(Gauge):
    """One activator's count of one revision's requests, queued ones included."""

    def __init__(self, demand: Demand) -> None:
        super().__init__(demand.clock)
        self.reporting = False
        self.is_first_report = False
        self.demand = demand
        self._reported_at = 0.0
        self._reported_area = 0.0
        self._reported_arrivals: i64 = 0

    def arrive(self) -> None:
        self.up()
        if not self.reporting:
            self.reporting = True
            self._reported_at = self._clock.now
            self.is_first_report = True
            self.demand.first_request(self)

    def report(self, now: float) -> None:
        """Tells its `Demand` of the time since the last report, less the 1 that a first request told."""
        area = self.area()
        elapsed = now - self._reported_at
        mean = (area - self._reported_area) / elapsed if elapsed > 0.0 else float(self.level)
        arrivals = self.arrivals - self._reported_arrivals
        advance = 1.0 if self.is_first_report else 0.0
        self.reporting = mean > 0.0 or arrivals > 0
        self._reported_at = now
        self._reported_area = area
        self._reported_arrivals = self.arrivals
        self.is_first_report = False
        self.demand.hear(max(0.0, mean - advance), float(arrivals) - advance, self.reporting)
