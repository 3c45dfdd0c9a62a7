"""Processes whose runtime shares a few threads among its requests: CPython's lock and Go's scheduler."""

from typing import Final, cast, final

from mypy_extensions import i64

from sim.engine.task import WaitQueue
from sim.path.core.job import Job
from sim.path.cpu.fifo import Cpu
from sim.path.pods.servers.process import Process

_SWITCH_INTERVAL: Final = 0.005
"""CPython's `sys.getswitchinterval()`."""
_FORCED_PREEMPTION: Final = 0.01
"""Go's `forcePreemptNS` (runtime/proc.go)."""


@final
class TimeSliced(Process):
    """Round robin on `threads` threads: a job that uses up its slice goes to the back of the run queue."""

    def __init__(self, workers: i64, threads: i64, time_slice: float, polls_when_idle: bool) -> None:
        super().__init__(workers)
        self._free_threads = threads
        self._time_slice = time_slice
        self._polls_when_idle = polls_when_idle
        self._runnable = WaitQueue()
        self._unpolled = WaitQueue()

    def compute(self, cpu: Cpu, job: Job, cost: float, is_new: bool) -> None:
        job.work_left = cost
        cpu.enqueue(job)
        (self._unpolled if is_new and self._polls_when_idle else self._runnable).push(job)
        self.run_next(cpu)

    def has_finished(self, cpu: Cpu, job: Job) -> bool:
        self._free_threads += 1
        if job.work_left == 0.0:
            return True
        self._poll()
        self.compute(cpu, job, job.work_left, False)
        return False

    def run_next(self, cpu: Cpu) -> None:
        while self._free_threads > 0:
            if self._runnable.length == 0:
                self._poll()
                if self._runnable.length == 0:
                    return
            job = cast(Job, self._runnable.pop())
            work = min(job.work_left, self._time_slice)
            job.work_left -= work
            self._free_threads -= 1
            cpu.serve(job, work)

    def _poll(self) -> None:
        """Go's netpoll collects the goroutines of ready sockets on a stack, so the newest runs first."""
        while self._unpolled.length > 0:
            newest = cast(Job, self._unpolled.last)
            self._unpolled.remove(newest)
            self._runnable.push(newest)


def under_interpreter_lock(workers: i64) -> TimeSliced:
    return TimeSliced(workers, 1, _SWITCH_INTERVAL, False)


def with_goroutines(workers: i64, gomaxprocs: i64) -> TimeSliced:
    return TimeSliced(workers, gomaxprocs, _FORCED_PREEMPTION, True)
