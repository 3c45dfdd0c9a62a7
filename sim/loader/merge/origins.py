"""Where each value came from."""

import hashlib
import json
from collections.abc import Iterable
from typing import Literal

from pydantic import JsonValue

from sim.loader.keys.dotted import EVERY, dotted, for_each_name, overlap, parse_key
from sim.loader.merge.assignments import PRESENT
from sim.loader.merge.catalog import calibration_entries
from sim.loader.merge.draft import Draft, names_of
from sim.loader.merge.layers import known_steps, stack_models
from sim.loader.merge.overrides import value_at, value_in
from sim.loader.merge.provenance import Provenance, provenance_of
from sim.loader.yaml.document import Steps
from sim.loader.yaml.sources import SourceFile
from sim.schema.experiment import Experiment
from sim.schema.result import Input, ModelUsed

_NOT_INPUTS = (
    *("version", "name", "description", "model", "manifests", "calibration", "seed", "replications"),
    *("sweep", "thresholds", "measurements", "observed", "tested", "fit", "plan"),
)
_ALWAYS_LISTED: tuple[Steps, ...] = (
    ("network", "clientRtt"),
    ("network", "podRtt"),
    ("proxy", "replicas"),
    ("proxy", "cpu", "cores"),
    ("proxy", "cpu", "perRequest"),
    ("function", EVERY, "serviceTime"),
)
"""These shape every result, so their defaults are assumptions that a reader should see."""
_LONGEST_LIST = 20
_Origin = Literal["measured", "fitted", "default", "set"]
_ORIGINS: dict[object, _Origin] = {"measured": "measured", "fitted": "fitted"}


def _label(source: SourceFile) -> str:
    return (source.name or "").replace("\\", "/").rpartition("/")[2]


class _Origins:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self.provenance = provenance_of(experiment)
        self._named: dict[Steps, object] = {("function", each.name): each for each in experiment.functions}
        draft = Draft(experiment)
        sources = (*self.provenance.chain, *filter(None, [self.provenance.source]))
        self.entries = [
            (source, steps, entry)
            for source in sources
            for key, entry in calibration_entries(source).items()
            for steps in known_steps([key], draft)
        ]

    def of(self, steps: Steps) -> Input:
        written = self.provenance.winner(steps)
        origin: _Origin = "default"
        source = ""
        if written and written.place.source.is_model:
            source = _label(written.place.source)
        elif written and written.place.line in written.place.source.document.assumed:
            source = f"assumed in {_label(written.place.source)}"
        elif written and written.value is not None:
            origin, source = "set", str(written.place)
        order = [None, *self.provenance.chain, self.provenance.source]
        writer = written and written.place.source
        for file, key, entry in self.entries:
            # A model may vouch for what it inherits, but not for what is written over it.
            vouches = overlap(key, steps) and writer in order and order.index(file) >= order.index(writer)
            if vouches and (origin != "fitted" or key == steps):
                origin = _ORIGINS.get(str(entry.get("origin")), "default")
                source = str(entry.get("source") or _label(file))
        function = self._named.get(steps[:2])  # there can be thousands to search through
        value = value_in(function, steps[2:]) if function else value_at(self._experiment, steps)
        if steps == ("events",):  # most of an event's defaults belong to other actions
            value = [
                event.model_dump(mode="json", exclude_defaults=True) for event in self._experiment.events
            ]
        return Input(key=dotted(steps), value=_brief(value), origin=origin, source=source)


def _brief(value: JsonValue) -> JsonValue:
    """Samples and traces are in the settings already."""
    if isinstance(value, dict):
        return {key: _brief(item) for key, item in value.items()}
    return f"{len(value):,} entries" if isinstance(value, list) and len(value) > _LONGEST_LIST else value


def origin(experiment: Experiment, key: str) -> Input:
    """The value of a dotted key, whether it was measured, fitted, set or left at a default, and where."""
    names = names_of(experiment)
    first = for_each_name(parse_key(key, names), names)[0]  # as for `setting`
    return _Origins(experiment).of(first).model_copy(update={"key": key})


def is_assumed(experiment: Experiment, key: str) -> bool:
    """Whether the key's value is a guess: its line is marked as assumed, or an earlier fit chose it."""
    found = origin(experiment, key)
    return found.origin == "fitted" or found.source.startswith("assumed in ")


def guesses_for(experiment: Experiment, fitted: Iterable[str]) -> dict[str, JsonValue]:
    """What the experiment's own file has, as written, where a fit has now set these keys."""
    provenance = provenance_of(experiment)
    keys = list(known_steps(fitted, Draft(experiment)))
    return {
        dotted(item.steps): item.value
        for item in provenance.history
        if item.place.source is provenance.source
        and item.value not in (None, PRESENT)
        and any(overlap(item.steps, key) for key in keys)
    }


def inputs(experiment: Experiment) -> list[Input]:
    """Every setting of the system and its load that some file or override gives, with its origin."""
    origins = _Origins(experiment)
    provenance = origins.provenance
    swept = {steps: key for key in experiment.sweep for steps in known_steps([key], Draft(experiment))}
    written = [item.steps for item in provenance.history if item.value not in (None, PRESENT)]
    keys = [*written, *(steps for _, steps, _ in origins.entries)]
    keys += [steps for steps in _ALWAYS_LISTED if not any(overlap(steps, key) for key in keys)]
    found = [
        Input(key=key, value=_brief(list(experiment.sweep[key])), origin="set", source="sweep")
        for key in experiment.sweep
    ]
    listed = dict.fromkeys(keys)
    for steps in listed:
        is_part = any(steps[:length] in listed for length in range(1, len(steps)))
        if steps[0] not in _NOT_INPUTS and steps not in swept and not is_part:
            if _is_shadowed(steps, experiment, provenance):
                continue
            found.append(origins.of(steps))
    return [entry for entry in found if entry.value is not None]


def _is_shadowed(steps: Steps, experiment: Experiment, provenance: Provenance) -> bool:
    """A default for all functions or loads says nothing about the first of them once that has its own."""
    if steps[1:2] != (EVERY,):
        return False
    names = names_of(experiment)[str(steps[0])]
    return bool(names) and provenance.winner((steps[0], names[0], *steps[2:])) is not provenance.winner(steps)


def model_used(experiment: Experiment) -> ModelUsed | None:
    """Its hash is of the merged settings, so comments and layout do not change it."""
    chain = provenance_of(experiment).chain
    if not chain or experiment.model is None:
        return None
    text = json.dumps(stack_models(chain)[0].data(), sort_keys=True)
    return ModelUsed(name=experiment.model, sha256=hashlib.sha256(text.encode()).hexdigest())
