"""`sim capacity`."""

import typer

import sim
from sim.cli.answers import MarkdownOption, OutOption, Output
from sim.cli.options import FileArgument, ForceOption, JobsOption, JsonOption, SetOption, load_experiment
from sim.cli.workers import SchedulerOption, working


def command(
    file: FileArgument,
    settings: SetOption = None,
    as_json: JsonOption = False,
    as_markdown: MarkdownOption = False,
    out: OutOption = None,
    force: ForceOption = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Find the highest request rate that holds the thresholds, and what limits it.

    Exits with 1 if no rate holds.
    """
    experiment = load_experiment(file, settings)
    output = Output("capacity", as_json, as_markdown, out, force)
    with working(experiment.name, jobs, scheduler) as work:
        answer = sim.capacity(experiment, **work)
    output.give(answer, [file], {"--set": settings})
    if not answer.capacity.value:
        raise typer.Exit(1)
