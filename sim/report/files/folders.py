"""The folders that `--out` writes."""

import json
from pathlib import Path

from pydantic_core import PydanticSerializationError

from sim.destination import Destination
from sim.planning.results import Capacity, Comparison, Plan
from sim.report.pages.page import page
from sim.report.plots.names import ANSWER_PLOTS, RESULT_PLOTS
from sim.report.render.markdown import to_markdown
from sim.report.sections.patches import APPLY_SCRIPT, patch_files
from sim.report.series import sheets
from sim.report.series.sweep import Sweep
from sim.schema.result import Result

Answer = Capacity | Plan | Comparison


def result_folder(folder: Path, has_phases: bool, force: bool = False) -> Destination:
    """Raises InputError or OSError if a result could not be written there."""
    names = ["result.json", "points.csv", "timeline.csv", *RESULT_PLOTS]
    return Destination(folder, [*names, "phases.csv"] if has_phases else names, force, ["phases.csv"])


def _result_json(result: Result) -> str:
    try:
        return result.model_dump_json(indent=2) + "\n"
    except PydanticSerializationError:  # a file name that is not UTF-8, which only escapes can hold
        return json.dumps(result.model_dump(), indent=2) + "\n"


def write_folder(result: Result, folder: Destination) -> list[Path]:
    """Writes result.json, the CSV files and the plots, all or none, and returns their paths."""
    from sim.report.plots.style import plot_files
    from sim.report.plots.sweep_plots import result_plots

    files: dict[str, str | bytes] = {
        "result.json": _result_json(result),
        "points.csv": sheets.points_csv(result),
        "timeline.csv": sheets.timeline_csv(result),
    }
    if any(point.phases for point in result.points):
        files["phases.csv"] = sheets.phases_csv(result)
    return folder.write(files | plot_files(result_plots(Sweep(result))))


def command_of(answer: Answer) -> str:
    return "plan" if isinstance(answer, Plan) else "capacity" if isinstance(answer, Capacity) else "compare"


def answer_folder(folder: Path, command: str, force: bool = False) -> Destination:
    """Raises InputError or OSError if the command's answer could not be written there."""
    names = [f"{command}.json", f"{command}.md", *ANSWER_PLOTS[command]]
    return Destination(folder, [*names, APPLY_SCRIPT] if command == "plan" else names, force)


def write_answer(answer: Answer, folder: Destination) -> list[Path]:
    """Writes the JSON, the Markdown, and any plots and patches, all or none, and returns their paths."""
    name, document = command_of(answer), page([answer], with_plots=True)
    files: dict[str, str | bytes] = {
        f"{name}.json": json.dumps(answer.model_dump(), indent=2) + "\n",
        f"{name}.md": to_markdown(document),
    }
    if isinstance(answer, Plan):
        files |= patch_files(answer)
    if document.plots:
        from sim.report.plots.style import plot_files

        files |= plot_files(document.plots)
    return folder.write(files)
