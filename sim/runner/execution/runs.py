"""Independent runs on an executor."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from multiprocessing import current_process
from queue import SimpleQueue
from typing import Protocol, Self

from sim.control.metering.early_stop import StopRule
from sim.loader import locate
from sim.runner.execution.effort import expected_seconds
from sim.runner.execution.pool import LocalPool, available_cores, can_fork
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.outcome import Outcome
from sim.schema.sizes import run_length
from sim.simulation import Process, simulate

Progress = Callable[[int, int], None]
"""Called with the number of runs that are done and the number in all."""

_SECONDS_TO_FORK = 0.1
_SECONDS_TO_SPAWN = 1.5
_SECONDS_WORTH_TELLING = 600
_MOST_SUBMITTED = 4096
_NOT_SIMULATED: dict[str, object] = {
    "sweep": {},
    "measurements": (),
    "fit": {},
    "plan": None,
    "calibration": None,
}


@dataclass(frozen=True)
class Run:
    """One replication of one point."""

    experiment: Experiment
    replication: int = 0
    timeline: bool = False
    processes: Sequence[Process] = ()
    stop: StopRule | None = None

    def bare(self) -> "Run":
        """This run without the parts of its experiment that a simulation never reads."""
        return replace(self, experiment=self.experiment.model_copy(update=_NOT_SIMULATED))


class Store(Protocol):
    """Finished runs, kept so that they need not be simulated again."""

    def get(self, run: Run) -> Outcome | None: ...

    def put(self, run: Run, outcome: Outcome) -> None: ...


def execute(run: Run) -> Outcome | InputError:
    """Simulates one run. An InputError is returned, not raised, since a search may take it as an answer."""
    try:
        return simulate(
            run.experiment, run.replication, timeline=run.timeline, processes=run.processes, stop=run.stop
        )
    except InputError as refusal:
        return InputError(*refusal.args)  # without the traceback, which holds the whole simulation


def _is_picklable(run: Run) -> bool:
    """Whether a worker could import the run's SimPy processes. Those of a notebook and lambdas it cannot."""
    try:
        return b"__main__" not in pickle.dumps(run.processes)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False


