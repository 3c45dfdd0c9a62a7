"""Accounting for where requests spend their time, from which the bottleneck is found."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.task import Task
from sim.path.core.stages import ELSEWHERE, FIRST_WAIT, NAMES

_NOTICEABLE_SECONDS: Final = 0.05


@final
class StageTimes:
    """Seconds by stage, over the requests that count towards the result."""

    def __init__(self) -> None:
        self.seconds = vec[float]([0.0] * len(NAMES))
        self._seen = vec[float]([0.0] * len(NAMES))

    def set_to_sum(self, parts: list["StageTimes"]) -> None:
        for stage in range(len(self.seconds)):
            self.seconds[stage] = sum([part.seconds[stage] for part in parts], 0.0)

    def dominant_wait(self) -> i64:
        """The wait that took over half of the time entered since the last call, or ELSEWHERE."""
        total = 0.0
        longest = 0.0
        dominant: i64 = ELSEWHERE
        for stage in range(ELSEWHERE + 1, len(self.seconds)):
            entered = self.seconds[stage] - self._seen[stage]
            self._seen[stage] = self.seconds[stage]
            total += entered
            if stage >= FIRST_WAIT and entered > longest:
                longest = entered
                dominant = stage
        return dominant if longest > total / 2 and longest > _NOTICEABLE_SECONDS else ELSEWHERE


class Job(Task):
    """A task that is always in some stage, and that can be given to a CPU."""

    def __init__(self, clock: Clock, stage_times: StageTimes) -> None:
        super().__init__()
        self.clock = clock
        self.stage_times = stage_times
        self.counted = False
        self.stage: i64 = ELSEWHERE
        self.since = 0.0
        self.work = 0.0
        """CPU seconds that it is getting from a `ScheduledCpu`; 0 at other times."""
        self.finish_tag = 0.0
        """The CPU's virtual time at which that work ends."""
        self.host_delay_before = 0.0
        """The CPU's `host_delay` when it began to wait."""
        self.work_left = 0.0
        """CPU seconds that it still wants from an application's process."""
        self._booked_wait: i64 = ELSEWHERE

    def enter(self, stage: i64) -> None:
        now = self.clock.now
        if self.counted:
            self.stage_times.seconds[self.stage] += now - self.since
        self.stage = stage
        self.since = now

    def wait_then_enter(self, wait: i64, until: float, stage: i64) -> None:
        """Enters a wait whose end is already known, and the stage after it."""
        self.enter(stage)
        if until > self.since:
            self.reassign(until - self.since, wait)
            self._booked_wait = wait

    def reassign(self, seconds: float, stage: i64) -> None:
        """Charges part of the current stage's time to another."""
        if self.counted:
            self.stage_times.seconds[stage] += seconds
        self.since += seconds

    def is_waiting(self) -> bool:
        booked = self.since > self.clock.now
        return booked or self.queue is not None or (self.stage >= FIRST_WAIT and self.work == 0.0)

    def stop_counting(self) -> None:
        """No client is waiting for it any longer."""
        if self.since > self.clock.now:
            self.stage = self._booked_wait  # takes back the part of the wait that is still to come
        self.enter(ELSEWHERE)
        self.counted = False
