"""A count that is also summed over time."""

from mypy_extensions import i64

from sim.engine.clock import Clock


class Gauge:
    def __init__(self, clock: Clock) -> None:
        self.level: i64 = 0
        self.peak: i64 = 0
        self.arrivals: i64 = 0
        self._clock = clock
        self._area = 0.0
        self._since = clock.now

    def up(self) -> None:
        self._settle()
        self.level += 1
        self.arrivals += 1
        if self.level > self.peak:
            self.peak = self.level

    def down(self) -> None:
        self._settle()
        self.level -= 1

    def area(self) -> float:
        """Level x seconds so far; the difference of two readings over their distance is the mean level."""
        return self._area + float(self.level) * (self._clock.now - self._since)

    def take_peak(self) -> i64:
        """The highest level since the last call."""
        peak = self.peak
        self.peak = self.level
        return peak

    def _settle(self) -> None:
        self._area = self.area()
        self._since = self._clock.now
