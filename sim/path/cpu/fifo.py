"""CPU as a first-come, first-served queue with several cores."""

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.path.core.job import Job


class Cores:
    """Work is served in order and never interrupted, so its start is known when it arrives."""

    def __init__(self, count: i64) -> None:
        # The first core is kept apart, since a lightly used CPU needs no other.
        self._first_free_at = 0.0
        self._booked = 0.0
        self._others_free_at = vec[float]([0.0] * (count - 1))

    def book(self, now: float, work: float) -> float:
        """Returns the time at which the work starts."""
        core: i64 = -1
        start = self._first_free_at
        other: i64 = 0
        while start > now and other < len(self._others_free_at):
            if self._others_free_at[other] < start:
                core = other
                start = self._others_free_at[other]
            other += 1
        if start < now:
            start = now
        if core < 0:
            self._first_free_at = start + work
        else:
            self._others_free_at[core] = start + work
        self._booked += work
        return start

    def work_done(self, now: float) -> float:
        busy = self._booked - max(0.0, self._first_free_at - now)
        for free_at in self._others_free_at:
            busy -= max(0.0, free_at - now)
        return busy


class Cpu(Cores):
    """One container's CPU. `idle` cores are always in use, which slows all other work."""

    def __init__(self, clock: Clock, cores: i64, idle: float, work_stage: i64, wait_stage: i64) -> None:
        super().__init__(cores)
        self.clock = clock
        self.work_stage = work_stage
        self.wait_stage = wait_stage
        self.frozen = False
        self.idle_stretch = float(cores) / (float(cores) - idle)
        self.stretch = self.idle_stretch
        self._idle = idle
        self._born = clock.now

    def run(self, job: Job, cost: float) -> None:
        """Fires the job when `cost` seconds of CPU have been spent on it. It cannot be taken back."""
        work = cost * self.stretch
        start = self.book(self.clock.now, work)
        job.wait_then_enter(self.wait_stage, start, self.work_stage)
        self.clock.at(start + work, job)

    def used_seconds(self) -> float:
        """CPU time since it started, as the kernel would report it."""
        return self.busy_seconds() / self.idle_stretch + self._idle * (self.clock.now - self._born)

    def busy_seconds(self) -> float:
        return self.work_done(self.clock.now)

    def throttled_seconds(self) -> float:
        return 0.0

    def slow(self, factor: float) -> None:
        self.stretch *= factor

    def stall(self, until: float) -> None:
        raise TypeError("only a ScheduledCpu can stall")

    def shut_down(self) -> None:
        """Its process has died. Jobs still fire, but take no more from a shared host."""
