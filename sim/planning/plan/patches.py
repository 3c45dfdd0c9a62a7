"""A plan's settings as the Helm values, annotations and patches that bring them about."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import JsonValue
from ruamel.yaml import YAML
from ruamel.yaml.representer import RoundTripRepresenter

from sim.loader import setting
from sim.loader.keys.dotted import EVERY, parse_key
from sim.loader.merge.draft import names_of
from sim.planning.results import Patch
from sim.platforms import plugin_for
from sim.platforms.deployment import CONTAINERS, Field
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

_NO_FIELD = "Settings with no field of their own in a manifest"


def patches(experiment: Experiment, settings: Mapping[str, JsonValue]) -> list[Patch]:
    """One for each object to change. `experiment` has the settings applied."""
    documents: dict[str, dict[str, Any]] = {}
    for name, key, value in _leaves(experiment, settings):
        function = next((each for each in experiment.functions if each.name == name), None)
        found = plugin_for(experiment.platform).field_of(experiment, function, key, value)
        dotted = f"function.{name}.{key}" if function and len(experiment.functions) > 1 else key
        dotted = f"function.{key}" if function and dotted == key else dotted
        _put(documents, found or Field(_NO_FIELD, (dotted,), value))
    ordered = sorted(documents, key=lambda title: title == _NO_FIELD)
    return [Patch(title=title, text=_yaml(documents[title])) for title in ordered]


def _leaves(
    experiment: Experiment, settings: Mapping[str, JsonValue]
) -> Iterator[tuple[str | None, str, JsonValue]]:
    """The function, the key in its one spelling, and the value that is in effect."""
    names = names_of(experiment)
    for key, value in settings.items():
        try:
            steps = parse_key(key, names)
        except InputError:
            yield None, key, value
            continue
        if isinstance(value, dict) and value:
            yield from _leaves(experiment, {f"{key}.{below}": item for below, item in value.items()})
        elif steps[0] == "function" and steps[2:]:
            rest = ".".join(map(str, steps[2:]))
            for name in [each.name for each in experiment.functions if steps[1] in (EVERY, each.name)]:
                yield name, rest, setting(experiment, f"function.{name}.{rest}") if value is None else value
        else:
            spelt = ".".join(str(step) for step in steps if step != EVERY)
            yield None, spelt, setting(experiment, key) if value is None else value


def _put(documents: dict[str, dict[str, Any]], field: Field) -> None:
    node = documents.setdefault(field.document, {})
    steps = iter(field.path[:-1])
    for step in steps:
        if step == CONTAINERS:  # the next step is the container's name, or empty for the only one
            name = next(steps)
            node = node.setdefault(step, [{"name": name} if name else {}])[0]
        else:
            node = node.setdefault(step, {})
    last = field.path[-1]
    if last == "env":
        node.setdefault(last, []).append(field.value)
    else:
        node[last] = field.value


class _Representer(RoundTripRepresenter):
    """Writes `null`, which removes a field, where a blank would look like a mistake."""


_Representer.add_representer(
    type(None), lambda self, _: self.represent_scalar("tag:yaml.org,2002:null", "null")
)


def _yaml(document: dict[str, Any]) -> str:
    yaml, stream = YAML(), io.StringIO()
    yaml.version = (1, 1)  # as Helm and kubectl read it, so that `on` is quoted
    yaml.Representer = _Representer
    yaml.dump(document, stream)
    return stream.getvalue().removeprefix("%YAML 1.1\n---").lstrip()
