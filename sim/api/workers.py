"""Where runs are simulated, and where they are kept until the work ends."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from sim.runner import Runner
from sim.runner.execution.cluster import cluster
from sim.runner.execution.store import FolderStore, default_folder


@contextmanager
def open_runner(jobs: int | None, scheduler: str | None, resume: bool = True) -> Iterator[Runner]:
    """With `resume`, finished runs stay on disk until the block ends normally."""
    folder = default_folder() if resume else None
    store = FolderStore(folder) if folder else None
    with ExitStack() as stack:
        executor = None if scheduler is None else stack.enter_context(cluster(scheduler))
        at_once = max(executor.threads, 1) if executor else jobs
        yield stack.enter_context(Runner(at_once, executor=executor, store=store))
    if store:
        store.discard_used()
