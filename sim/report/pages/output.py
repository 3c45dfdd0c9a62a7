"""The folder that `sim run --out` writes."""

import json
from pathlib import Path

from pydantic_core import PydanticSerializationError

from sim.destination import Destination
from sim.report.plots.names import RESULT_PLOTS
from sim.report.series import sheets
from sim.report.series.sweep import Sweep
from sim.schema.result import Result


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
