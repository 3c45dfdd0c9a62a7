"""Where a command's runs are simulated, and where they are kept until it ends."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.streams import warn

if TYPE_CHECKING:
    from sim.runner import Runner

SchedulerOption = Annotated[
    str | None,
    typer.Option(
        "--scheduler", metavar="ADDRESS", help="Simulate on a Dask cluster, as in tcp://127.0.0.1:8786."
    ),
]


@contextmanager
def open_runner(jobs: int | None, scheduler: str | None) -> Iterator["Runner"]:
    """Opens a runner whose finished runs stay on disk until the block ends normally, for resuming."""
    from sim.runner import Runner
    from sim.runner.execution.cluster import cluster
    from sim.runner.execution.store import FolderStore, default_folder

    if jobs is not None and scheduler is not None:
        warn(["--jobs has no effect with --scheduler, which uses every worker of the cluster"])
    folder = default_folder()
    store = FolderStore(folder) if folder else None
    with ExitStack() as stack:
        executor = None if scheduler is None else stack.enter_context(cluster(scheduler))
        at_once = max(executor.threads, 1) if executor else jobs
        yield stack.enter_context(Runner(at_once, executor=executor, store=store))
    if store:
        store.discard_used()
