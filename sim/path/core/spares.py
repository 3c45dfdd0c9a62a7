"""Jobs that have ended, kept to be used again."""

from typing import final

from mypy_extensions import i64

from sim.path.core.job import Job


@final
class Spares:
    """A stack that never shrinks, because a short list is reallocated every few pops and appends."""

    def __init__(self) -> None:
        self.length: i64 = 0
        self._slots: list[Job] = []

    def push(self, job: Job) -> None:
        if self.length < len(self._slots):
            self._slots[self.length] = job
        else:
            self._slots.append(job)
        self.length += 1

    def pop(self) -> Job:
        self.length -= 1
        return self._slots[self.length]
