"""The revisions that each function has during a run: those at the start, and one for each `deploy` event."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue, ValidationError

from sim.schema.base import Settings
from sim.schema.distribution import Distribution
from sim.schema.errors import SettingError
from sim.schema.events import Event
from sim.schema.function import Function
from sim.schema.platforms.fission import FissionFunction
from sim.schema.platforms.knative import KnativeRevision

if TYPE_CHECKING:
    from sim.schema.experiment import Experiment

_FUNCTION_KEYS = {
    "name": "a revision cannot rename its function",
    "count": "a revision cannot change the number of copies",
}
_KNATIVE_KEYS = {
    "pods": "a new revision starts at knative.initial-scale; set that",
    "knative.traffic": "write the new revision's share as the event's percent",
}
_DEPLOYMENT_KEYS = {"hpa": "an HPA is no part of a pod's template, and stays as it is for the whole run"}
_FISSION_KEYS = {
    "fission": "Fission's own settings stay as they are for the whole run",
    "pods": "Fission keeps the number of pods; add a scale event",
}
_ENVIRONMENT_KEYS = dict.fromkeys(
    ("cpu.request", "cpu.limit", "memory.request", "memory.limit", "gpu", "startTime"),
    "poolmgr takes this from the Environment, whose update is not simulated",
)


@dataclass(frozen=True)
class Revision:
    number: int
    """From 1, in the order of creation."""
    settings: Function
    event: int | None = None
    """The index of the event that deploys it. None for a revision that runs at the start."""

    @property
    def name(self) -> str:
        return f"{self.settings.name}@{self.number}"


def traffic_at_start(experiment: Experiment, function: Function) -> tuple[int, ...]:
    """The percentage of each revision that runs at the start, the latest last."""
    return experiment.knative_key(function, "traffic") or (100,)


def revisions_of(experiment: Experiment) -> dict[str, list[Revision]]:
    """By function, oldest first. Raises SettingError for an event that cannot be simulated."""
    found = {
        function.name: [Revision(1 + n, function) for n in range(len(traffic_at_start(experiment, function)))]
        for function in experiment.functions
    }
    for index, event in sorted(enumerate(experiment.events), key=lambda entry: entry[1].at):
        names = [event.subject] if event.subject else list(found)
        if event.deploy:
            for name, changes in _changes(index, event, names).items():
                settings = _deployed(experiment, found[name][-1].settings, changes, index)
                found[name].append(Revision(len(found[name]) + 1, settings, index))
        elif event.traffic and (alone := next((name for name in names if len(found[name]) < 2), None)):
            problem = f"{alone!r} has only one revision by then; deploy another first"
            raise SettingError(f"events.{index}.traffic", problem)
    return found


def _changes(index: int, event: Event, names: list[str]) -> dict[str, dict[str, tuple[str, JsonValue]]]:
    """For each deployed function: each key of `set` as written, with the key within the function."""
    changes: dict[str, dict[str, tuple[str, JsonValue]]] = {name: {} for name in names}
    own_keys = Function.attributes()
    for written, value in event.set.items():
        key = written.removeprefix("function.")
        owner = next((name for name in names if key.startswith(f"{name}.")), None)
        if owner and key.removeprefix(f"{owner}.").partition(".")[0] in own_keys:
            key = key.removeprefix(f"{owner}.")
        else:
            owner = None
        if not written.startswith("function.") or key.partition(".")[0] not in own_keys:
            example = f"function.{names[0]}.serviceTime" if event.subject else "function.serviceTime"
            problem = f"a revision changes only the deployed function's own keys; write one such as {example}"
            raise SettingError(f"events.{index}.set.{written}", problem)
        for name in [owner] if owner else names:
            changes[name][written] = key, value
    return changes


def _deployed(
    experiment: Experiment, function: Function, changes: dict[str, tuple[str, JsonValue]], index: int
) -> Function:
    _check_platform(experiment, function, index)
    if not changes:
        return function
    data = function.model_dump(mode="json", exclude_unset=True)
    for key, value in changes.values():
        _assign(data, function, key, value)
    others = [each for each in experiment.functions if each.name != function.name]
    sections = {"platform", "hosts", "cluster", "knative", "fission"}
    alone = {name: getattr(experiment, name) for name in sections} | {"function": [data, *others]}
    try:
        revised = type(experiment).model_validate(alone).functions[0]
    except ValidationError as faults:
        raise _explained(faults, changes, index) from None
    before, after = (each.model_dump(mode="json") for each in (function, revised))
    for key, reason in _fixed_keys(experiment.platform, function):
        if _at(before, key) != _at(after, key):
            raise SettingError(_blamed(changes, key, index), reason)
    _check_platform(experiment, revised, index)
    return revised


def _assign(data: dict[str, Any], section: object, key: str, value: JsonValue) -> None:
    """Sets a dotted key in a section's data, as `--set` would. `section` is that section, validated."""
    step, _, rest = key.partition(".")
    if isinstance(section, KnativeRevision):  # an annotation has dots of its own
        step, rest = key, ""
    step = getattr(section, "canonical_key", str)(step)
    is_pair = step in ("p50", "p99") and "p50" in data
    if isinstance(section, Distribution) and step not in data and not is_pair:
        data.clear()
    attributes = section.attributes() if isinstance(section, Settings) else {}
    inner = getattr(section, attributes[step]) if step in attributes else None
    inner = KnativeRevision() if step == "knative" else inner
    if rest or (isinstance(value, dict) and not isinstance(inner, Distribution)):
        if not isinstance(data.get(step), dict):
            data[step] = {}
        for part, item in value.items() if isinstance(value, dict) and not rest else [(rest, value)]:
            _assign(data[step], inner, part, item)
    elif value is None:
        data.pop(step, None)
    else:
        data[step] = value


