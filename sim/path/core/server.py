"""What proxy replicas and pods have in common: a process that listens, drains and dies."""

from collections.abc import Callable
from typing import Any, Final

from mypy_extensions import i64

from sim.engine.clock import Clock

LISTENING: Final = 0
DRAINING: Final = 1
DEAD: Final = 2
VANISHED: Final = 3
"""Dead without a word: its callers get no refusal and no reset."""


class Server:
    """One life of a process. A restart makes a new one, with the same `index`."""

    def __init__(self, clock: Clock, index: i64) -> None:
        self.clock = clock
        self.index = index
        self.state: i64 = LISTENING
        self.present: i64 = 0
        self.arrivals: i64 = 0
        self.counted_arrivals: i64 = 0
        self.last_arrival = clock.now
        self._on_drained: Callable[[Any], object] | None = None

    def request_started(self, counted: bool) -> None:
        self.present += 1
        self.arrivals += 1
        self.counted_arrivals += i64(counted)
        self.last_arrival = self.clock.now

    def request_finished(self) -> None:
        self.present -= 1
        if self.state == DRAINING:
            self._report_if_drained()

    def stop_listening(self, on_drained: Callable[[Any], object]) -> None:
        """Refuses new connections and closes idle ones. Hands over `on_drained` when it holds no request."""
        self.state = DRAINING
        self._on_drained = on_drained
        self._report_if_drained()

    def kill(self, silently: bool) -> None:
        """Loses whatever it holds."""
        raise NotImplementedError

    def stall(self, until: float) -> None:
        raise NotImplementedError

    def slow(self, factor: float) -> None:
        """Multiplies the time that its work takes from now on."""
        raise NotImplementedError

    def cpu_seconds(self) -> float:
        """Of all its containers, since it started."""
        raise NotImplementedError

    def _report_if_drained(self) -> None:
        if self.present == 0 and self._on_drained is not None:
            self.clock.hand_over(self._on_drained, self)
            self._on_drained = None
