"""Every layer, be it a file or a dotted override, becomes a list of assignments to single keys.

Precedence is then only their order, and each resolved value knows where it was written.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sim.importers.samples import read_durations
from sim.loader.keys.dotted import EVERY, dotted, unknown_key
from sim.loader.keys.shapes import NAMED, Shape, shape_at
from sim.loader.yaml.document import Steps, scalar
from sim.loader.yaml.sources import Place
from sim.schema.load import Trace
from sim.schema.server import AppServer
from sim.schema.units import format_duration


class _Present:
    def __repr__(self) -> str:
        return "PRESENT"


PRESENT = _Present()
"""As a value: the section exists, and keeps whatever it holds."""


@dataclass(frozen=True)
class Assignment:
    steps: Steps
    value: Any
    """None restores the default."""
    place: Place


def assignments(steps: Steps, value: Any, place: Place) -> Iterator[Assignment]:
    """What writing `value` at a key means. Raises InputError for an unknown key or an unreadable file."""
    shape = shape_at(steps)
    if shape.section is Trace and isinstance(value, str):
        value = {"file": value}
    elif shape.section is AppServer and isinstance(value, str):
        value = {"kind": value}
    if value is None:
        yield Assignment(steps, None, place)
    elif len(steps) == 1 and steps[0] in NAMED:
        yield from _named(str(steps[0]), value, place)
    elif isinstance(value, dict) and shape.kind in ("section", "mapping") and not shape.is_distribution:
        if steps:
            yield Assignment(steps, PRESENT, place)
        entries = _entries(shape, steps, value, place)
        if shape.section is Trace:  # a new file discards the old points, but not those written beside it
            entries.sort(key=lambda entry: entry[0] == "points")
        for key, item, at in entries:
            yield from assignments((*steps, key), item, at)
    elif len(steps) == 2 and steps[0] in NAMED:
        raise _not_a_section(str(steps[0]), place)
    else:
        yield Assignment(steps, _whole(shape, steps, value, place), place)


def _not_a_section(section: str, place: Place) -> Exception:
    example = "{pods: 4, serviceTime: 20ms}" if section == "function" else "{rate: 100, duration: 60s}"
    return place.error(f"write its settings, as in {example}, or a list of named ones", section)


def _named(section: str, value: Any, place: Place) -> Iterator[Assignment]:
    listed = isinstance(value, list)
    entries = [(entry, place.at(index)) for index, entry in enumerate(value)] if listed else [(value, place)]
    if not entries and section == "function":
        raise _not_a_section(section, place)
    found: dict[str, tuple[dict[str, Any], Place]] = {}
    for entry, at in entries:
        if not isinstance(entry, dict):
            raise _not_a_section(section, at)
        name = _whole(Shape("text"), (), entry.get("name"), at.at("name"))
        if name is None:
            name = EVERY if len(entries) == 1 or place.source.is_model else section
        elif not name or not isinstance(name, str):
            raise at.at("name").error("write a word such as api", f"{section}.name")
        if name in found:
            problem = f"{name!r} is taken" if "name" in entry else f"only one {section} can go unnamed"
            raise at.at("name").error(f"{problem}; give each its own name", f"{section}.name")
        found[name] = {key: item for key, item in entry.items() if key != "name"}, at
    for name in sorted(found, key=lambda name: name != EVERY):
        yield from assignments((section, name), *found[name])


def _entries(shape: Shape, steps: Steps, value: dict[str, Any], place: Place) -> list[tuple[str, Any, Place]]:
    written: dict[str, str] = {}
    for spelt in value:
        key = shape.spelling(spelt)
        if shape.kind == "section" and key not in shape.keys:
            raise place.at(spelt).error(unknown_key(key, steps), dotted((*steps, spelt)))
        if key in written:
            problem = f"this is the same key as {written[key]}; keep one of them"
            raise place.at(spelt).error(problem, dotted((*steps, spelt)))
        written[key] = spelt
    return [(key, value[spelt], place.at(spelt)) for key, spelt in written.items()]


def _whole(shape: Shape, steps: Steps, value: Any, place: Place) -> Any:
    """A value that replaces the old one whole, with its keys checked and its samples read."""
    if shape.kind == "text" and isinstance(value, int | float):
        return place.source.document.spellings.get(place.steps, str(value))
    if steps[-1:] == ("samples",) and isinstance(value, str) and shape_at(steps[:-1]).is_distribution:
        with place.blamed(dotted(steps)):
            return [format_duration(seconds) for seconds in read_durations(place.source.path(value))]
    if isinstance(value, str) and {"sweep", "vary", "set"} & set(steps[-3:-1]) and shape.kind == "value":
        number = scalar(value)  # a quoted number must still label its point as a number
        return number if isinstance(number, int | float) and str(number) == value else value
    if isinstance(value, list) and shape.kind == "list":
        return [_whole(shape.below(i), (*steps, i), item, place.at(i)) for i, item in enumerate(value)]
    if isinstance(value, dict) and shape.kind in ("section", "mapping"):
        return {
            key: _whole(shape.below(key), (*steps, key), item, at)
            for key, item, at in _entries(shape, steps, value, place)
            if item is not None or shape.kind == "mapping"
        }
    return value
