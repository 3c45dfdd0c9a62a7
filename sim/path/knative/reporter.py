"""An activator's report of a revision's load (pkg/activator/handler/concurrency_reporter.go)."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import i64

from sim.engine.gauge import Gauge

if TYPE_CHECKING:
    from sim.path.knative.demand import Demand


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
        self._demand.hear(self)

    def preload(self, depth: i64) -> i64:
        """As `Task.preload`, for `report`."""
        if depth == 0:
            return self._arrivals ^ i64(self.reporting)
        return self.present.arrivals ^ self._demand.preload(depth - 1)
