"""`sim calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli.options import FileArgument, ForceOption, JobsOption, JsonOption, SetOption, load_experiment
from sim.cli.progress import progress_bar
from sim.cli.streams import print_json, tell, warn
from sim.cli.workers import SchedulerOption, open_runner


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

    from rich.console import Console

    from sim.destination import Destination
    from sim.fitting.calibration import fit, predictions
    from sim.fitting.model_file import model_text
    from sim.report.pages.calibration import fit_document, print_fit

    destination = Destination.file(output, force) if output else None
    with open_runner(jobs, scheduler) as runner:
        with progress_bar("fitting") as progress:
            fitted = fit(experiment, runner, progress)
        with progress_bar("checking") as progress:
            compared = predictions(fitted, runner, progress)
    if output and destination:
        destination.write({output.name: model_text(fitted)})
    if as_json:
        warn([*fitted.doubts, *fitted.warnings])
        print_json(fit_document(fitted, compared, str(output) if output else None))
    else:
        print_fit(fitted, compared, Console())
    tell(f"wrote {output}; use it with --set model={output}" if output else "to keep this fit, add -o MODEL")
    if fitted.doubts:
        raise typer.Exit(1)
