"""`sim plan`."""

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
    """Search plan.vary for the cheapest set-up that holds the thresholds.

    Exits with 1 if none holds safely.
    """
    experiment = load_experiment(file, settings)
    output = Output("plan", as_json, as_markdown, out, force)
    with working(experiment.name, jobs, scheduler) as work:
        answer = sim.plan(experiment, **work)
    output.give(answer, [file], {"--set": settings})
    if not answer.best:
        raise typer.Exit(1)
