"""A JSON Schema of files as people write them, for editors.

The models describe a resolved experiment. A file may leave anything to its model, and has short forms.
"""

import re
from collections.abc import Iterator
from typing import Any

from sim.loader.shapes import NAMED, ROOT, Shape
from sim.schema.experiment import Experiment

_Schema = dict[str, Any]
_ANNOTATION_PREFIX = "autoscaling.knative.dev/"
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
    written = defaults(shape)
    for key, entry in list(section["properties"].items()):
        entry.pop("title", None)
        notes = {"description": " ".join(entry.pop("description", "").split())}
        entry.pop("default", None)
        if isinstance(written.get(key), str | int | float):
            notes["default"] = written[key]
        choices = [choice for choice in entry.get("anyOf", [entry]) if choice != {"type": "null"}]
        for choice in list(choices):
            if "enum" not in choice and "const" not in choice:
                choices += _ALSO_WRITTEN.get(str(choice.get("type")), [])
        for spelling in _spellings(key, shape):
            section["properties"][spelling] = {"anyOf": [*choices, {"type": "null"}], **notes}


def _spellings(key: str, shape: Shape) -> list[str]:
    kebab = re.sub("(?<=[a-z])[A-Z]", lambda capital: f"-{capital[0].lower()}", key)
    camel = re.sub("-([a-z])", lambda dash: dash[1].upper(), key)
    guesses = (key, kebab, camel, _ANNOTATION_PREFIX + kebab, _ANNOTATION_PREFIX + camel)
    return [guess for guess in dict.fromkeys(guesses) if shape.spelling(guess) == key]
