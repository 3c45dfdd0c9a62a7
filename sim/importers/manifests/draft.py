"""The settings that manifests state. A draft takes only what the schema accepts, and lists the rest."""

import re
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ValidationError

from sim.importers.documents import Object
from sim.importers.manifests.manifest import Manifest, flattened
from sim.importers.manifests.servers import ServerGuess
from sim.importers.yaml_text import Commented
from sim.schema.experiment import Experiment
from sim.schema.function import Function

NOT_SIMULATED = "not simulated"
ASSUMED = "assumed: "
"""The start of the comment that marks a guess."""
RESOURCES = {
    "cpu.request": ("requests", "cpu"),
    "cpu.limit": ("limits", "cpu"),
    "memory.request": ("requests", "memory"),
    "memory.limit": ("limits", "memory"),
}
"""The place of each setting in a container's `resources`."""
GPU = re.compile(r"[\w.-]+/gpu|nvidia\.com/mig-.+|gpu\.intel\.com/\w+")
"""The names under `resources` that stand for a GPU, or for a slice of one."""
_NOT_ONE_VALUE = "not accepted (write one value, not a mapping)"
_MOST_LABELS = 3


def nested(dotted: Mapping[str, Any]) -> Object:
    found: Object = {}
    for key, value in dotted.items():
        *parents, last = key.split(".")
        section = found
        for parent in parents:
            section = section.setdefault(parent, {})
        section[last] = value
    return found


@dataclass
class Section:
    """The settings of the system, or of one function, by dotted key."""

    schema: type[BaseModel]
    given: Object = field(default_factory=dict)
    """What the model supplies, and validation needs."""
    entries: dict[str, Commented] = field(default_factory=dict)
    stated_in: dict[str, Manifest] = field(default_factory=dict)
    """The manifest behind each entry that is no guess."""
    covered_by: dict[str, Manifest] = field(default_factory=dict)
    """The keys that a manifest could state. Where it does not, upstream's default holds."""
    moved: dict[str, tuple["Reader", str]] = field(default_factory=dict, repr=False)
    """The reader that supplied each key, and the manifest's name for it."""
    manifests: list[Manifest] = field(default_factory=list)
    """The objects that define a function."""
    probe_delay: float = 0.0
    """The seconds before a function's pod is first probed, and so before it can be ready."""
    model_load: float = 0.0
    """A guess at the seconds that a model server takes to fetch and load its model."""
    server: ServerGuess | None = None

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def get(self, key: str) -> Any:
        return self.entries[key].value if key in self.entries else None

    def parsed(self, **more: Any) -> Any:
        values = self.given | {key: entry.value for key, entry in self.entries.items()} | more
        stated = {key: value for key, value in values.items() if value is not None}
        return self.schema.model_validate(nested(deepcopy(stated)))

    def offer(self, key: str, value: Any, comment: str = "") -> str | None:
        """Sets a key and returns None, or returns why the schema refuses it."""
        if any(
            f"{key}.".startswith(f"{other}.") or other.startswith(f"{key}.")
            for other in self.entries.keys() - {key}
        ):
            return NOT_SIMULATED
        try:
            self.parsed(**{key: value})
        except ValidationError as faults:
            fault = faults.errors()[0]
            if fault["type"] == "extra_forbidden":
                return NOT_SIMULATED
            return f"not accepted ({fault.get('ctx', {}).get('error') or fault['msg'].lower()})"
        self.entries[key] = Commented(value, comment)
        return None

    def state(self, key: str, value: Any, manifest: Manifest) -> str | None:
        """As `offer`, for a value that follows from a manifest."""
        if not (problem := self.offer(key, value)):
            self.stated_in[key] = self.covered_by[key] = manifest
        return problem

    def assume(self, key: str, value: Any, reason: str) -> None:
        if key not in self.entries:
            self.offer(key, value, ASSUMED + reason)

    def cover(self, manifest: Manifest, keys: Iterable[str]) -> None:
        self.covered_by |= dict.fromkeys(keys, manifest)

    def mark_without_effect(self, reasons: Mapping[str, str], prefix: str = "") -> None:
        """Lists settings that others make idle. They stay set, because a plan may change those others."""
        for key, (reader, name) in self.moved.items():
            for other, reason in reasons.items():
                if f"{key}.".startswith(f"{prefix}{other}."):
                    reader.without_effect[name] = reason


