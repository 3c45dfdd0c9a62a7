"""What the clients saw."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.gauge import Gauge
from sim.engine.histogram import Histogram
from sim.path.core.causes import Cause


@final
class Failures:
    def __init__(self, cause: Cause, first: float, last: float, count: i64) -> None:
        self.cause = cause
        self.first = first
        self.last = last
        self.count = count


@final
class Tally:
    """One load's requests to one function in one stretch of time.

    Latencies and failures are those of the requests sent in it; `endings` are those that ended in it.
    """

    def __init__(self) -> None:
        self.ok = Histogram()
        self.rejected = Histogram()
        self.unanswered = Histogram()
        self.cold = Histogram()
        self.streamed = Histogram()
        """The part of `ok` whose responses were streamed."""
        self.first_bytes = Histogram()
        """The times to the first byte of those responses."""
        self.truncated = Histogram()
        """The part of `rejected` that kept the status 200."""
        self.failures: dict[str, Failures] = {}
        self.sent: i64 = 0
        self.endings: i64 = 0
        self.good_endings: i64 = 0
        self.retries: i64 = 0
        self.dropped: i64 = 0
        self.last_ending = 0.0

    def add_stream(self, first_byte: float, latency: float) -> None:
        self.first_bytes.add(first_byte)
        self.streamed.add(latency)

    def times_to_first_byte(self) -> Histogram:
        """Of all successes. A response that is not streamed comes in one piece."""
        if self.streamed.count == 0:
            return self.ok
        times = self.ok.without(self.streamed)
        times.merge(self.first_bytes)
        return times

    def add_failure(self, cause: Cause, latency: float, now: float) -> None:
        (self.rejected if cause.answered else self.unanswered).add(latency)
        if cause.truncates:
            self.truncated.add(latency)
        self._count(cause, now, now, 1)

    def merge(self, other: Tally) -> None:
        self.ok.merge(other.ok)
        self.rejected.merge(other.rejected)
        self.unanswered.merge(other.unanswered)
        self.cold.merge(other.cold)
        self.streamed.merge(other.streamed)
        self.first_bytes.merge(other.first_bytes)
        self.truncated.merge(other.truncated)
        for failures in other.failures.values():
            self._count(failures.cause, failures.first, failures.last, failures.count)
        self.sent += other.sent
        self.endings += other.endings
        self.good_endings += other.good_endings
        self.retries += other.retries
        self.dropped += other.dropped
        self.last_ending = max(self.last_ending, other.last_ending)

    def _count(self, cause: Cause, first: float, last: float, count: i64) -> None:
        known = self.failures.get(cause.name)
        if known is None:
            self.failures[cause.name] = Failures(cause, first, last, count)
        else:
            known.first = min(known.first, first)
            known.last = max(known.last, last)
            known.count += count


@final
class TallyHolder:
    """Holds the current tally of one load and one function; the control plane turns the page."""

    def __init__(self) -> None:
        self.tally = Tally()


@final
class Traffic:
    """All loads together, from the start of the run."""

    def __init__(self, clock: Clock) -> None:
        self.in_flight = Gauge(clock)
        self.failures: i64 = 0
        self.retries: i64 = 0
        self.recent: Histogram | None = None
        """Latencies for the timeline's next row, if there is a timeline."""
