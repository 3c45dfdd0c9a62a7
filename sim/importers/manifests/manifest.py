"""One Kubernetes object or set of Helm values, and those of its settings that bear on capacity."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue

from sim.importers.documents import Object, object_at, text_at

_ALWAYS_TEXT = ("environment", "imageTag")
_BOOLEANS = {"true": True, "false": False}
_YAML_1_1_BOOLEANS = _BOOLEANS | {"yes": True, "y": True, "on": True, "no": False, "n": False, "off": False}


class Unquoted(str):
    """A YAML scalar that had no quotes, which Helm and kubectl may read as a number or a boolean."""


@dataclass
class Manifest:
    tool: str
    """A platform's name, `hpa`, `deployment`, `gateway`, or `kubernetes` for an object of no bearing."""
    kind: str
    name: str | None = None
    settings: Object = field(default_factory=dict)
    """The settings that bear on capacity, under their upstream names."""
    example_only: Object = field(default_factory=dict)
    """What a ConfigMap shows under `_example`, which sets nothing."""
    warnings: list[str] = field(default_factory=list)
    file: str = ""
    line: int = 1
    scales_proxy_of: str | None = None
    """For an HPA: the platform whose router or activator it scales."""
    document: Object = field(default_factory=dict, repr=False)
    """The whole object, with every scalar as text. It can hold secrets, so it is never printed."""

    @property
    def label(self) -> str:
        return f"{self.kind} {self.name or ''}".rstrip()

    @property
    def namespace(self) -> str | None:
        return text_at(self.document, "metadata", "namespace")

    def as_json(self) -> dict[str, JsonValue]:
        found = {"tool": self.tool, "kind": self.kind, "name": self.name, "line": self.line}
        examples = {"example_only": self.example_only} if self.example_only else {}
        return {**found, "settings": self.settings, **examples, "warnings": [*self.warnings]}


def typed(value: Any, keep_quoted: bool = False) -> Any:
    """A copy with the numbers and booleans that its texts spell. `keep_quoted` reads as kubectl does."""
    if isinstance(value, dict):
        return {
            key: str(item) if key in _ALWAYS_TEXT and isinstance(item, str) else typed(item, keep_quoted)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [typed(item, keep_quoted) for item in value]
    if not isinstance(value, Unquoted if keep_quoted else str):
        return value
    text = value.strip()
    if re.fullmatch(r"[-+]?\d{1,18}", text):
        return int(text)
    if re.fullmatch(r"[-+]?\d*\.\d+(?:[eE][-+]?\d{1,2})?", text) and math.isfinite(float(text)):
        return int(float(text)) if float(text) % 1 == 0 else float(text)
    return (_YAML_1_1_BOOLEANS if isinstance(value, Unquoted) else _BOOLEANS).get(text.lower(), str(value))


def picked(section: Any, *names: str) -> Object:
    """The entries of a section that have one of these names and a value."""
    found = object_at(section)
    return {name: found[name] for name in names if found.get(name) not in (None, "", {}, [])}


def flattened(settings: Object, prefix: str = "") -> Object:
    """Nested settings by dotted key, without empty sections."""
    found: Object = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            found |= flattened(value, f"{prefix}{key}.")
        elif value not in (None, "", []):
            found[f"{prefix}{key}"] = value
    return found


def merged(under: Object, over: Object) -> Object:
    """One mapping laid over another, as by Helm or a JSON merge patch: null removes a key."""
    found = dict(under)
    for key, value in over.items():
        found[key] = merged(object_at(found, key), value) if isinstance(value, dict) else value
    return {key: value for key, value in found.items() if value is not None}
