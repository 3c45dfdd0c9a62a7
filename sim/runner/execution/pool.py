"""A pool of local processes that can be stopped at once and survives the death of a worker.

`ProcessPoolExecutor` does neither, and runs the user's script again in each spawned worker. `loky` (3.7)
advises against forking, and spawning adds a second to a command of two; one dead worker fails all of its
calls; and its workers outlive a killed parent.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Returned = TypeVar("_Returned")
_ATTEMPTS = 2


def available_cores() -> int:
    """The number of cores that this process may use, within its container's CPU limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return cores


def can_fork() -> bool:
    """Whether workers may be forked, which is quick, but safe only on Linux and with no other thread."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    return sys.platform == "linux" and threading.active_count() == 1 and chosen in (None, "fork")


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C, and stops its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_answer(pipe.recv_bytes()))


def _answer(request: bytes) -> tuple[Any, Exception | None]:
    try:
        function, arguments, keywords = pickle.loads(request)
        return function(*arguments, **keywords), None
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return None, error


@contextmanager
def _starting_quietly(forking: bool) -> Iterator[None]:
    """Keeps a new worker from running the user's script, and blocks Ctrl-C until the worker ignores it."""
    main, start_method = sys.modules["__main__"], multiprocessing.get_start_method(allow_none=True)
    if sys.platform != "win32":
        if not forking:
            resource_tracker.ensure_running()  # starting it later would unblock the signal
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        if not forking:
            sys.modules["__main__"] = ModuleType("__main__")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # it counts numpy's idle BLAS threads
            yield
    finally:
        sys.modules["__main__"] = main
        multiprocessing.set_start_method(start_method, force=True)  # spawning fixes it as a side effect
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Worker:
    def __init__(self) -> None:
        forking = can_fork()
        context: Any = multiprocessing.get_context("fork" if forking else "spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with _starting_quietly(forking):
            self.process.start()
        theirs.close()


class LocalPool(ThreadPoolExecutor):
    """An executor on up to `jobs` worker processes, of which `ready` start now and the rest on demand."""

    def __init__(self, jobs: int, ready: int) -> None:
        super().__init__(jobs, "sim-worker")
        self._lock = threading.Lock()
        self._stopped = False
        self._workers = [_Worker() for _ in range(min(jobs, ready))]
        self._idle = list(self._workers)

    def submit(
        self, fn: Callable[_Arguments, _Returned], /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> Future[_Returned]:
        return super().submit(self._call, (fn, args, kwargs))

    def stop(self) -> None:
        """Kills the workers, whatever they are doing, and waits until they are gone."""
        with self._lock:
            self._stopped = True
        for worker in self._workers:
            worker.process.kill()
        self.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.process.join()
            worker.pipe.close()

    def _take_worker(self, fresh: bool) -> _Worker:
        with self._lock:
            if self._stopped:
                raise CancelledError
            if self._idle and not fresh:
                return self._idle.pop()
            self._workers.append(_Worker())
            return self._workers[-1]

    def _call(self, call: object) -> Any:
        request = pickle.dumps(call)
        for attempt in range(_ATTEMPTS):
            worker = self._take_worker(fresh=attempt > 0)
            try:
                worker.pipe.send_bytes(request)
                value, error = worker.pipe.recv()
            except (EOFError, OSError):
                continue
            self._idle.append(worker)
            if error is not None:
                raise error
            return value
        raise ChildProcessError(
            "a worker was killed twice during the same run, perhaps for lack of memory; "
            "use fewer --jobs, or a smaller load"
        )
