"""`sim plan`."""

from typing import TYPE_CHECKING

import typer

from sim.cli.answers import MarkdownOption, OutOption, Output
from sim.cli.options import FileArgument, JobsOption, JsonOption, SetOption, load_experiment
from sim.cli.progress import progress_bar
from sim.cli.workers import SchedulerOption, open_runner

if TYPE_CHECKING:
    from sim.report.style import Plot


def command(
    file: FileArgument,
    settings: SetOption = None,
    as_json: JsonOption = False,
    as_markdown: MarkdownOption = False,
    out: OutOption = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Search plan.vary for the cheapest set-up that holds the thresholds.

    Exits with 1 if none holds.
    """
    from sim.planning.plan import plan
    from sim.report.plan import plan_document

    experiment = load_experiment(file, settings)
    output = Output("plan", as_json, as_markdown, out)
    with open_runner(jobs, scheduler) as runner, progress_bar(experiment.name) as progress:
        answer = plan(runner, experiment, progress)

    def draw() -> "Plot":
        from sim.report.frontier import frontier_plot

        return frontier_plot(answer)

    output.give(answer, plan_document(answer), [file], {"--set": settings}, draw)
    if not answer.best:
        raise typer.Exit(1)
