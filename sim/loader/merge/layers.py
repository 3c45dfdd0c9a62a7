"""Precedence: defaults, then the model chain, the manifests, the experiment, then dotted overrides."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from sim.importers.manifests.manifest import Manifest
from sim.loader.keys.dotted import dotted, for_each_name, narrower, overlap, parse_key
from sim.loader.keys.shapes import NAMED, shape_at
from sim.loader.merge import manifests
from sim.loader.merge.assignments import PRESENT, Assignment, assignments
from sim.loader.merge.catalog import fitted_keys, model_chain
from sim.loader.merge.draft import Draft
from sim.loader.merge.guesses import renewed_guesses
from sim.loader.merge.installed import UNDER_EVERY_MODEL
from sim.loader.merge.migrations import former_defaults
from sim.loader.merge.provenance import Layer, Override, Provenance
from sim.loader.yaml.document import Steps
from sim.loader.yaml.sources import Place, SourceFile
from sim.scaffold.drafting import PLAIN_PLATFORM
from sim.schema.errors import InputError
from sim.schema.platforms import NAMES

_NOT_INHERITED = ("name", "description", "version", "model")


def stack(source: SourceFile, overrides: tuple[tuple[Override, ...], ...]) -> tuple[Draft, Provenance]:
    """Merges a file, the models and manifests under it, and the overrides on top of it."""
    model, listed, platform = (_last(key, source, overrides) for key in ("model", "manifests", "platform"))
    objects = manifests.read_manifests(listed)
    is_implied = bool(objects) and model.value is None and platform.value is None
    chain = model_chain(manifests.model_for(objects) if is_implied else model.value, model.place)
    draft, inherited = stack_models(chain)
    provenance = Provenance(source, chain=chain, history=inherited)
    if objects:
        provenance = _lay_manifests(draft, provenance, listed, objects, platform.value)
    own = _file_layer(source)
    if is_implied:
        own += (Assignment(("model",), manifests.release_name(chain), listed.place),)
    draft.merge(own)
    provenance = replace(provenance, history=provenance.history + own)
    if fitted_keys(chain):
        provenance = _restore_fitted(draft, provenance, inherited, own)
    if provenance.manifests:
        renewed = renewed_guesses(provenance.manifests, draft, provenance)
        draft.merge(renewed)
        provenance = replace(provenance, history=provenance.history + renewed)
    for batch in overrides:
        provenance = lay_over(draft, provenance, batch)
    return draft, provenance


def _last(key: str, source: SourceFile, overrides: tuple[tuple[Override, ...], ...]) -> Override:
    """The final value of a key that decides which layers there are."""
    found = Override(key, source.document.data.get(key), Place(source, (key,)))
    for item in (item for batch in overrides for item in batch):
        if item.key == key:
            found = item
        elif key == "manifests" and str(item.key).startswith((f"{key}.", f"{key}[")):
            raise item.place.error("set the whole list, as in manifests=[a.yaml,b.yaml]", item.key)
    return found


def _lay_manifests(
    draft: Draft, provenance: Provenance, listed: Override, objects: list[Manifest], platform: object
) -> Provenance:
    """Merges the manifests into a draft that holds only the models."""
    chain = provenance.chain
    platform = next((name for name in (platform, draft.get(("platform",))) if name in NAMES), PLAIN_PLATFORM)
    found = manifests.drafted(listed, objects, str(platform), manifests.release_name(chain))
    manifests.cover_go_threads(found, draft)
    release, _ = stack_models(manifests.release_models(chain))
    defaults = manifests.upstream_defaults(found, release, list(known_steps(fitted_keys(chain), draft)))
    stated = manifests.stated_values(found)
    forgotten = tuple(item for item in defaults if draft.get(item.steps) != item.value)
    layer = manifests.functions_present(found) + forgotten + stated
    draft.merge(layer)
    return replace(
        provenance, history=provenance.history + layer, manifests=found, deployed=defaults + stated
    )


def stack_models(chain: Sequence[SourceFile]) -> tuple[Draft, Layer]:
    draft = Draft()
    history = UNDER_EVERY_MODEL
    draft.merge(history)
    for model in chain:
        for layer in (former_defaults(model, draft), _file_layer(model)):
            draft.merge(layer)
            history += layer
    return draft, history


def lay_over(draft: Draft, provenance: Provenance, batch: tuple[Override, ...]) -> Provenance:
    """Merges dotted overrides into the draft, as one layer."""
    layer: list[Assignment] = []
    names = {section: list(known) for section, known in draft.names.items()}
    for item in batch:
        with item.place.blamed():
            steps = parse_key(item.key, names)
        found = list(assignments(steps, item.value, item.place))
        if len(steps) == 1 and item.key in NAMED:
            names[item.key] += [str(new.steps[1]) for new in found if len(new.steps) == 2 and new.steps[1]]
        layer += found
    draft.merge(layer)
    return replace(
        provenance, overrides=(*provenance.overrides, batch), history=provenance.history + tuple(layer)
    )


def _file_layer(source: SourceFile) -> Layer:
    data = source.document.data
    if source.is_model:
        data = {key: value for key, value in data.items() if key not in _NOT_INHERITED}
    layer = tuple(assignments((), data, Place(source)))
    if data.get("calibration"):  # it describes one fit, so a parent's must not show through
        return (Assignment(("calibration",), None, Place(source, ("calibration",))), *layer)
    return layer


def known_steps(keys: Iterable[str], draft: Draft) -> Iterator[Steps]:
    """Leaves out any key that does not exist in this draft."""
    for key in keys:
        with suppress(InputError):
            yield draft.key(key)


def _restore_fitted(draft: Draft, provenance: Provenance, inherited: Layer, own: Layer) -> Provenance:
    """Lays a model's fitted values back over the file's guesses at them."""
    model, _ = stack_models(provenance.chain)
    fitted_steps = list(known_steps(fitted_keys(provenance.chain), model))
    in_models = Provenance(history=inherited)
    restored = []
    for guess in _guesses(draft, model, own):
        for fitted in fitted_steps:
            if not overlap(guess, fitted):
                continue
            common = narrower(fitted, guess)
            if shape_at(guess).is_distribution:  # or the whole of it would still count as the file's guess
                common = common[: len(guess)]
            # The model may hold the value for all functions, under each one's name, or both.
            for key in dict.fromkeys([common, *for_each_name(common, draft.names)]):
                steps = _with_its_form(key, draft)
                written = in_models.winner(steps)
                if written and model.get(steps) is not None:
                    restored.append(Assignment(steps, model.get(steps), written.place))
    draft.merge(restored)
    return replace(provenance, history=provenance.history + tuple(restored))


def _guesses(draft: Draft, model: Draft, own: Layer) -> Iterator[Steps]:
    """The file's keys that are under `fit`, are marked as assumed, or are what the fit started from."""
    under_fit, replaced = draft.get(("fit",)), model.get(("calibration", "replaces"))
    yield from known_steps(under_fit if isinstance(under_fit, dict) else (), draft)
    for item in own:
        was_replaced = isinstance(replaced, dict) and replaced.get(dotted(item.steps)) == item.value
        if item.value not in (None, PRESENT) and (
            was_replaced or item.place.line in item.place.source.document.assumed
        ):
            yield item.steps


def _with_its_form(steps: Steps, draft: Draft) -> Steps:
    """A lognormal's mean cannot go into another form of distribution, so the whole one is taken."""
    if draft.get(steps) is None:
        for length in range(1, len(steps)):
            if shape_at(steps[:length]).is_distribution:
                return steps[:length]
    return steps