class Reader:
    """Moves one manifest's settings into sections, and keeps the reason for each one that it leaves out."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.settings = manifest.settings
        self.left = flattened(manifest.settings)
        self.refused: dict[str, str] = {}
        """Settings whose absence may change the answer, each with the reason."""
        self.without_effect: dict[str, str] = {}
        """Settings that have no effect upstream either, each with the reason."""

    def under(self, *prefixes: str) -> list[str]:
        return [name for name in self.left if any(f"{name}.".startswith(f"{each}.") for each in prefixes)]

    def drop(self, *prefixes: str) -> None:
        """Forgets settings that were used in some other way, or that mean the same as nothing."""
        for name in self.under(*prefixes):
            del self.left[name]

    def refuse(self, reason: str, *prefixes: str) -> None:
        self.refused |= dict.fromkeys(self.under(*prefixes), reason)
        self.drop(*prefixes)

    def skip(self, reason: str, *prefixes: str) -> None:
        self.without_effect |= dict.fromkeys(self.under(*prefixes), reason)
        self.drop(*prefixes)

    def move(self, name: str, section: Section, key: str, value: Any = None) -> bool:
        """States the setting, or `value` in its place, under `key`. The manifest covers `key` either way."""
        section.covered_by.setdefault(key, self.manifest)
        if not self.under(name):
            return False
        value = self.left.get(name) if value is None else value
        problem = _NOT_ONE_VALUE if value is None else section.state(key, value, self.manifest)
        if problem:
            self.refuse(problem, name)
        else:
            section.moved[key] = (self, name)
        self.drop(name)
        return not problem

    def move_resources(self, prefix: str, section: Section, owner: str = "") -> None:
        for key, path in RESOURCES.items():
            name = ".".join((prefix, *path))
            if self.left.get(name) == 0:
                self.drop(name)
            self.move(name, section, owner + key)
        if section.schema is Function and not owner:
            section.covered_by.setdefault("gpu", self.manifest)
            for bound in (f"{prefix}.requests", f"{prefix}.limits"):
                for name in self.under(bound):
                    if GPU.fullmatch(name.removeprefix(f"{bound}.")):
                        self.move(name, section, "gpu")


@dataclass
class Draft:
    platform: str
    release: str | None = None
    """The bundled model that stands for the installed release."""
    system: Section = field(init=False)
    functions: list[Section] = field(default_factory=list)
    readers: list[Reader] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    """Whole objects and files that are left out, each with the reason."""
    warnings: list[str] = field(default_factory=list)
    """What the manifests imply that a user would not expect, or that is only approximated."""

    def __post_init__(self) -> None:
        self.system = Section(Experiment, {"platform": self.platform})

    @property
    def manifests(self) -> list[Manifest]:
        """The manifests that were used."""
        return [reader.manifest for reader in self.readers]

    def read(self, manifest: Manifest) -> Reader:
        self.readers.append(reader := Reader(manifest))
        return reader

    def warn(self, manifest: Manifest, message: str) -> None:
        self.warnings.append(f"{manifest.file}:{manifest.line}: {manifest.label}: {message}")

    def add_function(self, name: str | None, *manifests: Manifest) -> Section:
        """A name that is taken, as by a function in another namespace, gets a number."""
        taken = {function.get("name") or "function" for function in self.functions}
        wanted = name or "function"
        unique = next(
            n for n in (wanted, *(f"{wanted}-{i + 2}" for i in range(len(taken)))) if n not in taken
        )
        self.functions.append(function := Section(Function, manifests=list(manifests)))
        if name or len(self.functions) > 1:
            function.offer("name", unique)
        return function

    def doubts(self) -> list[str]:
        """The warnings, and the settings left out that may change the answer."""
        refused = _grouped((reader, reader.refused) for reader in self.readers)
        return list(dict.fromkeys([*self.warnings, *refused]))

    def unused(self) -> list[str]:
        """Everything else that is left out."""
        idle = (
            (each, dict.fromkeys(each.left, NOT_SIMULATED) | each.without_effect) for each in self.readers
        )
        return list(dict.fromkeys([*_grouped(idle), *self.ignored]))


def _grouped(left_out: Iterable[tuple[Reader, Mapping[str, str]]]) -> list[str]:
    """One line for each reason, shared by the objects that leave out the same settings."""
    labels: dict[str, dict[str, None]] = {}
    for reader, reasons in left_out:
        for reason in dict.fromkeys(reasons.values()):
            names = ", ".join(name for name, why in reasons.items() if why == reason)
            labels.setdefault(f"{names}: {reason}", {})[reader.manifest.label] = None
    return [f"{first_few(list(objects))}: {text}" for text, objects in labels.items()]


def first_few(names: list[str]) -> str:
    more = len(names) - _MOST_LABELS
    return ", ".join(names[:_MOST_LABELS]) + (f" and {more} more" if more > 0 else "")
