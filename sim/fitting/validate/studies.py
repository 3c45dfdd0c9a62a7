"""The bundled studies: recorded results, what is fitted to them and what is predicted."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import JsonValue

from sim.bundled import bundled
from sim.loader import load
from sim.loader.keys.dotted import nearest
from sim.loader.yaml.sources import read_source
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

ACCEPTED_MISSES = bundled("calibration") / "accepted-misses.json"
"""What `score.missedAt` would say in each bundled file. `make misses` writes it."""


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    credit: str
    group: str
    """Studies are totalled by this."""
    files: tuple[Path, ...]
    """One for each fit, in the order in which they build on each other."""
    causes: tuple[tuple[str, str], ...] = ()
    """The likely causes of its accepted misses, each after a regular expression for the figures' names."""
    is_bundled: bool = True

    def cause_of(self, name: str) -> str:
        return next((cause for pattern, cause in self.causes if re.search(pattern, name)), "")

    def accepted_misses(self, file: Path) -> dict[str, float]:
        """The simulated value of each known miss of a bundled file, by the miss's name."""
        return json.loads(ACCEPTED_MISSES.read_bytes()).get(file.stem, {}) if self.is_bundled else {}

    def experiments(self, settings: Sequence[tuple[str, JsonValue]] = ()) -> list[Experiment]:
        """Each file on the model that was fitted to it. A user's own file keeps the model that it names."""
        found = []
        for path in self.files:
            model = model_of(path) if self.is_bundled else None
            experiment = load(path, [*([("model", str(model))] if model else []), *settings])
            if not experiment.measurements:
                raise InputError("there is nothing to score; add measurements", str(path))
            found.append(experiment)
        return found


def model_of(file: Path) -> Path | None:
    """Where the model that is fitted to a bundled file lies; None if the file has nothing to fit to."""
    if all(each.get("use") == "check" for each in read_source(file).document.data["measurements"]):
        return None
    is_of_general_use = file.parent.name == "studies"
    return bundled("models") / file.name if is_of_general_use else file.parent / "models" / file.name


def bundled_studies() -> dict[str, Study]:
    folder = bundled("calibration")
    return {
        name: Study(
            name,
            entry["title"],
            entry["credit"],
            entry["group"],
            tuple(folder / "studies" / f"{file}.yaml" for file in entry["files"]),
            tuple(entry.get("causes", {}).items()),
        )
        for name, entry in read_source(folder / "studies.yaml").document.data.items()
    }


def find_studies(written: Sequence[str]) -> list[Study]:
    """By a study's name, the name or path of one of its files, or the path of any file. None gives all."""
    known = bundled_studies()
    return [_find(name, known) for name in dict.fromkeys(written)] or list(known.values())


def _find(name: str, known: dict[str, Study]) -> Study:
    if name in known:
        return known[name]
    path = Path(name)
    for study in known.values():
        for file in study.files:
            if name == file.stem or (path.is_file() and path.read_bytes() == file.read_bytes()):
                return replace(study, name=file.stem, files=(file,))
    if path.is_file():
        return Study(path.stem, path.name, "", "your measurements", (path,), is_bundled=False)
    slip = nearest(name, list(known), cutoff=0.8)
    advice = f"did you mean {slip}?" if slip else f"write the path of a file, or one of {', '.join(known)}"
    raise InputError(f"there is no such study; {advice}", name)