def _at(data: Any, key: str) -> object:
    for step in key.split("."):
        data = (data or {}).get(step)
    return data


def _blamed(changes: dict[str, tuple[str, JsonValue]], key: str, index: int) -> str:
    """The dotted key of the entry of `set` that bears on a function's key."""
    section = key.partition(".")[0]
    entries = [written for written, (own, _) in changes.items() if f"{key}.".startswith(f"{own}.")]
    entries += [written for written, (own, _) in changes.items() if own.partition(".")[0] == section]
    return ".".join([f"events.{index}.set", *entries[:1]])


def _explained(
    faults: ValidationError, changes: dict[str, tuple[str, JsonValue]], index: int
) -> SettingError:
    fault = faults.errors()[0]
    cause = fault.get("ctx", {}).get("error")
    steps = [*map(str, fault["loc"]), *getattr(cause, "key", "").split(".")]
    key = ".".join(filter(None, steps[2:]))
    problem = f"{key} is no key of a function" if fault["type"] == "extra_forbidden" else fault["msg"].lower()
    return SettingError(_blamed(changes, key, index), str(cause or problem))


def _fixed_keys(platform: str, function: Function) -> Iterator[tuple[str, str]]:
    """The keys that a new revision cannot change, each with the reason."""
    yield from _FUNCTION_KEYS.items()
    yield from (_KNATIVE_KEYS if platform == "knative" else _DEPLOYMENT_KEYS).items()
    if platform == "fission":
        yield from _FISSION_KEYS.items()
        if (function.fission or FissionFunction()).executor == "poolmgr":
            yield from _ENVIRONMENT_KEYS.items()


def _check_platform(experiment: Experiment, function: Function, index: int) -> None:
    key, fission = f"events.{index}.deploy", experiment.fission
    if experiment.knative_key(function, "class_") == "custom":
        raise SettingError(key, "nothing would scale a new revision of the custom class; write kpa or hpa")
    is_pooled = (function.fission or FissionFunction()).executor == "poolmgr"
    if fission and fission.router.single_pod and is_pooled:
        raise SettingError(
            key, "an update of a poolmgr function is not simulated for Fission 1.10; remove it"
        )
