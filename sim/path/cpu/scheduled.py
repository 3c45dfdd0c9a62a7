"""A CPU that the kernel can stop: for a CFS quota, for a shared host's cores, or for a stall."""

from __future__ import annotations

import math
from typing import Final, cast, final

from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.task import Task, WaitQueue
from sim.path.core.job import Job
from sim.path.core.stages import HOST_CPU
from sim.path.cpu.fifo import Cores, Cpu

PERIOD: Final = 0.1
"""The kubelet's `cpuCFSQuotaPeriod`."""
_SPENT: Final = 1e-9


@final
class _Thread(Task):
    def __init__(self, cpu: ScheduledCpu) -> None:
        super().__init__()
        self.cpu = cpu
        self.job: Job | None = None
        self.left = 0.0
        self.host_wait = 0.0
        self.running = False

    def fire(self) -> None:
        if self.running:
            self.cpu.finish(self)
        else:
            self.cpu.resume(self)


@final
class _Wakeup(Task):
    def __init__(self, cpu: ScheduledCpu) -> None:
        super().__init__()
        self.cpu = cpu

    def fire(self) -> None:
        self.cpu.wake()


@final
class ScheduledCpu(Cpu):
    """Threads run at full speed until the period's quota is spent, and then all stop until the next period.

    A thread takes its turn on the host's cores once, for its whole piece of work; CFS would interleave them.
    """

    def __init__(
        self,
        clock: Clock,
        cores: i64,
        idle: float,
        work_stage: i64,
        wait_stage: i64,
        limit_stage: i64,
        stall_stage: i64,
        limit: float,
        phase: float,
        host: Cores | None,
    ) -> None:
        super().__init__(clock, cores, idle, work_stage, wait_stage)
        self._limit_stage = limit_stage
        self._stall_stage = stall_stage
        self._host = host
        self._limited = limit < float(cores)
        self._quota = (min(limit, float(cores)) - idle) * PERIOD * self.idle_stretch
        self._budget = self._quota
        self._period_end = clock.now + PERIOD * (1.0 - phase)
        self._settled = clock.now
        self._running: i64 = 0
        self._last_end = 0.0
        self._busy = 0.0
        self._throttled = 0.0
        self._throttled_until = -1.0
        self._stalled_until = -1.0
        self._waiting = WaitQueue()
        self._threads: list[_Thread] = []
        self._unstarted = cores
        self._spare = WaitQueue()
        self._wakeup: _Wakeup | None = None

    def run(self, job: Job, cost: float) -> None:
        job.work = cost * self.stretch
        job.enter(self._blame(self.clock.now))
        if self._waiting.length > 0:
            self._waiting.push(job)
        elif self._spare.length > 0:
            self._start(cast(_Thread, self._spare.pop()), job)
        elif self._unstarted > 0:
            self._unstarted -= 1
            self._threads.append(_Thread(self))
            self._start(self._threads[-1], job)
        else:
            self._waiting.push(job)

    def busy_seconds(self) -> float:
        return self._busy + float(self._running) * (self.clock.now - self._settled)

    def throttled_seconds(self) -> float:
        return self._throttled - max(0.0, self._throttled_until - self.clock.now)

    def stall(self, until: float) -> None:
        self._stalled_until = max(self._stalled_until, until)
        self._freeze()

    def shut_down(self) -> None:
        while self._waiting.length > 0:
            job = cast(Job, self._waiting.pop())
            job.work = 0.0
            self.clock.after(0.0, job)

    def resume(self, thread: _Thread) -> None:
        if self.frozen:
            return
        self._settle()
        self._running += 1
        thread.running = True
        thread.due = self.clock.now + thread.left
        self.clock.at(thread.due, thread)
        if thread.due > self._last_end:
            self._last_end = thread.due
        self._watch_quota()

    def finish(self, thread: _Thread) -> None:
        job = thread.job
        assert job is not None
        self._settle()
        self._running -= 1
        thread.running = False
        self._account(job, thread.host_wait)
        job.work = 0.0
        if self._waiting.length > 0:
            self._start(thread, cast(Job, self._waiting.pop()))
        else:
            thread.job = None
            self._spare.push(thread)
        job.fire()

    def wake(self) -> None:
        if self.frozen:
            self.frozen = False
            for thread in self._threads:
                if thread.job is not None and thread.slot < 0:
                    self.resume(thread)
            return
        self._settle()
        if self._budget > _SPENT * float(self._running):
            self._watch_quota()
        elif self._running > 0:
            self._throttled += self._period_end - self.clock.now
            self._throttled_until = self._period_end
            self._freeze()

    def _start(self, thread: _Thread, job: Job) -> None:
        thread.job = job
        thread.left = job.work
        host = self._host
        if host is not None:
            thread.host_wait = host.book(self.clock.now, job.work) - self.clock.now
            if thread.host_wait > 0.0:
                self.clock.after(thread.host_wait, thread)
                return
        self.resume(thread)

    def _settle(self) -> None:
        """Charges the time since the number of running threads last changed."""
        now = self.clock.now
        used = float(self._running) * (now - self._settled)
        self._busy += used
        self._settled = now
        if now < self._period_end:
            self._budget -= used
        else:
            self._period_end += PERIOD * float(math.floor((now - self._period_end) / PERIOD) + 1)
            self._budget = self._quota - float(self._running) * (now - self._period_end + PERIOD)

    def _watch_quota(self) -> None:
        """Sets a wake-up for when the running threads would spend the quota, if they last that long."""
        if not self._limited or self._running == 0:
            return
        spent_at = self.clock.now + max(0.0, self._budget) / float(self._running)
        if spent_at >= self._period_end:
            spent_at = self._period_end + min(PERIOD, self._quota / float(self._running))
        wakeup = self._wakeup
        if spent_at < self._last_end and (wakeup is None or wakeup.slot < 0 or spent_at < wakeup.due):
            self._wake_at(spent_at)

    def _freeze(self) -> None:
        self._settle()
        self.frozen = True
        self._running = 0
        for thread in self._threads:
            if thread.running:
                thread.running = False
                thread.left = thread.due - self.clock.now
                self.clock.cancel(thread)
        self._wake_at(max(self._throttled_until, self._stalled_until))

    def _wake_at(self, time: float) -> None:
        wakeup = self._wakeup
        if wakeup is None:
            wakeup = self._wakeup = _Wakeup(self)
        self.clock.cancel(wakeup)
        wakeup.due = time
        self.clock.at(time, wakeup)

    def _blame(self, queued_at: float) -> i64:
        """A queue that builds up during a freeze is the freeze's doing, though it drains afterwards."""
        if self._stalled_until > queued_at:
            return self._stall_stage
        if self._throttled_until > queued_at - PERIOD:
            return self._limit_stage
        return self.wait_stage

    def _account(self, job: Job, host_wait: float) -> None:
        job.stage = self._blame(job.since)
        job.reassign(job.work, self.work_stage)
        if host_wait > 0.0:
            job.reassign(host_wait, HOST_CPU)
            # Threads that wait for the host hold up the container's own queue in the same proportion.
            job.reassign((self.clock.now - job.since) * host_wait / (host_wait + job.work), HOST_CPU)
