"""`sim compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.answers import MarkdownOption, OutOption, Output
from sim.cli.options import ForceOption, JobsOption, JsonOption, SetOption
from sim.cli.progress import progress_bar
from sim.cli.streams import tell_if_interpreted, warn
from sim.cli.workers import SchedulerOption, open_runner
from sim.schema.errors import InputError

if TYPE_CHECKING:
    from sim.schema.experiment import Experiment
    from sim.schema.result import Result

_SIDE = "an experiment, or the result.json or folder of an earlier run."
_BAR = 'A bound on B against A, as in "p99_ms <= -20%" or "error_ratio < +0.001". May be repeated.'


def _read(file: str, settings: list[str]) -> "Experiment | Result":
    from sim.loader import load, parse_settings, warnings_of
    from sim.report.pages.saved import is_saved, read_result

    if not Path(file).is_dir() and not is_saved(Path(file)):
        experiment = load(file, parse_settings(settings))
        warn(warnings_of(experiment))
        return experiment
    if settings:
        raise InputError("a saved result cannot be changed; use --set-a or --set-b for the other side", file)
    return read_result(file)


def command(
    a: Annotated[str, typer.Argument(metavar="A", help=f"The baseline: {_SIDE}")],
    b: Annotated[str, typer.Argument(metavar="B", help=f"The change: {_SIDE}")],
    bars: Annotated[list[str] | None, typer.Option("--bar", metavar="BAR", help=_BAR)] = None,
    settings: SetOption = None,
    of_a: Annotated[
        list[str] | None, typer.Option("--set-a", metavar="KEY=VALUE", help="For A only.")
    ] = None,
    of_b: Annotated[
        list[str] | None, typer.Option("--set-b", metavar="KEY=VALUE", help="For B only.")
    ] = None,
    as_json: JsonOption = False,
    as_markdown: MarkdownOption = False,
    out: OutOption = None,
    force: ForceOption = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Show how B differs from A, and whether that is more than noise.

    Exits with 1 if a bar fails, or if B does not hold.
    """
    from sim.planning.compare.differences import Bar, compare
    from sim.planning.compare.pairing import paired_results
    from sim.schema.result import Result

    parsed = [Bar.parse(text) for text in bars or ()]
    overrides = [[*(settings or ()), *(own or ())] for own in (of_a, of_b)]
    sides = _read(a, overrides[0]), _read(b, overrides[1])
    output = Output("compare", as_json, as_markdown, out, force)
    if not all(isinstance(side, Result) for side in sides):
        tell_if_interpreted()
    chosen = {option.partition("=")[0].strip() for options in overrides for option in options}
    with open_runner(jobs, scheduler) as runner, progress_bar("compare") as progress:
        first, second, notes = paired_results(runner, sides, chosen, progress, parsed)
    answer = compare(first, second, (a, b), parsed, notes)
    options = {"--set": settings, "--set-a": of_a, "--set-b": of_b, "--bar": bars}
    output.give(answer, [a, b], options)
    if not answer.holds:
        raise typer.Exit(1)
