"""An experiment being put together, which takes only what the schema accepts and lists the rest."""

import math
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ValidationError

from sim.importers.documents import Object
from sim.importers.manifests.manifest import Manifest, flattened
from sim.importers.yaml_text import Commented
from sim.schema.experiment import Experiment
from sim.schema.function import Function
from sim.schema.units import parse_cpu

NOT_SIMULATED = "not simulated"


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
    """The system, or one function, by dotted key."""

    schema: type[BaseModel]
    given: Object = field(default_factory=dict)
    """What the model supplies, and validation needs."""
    entries: dict[str, Commented] = field(default_factory=dict)

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def get(self, key: str) -> Any:
        return self.entries[key].value if key in self.entries else None

    def parsed(self, **more: Any) -> Any:
        values = {key: entry.value for key, entry in self.entries.items()}
        return self.schema.model_validate(nested(deepcopy(self.given | values | more)))

    def offer(self, key: str, value: Any, comment: str = "") -> str | None:
        """Sets it, or else says why not."""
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

    def assume(self, key: str, value: Any, reason: str) -> None:
        if key not in self.entries:
            self.offer(key, value, f"assumed: {reason}")


class Reader:
    """Moves one manifest's settings into sections. What is not moved ends up among the draft's unused."""

    def __init__(self, manifest: Manifest) -> None:
        self.label = manifest.label
        self.settings = manifest.settings
        self.left = flattened(manifest.settings)
        self.reasons: dict[str, str] = {}
        self.moved: list[tuple[str, Section, str]] = []

    def under(self, prefix: str) -> list[str]:
        return [name for name in self.left if f"{name}.".startswith(f"{prefix}.")]

    def drop(self, *prefixes: str) -> None:
        """These were used in some other way, or mean the same as nothing."""
        for name in [name for prefix in prefixes for name in self.under(prefix)]:
            del self.left[name]

    def refuse(self, reason: str, *prefixes: str) -> None:
        self.reasons |= {name: reason for prefix in prefixes for name in self.under(prefix)}
        self.drop(*prefixes)

    def move(self, name: str, section: Section, key: str, value: Any = None, cite: bool = False) -> bool:
        """Offers the setting, or `value` in its place, under `key`. `cite` names its origin in a comment."""
        if not self.under(name):
            return False
        value = self.left.get(name) if value is None else value
        problem = section.offer(key, value, f"from {self.label}" if cite else "")
        if problem:
            self.refuse(problem, name)
        else:
            self.moved.append((name, section, key))
        self.drop(name)
        return not problem

    def move_resources(self, prefix: str, section: Section, owner: str = "", cite: bool = False) -> None:
        for name, key in (
            ("requests.cpu", "cpu.request"),
            ("limits.cpu", "cpu.limit"),
            ("requests.memory", "memory.request"),
            ("limits.memory", "memory.limit"),
        ):
            if self.left.get(f"{prefix}.{name}") == 0:
                self.drop(f"{prefix}.{name}")
            self.move(f"{prefix}.{name}", section, owner + key, cite=cite)
        if (limit := section.get(f"{owner}cpu.limit")) and (cores := math.ceil(parse_cpu(limit))) > 1:
            section.assume(f"{owner}cpu.cores", cores, "it has threads enough to use its limit")


@dataclass
class Draft:
    platform: str
    system: Section = field(init=False)
    functions: list[Section] = field(default_factory=list)
    readers: list[Reader] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    """Whole objects and files that are left out, each with the reason."""

    def __post_init__(self) -> None:
        self.system = Section(Experiment, {"platform": self.platform})

    def read(self, manifest: Manifest) -> Reader:
        self.readers.append(reader := Reader(manifest))
        return reader

    def add_function(self, name: str | None, origin: str = "") -> Section:
        taken = {function.get("name") or "function" for function in self.functions}
        wanted = name or "function"
        unique = next(
            n for n in (wanted, *(f"{wanted}-{i + 2}" for i in range(len(taken)))) if n not in taken
        )
        self.functions.append(function := Section(Function))
        if name or len(self.functions) > 1:
            function.offer("name", unique, origin and f"from {origin}")
        return function

    def withdraw(self, section: Section, reasons: Mapping[str, str], prefix: str = "") -> None:
        """Takes back the settings that turn out to have no effect, given why each such key has none."""
        for reader in self.readers:
            for name, holder, key in reader.moved:
                idle = (why for other, why in reasons.items() if f"{key}.".startswith(f"{prefix}{other}."))
                if holder is section and (reason := next(idle, None)):
                    section.entries.pop(key, None)
                    reader.reasons[name] = reason

    def unused(self) -> list[str]:
        found = []
        for reader in self.readers:
            by_reason: dict[str, list[str]] = {}
            for name, reason in (dict.fromkeys(reader.left, NOT_SIMULATED) | reader.reasons).items():
                by_reason.setdefault(reason, []).append(name)
            found += [f"{reader.label}: {', '.join(names)}: {reason}" for reason, names in by_reason.items()]
        return list(dict.fromkeys(found + self.ignored))
