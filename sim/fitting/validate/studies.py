"""The bundled studies: recorded results, what is fitted to them and what is predicted."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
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
    is_bundled: bool = True

    def accepted_misses(self, file: Path) -> dict[str, float]:
        """The simulated value of each known miss of a bundled file, by the miss's name."""
        return json.loads(ACCEPTED_MISSES.read_bytes()).get(file.stem, {}) if self.is_bundled else {}

    def experiments(self, settings: Sequence[tuple[str, JsonValue]] = ()) -> list[Experiment]:
        """Each file on the model that was fitted to it. A user's own file keeps the model that it names."""
        found = []
        for path in self.files:
            has_model = self.is_bundled and read_source(path).document.data.get("fit")
            experiment = load(path, [*([("model", path.stem)] if has_model else []), *settings])
            if not experiment.measurements:
                raise InputError("there is nothing to score; add measurements", str(path))
            found.append(experiment)
        return found


def bundled_studies() -> dict[str, Study]:
    folder = bundled("calibration")
    return {
        name: Study(
            name,
            entry["title"],
            entry["credit"],
            entry["group"],
            tuple(folder / "studies" / f"{file}.yaml" for file in entry["files"]),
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
                return Study(file.stem, study.title, study.credit, study.group, (file,))
    if path.is_file():
        return Study(path.stem, path.name, "", "your measurements", (path,), is_bundled=False)
    slip = nearest(name, list(known), cutoff=0.8)
    advice = f"did you mean {slip}?" if slip else f"write the path of a file, or one of {', '.join(known)}"
    raise InputError(f"there is no such study; {advice}", name)
