"""The executor's side of a function with one address: a Service or, in v1.10, poolmgr's only pod."""

from collections.abc import Callable
from typing import Any, cast, final

from mypy_extensions import i64

from sim.engine.clock import Clock
from sim.engine.task import WaitQueue
from sim.path.core.causes import Cause
from sim.path.core.stages import COLD_START
from sim.path.pods.pod import Pod
from sim.platforms.fission.path.executor import Call, Provider
from sim.platforms.fission.path.usage import LastUse


@final
class Address(Provider):
    """If it is not available, `bring_up` is handed over and calls wait for `succeed` or `fail`."""

    def __init__(self, clock: Clock, bring_up: Callable[[Any], object]) -> None:
        self.is_available = False
        self.is_coming_up = False
        self.pod: Pod | None = None
        """None for the Service."""
        self.last_use = LastUse(clock.now)
        self._clock = clock
        self._bring_up = bring_up
        self._waiting = WaitQueue()
        self._stage: i64 = COLD_START

    def look_up(self, call: Call) -> None:
        self.last_use.touch(self._clock.now)
        if self.is_available and not self.is_coming_up:
            call.answer(None)
            return
        if not self.is_coming_up:
            self.is_coming_up = True
            self._stage = COLD_START
            self._clock.hand_over(self._bring_up, self)
        self._waiting.push(call)
        call.wait_for(self._stage)

    def wait_for(self, stage: i64) -> None:
        self._stage = stage
        waiter = self._waiting.first
        while waiter is not None:
            cast(Call, waiter).wait_for(stage)
            waiter = waiter.behind

    def succeed(self) -> None:
        self.is_coming_up = False
        self.last_use.touch(self._clock.now)
        while self._waiting.length > 0:
            cast(Call, self._waiting.pop()).answer(None)

    def fail(self, cause: Cause, stage: i64) -> None:
        self.is_coming_up = False
        while self._waiting.length > 0:
            cast(Call, self._waiting.pop()).refuse(cause, stage)
