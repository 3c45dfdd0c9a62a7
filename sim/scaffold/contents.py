"""Whatever a user's file holds: reports, series over time or manifests."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import JsonValue

from sim.importers.manifests.manifest import Manifest
from sim.importers.prometheus.recognition import Recorded, recognise, summaries
from sim.importers.prometheus.telemetry import KUBERNETES, Metric
from sim.importers.rates import Export, Rates, find_export, request_rates
from sim.importers.rates.answers import read_answers
from sim.importers.reports import Run, find_runs, unrecognised
from sim.importers.text import InputFile, listed, open_input
from sim.platforms import plugin_for
from sim.scaffold.find_manifests import find_manifests
from sim.schema.errors import InputError
from sim.schema.platforms import NAMES


@dataclass
class Contents:
    path: Path
    runs: list[Run] = field(default_factory=list)
    rates: Rates | None = None
    manifests: list[Manifest] = field(default_factory=list)
    recorded: list[Recorded] = field(default_factory=list)
    """The series of Prometheus answers that are known for more than a bare request rate."""
    series_warnings: list[str] = field(default_factory=list)
    folder: Path | None = None
    """Set if the user named this folder, and not the file in it."""

    @property
    def given(self) -> Path:
        return self.folder or self.path

    def warnings(self) -> list[str]:
        """The warnings, each with its place."""
        items: list[Run | Manifest] = [*self.runs, *self.manifests]
        found = [f"{self.path}:{item.line}: {warning}" for item in items for warning in item.warnings]
        return found + [f"{self.path}: {warning}" for warning in self.series_warnings]


def read_contents(path: Path) -> Contents:
    """Raises InputError if the file holds none of the three."""
    with open_input(path) as file:
        is_answer = re.match(rb'\s*\{.*"resultType"', file.start[:4096], re.S)  # slow to search for reports
        contents = Contents(path, runs=[] if is_answer else find_runs(file))
        if contents.runs:
            contents.manifests = _manifests_beside_reports(file, contents.runs)
        else:
            contents.manifests = find_manifests(file)
            if not contents.manifests and (export := find_export(file)):
                _add_series(contents, export)
        if not (contents.runs or contents.manifests or contents.rates or contents.recorded):
            raise unrecognised(file, "no manifest, no rates over time, ")
        return contents


def read_answer(path: Path, text: str) -> Contents:
    """A Prometheus answer that is yet to be saved at `path`. Its series may all be of no use."""
    contents, export = Contents(path, folder=path.parent), read_answers([json.loads(text)])
    contents.recorded = recognise(export.series if export else [], path.stem, _known_metrics())
    return contents


def _known_metrics() -> list[Metric]:
    return [*KUBERNETES, *(metric for name in NAMES for metric in plugin_for(name).telemetry().metrics)]


def _add_series(contents: Contents, export: Export) -> None:
    title = contents.path.stem
    if export.format != "csv":
        contents.recorded = recognise(export.series, title, _known_metrics())
    if not contents.recorded:
        contents.rates = request_rates(export, title)
        contents.series_warnings = contents.rates.warnings
        return
    others = {each.name for each in contents.recorded if each.kind != "requests"}
    with suppress(InputError):  # the file is of use without a rate
        contents.rates = request_rates(
            replace(export, series=[each for each in export.series if each.name not in others]), title
        )
    used = {each.name for each in contents.recorded}.union(contents.rates.names if contents.rates else ())
    contents.series_warnings = list(export.warnings)
    if unused := [each.name for each in export.series if each.points and each.name not in used]:
        contents.series_warnings.append(f"these series are of no use, and are left out: {listed(unused, 4)}")


def read_all(paths: Iterable[Path]) -> list[Contents]:
    """A folder stands for the manifests and JSON files below it. Other YAML files there are passed over."""
    found = []
    for path in dict.fromkeys(paths):
        if not path.is_dir():
            found.append(read_contents(path))
            continue
        inside = [each for each in sorted(path.rglob("*")) if each.suffix == ".json" or _is_manifest(each)]
        if not inside:
            raise InputError("this folder holds no manifest and no JSON file; name a file in it", str(path))
        found += [replace(read_contents(each), folder=path) for each in inside]
    return found


def _is_manifest(path: Path) -> bool:
    if path.suffix not in (".yaml", ".yml"):
        return False
    with open_input(path) as file:
        return bool(find_manifests(file))


def _manifests_beside_reports(file: InputFile, runs: list[Run]) -> list[Manifest]:
    """A page of notes can hold both."""
    if runs[0].format not in ("text", "table") or "```" not in file.head:
        return []
    try:
        return find_manifests(file)
    except InputError as error:
        runs[0].warnings.append(f"the manifests in this file are left out: {error.problem}")
        return []


def as_json(files: list[Contents]) -> dict[str, JsonValue]:
    """`runs`, `traces`, `series` and `manifests`, unless empty. Of several files, each is named."""
    found: dict[str, list[JsonValue]] = {"runs": [], "traces": [], "series": [], "manifests": []}
    for contents in files:
        origin: dict[str, JsonValue] = {"file": str(contents.path)} if len(files) > 1 else {}
        found["runs"] += [origin | run.as_json() for run in contents.runs]
        found["traces"] += [origin | contents.rates.as_json()] if contents.rates else []
        found["series"] += [origin | summary for summary in summaries(contents.recorded)]
        found["manifests"] += [origin | manifest.as_json() for manifest in contents.manifests]
    return {key: entries for key, entries in found.items() if entries}
