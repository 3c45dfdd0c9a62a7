"""Reading and changing a resolved experiment by dotted key."""

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from pydantic import BaseModel, JsonValue

from sim.loader.keys.dotted import EVERY, parse_key
from sim.loader.keys.shapes import NAMED, attributes
from sim.loader.merge.draft import Draft, names_of
from sim.loader.merge.layers import lay_over, stack
from sim.loader.merge.provenance import Override, Provenance, provenance_of
from sim.loader.merge.validation import validate
from sim.loader.yaml.document import Steps, parse
from sim.loader.yaml.sources import Place, SourceFile, plain
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

COMMAND_LINE = "--set"


def parse_settings(options: Iterable[str]) -> list[tuple[str, JsonValue]]:
    """`--set` options such as `proxy.replicas=3` as keys and values. A value is YAML."""
    settings = []
    for option in options:
        key, equals, text = (part.strip() for part in option.partition("="))
        if not equals or not key or not text:
            fix = f"{key}=null restores the default" if equals and key else "as in proxy.replicas=3"
            raise InputError(f"{option!r} is not KEY=VALUE; {fix}", COMMAND_LINE)
        try:
            is_text = key in ("name", "description", "model") and not re.match(r"""['"\[]|null$""", text)
            settings.append((key, text if is_text else parse(text, COMMAND_LINE).data))
        except InputError as error:
            raise InputError(error.problem, COMMAND_LINE, key=key) from None
    return settings


def apply(experiment: Experiment, settings: Mapping[str, JsonValue]) -> Experiment:
    """A copy with dotted keys overridden, at the highest precedence. Its sweep stays as it is.

    Paths start at the working directory, unless the file itself lists that key with that value.
    """
    if not settings:
        return experiment
    provenance = provenance_of(experiment)
    caller = Place(SourceFile(None, Path()))
    batch = tuple(
        Override(key, value, provenance.declared.get((key, repr(value)), caller))
        for key, value in plain(settings).items()
    )
    # A function or load with a new name starts from defaults that only the layers still hold.
    if {"model", "manifests"} & settings.keys() or (
        provenance.source and any(section in settings for section in NAMED)
    ):
        return _restack(experiment, provenance, batch)
    draft = Draft(experiment)
    return validate(draft, lay_over(draft, provenance, batch))


def _restack(experiment: Experiment, provenance: Provenance, batch: tuple[Override, ...]) -> Experiment:
    if provenance.source is None:
        raise InputError(
            "only an experiment from sim.load can change its model or manifests; load it again", key="model"
        )
    as_loaded = validate(*stack(provenance.source, provenance.overrides))
    draft, stacked = stack(provenance.source, (*provenance.overrides, batch))
    stacked = replace(
        stacked, declared=provenance.declared, warnings=provenance.warnings, files=provenance.files
    )
    return carried_over(experiment, as_loaded, validate(draft, stacked))


def carried_over(experiment: Experiment, as_loaded: Experiment, changed: Experiment) -> Experiment:
    """`changed`, with whatever else was done to the experiment since loading, as by `model_copy`."""
    return changed.model_copy(
        update={
            name: value
            for name, value in experiment
            if value != getattr(as_loaded, name) == getattr(changed, name)
        }
    )


def sweep_points(experiment: Experiment) -> list[dict[str, JsonValue]]:
    """The settings of each point, the last key changing fastest. With no sweep there is one, empty."""
    sweep = experiment.sweep
    return [dict(zip(sweep, values, strict=True)) for values in itertools.product(*sweep.values())]


def setting(experiment: Experiment, key: str) -> JsonValue:
    """The value of a dotted key as a file would have it, such as `"590us"`; None if it is absent.

    A key that names no function or load gives the first one's.
    """
    return value_at(experiment, parse_key(key, names_of(experiment)))


def value_at(experiment: Experiment, steps: Steps) -> JsonValue:
    if steps[0] in NAMED and steps[1:]:
        entries = experiment.functions if steps[0] == "function" else experiment.loads
        return value_in(
            next((entry for entry in entries if steps[1] in (EVERY, entry.name)), None), steps[2:]
        )
    return value_in(experiment, steps)


def value_in(node: Any, steps: Steps) -> JsonValue:
    """As a file would have it, writing out no more of the section than is asked for."""
    while steps and isinstance(node, BaseModel):
        key, steps = str(steps[0]), steps[1:]
        name = attributes(type(node))[key]
        if isinstance(getattr(node, name), BaseModel):
            node = getattr(node, name)
        else:
            written = node.model_dump(mode="json", include={name})
            node = written.get(key) if isinstance(written, dict) else written if key == "constant" else None
    if isinstance(node, BaseModel):
        return cast(JsonValue, node.model_dump(mode="json"))
    for step in steps:
        if isinstance(node, list) and isinstance(step, int):
            node = node[step] if step < len(node) else None
        else:
            node = node.get(step) if isinstance(node, dict) else None
    return cast(JsonValue, node)


def locate(experiment: Experiment, error: InputError) -> InputError:
    """The same error with the file and line of its key, if it has a key and no file yet."""
    if error.file:
        return error
    provenance = provenance_of(experiment)
    try:
        return provenance.error(parse_key(error.key or "", names_of(experiment)), error.problem)
    except InputError:
        return provenance.place(()).error(error.problem, error.key)
