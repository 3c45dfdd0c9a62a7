"""The default costs that a release's model takes from a calibrated one."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import JsonValue
from ruamel.yaml import YAML

from sim.importers.yaml_text import inline
from sim.loader import bundled_files, from_mapping, setting
from sim.loader.merge.catalog import calibration_entries
from sim.loader.yaml.sources import read_source

_TAKEN = re.compile(r"taken from the model (\S+)")


def borrowed_costs() -> Iterator[tuple[Path, str, str]]:
    """Each release's file and key whose `source` says that it is taken from a model, and that model."""
    for path in bundled_files("models").values():
        entries = calibration_entries(read_source(path))
        if all(entry.get("origin") != "fitted" for entry in entries.values()):
            for key, entry in entries.items():
                if taken := _TAKEN.match(str(entry.get("source"))):
                    yield path, key, taken[1]


def value_in_model(model: str, key: str) -> JsonValue:
    return setting(from_mapping({"model": model}), key)


def with_value(text: str, key: str, value: JsonValue) -> str:
    """YAML with one value replaced, and its comments and layout as they were."""
    node = YAML(typ="safe", pure=True).compose(text)
    for step in key.split("."):
        node = next(child for name, child in node.value if name.value == step)
    return text[: node.start_mark.index] + inline(value) + text[node.end_mark.index :]
