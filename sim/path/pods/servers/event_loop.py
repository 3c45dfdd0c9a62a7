"""libuv's event loop, as in Node and in uvicorn with uvloop (src/unix/core.c and stream.c)."""

from collections import deque
from typing import Final, cast, final

from mypy_extensions import i64

from sim.engine.task import WaitQueue
from sim.path.core.job import Job
from sim.path.cpu.fifo import Cpu
from sim.path.pods.servers.process import Process
from sim.path.pods.servers.socket import Socket

_TIMERS: Final = 0
_POLL: Final = 1


@final
class EventLoop(Process):
    """A turn runs the timers that are due, then the sockets that are ready, and accepts one connection.

    What becomes ready during a phase waits for the next turn. A busy loop has long turns, and so accepts
    slowly; before libuv 1.45 it accepted all waiting connections at once.
    """

    def __init__(self, workers: i64, accept_queue: deque[Socket]) -> None:
        super().__init__(workers)
        self.is_idle = True
        self._accept_queue = accept_queue
        self._timers = WaitQueue()
        self._sockets = WaitQueue()
        self._phase: i64 = _POLL
        self._left_in_phase: i64 = 0
        self._listener_is_ready = False

    def compute(self, cpu: Cpu, job: Job, cost: float, is_new: bool) -> None:
        job.work_left = cost
        cpu.enqueue(job)
        (self._sockets if is_new else self._timers).push(job)
        if self.is_idle:
            self.run_next(cpu)

    def run_next(self, cpu: Cpu) -> None:
        self.is_idle = False
        while self._left_in_phase == 0:
            if self._phase == _TIMERS:
                self._start_poll()
            elif not self._start_turn():
                self.is_idle = True
                return
        self._left_in_phase -= 1
        job = cast(Job, (self._timers if self._phase == _TIMERS else self._sockets).pop())
        cpu.serve(job, job.work_left)

    def _start_poll(self) -> None:
        self._phase = _POLL
        self._left_in_phase = self._sockets.length
        self._listener_is_ready = len(self._accept_queue) > 0

    def _start_turn(self) -> bool:
        """Ends the last turn. False if there is nothing to do in another."""
        if self._listener_is_ready and len(self._accept_queue) > 0:
            self._accept_queue.popleft().accept(self)
        self._listener_is_ready = False
        if self._timers.length + self._sockets.length + len(self._accept_queue) == 0:
            return False
        self._phase = _TIMERS
        self._left_in_phase = self._timers.length
        return True
