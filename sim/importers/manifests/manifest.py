"""One Kubernetes object or set of Helm values, reduced to what bears on capacity."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue

from sim.importers.documents import Object, object_at

_ALWAYS_TEXT = ("environment", "imageTag")


@dataclass
class Manifest:
    tool: str
    """`knative`, `fission`, `hpa`, or `kubernetes` for an object that has no bearing."""
    kind: str
    name: str | None = None
    settings: Object = field(default_factory=dict)
    """Under their upstream names."""
    example_only: Object = field(default_factory=dict)
    """What a ConfigMap shows under `_example`, which sets nothing."""
    warnings: list[str] = field(default_factory=list)
    line: int = 1
    scales_proxy_of: str | None = None
    """For an HPA: the platform whose router or activator it scales."""

    @property
    def label(self) -> str:
        return f"{self.kind} {self.name or ''}".rstrip()

    def as_json(self) -> dict[str, JsonValue]:
        found = {"tool": self.tool, "kind": self.kind, "name": self.name, "line": self.line}
        examples = {"example_only": self.example_only} if self.example_only else {}
        return {**found, "settings": self.settings, **examples, "warnings": [*self.warnings]}


def typed(value: Any) -> Any:
    """With the numbers and booleans that its texts spell, quoted or not."""
    if isinstance(value, dict):
        return {key: item if key in _ALWAYS_TEXT else typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, str):
        return value
    text = value.strip()
    if re.fullmatch(r"[-+]?\d{1,18}", text):
        return int(text)
    if re.fullmatch(r"[-+]?\d*\.\d+(?:[eE][-+]?\d{1,2})?", text) and math.isfinite(float(text)):
        return int(float(text)) if float(text) % 1 == 0 else float(text)
    return {"true": True, "false": False}.get(text.lower(), value)


def picked(section: Any, *names: str) -> Object:
    """Those of these keys that are set."""
    found = object_at(section)
    return {name: found[name] for name in names if found.get(name) not in (None, "", {}, [])}


def flattened(settings: Object, prefix: str = "") -> Object:
    """By dotted key, without empty sections."""
    found: Object = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            found |= flattened(value, f"{prefix}{key}.")
        elif value not in (None, "", []):
            found[f"{prefix}{key}"] = value
    return found
