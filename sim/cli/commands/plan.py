"""`sim plan`."""

import typer

from sim.cli.answers import MarkdownOption, OutOption, Output
from sim.cli.options import FileArgument, ForceOption, JobsOption, JsonOption, SetOption, load_experiment
from sim.cli.progress import progress_bar
from sim.cli.workers import SchedulerOption, open_runner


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
    from sim.planning.plan.search import plan

    experiment = load_experiment(file, settings)
    output = Output("plan", as_json, as_markdown, out, force)
    with open_runner(jobs, scheduler) as runner, progress_bar(experiment.name) as progress:
        answer = plan(runner, experiment, progress)
    output.give(answer, [file], {"--set": settings})
    if not answer.best:
        raise typer.Exit(1)
