"""A machine whose cores several containers share."""

from typing import final

from mypy_extensions import i64


class Guest:
    """A container's CPU, as its host sees it."""

    def speed_changes(self, speed: float) -> None:
        """From now on each of its runnable threads gets this part of a core."""
        raise NotImplementedError


@final
class Host:
    """The kernel gives every runnable thread an equal part of the cores."""

    def __init__(self, cores: float) -> None:
        self._cores = cores
        self._threads: i64 = 0
        self._speed = 1.0
        self._busy: list[Guest] = []

    def threads_change(self, guest: Guest, before: i64, after: i64) -> None:
        """The number of the guest's runnable threads changes. Every guest whose speed changes is told."""
        self._threads += after - before
        if after == 0:
            self._busy.remove(guest)
        speed = self._cores / float(self._threads) if float(self._threads) > self._cores else 1.0
        if speed != self._speed:
            self._speed = speed
            for other in self._busy:
                other.speed_changes(speed)
        if before == 0:
            self._busy.append(guest)
            guest.speed_changes(speed)
