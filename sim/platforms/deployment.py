"""Where a setting lives in a plain Deployment or its HPA."""

from dataclasses import dataclass

from pydantic import JsonValue

CONTAINERS = "containers"

_POD = ("spec", "template", "spec", CONTAINERS)
RESOURCES = {
    "cpu.request": ("resources", "requests", "cpu"),
    "cpu.limit": ("resources", "limits", "cpu"),
    "memory.request": ("resources", "requests", "memory"),
    "memory.limit": ("resources", "limits", "memory"),
}
_HPA_BOUNDS = ("hpa.minReplicas", "hpa.maxReplicas")


@dataclass(frozen=True)
class Field:
    document: str
    path: tuple[str, ...]
    value: JsonValue


def as_text(value: JsonValue) -> str | None:
    """Annotations, variables and ConfigMaps hold strings."""
    return None if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def deployment_field(name: str, key: str, value: JsonValue, variable: str | None = None) -> Field | None:
    document = f"Patch for Deployment {name}"
    if variable := variable or ("GOMAXPROCS" if key == "cpu.cores" and name != "function" else None):
        return Field(document, (*_POD, name, "env"), {"name": variable, "value": as_text(value)})
    if key in RESOURCES:
        return Field(document, (*_POD, name, *RESOURCES[key]), value)
    if key in _HPA_BOUNDS:
        return Field(f"Patch for HorizontalPodAutoscaler {name}", ("spec", key.removeprefix("hpa.")), value)
    return Field(document, ("spec", "replicas"), value) if key == "replicas" else None
