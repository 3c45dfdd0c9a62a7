"""A CPU that the kernel schedules: work can share it, and a quota, a busy host or a stall can slow it."""

from __future__ import annotations

import math
from typing import Final, cast, final

from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.draws import Draws
from sim.engine.task import Task, WaitQueue
from sim.path.core.job import Job
from sim.path.core.stages import HOST_CPU
from sim.path.cpu.fifo import Cpu, CpuStages
from sim.path.cpu.host import Guest, Host
from sim.path.cpu.job_heap import JobHeap
from sim.schema import kubernetes

PERIOD: Final = 0.1
"""The kubelet's `cpuCFSQuotaPeriod`."""
_NEGLIGIBLE: Final = 1e-11
_NO_LIMIT: Final = 1 << 62


@final
class _Timer(Task):
    def __init__(self, cpu: ScheduledCpu) -> None:
        super().__init__()
        self.cpu = cpu

    def fire(self) -> None:
        self.cpu.wake()


@final
class _OnHost(Guest):
    def __init__(self, cpu: ScheduledCpu) -> None:
        self.cpu = cpu

    def speed_changes(self, speed: float) -> None:
        self.cpu.set_speed(speed)


@final
class ScheduledCpu(Cpu):
    """Processor sharing in virtual time, which is the CPU time that each running job has had.

    With `fifo` scheduling only as many jobs run as there are cores. Under a limit they run at full speed
    until the period's quota is spent, and then all stop until the next period.
    """

    def __init__(
        self,
        clock: Clock,
        settings: kubernetes.Cpu,
        stages: CpuStages,
        uniform: Draws,
        phase: float,
        host: Host | None,
    ) -> None:
        super().__init__(clock, settings, stages, uniform)
        usable: float = settings.usable_cores
        self._cores: i64 = settings.cores
        self._most_running: i64 = _NO_LIMIT if settings.scheduling == "shared" else self._cores
        self._running = JobHeap()
        self._waiting = WaitQueue()
        self._timer: _Timer | None = None
        self._settled = clock.now
        self._virtual_time = 0.0
        self._threads: i64 = 0
        """Cores that it would be using on a host of its own."""
        self._last_finish = -1.0
        self._busy = 0.0

        self._host = host
        self._on_host: _OnHost | None = None
        self._speed = 1.0
        self._host_delay = 0.0
        """Seconds that a busy thread has lost to other containers so far."""

        self._limited = usable < float(self._cores)
        self._quota: float = (usable - settings.idle) * PERIOD * self.idle_stretch
        self._budget = self._quota
        self._period_end = clock.now + PERIOD * (1.0 - phase)
        self._throttled = 0.0
        self._throttled_until = -1.0
        self._stalled_until = -1.0

    def run(self, job: Job, cost: float) -> None:
        self.enqueue(job)
        self.serve(job, cost)

    def enqueue(self, job: Job) -> None:
        self._settle()
        job.enter(self._blame(self.clock.now))
        job.host_delay_before = self._host_delay

    def serve(self, job: Job, cost: float) -> None:
        self._settle()
        running = self._running.size()
        job.work = self.work_for(cost, running < self._cores and self._last_finish < self.clock.now)
        if running < self._most_running:
            self._start(job)
            self._reschedule()
        else:
            self._waiting.push(job)

    def busy_seconds(self) -> float:
        self._settle()
        return self._busy

    def throttled_seconds(self) -> float:
        return self._throttled - max(0.0, self._throttled_until - self.clock.now)

    def stall(self, until: float) -> None:
        self._settle()
        self._stalled_until = max(self._stalled_until, until)
        self.frozen = True
        self._reschedule()

    def shut_down(self) -> None:
        self._settle()
        while self._waiting.length > 0:
            self._running.push(cast(Job, self._waiting.pop()))
        while self._running.size() > 0:
            job = self._running.pop()
            job.work = 0.0
            self.clock.after(0.0, job)
        self._reschedule()

    def set_speed(self, speed: float) -> None:
        self._settle()
        is_faster = speed > self._speed
        self._speed = speed
        if is_faster:
            self._set_timer()

    def wake(self) -> None:
        """Handles what the timer was set for. It may fire early, since it is never moved to a later time."""
        now = self.clock.now
        self._settle()
        if self.frozen:
            self.frozen = now < max(self._throttled_until, self._stalled_until)
        elif self._threads > 0 and self._first_finish() <= now + _NEGLIGIBLE:
            self._finish_first()
            return
        elif self._threads > 0 and self._limited and self._quota_spent_at() <= now + _NEGLIGIBLE:
            self._throttled += self._period_end - now
            self._throttled_until = self._period_end
            self.frozen = True
        self._reschedule()

    def _start(self, job: Job) -> None:
        job.finish_tag = self._virtual_time + job.work
        self._running.push(job)

    def _finish_first(self) -> None:
        job = self._running.pop()
        self._last_finish = self.clock.now
        job.stage = self._blame(job.since)
        job.reassign(job.work, self.stages.working)
        job.work = 0.0
        if self._host_delay > job.host_delay_before:
            job.reassign(min(self._host_delay - job.host_delay_before, self.clock.now - job.since), HOST_CPU)
        if self._waiting.length > 0:
            self._start(cast(Job, self._waiting.pop()))
        self._reschedule()
        job.fire()

    def _settle(self) -> None:
        """Accounts for the time since the running jobs or their speed last changed."""
        now = self.clock.now
        elapsed = now - self._settled
        if elapsed == 0.0:
            return
        self._settled = now
        cores_in_use = float(self._threads) * self._speed
        if self._threads > 0:
            self._busy += cores_in_use * elapsed
            self._virtual_time += cores_in_use * elapsed / float(self._running.size())
            self._host_delay += (1.0 - self._speed) * elapsed
        if now < self._period_end:
            self._budget -= cores_in_use * elapsed
        else:
            self._period_end += PERIOD * float(math.floor((now - self._period_end) / PERIOD) + 1)
            self._budget = self._quota - cores_in_use * (now - self._period_end + PERIOD)

    def _reschedule(self) -> None:
        before = self._threads
        self._threads = 0 if self.frozen else min(self._running.size(), self._cores)
        host = self._host
        if host is not None and self._threads != before:
            on_host = self._on_host
            if on_host is None:
                on_host = self._on_host = _OnHost(self)
            host.threads_change(on_host, before, self._threads)
        self._set_timer()

    def _set_timer(self) -> None:
        if self.frozen:
            time = max(self._throttled_until, self._stalled_until)
        elif self._threads == 0:
            return
        elif self._limited:
            time = min(self._first_finish(), self._quota_spent_at())
        else:
            time = self._first_finish()
        timer = self._timer
        if timer is None:
            timer = self._timer = _Timer(self)
        if timer.slot < 0 or time < timer.due:
            self.clock.cancel(timer)
            timer.due = time
            self.clock.at(time, timer)

    def _first_finish(self) -> float:
        left = max(0.0, self._running.first_tag() - self._virtual_time)
        return self.clock.now + left * float(self._running.size()) / (float(self._threads) * self._speed)

    def _quota_spent_at(self) -> float:
        """When the quota runs out at the present use; if that is not in this period, a time in the next."""
        cores_in_use = float(self._threads) * self._speed
        time = self.clock.now + max(0.0, self._budget) / cores_in_use
        return time if time < self._period_end else self._period_end + min(PERIOD, self._quota / cores_in_use)

    def _blame(self, queued_at: float) -> i64:
        """A queue that builds up during a freeze is the freeze's doing, though it drains afterwards."""
        if self._stalled_until > queued_at:
            return self.stages.stalled
        if self._throttled_until > queued_at - PERIOD:
            return self.stages.throttled
        return self.stages.waiting
