"""From a file, or a mapping, to a resolved and checked experiment."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from sim.destination import inputs_read
from sim.loader.checks.axes import completed, replaced_axes, with_new_axes
from sim.loader.checks.lost_fits import LostFits
from sim.loader.checks.manifests import manifest_warnings, missing_service_times
from sim.loader.checks.measurements import read_measurements
from sim.loader.checks.questions import declared, searched, variants
from sim.loader.checks.thresholds import PointlessThresholds
from sim.loader.checks.unused import UnusedKeys
from sim.loader.merge.catalog import find_experiment
from sim.loader.merge.draft import Draft
from sim.loader.merge.layers import lay_over, stack
from sim.loader.merge.overrides import COMMAND_LINE, carried_over
from sim.loader.merge.provenance import Override, Resolved, provenance_of
from sim.loader.yaml.document import Document
from sim.loader.yaml.sources import Place, SourceFile, checked, plain, read_source
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

Overrides = Mapping[str, JsonValue] | Iterable[tuple[str, JsonValue]]
Source = str | os.PathLike[str] | Mapping[str, Any] | Experiment


def load(path: Source, set: Overrides | None = None) -> Experiment:
    """Reads an experiment and lays it over its model.

    `path` is a file, the name of a bundled experiment, a mapping of what a file would hold, or an experiment
    that is loaded already. `set` overrides dotted keys, as `--set` does; one that is swept replaces that
    axis of the sweep. Raises InputError, with the file, line and key, for anything that could not run.
    """
    caller = Place(SourceFile(COMMAND_LINE, Path.cwd()))
    pairs = set.items() if isinstance(set, Mapping) else set or ()
    overrides = tuple(Override(key, plain(value), caller) for key, value in pairs)
    if isinstance(path, Experiment) and not overrides:
        return path
    with inputs_read() as files:
        if isinstance(path, Experiment):
            experiment = _overridden(path, overrides)
        elif isinstance(path, Mapping):
            experiment = _resolve(_source_of(path, "."), overrides, None)
        else:
            file = find_experiment(path)
            experiment = _resolve(read_source(file), overrides, file.stem)
    if isinstance(experiment, Resolved):
        earlier = provenance_of(path).files if isinstance(path, Experiment) else ()
        experiment._provenance = replace(experiment._provenance, files=frozenset({*files, *earlier}))
    return experiment


def from_mapping(data: Mapping[str, Any], base: str | os.PathLike[str] | None = None) -> Experiment:
    """As `load`, for what a file would hold. Its paths start at `base`, or at the working directory."""
    return _resolve(_source_of(data, base or "."), (), None)


def _source_of(data: Mapping[str, Any], base: str | os.PathLike[str]) -> SourceFile:
    return checked(SourceFile(None, Path(base).absolute(), Document(plain(data))))


def _overridden(experiment: Experiment, overrides: tuple[Override, ...]) -> Experiment:
    """Resolves it afresh, so that the new values replace axes and are checked as at the first loading."""
    provenance = provenance_of(experiment)
    if provenance.source is None:
        raise InputError("only an experiment from sim.load takes `set`; load it again")
    earlier = tuple(item for batch in provenance.overrides for item in batch)
    as_loaded, changed = (_resolve(provenance.source, earlier + new, None) for new in ((), overrides))
    return carried_over(experiment, as_loaded, changed)


def warnings_of(experiment: Experiment) -> list[str]:
    """The model's doubts, overridden fitted values, keys with no effect, and doubts about other files."""
    doubts = experiment.calibration.doubts if experiment.calibration else ()
    return [*doubts, *provenance_of(experiment).warnings]


def _resolve(source: SourceFile, overrides: tuple[Override, ...], default_name: str | None) -> Experiment:
    overrides = with_new_axes(source, overrides)
    draft, provenance = stack(source, (overrides,))
    for batch in (replaced_axes(draft, overrides), _named(draft, source, default_name)):
        provenance = lay_over(draft, provenance, batch)
    experiment = completed(source, draft, provenance)
    provenance = provenance_of(experiment)

    doubts: list[str] = []
    measured = list(read_measurements(experiment, provenance, doubts))
    if measured:
        experiment = experiment.model_copy(update={"measurements": tuple(entry for entry, _ in measured)})
    listed = declared(experiment, provenance, [place for _, place in measured])
    places = {(item.key, repr(item.value)): item.place for item in reversed(listed)}
    experiment._provenance = provenance = replace(provenance, declared=places)

    lost, unused, pointless = LostFits(), UnusedKeys(), PointlessThresholds(experiment)
    for variant in variants(experiment):
        doubts += missing_service_times(variant)
        lost.see(variant)
        unused.see(variant)
        pointless.see(variant)
    for variant in searched(experiment):
        unused.see(variant)
        pointless.see(variant)
    pointless.refuse()
    warnings = (*manifest_warnings(experiment), *lost.warnings(), *unused.warnings(), *doubts)
    experiment._provenance = replace(provenance, warnings=tuple(dict.fromkeys(warnings)))
    return experiment


def _named(draft: Draft, source: SourceFile, name: str | None) -> tuple[Override, ...]:
    return (Override("name", name, Place(source)),) if name and draft.get(("name",)) is None else ()
