"""`sim validate`."""

from typing import Annotated

import typer

from sim.cli.options import JobsOption, JsonOption, SetOption
from sim.cli.streams import print_json, tell_if_interpreted, warn
from sim.cli.workers import SchedulerOption, working


def command(
    studies: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STUDY...]", help="A bundled study, or a file with measurements. Default: all studies."
        ),
    ] = None,
    settings: SetOption = None,
    as_json: JsonOption = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Score the simulator against recorded results.

    Nothing is fitted: each study runs on the model that was calibrated from it. Exits with 1 if a result
    is outside its tolerance, unless it is a known miss that has not grown.
    """
    from rich.console import Console

    from sim.api.workers import open_runner
    from sim.fitting.validate.studies import find_studies
    from sim.fitting.validate.validation import new_misses, validate
    from sim.loader import parse_settings
    from sim.report.pages.validation import print_validation, validation_document

    found, overrides = find_studies(studies or ()), parse_settings(settings or ())
    tell_if_interpreted()
    with working("validating", jobs, scheduler) as work, open_runner(jobs, scheduler) as runner:
        results = validate(found, runner, overrides, work["progress"])
    warn(warning for result in results for warning in result.warnings())
    if as_json:
        print_json(validation_document(results))
    else:
        print_validation(results, Console())
    if new_misses(results):
        raise typer.Exit(1)
