"""From a file, or a mapping, to a resolved and checked experiment."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import JsonValue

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
from sim.loader.merge.overrides import COMMAND_LINE
from sim.loader.merge.provenance import Override, provenance_of
from sim.loader.yaml.document import Document
from sim.loader.yaml.sources import Place, SourceFile, checked, plain, read_source
from sim.schema.experiment import Experiment

Overrides = Mapping[str, JsonValue] | Iterable[tuple[str, JsonValue]]


def load(path: str | os.PathLike[str], set: Overrides | None = None) -> Experiment:
    """Reads an experiment by its path, or a bundled one by its name, and lays it over its model.

    `set` overrides dotted keys, as `--set` does; one that is swept replaces that axis of the sweep.
    Raises InputError, with the file, line and key, for anything that could not run as written.
    """
    file = find_experiment(path)
    caller = Place(SourceFile(COMMAND_LINE, Path.cwd()))
    pairs = set.items() if isinstance(set, Mapping) else set or ()
    overrides = tuple(Override(key, plain(value), caller) for key, value in pairs)
    return _resolve(read_source(file), overrides, file.stem)


def from_mapping(data: Mapping[str, Any], base: str | os.PathLike[str] | None = None) -> Experiment:
    """As `load`, for what a file would hold. Its paths start at `base`, or at the working directory."""
    return _resolve(checked(SourceFile(None, Path(base or ".").absolute(), Document(plain(data)))), (), None)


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
