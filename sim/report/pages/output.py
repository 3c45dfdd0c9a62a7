"""The folder that `sim run --out` writes."""

import json
import os
import re
from pathlib import Path

from pydantic_core import PydanticSerializationError

from sim.files import write_together
from sim.report.plots.style import SIGNATURE, plot_files
from sim.report.plots.sweep_plots import result_plots
from sim.report.series import sheets
from sim.report.series.sweep import Sweep
from sim.schema.result import Result

_OUR_PLOT_NAME = re.compile(
    r"(latency(-(ok-)?(p\d+|mean|max))?|goodput|rps-latency|heatmap-(latency|goodput)|stages|errors"
    r"|frontier|cpu|dials|pods|timeline(-\d)?)\.(svg|png)"
)
_OUR_PHASES = re.compile(rb"point,([^\n]*,)?phase,(\w+),\2_low,\2_high\b")


def _head(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return b""
    with path.open("rb") as stream:
        return stream.read(4096)


def earlier_plots(folder: Path) -> list[str]:
    """The plots that we drew in a folder. Both name and content must be ours, so a renamed copy stays."""
    names = [path.name for path in folder.glob("*.*") if _OUR_PLOT_NAME.fullmatch(path.name)]
    return [name for name in names if SIGNATURE.encode() in _head(folder / name)]


def _result_json(result: Result) -> str:
    try:
        return result.model_dump_json(indent=2) + "\n"
    except PydanticSerializationError:  # a file name that is not UTF-8, which only escapes can hold
        return json.dumps(result.model_dump(), indent=2) + "\n"


def write_folder(result: Result, folder: str | os.PathLike[str]) -> list[Path]:
    """Write result.json, the CSV files and the plots, all or none, and return their paths.

    Files of an earlier result that this one does not replace are removed; any other file stays.
    Raises OSError if the folder cannot be written.
    """
    folder = Path(folder)
    files: dict[str, str | bytes] = {
        "result.json": _result_json(result),
        "points.csv": sheets.points_csv(result),
        "timeline.csv": sheets.timeline_csv(result),
    }
    if any(point.phases for point in result.points):
        files["phases.csv"] = sheets.phases_csv(result)
    files |= plot_files(result_plots(Sweep(result)))
    stale = earlier_plots(folder)
    if _OUR_PHASES.match(_head(folder / "phases.csv")):
        stale.append("phases.csv")
    write_together(folder, files, stale)
    return [folder / name for name in files]
