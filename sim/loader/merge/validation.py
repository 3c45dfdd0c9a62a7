"""Validates a draft, and words the first fault for the person who wrote it."""

import re
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from sim.loader.keys.dotted import EVERY, Names, nearest, parse_key, unknown_key
from sim.loader.keys.shapes import NAMED, ROOT, shape_at
from sim.loader.merge.draft import Draft
from sim.loader.merge.installed import without_overruled_hpa, without_overruled_spread
from sim.loader.merge.provenance import Provenance, Resolved
from sim.loader.yaml.document import Steps
from sim.schema.errors import InputError, SettingError

_BOUNDS = {
    "greater_than_equal": ("ge", "small", "{} or more"),
    "greater_than": ("gt", "small", "more than {}"),
    "less_than_equal": ("le", "large", "at most {}"),
    "less_than": ("lt", "large", "less than {}"),
}
_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text",
    "tuple": "a list, in [brackets] or one entry on each line after a dash",
    "list": "a list, in [brackets] or one entry on each line after a dash",
    "dict": "keys and values, with a space after each colon",
    "model": "keys and values, with a space after each colon",
}


class ConflictError(InputError):
    """Each value is valid alone, but they do not go together."""


def validate(draft: Draft, provenance: Provenance) -> Resolved:
    without_overruled_hpa(draft, provenance)
    without_overruled_spread(draft, provenance)
    try:
        experiment = Resolved.model_validate(draft.data())
    except ValidationError as faults:
        fault = faults.errors()[0]
        steps = _steps(fault["loc"], draft.names)
        cause = fault.get("ctx", {}).get("error")
        if isinstance(cause, SettingError):
            steps = _below(steps, cause.key, draft.names)
        error = provenance.error(steps, _problem(fault, steps))
        if isinstance(cause, SettingError) or fault["type"] == "missing":
            raise ConflictError(*error.args) from None
        raise error from None
    experiment._provenance = provenance
    return experiment


def _steps(location: Steps, names: Names) -> Steps:
    """Pydantic's location, with a name for a function's or load's index, and without its own labels."""
    steps: Steps = ()
    shape = ROOT
    for step in location:
        if shape.kind in ("text", "value"):
            break
        if len(steps) == 1 and steps[0] in NAMED and isinstance(step, int):
            step = (names[str(steps[0])] or [EVERY])[step]
        steps, shape = (*steps, step), shape.below(step)
    return steps


def _below(steps: Steps, key: str, names: Names) -> Steps:
    if not steps:
        try:
            return parse_key(key, names)
        except InputError:
            pass
    return (*steps, *(int(part) if part.isdecimal() else part for part in key.split(".")))


def _shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a mapping"
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "an empty value"}[value]
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _problem(fault: ErrorDetails, steps: Steps) -> str:
    kind, value, context = fault["type"], fault["input"], fault.get("ctx", {})
    if "error" in context:
        return str(context["error"])
    if kind == "missing":
        return "this is missing; add it"
    if kind == "extra_forbidden":
        return unknown_key(str(steps[-1]), steps[:-1])
    if kind in ("list_type", "tuple_type") and isinstance(value, dict) and value and len(steps) > 1:
        key, first = next(iter(value.items()))
        if steps[-2] in ("sweep", "fit", "vary"):
            return f"keys here are dotted, not nested; write {steps[-1]}.{key}: {str(first)[:60]}"
    if kind in _BOUNDS:
        name, size, advice = _BOUNDS[kind]
        fault_is = "negative" if str(value).startswith("-") and context[name] >= 0 else f"too {size}"
        bound = f"{context[name]:f}".rstrip("0").rstrip(".")
        return f"{_shown(value)} is {fault_is}; write {advice.format(bound)}"
    if kind == "literal_error":
        choices = context["expected"].replace("'", "")
        slip = nearest(str(value), re.split(", | or ", choices))
        return f"{_shown(value)} is not a choice; write {slip or choices}"
    if kind in ("too_short", "string_too_short"):
        return "this is empty; write at least one entry, or leave the key out"
    if kind == "too_long":
        return f"this has too many entries; write {context['max_length']}"
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        if isinstance(value, str) and "number" in expected:
            if re.search(r"\d[,' ]\d", value):
                separator = "comma" if "," in value else "separator"
                return f"{value} has a {separator}; write decimals with a point, and no thousands separator"
            expected += ", with no unit"
        if kind == "model_type":
            expected += f" (its keys are {', '.join(shape_at(steps).keys)})"
        if isinstance(value, list) and "number" in expected:
            expected += ", or put the key under sweep to try several"
        return f"found {_shown(value)}; write {expected}"
    return fault["msg"][0].lower() + fault["msg"][1:]
