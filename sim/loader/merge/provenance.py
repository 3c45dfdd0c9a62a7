"""What a resolved experiment remembers about the files it came from."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import PrivateAttr

from sim.importers.manifests.draft import Draft as ManifestDraft
from sim.loader.keys.dotted import EVERY, dotted, overlap
from sim.loader.keys.shapes import NAMED
from sim.loader.merge.assignments import PRESENT, Assignment
from sim.loader.yaml.document import Steps
from sim.loader.yaml.sources import Place, SourceFile
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

Layer = tuple[Assignment, ...]


@dataclass(frozen=True)
class Override:
    """One dotted key and its value, before the key is looked up."""

    key: str
    value: Any
    place: Place


@dataclass(frozen=True, eq=False)
class Provenance:
    source: SourceFile | None = None
    """The experiment's own file."""
    overrides: tuple[tuple[Override, ...], ...] = ()
    """Each batch of them, in order, so that another model can be slid under them all."""
    chain: tuple[SourceFile, ...] = ()
    """The model's files, the most distant parent first."""
    history: Layer = ()
    """Every assignment, in order."""
    manifests: ManifestDraft | None = None
    """The objects that `manifests` lists, and what was made of them."""
    deployed: Layer = ()
    """The value of every key that those objects cover, stated or not."""
    declared: dict[tuple[str, str], Place] = field(default_factory=dict)
    """Where the file lists a dotted key with a value (by its repr), as a sweep does."""
    warnings: tuple[str, ...] = ()
    files: frozenset[Path] = frozenset()
    """All that were read to load it."""

    def __eq__(self, other: object) -> bool:
        """Experiments with the same settings are equal, wherever they were written."""
        return isinstance(other, Provenance)

    def __hash__(self) -> int:
        return 0

    def __reduce__(self) -> tuple[type["Provenance"], tuple[()]]:
        """Workers need only the settings."""
        return Provenance, ()

    def __deepcopy__(self, memo: object) -> "Provenance":
        return self

    @cached_property
    def _latest(self) -> dict[Steps, int]:
        return {item.steps: order for order, item in enumerate(self.history) if item.value is not PRESENT}

    def winner(self, steps: Steps) -> Assignment | None:
        """The last assignment to this key or to one above it."""
        spellings = [steps, (steps[0], EVERY, *steps[2:])] if steps[0] in NAMED else [steps]
        orders = [
            self._latest.get(key[:length], -1) for key in spellings for length in range(1, len(key) + 1)
        ]
        return self.history[max(orders)] if max(orders) >= 0 else None

    def place(self, steps: Steps) -> Place:
        """The line that set this key or, if none did, that of the nearest section above it."""
        for length in range(len(steps), 0, -1):
            for item in reversed(self.history):
                if not overlap(item.steps, steps[:length]) or (item.value is None and item.steps != steps):
                    continue
                if len(item.steps) > length:
                    return self._section_of(item, length)
                if len(item.steps) == length or item.value is not PRESENT:
                    return item.place.at(*steps[len(item.steps) :])
        return Place(self.source or SourceFile(None, Path()))

    def _section_of(self, item: Assignment, length: int) -> Place:
        """Where the assignment's own source opens the section that it lies in."""
        for other in self.history:
            if other.steps == item.steps[:length] and other.place.source is item.place.source:
                return other.place
        return item.place

    def error(self, steps: Steps, problem: str) -> InputError:
        return self.place(steps).error(problem, dotted(steps))


class Resolved(Experiment):
    """An experiment that the loader made."""

    _provenance: Provenance = PrivateAttr(default=Provenance())


def provenance_of(experiment: Experiment) -> Provenance:
    return experiment._provenance if isinstance(experiment, Resolved) else Provenance()
