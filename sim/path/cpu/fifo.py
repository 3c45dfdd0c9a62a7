"""A container's CPU as a first-come, first-served queue with several cores."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.draws import Draws
from sim.path.core.job import Job
from sim.path.cpu.gc import Collector
from sim.schema import kubernetes


@final
class CpuStages:
    """The stages that a job on one kind of CPU can be in."""

    def __init__(self, working: i64, waiting: i64, throttled: i64, stalled: i64) -> None:
        self.working = working
        self.waiting = waiting
        self.throttled = throttled
        self.stalled = stalled


class Cpu:
    """Work is served in order and never interrupted, so its end is known when it arrives.

    The `idle` cores are always in use, which slows all other work.
    """

    def __init__(self, clock: Clock, settings: kubernetes.Cpu, stages: CpuStages, uniform: Draws) -> None:
        cores: i64 = settings.cores
        self.clock = clock
        self.stages = stages
        self.frozen = False
        self.wake_cost: float = settings.per_wake
        self._idle: float = settings.idle
        self.idle_stretch = float(cores) / (float(cores) - self._idle)
        self._stretch = self.idle_stretch
        gc = settings.gc
        self._collector = Collector(gc, uniform) if gc is not None and gc.share > 0.0 else None
        self._born = clock.now
        self._booked = 0.0
        self._free_at = vec[float]([-1.0] * cores)

    def run(self, job: Job, cost: float) -> None:
        """Fires the job when `cost` seconds of CPU have been spent on it. It cannot be taken back."""
        now = self.clock.now
        free_at = self._free_at
        core: i64 = 0
        other: i64 = 1
        while free_at[core] > now and other < len(free_at):
            if free_at[other] < free_at[core]:
                core = other
            other += 1
        start = max(now, free_at[core])
        work = self.work_for(cost, free_at[core] < now)
        free_at[core] = start + work
        self._booked += work
        job.wait_then_enter(self.stages.waiting, start, self.stages.working)
        self.clock.at(start + work, job)

    def enqueue(self, job: Job) -> None:
        """The job starts to wait in a queue of its process's own, and is given to `serve` in its turn."""
        job.enter(self.stages.waiting)

    def serve(self, job: Job, cost: float) -> None:
        """As `run`, for a job that has waited since `enqueue`."""
        self.run(job, cost)

    def work_for(self, cost: float, wakes_a_core: bool) -> float:
        """The seconds of a core that this cost takes now."""
        collector = self._collector
        if collector is not None:
            cost = collector.charge(cost)
        return (cost + self.wake_cost if wakes_a_core else cost) * self._stretch

    def used_seconds(self) -> float:
        """CPU time since it started, as the kernel would report it."""
        return self.busy_seconds() / self.idle_stretch + self._idle * (self.clock.now - self._born)

    def busy_seconds(self) -> float:
        busy = self._booked
        for free_at in self._free_at:
            busy -= max(0.0, free_at - self.clock.now)
        return busy

    def throttled_seconds(self) -> float:
        return 0.0

    def slow(self, factor: float) -> None:
        self._stretch *= factor

    def stall(self, until: float) -> None:
        raise TypeError("only a ScheduledCpu can stall")

    def shut_down(self) -> None:
        """The process has died. Its jobs still fire, but take no more from a shared host."""
