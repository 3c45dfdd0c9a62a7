"""Replaces a guess, or a value that a model merely remembers, once the manifests contradict it.

A fitted value, and one that the experiment states without the mark `assumed`, always stay.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from sim.importers.manifests.draft import Draft as ManifestDraft
from sim.importers.manifests.draft import Section
from sim.importers.manifests.workloads import start_time
from sim.importers.yaml_text import inline
from sim.loader.merge.assignments import Assignment, assignments
from sim.loader.merge.catalog import fitted_keys
from sim.loader.merge.draft import Draft
from sim.loader.merge.manifests import place_of, sections
from sim.loader.merge.provenance import Layer, Provenance
from sim.loader.yaml.document import Steps
from sim.schema.distribution import Distribution
from sim.schema.function import Function


def renewed_guesses(found: ManifestDraft, draft: Draft, provenance: Provenance) -> Layer:
    """The layer to lay over the experiment's own. Each change is also added to the warnings of `found`."""
    layer: list[Assignment] = []
    for prefix, function in sections(found):
        for key, value in _outdated(prefix, function, draft):
            steps = (*prefix, key)
            if _is_replaceable((*steps, "kind") if key == "server" else steps, provenance):
                manifest = function.manifests[-1]
                place = place_of(manifest, is_guess=True)
                layer += [Assignment(steps, None, place), *assignments(steps, value, place)]
                found.warn(manifest, f"{key} is assumed to be {inline(value)}; state it to use your own")
    return tuple(layer)


def _outdated(prefix: Steps, function: Section, draft: Draft) -> Iterator[tuple[str, Any]]:
    if function.probe_delay and function.probe_delay > _mean(draft.get((*prefix, "startTime"))):
        yield "startTime", start_time(function)[0]
    # No server is added where there is none, since a service time that was fitted without would not hold.
    guess, current = function.server, draft.get((*prefix, "server"))
    if guess and guess.has_counts and current not in (None, guess.settings):
        yield "server", guess.settings


def _mean(written: Any) -> float:
    with suppress(ValidationError):  # validation reports it later, with its line
        return (Function().start_time if written is None else Distribution.model_validate(written)).mean
    return float("inf")


def _is_replaceable(steps: Steps, provenance: Provenance) -> bool:
    written = provenance.winner(steps)
    if written is None or written.place.line in written.place.source.document.assumed:
        return True
    is_fitted = any(steps[2] in key.split(".") for key in fitted_keys(provenance.chain))
    return written.place.source.is_model and not is_fitted
