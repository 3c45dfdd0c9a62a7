"""A time-weighted counter."""

from mypy_extensions import i64

from sim.engine.clock import Clock


class Gauge:
    """A level that rises and falls by one, with its peak and its integral over time."""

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
        """The integral of the level over time. Its growth in an interval gives that interval's mean."""
        return self._area + float(self.level) * (self._clock.now - self._since)

    def take_peak(self) -> i64:
        """Returns the highest level since the last call, and starts a new peak."""
        peak = self.peak
        self.peak = self.level
        return peak

    def _settle(self) -> None:
        self._area = self.area()
        self._since = self._clock.now
