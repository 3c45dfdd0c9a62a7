"""What Knative takes from a revision's annotations and container, and what it ignores."""

from collections.abc import Iterable, Iterator

from sim.importers.documents import Object, at, list_at
from sim.importers.manifests.manifest import picked
from sim.importers.manifests.misspellings import closest
from sim.platforms.knative import fields
from sim.schema.platforms.knative import KnativeRevision

_SIDECAR = [*((name,) for name in fields.SIDECAR_ANNOTATIONS.values()), fields.SIDECAR_PERCENTAGE]
KNOWN = [name for spellings in (*fields.ANNOTATIONS.values(), *_SIDECAR) for name in spellings]


def annotated(annotations: Object, known: Iterable[tuple[str, ...]]) -> Object:
    """The values that Knative takes, by the name of each annotation without its prefix."""
    return {
        spellings[0].partition("/")[2]: next(iter(found.values()))
        for spellings in known
        if (found := picked(annotations, *spellings))
    }


def revision_settings(annotations: Object, container: Object) -> Object:
    settings = annotated(annotations, fields.ANNOTATIONS.values()) | picked(container, "resources")
    if sidecar := annotated(annotations, _SIDECAR):
        settings["queue-sidecar"] = sidecar
    if any(at(port, "name") == "h2c" for port in list_at(container, "ports")):
        settings["port"] = "h2c"
    return settings


def ignored_annotations(annotations: Object) -> Iterator[str]:
    for spellings in (*fields.ANNOTATIONS.values(), fields.SIDECAR_PERCENTAGE):
        if len({str(value) for value in picked(annotations, *spellings).values()}) > 1:
            yield f"Knative ignores {spellings[1]}, because {spellings[0]} is there too; remove one"
    for name in annotations:
        if name in KNOWN or name in fields.ROLLOUT_DURATION or "ephemeral-storage" in name:
            continue
        key = KnativeRevision.canonical_key(name.rpartition("/")[2])
        if key in fields.ANNOTATIONS and "knative" in name:
            yield f"Knative ignores the annotation {name}; write {fields.ANNOTATIONS[key][0]}"
        elif key == "rollout-duration" and "knative" in name:
            yield f"Knative ignores the annotation {name}; write {fields.ROLLOUT_DURATION[0]}"
        elif name.startswith(fields.AUTOSCALING) and (home := _other_home(key)):
            yield f"Knative ignores the annotation {name}; it reads {key} from {home}"
        elif meant := closest(name, KNOWN):
            yield f"Knative ignores the annotation {name}; did you mean {meant}?"
        elif name.startswith((fields.AUTOSCALING, fields.SIDECAR)):
            yield f"Knative ignores the annotation {name}"


def _other_home(key: str) -> str | None:
    if key in fields.REVISION_FIELDS:
        return "spec.template.spec"
    return next((name for name, keys in fields.CONFIG_KEYS.items() if key in keys), None)
