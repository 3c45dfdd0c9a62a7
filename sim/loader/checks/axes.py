"""How a sweep meets the rest of its file: overrides replace its axes, and it supplies what is left out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sim.importers.reports import read_runs
from sim.loader.keys.dotted import dotted, narrower, overlap
from sim.loader.merge.assignments import PRESENT, Assignment, assignments
from sim.loader.merge.draft import Draft, is_kind
from sim.loader.merge.layers import known_steps, stack
from sim.loader.merge.provenance import Override, Provenance, Resolved
from sim.loader.merge.validation import validate
from sim.loader.yaml.document import Steps
from sim.loader.yaml.sources import SourceFile
from sim.schema.errors import InputError
from sim.schema.load import KINDS


def _table(draft: Draft, *steps: str | int) -> dict[str, Any]:
    table = draft.get(steps)
    return table if isinstance(table, dict) else {}


def with_new_axes(source: SourceFile, overrides: tuple[Override, ...]) -> tuple[Override, ...]:
    """A list for a key that is swept over single values is the new axis."""
    sweep = source.document.data.get("sweep")

    def is_axis(item: Override) -> bool:
        axis = sweep.get(item.key) if isinstance(sweep, dict) else None
        if not isinstance(axis, list) or not isinstance(item.value, list):
            return False
        return not any(isinstance(value, list) for value in axis)

    return tuple(replace(item, key=f"sweep.{item.key}") if is_axis(item) else item for item in overrides)


def replaced_axes(draft: Draft, overrides: tuple[Override, ...]) -> tuple[Override, ...]:
    """Changes to the sweep and the plan, which would otherwise go over the overrides and hide them."""
    changes = []
    for item in overrides:
        for steps in known_steps([item.key], draft):
            written = [new for new in assignments(steps, item.value, item.place) if new.value is not PRESENT]
            for table in (("sweep",), ("plan", "vary")):
                for key in _table(draft, *table):
                    for axis in known_steps([key], draft):
                        if steps == axis:
                            changes.append(Override(dotted((*table, key)), [item.value], item.place))
                        elif any(_displaces(new, axis, draft) for new in written):
                            changes.append(Override(dotted((*table, key)), None, item.place))
    return tuple(changes)


def _displaces(new: Assignment, axis: Steps, draft: Draft) -> bool:
    steps = new.steps
    if steps[0] == "sweep":
        steps = next(known_steps(map(str, steps[1:2]), draft), steps)
    elif overlap(steps, axis) and narrower(steps, axis) == axis:
        return True
    kinds_differ = is_kind(steps) and is_kind(axis) and steps[2] != axis[2]
    return kinds_differ and new.value is not None and overlap(steps[:2], axis[:2])


def completed(source: SourceFile, draft: Draft, provenance: Provenance) -> Resolved:
    """Validates a file that may leave a required key to its sweep or its measurements.

    The experiment itself then has their first value.
    """
    fillers = _fillers(draft, provenance)
    while True:
        try:
            return validate(draft, provenance)
        except InputError:
            batch = next(fillers, None)
            if batch is None:
                raise
        draft, provenance = stack(source, (*provenance.overrides, batch))


def _fillers(draft: Draft, provenance: Provenance) -> Iterator[tuple[Override, ...]]:
    """The kind of the load, then its length, then whatever else is swept: no more than it takes."""
    swept = [
        Override(key, values[0], provenance.place(("sweep", key, 0)))
        for key, values in _table(draft, "sweep").items()
        if isinstance(values, list) and values
    ]
    kinds: dict[Steps, Override] = {}
    lengths, others = [], []
    for item in (*swept, *_first_measurement(draft, provenance)):
        for steps in known_steps([item.key], draft):
            if is_kind(steps):
                if all(draft.get((*steps[:2], kind)) is None for kind in KINDS):
                    kinds.setdefault(steps[:2], item)
            elif draft.get(steps) is None or len(steps) == 1:
                if steps[::2] in (("load", "duration"), ("load", "requests"), ("load", "stages")):
                    lengths.append(item)
                elif item in swept:
                    others.append(item)
    yield from filter(None, (tuple(kinds.values()), tuple(lengths), tuple(others)))


def _first_measurement(draft: Draft, provenance: Provenance) -> list[Override]:
    settings = _table(draft, "measurements", 0, "set")
    file = draft.get(("measurements", 0, "file"))
    if isinstance(file, str):
        place = provenance.place(("measurements", 0, "file"))
        with place.blamed("measurements.0.file"):
            stated = read_runs(place.source.path(file))[0].settings()
        settings = settings | {key: value for key, value in stated.items() if key not in settings}
    return [
        Override(key, value, provenance.place(("measurements", 0, "set", key)))
        for key, value in settings.items()
    ]
