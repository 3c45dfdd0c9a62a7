"""Merging: assignments, in order, to the data that the schema then validates."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from sim.importers.rates import Export, read_trace
from sim.loader.keys.dotted import EVERY, Names, dotted, parse_key
from sim.loader.keys.shapes import NAMED, ROOT, Shape, attributes
from sim.loader.merge.assignments import PRESENT, Assignment
from sim.loader.yaml.document import Steps
from sim.loader.yaml.sources import Place
from sim.schema.experiment import Experiment
from sim.schema.load import KINDS
from sim.schema.units import format_duration

_PERCENTILE_PAIR = {"p50", "p99"}


def is_kind(steps: Steps) -> bool:
    """Whether the key is, or lies under, one that decides what kind a load is."""
    return len(steps) > 2 and steps[0] == "load" and steps[2] in KINDS


def names_of(experiment: Experiment) -> Names:
    return {section: [name for name in _by_name(experiment, section) if name] for section in NAMED}


def _by_name(experiment: Experiment, section: str) -> dict[str, Any]:
    entries = experiment.functions if section == "function" else experiment.loads
    if len(entries) == 1 and "name" not in entries[0].model_fields_set:
        return {EVERY: entries[0]}
    return {entry.name: entry for entry in entries}


def _holds_sections(value: object) -> bool:
    if isinstance(value, dict):
        value = tuple(value.values())
    return isinstance(value[0] if isinstance(value, tuple) and value else value, BaseModel)


def _opened(node: object) -> dict[str, Any]:
    """A copy that can be changed. The sections inside stay validated, which is what makes `apply` cheap."""
    if not isinstance(node, BaseModel):
        return dict(node) if isinstance(node, dict) else {}
    given = node.model_fields_set
    kept = {
        key: getattr(node, name)
        for key, name in attributes(type(node)).items()
        if name in given and _holds_sections(getattr(node, name))
    }
    values = node.model_dump(mode="json", include=given - {attributes(type(node))[key] for key in kept})
    return (values if isinstance(values, dict) else {}) | kept


def _with(node: Any, shape: Shape, steps: Steps, value: Any) -> Any:
    """A copy of `node` with the value at `steps`."""
    if not steps:
        if value is PRESENT:
            return node if isinstance(node, dict | BaseModel) else {}
        return value
    step, rest = steps[0], steps[1:]
    if isinstance(step, int):
        items = list(node) if isinstance(node, list | tuple) else []
        if step >= len(items):
            raise IndexError(f"there is no entry {step}: the list has {len(items)}, counted from 0")
        removed = value is None and not rest
        items[step : step + 1] = [] if removed else [_with(items[step], shape.below(step), rest, value)]
        return items
    section = _opened(node)
    if value is None and section.get(step) is None:
        return node
    if value is None and not rest:
        del section[step]
        return section
    if shape.is_distribution:
        same_form = _PERCENTILE_PAIR if step in _PERCENTILE_PAIR else {step}
        section = {key: item for key, item in section.items() if key in same_form}
    section[step] = _with(section.get(step), shape.below(step), rest, value)
    return section


class Draft:
    """An experiment in the making. It starts empty, or from one that is already resolved."""

    def __init__(self, experiment: Experiment | None = None) -> None:
        self._top = _opened(experiment)
        self._named: dict[str, dict[str, Any]] = {section: {} for section in NAMED}
        self._trace_places: dict[str, Place] = {}
        self._trace_files: dict[Path, Export] = {}
        for section in NAMED:
            if self._top.pop(section, None) and experiment:
                self._named[section] = _by_name(experiment, section)

    @property
    def names(self) -> Names:
        return {section: [name for name in entries if name] for section, entries in self._named.items()}

    def key(self, key: str) -> Steps:
        return parse_key(key, self.names)

    def merge(self, layer: Iterable[Assignment]) -> None:
        """Lays one layer on top. A load's kind displaces those of earlier layers, but not of its own."""
        layer = list(layer)
        own_kinds = {item.steps[:3] for item in layer if is_kind(item.steps) and item.value is not None}
        for item in layer:
            steps = item.steps
            if is_kind(steps) and item.value is not None:
                for kind in KINDS:
                    if (*steps[:2], kind) not in own_kinds:
                        self._assign((*steps[:2], kind), None)
                if steps[2:] in (("trace", "file"), ("trace", "series")):
                    self._assign((*steps[:3], "points"), None)
                    self._trace_places[str(steps[1])] = item.place
            value = item.value
            if is_kind(steps) and steps[2:] == ("trace", "file") and isinstance(value, str):
                value = str(item.place.source.path(value))
            try:
                self._assign(steps, value)
            except IndexError as error:
                raise item.place.error(str(error), dotted(steps)) from None

    def _assign(self, steps: Steps, value: Any) -> None:
        section = str(steps[0])
        if section not in NAMED:
            self._top = _with(self._top, ROOT, steps, value)
            return
        entries = self._named[section]
        if len(steps) == 1:
            entries.clear()
            return
        name = str(steps[1])
        if value is None and len(steps) == 2:
            entries.pop(name, None)
            return
        if value is not None and name not in entries:
            entries[name] = _opened(entries.get(EVERY)) | {"name": name} if name else {}
        for each in [name] if name else entries:
            if each in entries:
                entries[each] = _with(entries[each], ROOT.below(section).below(0), steps[2:], value)

    def get(self, steps: Steps) -> Any:
        """The value as merged so far, or None."""
        node: Any = self._top
        if steps[0] in NAMED:
            entries = self._named[str(steps[0])]
            node = entries.get(str(steps[1]), entries.get(EVERY)) if steps[1:] else entries
            steps = steps[2:]
        for step in steps:
            if isinstance(step, int):
                node = node[step] if isinstance(node, list | tuple) and step < len(node) else None
            else:
                node = _opened(node).get(step)
        return node

    def data(self) -> dict[str, Any]:
        """In the format of a file, with traces read."""
        data = dict(self._top)
        for section, entries in self._named.items():
            names = [name for name in entries if name] or list(entries)
            if section == "load":
                for name in names:
                    self._read_trace(name)
            if names:
                data[section] = [entries[name] for name in names]
        return data

    def _read_trace(self, name: str) -> None:
        place = self._trace_places.get(name) or self._trace_places.get(EVERY)
        trace = _opened(self.get(("load", name, "trace"))) if place else {}
        file, series = trace.get("file"), trace.get("series")
        if place and isinstance(file, str) and isinstance(series, str | None) and not trace.get("points"):
            with place.blamed(dotted(("load", name, "trace"))):
                rates = read_trace(Path(file), series, self._trace_files)
            points = [[format_duration(time), rate] for time, rate in rates]
            self._assign(("load", name, "trace", "points"), points)
