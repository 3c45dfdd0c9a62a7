"""The jobs that share a CPU, ordered by when they finish."""

from typing import final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from sim.path.core.job import Job


@final
class JobHeap:
    """A binary heap on `finish_tag`. `heapq` would allocate a tuple for each job."""

    def __init__(self) -> None:
        self._jobs = vec[Job]()

    def size(self) -> i64:
        return len(self._jobs)

    def first(self) -> Job:
        return self._jobs[0]

    def first_tag(self) -> float:
        return self._jobs[0].finish_tag

    def push(self, job: Job) -> None:
        self._jobs = append(self._jobs, job)
        jobs = self._jobs
        index: i64 = len(jobs) - 1
        while index > 0 and jobs[(index - 1) >> 1].finish_tag > job.finish_tag:
            jobs[index] = jobs[(index - 1) >> 1]
            index = (index - 1) >> 1
        jobs[index] = job

    def pop(self) -> Job:
        self._jobs, last = pop(self._jobs)
        jobs = self._jobs
        if len(jobs) == 0:
            return last
        first = jobs[0]
        index: i64 = 0
        child: i64 = 1
        while child < len(jobs):
            if child + 1 < len(jobs) and jobs[child + 1].finish_tag < jobs[child].finish_tag:
                child += 1
            if last.finish_tag < jobs[child].finish_tag:
                break
            jobs[index] = jobs[child]
            index = child
            child = 2 * index + 1
        jobs[index] = last
        return first
