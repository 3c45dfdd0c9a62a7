"""Writes settings.md from the schema."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sim.files import write_atomically
from sim.loader.keys.json_schema import defaults
from sim.loader.keys.shapes import NAMED, ROOT, Shape
from sim.schema.experiment import Experiment

PAGE = Path(__file__).with_name("settings.md")

_INTRODUCTION = """\
# Settings

Every key of an experiment, a study or a model. `make docs` writes this page from the schema, and
`sim schema` prints the same for an editor. [Experiment files](experiments.md) explains the units, the
distributions and how files merge. A default applies when neither the file nor its model sets the key.
"""
_SCHEMA = Experiment.model_json_schema()
_FORMATS = {"go-duration": "duration", "cpu": "CPU", "memory": "memory"}
_TYPES = {"integer": "whole number", "number": "number", "string": "text", "boolean": "true or false"}
_UNBOUNDED = 2**31 - 1


def _sections(shape: Shape, key: str, found: dict[Any, tuple[str, Shape]]) -> dict[Any, tuple[str, Shape]]:
    """Each kind of section, with the first key at which it occurs."""
    if shape.item:
        entry = "" if key in NAMED else ".N" if shape.kind == "list" else ".NAME"
        _sections(shape.item, key + entry, found)
    elif shape.section and not shape.is_distribution and shape.section not in found:
        found[shape.section] = key, shape
        for name, below in shape.keys.items():
            _sections(below, f"{key}.{name}".lstrip("."), found)
    return found


_HEADINGS = {section.__name__: key for section, (key, _) in _sections(ROOT, "", {}).items()}


def _range(schema: dict[str, Any]) -> str:
    low, high = schema.get("minimum", schema.get("ge")), schema.get("maximum", schema.get("le"))
    low, high = (None if bound is None or abs(bound) >= _UNBOUNDED else bound for bound in (low, high))
    if high is None:
        return "" if low is None else f" from {low:,.10g}"
    return f" up to {high:,.10g}" if low is None else f", {low:,.10g} to {high:,.10g}"


def _kind(schema: dict[str, Any]) -> str:
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name in _HEADINGS:
            return f"[section](#{_HEADINGS[name].replace('.', '').lower()})"
        return "distribution" if name == "Distribution" else "any value"
    if "anyOf" in schema:
        inner = [choice for choice in schema["anyOf"] if choice.get("type") != "null"]
        outer = {key: value for key, value in schema.items() if key != "anyOf"}
        return " or ".join(dict.fromkeys(_kind(choice | outer) for choice in inner))
    if choices := schema.get("enum", [schema["const"]] if "const" in schema else []):
        return ", ".join(f"`{choice}`" for choice in choices)
    if schema.get("format") in _FORMATS:
        return _FORMATS[schema["format"]]
    if "prefixItems" in schema:
        return f"[{', '.join(map(_kind, schema['prefixItems']))}]"
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"mapping to {_kind(values)}"
    return _TYPES.get(str(schema.get("type")), "any value") + _range(schema)


def _prose(schema: dict[str, Any]) -> str:
    return " ".join(schema.get("description", "").split()).replace("|", "\\|")


def _table(key: str, shape: Shape) -> Iterator[str]:
    assert shape.section is not None
    schema = _SCHEMA["$defs"][shape.section.__name__] if key else _SCHEMA
    yield f"\n## {key or 'Top level'}\n"
    if _prose(schema):
        yield f"{_prose(schema)}\n"
    yield "| Key | Value | Default | Meaning |\n|---|---|---|---|"
    written = defaults(shape)
    for name, entry in schema["properties"].items():
        value = None if entry.get("derived") else written.get(name)
        default = "required" if name in schema.get("required", ()) else ""
        if value not in (None, "", []) and (shape.below(name).item or shape.below(name)).kind != "section":
            default = f"`{value if isinstance(value, str) else json.dumps(value)}`" if value != {} else ""
        elif isinstance(value, str) and value:
            default = f"`{value}`"
        yield f"| `{name}` | {_kind(entry)} | {default} | {_prose(entry)} |"


def page() -> str:
    tables = (line for key, shape in _sections(ROOT, "", {}).values() for line in _table(key, shape))
    return _INTRODUCTION + "\n".join(tables) + "\n"


if __name__ == "__main__":
    write_atomically(PAGE, page())