class Runner:
    """Simulates runs on `jobs` local processes (default: one for each core), or on a given executor.

    Use it in a `with` block, which ends its own processes; a given executor stays the caller's to shut
    down. Outcomes do not depend on where they were computed.
    """

    def __init__(
        self, jobs: int | None = None, *, executor: Executor | None = None, store: Store | None = None
    ) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"{jobs} is too few; write 1 or more", key="jobs")
        self.jobs = jobs or available_cores()
        self._executor = executor
        self._pool: LocalPool | None = None
        self._store = store
        self._seconds_here = 0.0
        self._has_told = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.stop()
            self._executor = self._pool = None

    def outcomes(self, runs: Sequence[Run], progress: Progress | None = None) -> list[Outcome]:
        """The outcome of each run, in order. Raises InputError as soon as one cannot be simulated."""
        found = {}
        for index, outcome in self.as_finished(runs, progress):
            if isinstance(outcome, InputError):
                raise outcome
            found[index] = outcome
        return [found[index] for index in range(len(runs))]

    def as_finished(
        self, runs: Sequence[Run], progress: Progress | None = None
    ) -> Iterator[tuple[int, Outcome | InputError]]:
        """Each run's index with its outcome, or with the reason why it was refused, in any order."""
        done = 0

        def report() -> None:
            if progress:
                progress(done, len(runs))

        waiting = []
        for index, run in enumerate(runs):
            if self._store is not None and not run.processes and (kept := self._store.get(run.bare())):
                done += 1
                yield index, kept
            else:
                waiting.append(index)
        for index, outcome in self._simulated(runs, waiting, report):
            if isinstance(outcome, InputError):
                outcome = locate(runs[index].experiment, outcome)
            elif self._store is not None and not runs[index].processes:
                self._store.put(runs[index].bare(), outcome)
            done += 1
            yield index, outcome
        report()

    def _simulated(
        self, runs: Sequence[Run], indices: list[int], report: Callable[[], None]
    ) -> Iterator[tuple[int, Outcome | InputError]]:
        experiments = {id(runs[index].experiment): runs[index].experiment for index in indices}
        seconds = {key: expected_seconds(experiment) for key, experiment in experiments.items()}
        total = sum(seconds[id(runs[index].experiment)] for index in indices)
        if indices:
            longest = experiments[max(seconds, key=seconds.__getitem__)]
            _check_timelines([runs[index].experiment for index in indices if runs[index].timeline])
            self._check_wait(longest, max(seconds.values()), total, len(indices))
        # Taken from the end: with the longest first, no core is left alone with one at the close.
        waiting = sorted(indices, key=lambda index: (seconds[id(runs[index].experiment)], -index))
        portable = all(_is_picklable(runs[index]) for index in indices if runs[index].processes)
        while waiting:
            if portable and (executor := self._executor_for(len(waiting), total)):
                yield from _on_executor(executor, runs, waiting, report)
                return
            report()
            index, started = waiting.pop(), time.perf_counter()
            outcome = execute(runs[index])
            self._seconds_here += time.perf_counter() - started
            yield index, outcome

    def _executor_for(self, count: int, seconds: float) -> Executor | None:
        """The executor to use; None while simulating here costs less than starting workers would."""
        can_share = self.jobs > 1 and count > 1 and not current_process().daemon
        is_worth_it = self._seconds_here + seconds > (_SECONDS_TO_FORK if can_fork() else _SECONDS_TO_SPAWN)
        if self._executor is None and can_share and is_worth_it:
            self._executor = self._pool = LocalPool(self.jobs, ready=count)
        return self._executor

    def _check_wait(self, experiment: Experiment, longest: float, total: float, count: int) -> None:
        """Refuses work that nobody would wait for, and tells of work that is only long."""
        at_once = min(self.jobs, count)
        wait = max(total / at_once, longest)
        if wait > limits.WAITED_SECONDS:
            problem = (
                f"simulating this would take roughly {wait / 86400:,.0f} days ({count:,} runs, {at_once} "
                "at a time); write a lighter or shorter load, or fewer points or replications"
            )
            raise locate(experiment, InputError(problem, key="load"))
        if wait > _SECONDS_WORTH_TELLING and not self._has_told:
            self._has_told = True
            rough = f"{wait / 3600:,.0f} hours" if wait > 5400 else f"{wait / 60:.0f} minutes"
            logging.getLogger("sim").warning(
                f"note: this will take roughly {rough} ({count:,} runs, {at_once} at a time); "
                "Ctrl-C stops it, and a shorter load or fewer points or replications would be quicker"
            )


def _check_timelines(experiments: Sequence[Experiment]) -> None:
    rows = sum(map(run_length, experiments))
    if rows > limits.TIMELINE_ROWS:
        problem = (
            f"the timelines would have {rows:,.0f} rows, one for each second of each point, and the limit is "
            f"{limits.TIMELINE_ROWS:,}; write a shorter load or fewer points"
        )
        raise locate(experiments[0], InputError(problem, key="load"))


def _on_executor(
    executor: Executor, runs: Sequence[Run], waiting: list[int], report: Callable[[], None]
) -> Iterator[tuple[int, Outcome | InputError]]:
    submitted: dict[Future[Outcome | InputError], int] = {}
    finished: SimpleQueue[Future[Outcome | InputError]] = SimpleQueue()
    try:
        while waiting or submitted:
            while waiting and len(submitted) < _MOST_SUBMITTED:
                future = executor.submit(execute, runs[waiting[-1]].bare())
                submitted[future] = waiting.pop()
                future.add_done_callback(finished.put)
            report()
            future = finished.get()
            yield submitted.pop(future), future.result()
    finally:
        for future in submitted:
            future.cancel()
