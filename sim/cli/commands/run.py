"""`sim run`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from sim.cli.options import FileArgument, ForceOption, JobsOption, JsonOption, SetOption, load_experiment
from sim.cli.progress import progress_bar
from sim.cli.streams import print_json, tell
from sim.cli.workers import SchedulerOption, open_runner


def command(
    file: FileArgument,
    settings: SetOption = None,
    as_json: JsonOption = False,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="DIR", help="Write result.json, CSV files and plots here."),
    ] = None,
    force: ForceOption = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Simulate an experiment: throughput, latency and what limits them.

    Exits with 1 if the file has thresholds and does not hold at some point.
    """
    from sim.report.pages.output import result_folder, write_folder
    from sim.runner import run_on

    experiment = load_experiment(file, settings)
    folder = result_folder(out, bool(experiment.phases), force) if out else None
    with open_runner(jobs, scheduler) as runner, progress_bar(experiment.name) as progress:
        result = run_on(runner, experiment, timeline=out is not None, progress=progress)
    words = ["sim", "run", file, *(word for setting in settings or () for word in ("--set", setting))]
    result = result.model_copy(update={"command": shlex.join(words)})

    written = write_folder(result, folder) if folder else []  # first, so that a closed pipe cannot lose it
    if as_json:
        print_json(result.model_dump(mode="json", exclude={"points": {"__all__": {"timeline"}}}))
    else:
        from rich.console import Console

        from sim.report.pages.terminal import print_result

        print_result(result.model_copy(update={"warnings": []}), Console())  # those were told before the run
    if out:
        tell(
            f"wrote {len(written)} files to {out}; `sim report {shlex.quote(str(out))}` makes a page of them"
        )
    if not result.holds:
        raise typer.Exit(1)
