"""Whatever a user's file holds: reports, a rate series or manifests."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue

from sim.importers.manifests.manifest import Manifest
from sim.importers.rates import Rates, find_rates
from sim.importers.reports import Run, find_runs, unrecognised
from sim.importers.text import InputFile, open_input
from sim.scaffold.find_manifests import find_manifests
from sim.schema.errors import InputError


@dataclass
class Contents:
    path: Path
    runs: list[Run] = field(default_factory=list)
    rates: Rates | None = None
    manifests: list[Manifest] = field(default_factory=list)

    def warnings(self) -> list[str]:
        """The warnings, each with its place."""
        items: list[Run | Manifest] = [*self.runs, *self.manifests]
        found = [f"{self.path}:{item.line}: {warning}" for item in items for warning in item.warnings]
        return found + [f"{self.path}: {warning}" for warning in (self.rates.warnings if self.rates else ())]


def read_contents(path: Path) -> Contents:
    """Raises InputError if the file holds none of the three."""
    with open_input(path) as file:
        contents = Contents(path, runs=find_runs(file))
        if contents.runs:
            contents.manifests = _manifests_beside_reports(file, contents.runs)
        else:
            contents.manifests = find_manifests(file)
            contents.rates = None if contents.manifests else find_rates(file)
        if not (contents.runs or contents.manifests or contents.rates):
            raise unrecognised(file, "no manifest, no rates over time, ")
        return contents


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
    """`runs`, `traces` and `manifests`, each only if there are some. Of several files, each is named."""
    found: dict[str, list[JsonValue]] = {"runs": [], "traces": [], "manifests": []}
    for contents in files:
        origin: dict[str, JsonValue] = {"file": str(contents.path)} if len(files) > 1 else {}
        found["runs"] += [origin | run.as_json() for run in contents.runs]
        found["traces"] += [origin | contents.rates.as_json()] if contents.rates else []
        found["manifests"] += [origin | manifest.as_json() for manifest in contents.manifests]
    return {key: entries for key, entries in found.items() if entries}
