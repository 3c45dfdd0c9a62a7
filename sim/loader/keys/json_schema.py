"""A JSON Schema of files as people write them, for editors.

The models describe a resolved experiment. A file may leave anything to its model, and has short forms.
"""

from collections.abc import Iterator
from typing import Any

from sim.loader.keys.shapes import NAMED, ROOT, Shape
from sim.schema.experiment import Experiment

_Schema = dict[str, Any]
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
"""JSON Schema's name for each bound. Pydantic leaves its own on a bound that follows a validator."""
_ALSO_WRITTEN: dict[str, list[_Schema]] = {
    "integer": [{"type": "string", "pattern": r"^[-+]?\d+$"}],
    "number": [{"type": "string", "pattern": r"^[-+]?[\d.]+([eE][-+]?\d+)?$"}],
    "boolean": [{"enum": ["true", "false", "on", "off", "yes", "no"]}],
    "string": [{"type": "number"}],
}


def sections(shape: Shape = ROOT) -> Iterator[Shape]:
    """Every section at or below `shape`, once for each place where it is used."""
    if shape.section:
        yield shape
    for below in [shape.item] if shape.item else shape.keys.values():
        yield from sections(below)


def defaults(shape: Shape) -> dict[str, Any]:
    """A section's defaults as a file would have them."""
    assert shape.section is not None
    return dict(shape.section.model_construct().model_dump(mode="json", warnings=False))


def json_schema() -> _Schema:
    schema = Experiment.model_json_schema()
    definitions = schema["$defs"]
    for shape in set(sections()):
        assert shape.section is not None
        _loosen(schema if shape == ROOT else definitions[shape.section.__name__], shape)
    for key in NAMED:
        choices = schema["properties"][key]["anyOf"]
        choices.insert(0, choices[0]["items"])
    definitions["Trace"]["type"] = ["object", "string"]
    definitions["Distribution"]["properties"]["samples"]["anyOf"].append({"type": "string"})
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "title": "routersim experiment",
    }


def _loosen(section: _Schema, shape: Shape) -> None:
    section.pop("required", None)
    if hasattr(shape.section, "canonical_key"):
        section["additionalProperties"] = True  # its other spellings are too many to list
    written = defaults(shape)
    for key, entry in section["properties"].items():
        entry.pop("title", None)
        entry.pop("default", None)
        notes = {"description": " ".join(entry.pop("description", "").split())}
        if isinstance(written.get(key), str | int | float):
            notes["default"] = written[key]
        choices = [choice for choice in entry.get("anyOf", [entry]) if choice != {"type": "null"}]
        for choice in list(choices):
            choice.update({name: choice.pop(bound) for bound, name in _BOUNDS.items() if bound in choice})
            if "enum" not in choice and "const" not in choice:
                choices += _ALSO_WRITTEN.get(str(choice.get("type")), [])
        section["properties"][key] = {"anyOf": [*choices, {"type": "null"}], **notes}
