"""CPU as a first-come, first-served queue with several cores."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.path.job import Job


@final
class Cores:
    """Work is served in order and never interrupted, so its start is known when it arrives."""

    def __init__(self, count: i64) -> None:
        self._free_at = vec[float]([0.0] * count)
        self._booked = 0.0

    def book(self, now: float, work: float) -> float:
        """Returns the time at which the work starts."""
        core: i64 = 0
        start = self._free_at[0]
        other: i64 = 1
        while start > now and other < len(self._free_at):
            if self._free_at[other] < start:
                core = other
                start = self._free_at[other]
            other += 1
        if start < now:
            start = now
        self._free_at[core] = start + work
        self._booked += work
        return start

    def busy_seconds(self, now: float) -> float:
        busy = self._booked
        for free_at in self._free_at:
            busy -= max(0.0, free_at - now)
        return busy


class Cpu:
    """One container's CPU. `idle` cores are always in use, which slows all other work."""

    def __init__(self, clock: Clock, cores: i64, idle: float, work_stage: i64, wait_stage: i64) -> None:
        self.clock = clock
        self.work_stage = work_stage
        self.wait_stage = wait_stage
        self.frozen = False
        self.idle_stretch = float(cores) / (float(cores) - idle)
        self.stretch = self.idle_stretch
        self._idle = idle
        self._born = clock.now
        self._cores = Cores(cores)

    def run(self, job: Job, cost: float) -> None:
        """Fires the job when `cost` seconds of CPU have been spent on it. It cannot be taken back."""
        work = cost * self.stretch
        start = self._cores.book(self.clock.now, work)
        job.wait_then_enter(self.wait_stage, start, self.work_stage)
        self.clock.at(start + work, job)

    def used_seconds(self) -> float:
        """CPU time since it started, as the kernel would report it."""
        return self.busy_seconds() / self.idle_stretch + self._idle * (self.clock.now - self._born)

    def busy_seconds(self) -> float:
        return self._cores.busy_seconds(self.clock.now)

    def throttled_seconds(self) -> float:
        return 0.0

    def slow(self, factor: float) -> None:
        self.stretch *= factor

    def stall(self, until: float) -> None:
        raise TypeError("only a ScheduledCpu can stall")

    def shut_down(self) -> None:
        """Its process has died. Jobs still fire, but take no more from a shared host."""
