"""A Dask cluster as an executor."""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

from sim.runner.execution.identity import simulator_identity
from sim.schema.errors import InputError
from sim.version import VERSION

_Arguments = ParamSpec("_Arguments")
_Returned = TypeVar("_Returned")
_SECONDS_TO_CONNECT = 10
_SAME_INSTALL = f"install routersim {VERSION} on every worker, with the same numpy and simpy as here"


def _refusal(problem: str) -> InputError:
    return InputError(problem, key="--scheduler")


def _call_if_alike(identity: str, call: bytes) -> Any:
    """Runs the call if this worker has the client's simulator. A worker can join at any time."""
    if identity != simulator_identity():
        raise _refusal(f"a worker has other code or libraries, so its results could differ; {_SAME_INSTALL}")
    return pickle.loads(call)()


def _opaque_caller() -> Callable[[bytes], bytes]:
    """The function that Dask runs. A nested one is pickled by value, so the scheduler needs no routersim."""

    def routersim(request: bytes) -> bytes:
        return pickle.dumps(pickle.loads(request)())

    return routersim


class ClusterExecutor(Executor):
    """An executor on Dask, which retries a call whose worker dies. Other failures become an InputError."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._caller = _opaque_caller()
        self._tasks: dict[Future[Any], Any] = {}
        """The Dask task of each future. Dask cancels a task to which nothing refers."""

    @property
    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def submit(
        self, fn: Callable[_Arguments, _Returned], /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> Future[_Returned]:
        call = pickle.dumps(partial(fn, *args, **kwargs))
        request = pickle.dumps(partial(_call_if_alike, simulator_identity(), call))
        future: Future[_Returned] = Future()
        try:
            self._tasks[future] = task = self._client.submit(self._caller, request, pure=False)
        except Exception as error:
            raise self._explained(error) from None
        future.add_done_callback(self._tasks.pop)
        task.add_done_callback(partial(self._settle, future))
        return future

    def _settle(self, future: Future[Any], task: Any) -> None:
        if future.cancelled():
            return
        with suppress(InvalidStateError):
            try:
                value = pickle.loads(task.result())
            except BaseException as error:  # asyncio's cancellation is no Exception
                future.set_exception(self._explained(error))
            else:
                future.set_result(value)

    def _explained(self, error: BaseException) -> BaseException:
        from distributed import KilledWorker

        if isinstance(error, ImportError):
            return _refusal(f"a worker cannot load the simulator ({error}); {_SAME_INSTALL}")
        if isinstance(error, KilledWorker):
            return _refusal("one run killed several workers in turn; give them more memory")
        if self._client.status != "running" or isinstance(error, OSError) or "Cancel" in type(error).__name__:
            return _refusal("the scheduler went away; start it again, and the same command resumes")
        return error


@contextmanager
def cluster(address: str) -> Iterator[ClusterExecutor]:
    """Connects to a running scheduler, and leaves it running. Raises InputError if that cannot be done."""
    try:
        from distributed import Client
    except ImportError:
        raise _refusal("Dask is not installed; run pip install 'routersim[dask]'") from None
    if not address.strip():  # Dask would start a cluster of its own
        raise _refusal("this is empty; write an address such as tcp://127.0.0.1:8786")
    # Dask logs tracebacks for errors that are reported here in one line.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError:
        raise _refusal(
            f"no Dask scheduler answered at {address} within {_SECONDS_TO_CONNECT} s; "
            "check the address, or start one with `dask scheduler`"
        ) from None
    except (ValueError, TypeError, RuntimeError, AssertionError) as error:
        raise _refusal(
            f"cannot connect to {address!r} ({error}); write an address such as tcp://127.0.0.1:8786"
        ) from None
    try:
        executor = ClusterExecutor(client)
        if not executor.threads:
            logging.getLogger("sim").warning("note: the scheduler has no workers yet; waiting for one")
        yield executor
    finally:
        with suppress(OSError):
            client.close(timeout=_SECONDS_TO_CONNECT)  # type: ignore[no-untyped-call]
