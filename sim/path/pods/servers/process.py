"""One process of an application, with its workers."""

from mypy_extensions import i64

from sim.engine.task import WaitQueue
from sim.path.core.job import Job
from sim.path.cpu.fifo import Cpu


class Process:
    """Each request has a thread of its own, so the container's CPU alone decides the order.

    Subclasses run fewer requests at once than they hold, and keep the others in queues of their own.
    """

    def __init__(self, workers: i64) -> None:
        self.workers = workers
        self.working: i64 = 0
        self.worker_queue = WaitQueue()

    def compute(self, cpu: Cpu, job: Job, cost: float, is_new: bool) -> None:
        """Gives the job to the CPU in its turn. `is_new`: it comes from a socket, and not from a wait."""
        cpu.run(job, cost)

    def has_finished(self, cpu: Cpu, job: Job) -> bool:
        """The CPU has let go of the job. False if the job was only preempted, and will fire again."""
        return True

    def run_next(self, cpu: Cpu) -> None:
        """The job that has finished has gone on its way."""
