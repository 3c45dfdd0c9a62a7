"""`sim calibrate`."""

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
from sim.cli.streams import print_json, tell, warn
from sim.cli.workers import SchedulerOption, working


def command(
    file: FileArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "--out", "-o", metavar="MODEL", help="Write the calibrated model here."),
    ] = None,
    settings: SetOption = None,
    as_json: JsonOption = False,
    force: ForceOption = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Fit a model's costs to your load tests, and say how well each is known.

    It finds what limits the system, or says that the data cannot tell; with keys under `fit`, it fits just
    those. Measurements with `use: check` are only predicted. Exits with 1 if it cannot reproduce the tests.
    """
    experiment = load_experiment(file, settings)
    with working("fitting", jobs, scheduler) as work:
        fitted = sim.calibrate(experiment, output=output, force=force, **work)
    if as_json:
        command = command_line(
            "calibrate", [file], {"--set": settings, "-o": [str(output)] if output else []}
        )
        warn(fitted.warnings)
        print_json(fitted.model_dump(mode="json") | {"command": command})
    else:
        from rich.console import Console

        from sim.report.pages.calibration import print_fit

        print_fit(fitted, Console())
    tell(f"wrote {output}; use it with --set model={output}" if output else "to keep this fit, add -o MODEL")
    if fitted.doubts:
        raise typer.Exit(1)
