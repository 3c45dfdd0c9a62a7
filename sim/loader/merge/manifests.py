"""The layer of `manifests`, between the models and the experiment.

A manifest is the whole truth about what it can state. Where it omits a field, the layer restores the value of
the bundled release model, which is upstream's default, over whatever a calibrated model remembers.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sim.importers.documents import at
from sim.importers.manifests.draft import Draft as ManifestDraft
from sim.importers.manifests.draft import Section
from sim.importers.manifests.manifest import Manifest
from sim.importers.text import open_input
from sim.loader.keys.dotted import EVERY, overlap
from sim.loader.merge.assignments import PRESENT, Assignment, assignments
from sim.loader.merge.catalog import fitted_keys
from sim.loader.merge.draft import Draft
from sim.loader.merge.installed import is_bundled
from sim.loader.merge.provenance import Layer, Override, Provenance
from sim.loader.yaml.document import Document, Steps
from sim.loader.yaml.sources import Place, SourceFile
from sim.platforms import plugin_for
from sim.scaffold.drafting import PLAIN_PLATFORM, draft_from, platform_of
from sim.scaffold.find_manifests import find_manifests

_SUFFIXES = (".yaml", ".yml", ".json")
_OBJECT = ("object",)


def read_manifests(listed: Override) -> list[Manifest]:
    """The objects in the files and folders that the key `manifests` lists."""
    written = [listed.value] if isinstance(listed.value, str) else listed.value or []
    if not isinstance(written, list) or not all(isinstance(each, str) and each for each in written):
        raise listed.place.error("write a list of paths, as in [k8s/service.yaml]", "manifests")
    found: list[Manifest] = []
    for path in dict.fromkeys(map(listed.place.source.path, written)):
        files = sorted(f for f in path.rglob("*") if f.suffix in _SUFFIXES) if path.is_dir() else [path]
        with listed.place.blamed("manifests"):
            inside = [manifest for file in files for manifest in _read_file(file)]
        if not inside:
            raise listed.place.error(f"{path} holds no Kubernetes object and no Helm values", "manifests")
        found += inside
    return found


def _read_file(path: Path) -> list[Manifest]:
    with open_input(path) as file:
        return find_manifests(file)


def model_for(manifests: list[Manifest]) -> str:
    """The bundled model for an experiment that lists manifests and names no model."""
    return plugin_for(platform_of(manifests) or PLAIN_PLATFORM).model_for(manifests)


def release_models(chain: Sequence[SourceFile]) -> Sequence[SourceFile]:
    """The start of a chain: the bundled models that describe a release as it is installed."""
    for length, model in enumerate(chain):
        if not is_bundled(model) or fitted_keys([model]):
            return chain[:length]
    return chain


def release_name(chain: Sequence[SourceFile]) -> str | None:
    models = release_models(chain)
    return Path(models[-1].name or "").stem if models else None


def own_keys(provenance: Provenance) -> Callable[[Steps], bool] | None:
    """A test of whether a model above the release's gives a key a value; None if there is no such model."""
    own = provenance.chain[len(release_models(provenance.chain)) :]
    values = [item for item in provenance.history if item.place.source in own and item.value is not PRESENT]

    def has_value(steps: Steps) -> bool:
        for item in values:
            below = map(str, steps[len(item.steps) :])
            if overlap(item.steps, steps) and at(item.value, *below) is not None:
                return True
        return False

    return has_value if own else None


def drafted(listed: Override, manifests: list[Manifest], platform: str, release: str | None) -> ManifestDraft:
    found = draft_from(manifests, platform, release)
    if not found.manifests:
        reasons = "; ".join([*found.warnings, *found.ignored][:3])
        raise listed.place.error(
            f"nothing in these files can be simulated on {platform} ({reasons})", "manifests"
        )
    found.warnings[:0] = [f"{m.file}:{m.line}: {text}" for m in manifests for text in m.warnings]
    return found


def sections(found: ManifestDraft) -> Iterator[tuple[Steps, Section]]:
    """Each section, with the steps to its keys."""
    yield (), found.system
    for function in found.functions:
        name = function.get("name") or ("function" if len(found.functions) > 1 else EVERY)
        yield ("function", name), function


def place_of(manifest: Manifest, is_guess: bool = False) -> Place:
    guesses = frozenset([manifest.line] if is_guess else [])
    document = Document(None, {_OBJECT: manifest.line}, assumed=guesses)
    return Place(SourceFile(manifest.file, Path(manifest.file).parent, document, is_manifest=True), _OBJECT)


def cover_go_threads(found: ManifestDraft, models: Draft) -> None:
    """A Go server's threads come from GOMAXPROCS. Another's are in its code, which no manifest shows."""
    for prefix, section in sections(found):
        if prefix and section.manifests and models.get((*prefix, "server", "kind")) == "go":
            section.cover(section.manifests[-1], ["cpu.cores"])


def upstream_defaults(found: ManifestDraft, release: Draft, fitted: Sequence[Steps]) -> Layer:
    """The release's value of each key that a manifest covers, unless that key was fitted."""
    return tuple(
        Assignment(steps, release.get(steps), place_of(manifest))
        for prefix, section in sections(found)
        for key, manifest in section.covered_by.items()
        for steps in [(*prefix, *key.split("."))]
        if not any(overlap(steps, each) for each in fitted)
    )


def stated_values(found: ManifestDraft) -> Layer:
    return tuple(
        item
        for prefix, section in sections(found)
        for key, manifest in section.stated_in.items()
        for item in assignments((*prefix, *key.split(".")), section.get(key), place_of(manifest))
    )


def functions_present(found: ManifestDraft) -> Layer:
    return tuple(
        Assignment(prefix, PRESENT, place_of(section.manifests[0]))
        for prefix, section in sections(found)
        if prefix and section.manifests
    )
