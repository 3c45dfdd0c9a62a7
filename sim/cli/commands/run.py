"""`sim run`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

import sim
from sim.cli.options import (
    FileArgument,
    ForceOption,
    JobsOption,
    JsonOption,
    SetOption,
    command_line,
    load_experiment,
)
from sim.cli.streams import print_json, tell
from sim.cli.workers import SchedulerOption, working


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
    from sim.report.files.folders import result_folder, write_folder

    experiment = load_experiment(file, settings)
    folder = result_folder(out, bool(experiment.phases), force) if out else None
    with working(experiment.name, jobs, scheduler) as work:
        result = sim.run(experiment, timeline=out is not None, **work)
    result = result.model_copy(update={"command": command_line("run", [file], {"--set": settings})})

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
