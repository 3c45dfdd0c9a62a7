"""How a command has its runs simulated."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, TypedDict

import typer

from sim.cli.progress import progress_bar
from sim.cli.streams import warn

SchedulerOption = Annotated[
    str | None,
    typer.Option(
        "--scheduler", metavar="ADDRESS", help="Simulate on a Dask cluster, as in tcp://127.0.0.1:8786."
    ),
]


class Work(TypedDict):
    """The arguments that every function of the Python API takes for its runs."""

    jobs: int | None
    scheduler: str | None
    resume: bool
    progress: Callable[[int, int], None]


@contextmanager
def working(label: str, jobs: int | None, scheduler: str | None) -> Iterator[Work]:
    """A command shows a progress bar, and resumes where an interrupted one stopped."""
    if jobs is not None and scheduler is not None:
        warn(["--jobs has no effect with --scheduler, which uses every worker of the cluster"])
    with progress_bar(label) as progress:
        yield Work(jobs=jobs, scheduler=scheduler, resume=True, progress=progress)
