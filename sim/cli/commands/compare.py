"""`sim compare`."""

from typing import TYPE_CHECKING, Annotated

import typer

import sim
from sim.cli.answers import MarkdownOption, OutOption, Output
from sim.cli.options import ForceOption, JobsOption, JsonOption, SetOption
from sim.cli.streams import tell_if_interpreted, warn
from sim.cli.workers import SchedulerOption, working

if TYPE_CHECKING:
    from sim.schema.experiment import Experiment
    from sim.schema.result import Result

_SIDE = "an experiment, or the result.json or folder of an earlier run."
_BAR = 'A bound on B against A, as in "p99_ms <= -20%" or "error_ratio < +0.001". May be repeated.'


def _read(file: str, settings: list[str]) -> "Experiment | Result":
    from sim.api.commands import side
    from sim.loader import parse_settings, warnings_of

    found = side(file, parse_settings(settings))
    warn(warnings_of(found) if isinstance(found, sim.Experiment) else ())
    return found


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

    Exits with 1 if a bar fails, or if B does not hold. With no bars, B is excused wherever A fails too.
    """
    first, second = _read(a, [*(settings or ()), *(of_a or ())]), _read(b, [*(settings or ()), *(of_b or ())])
    output = Output("compare", as_json, as_markdown, out, force)
    if any(isinstance(side, sim.Experiment) for side in (first, second)):
        tell_if_interpreted()
    with working("compare", jobs, scheduler) as work:
        answer = sim.compare(first, second, bars or (), **work)
    options = {"--set": settings, "--set-a": of_a, "--set-b": of_b, "--bar": bars}
    output.give(answer.model_copy(update={"a": a, "b": b}), [a, b], options)
    is_worse = any(point.verdicts[1] is False and point.verdicts[0] is not False for point in answer.points)
    if is_worse or (bars and not answer.holds):
        raise typer.Exit(1)
