"""Optional sections that are on unless a file says otherwise, because upstream installs them."""

from pathlib import Path

from sim.bundled import bundled
from sim.loader.merge.assignments import PRESENT, Assignment
from sim.loader.merge.draft import Draft
from sim.loader.merge.provenance import Layer, Provenance
from sim.loader.yaml.sources import Place, SourceFile

_HPA = ("proxy", "hpa")
_REPLICAS = ("proxy", "replicas")
_SPREAD = ("proxy", "spread")

UNDER_EVERY_MODEL: Layer = (
    Assignment(("proxy", "ports"), PRESENT, Place(SourceFile(None, Path(), is_model=True))),
)
"""A layer, and not the schema's default, so that `null` can switch a section off."""


def is_bundled(source: SourceFile) -> bool:
    return source.is_model and source.folder.resolve() == bundled("models").resolve()


def without_overruled_hpa(draft: Draft, provenance: Provenance) -> None:
    """A stated number of replicas means exactly that many, unless an HPA is stated too."""
    replicas = provenance.winner(_REPLICAS)
    if replicas is None or replicas.value is None or draft.get(_HPA) is None:
        return
    writers = {item.place.source for item in provenance.history if item.steps[:2] == _HPA}
    if len(writers) == 1 and replicas.place.source not in writers and is_bundled(writers.pop()):
        draft.merge([Assignment(_HPA, None, replicas.place)])


def without_overruled_spread(draft: Draft, provenance: Provenance) -> None:
    """A bundled model's `spread` is that of clients who reach the proxy themselves, with no gateway."""
    spread, kind = provenance.winner(_SPREAD), provenance.winner(("ingress", "kind"))
    if spread and kind and kind.value is not None and is_bundled(spread.place.source):
        draft.merge([Assignment(_SPREAD, None, kind.place)])
