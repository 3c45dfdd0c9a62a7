"""Reads Knative Services, Knative's ConfigMaps, and the operator's KnativeServing."""

import re
from collections.abc import Iterator

from sim.importers.documents import Object, at, list_at, object_at, objects, text_at
from sim.importers.manifests.kubernetes import main_container, variables
from sim.importers.manifests.manifest import Manifest, picked, typed
from sim.importers.manifests.misspellings import closest, stray_fields
from sim.platforms.knative import fields
from sim.schema.platforms.knative import KnativeRevision

REVISION_KINDS = ("Service", "Configuration", "Revision")

_SIDECAR = [*((name,) for name in fields.SIDECAR_ANNOTATIONS.values()), fields.SIDECAR_PERCENTAGE]
_KNOWN = [name for spellings in (*fields.ANNOTATIONS.values(), *_SIDECAR) for name in spellings]
_HOME = "spec.template.metadata.annotations"


def read(document: Object) -> Iterator[Manifest]:
    kind, name = text_at(document, "kind"), text_at(document, "metadata", "name")
    group = (text_at(document, "apiVersion") or "").partition("/")[0]
    is_serving = group == "serving.knative.dev" or (not group and at(document, "spec", "template"))
    if kind in REVISION_KINDS and is_serving:
        yield _read_service(document, kind, name)
    elif kind == "ConfigMap" and name in fields.CONFIG_KEYS:
        yield _read_config(name, object_at(document, "data"))
    elif kind == "KnativeServing":
        yield from _read_operator(object_at(document, "spec"))


def template_of(document: Object) -> Object:
    """The revision's template. v1alpha1 nests it under runLatest or release."""
    if document.get("kind") == "Revision":
        return document
    sections = objects(at(document, "spec"))
    return next((found for key, found in sections if key in ("template", "revisionTemplate")), {})


def _annotated(annotations: Object, known: list[tuple[str, ...]]) -> Object:
    """The values that Knative takes, by the name of each annotation without its prefix."""
    return {
        spellings[0].partition("/")[2]: next(iter(found.values()))
        for spellings in known
        if (found := picked(annotations, *spellings))
    }


def _read_service(document: Object, kind: str, name: str | None) -> Manifest:
    template = template_of(document)
    spec, annotations = object_at(template, "spec"), object_at(template, "metadata", "annotations")
    container = main_container(spec)
    settings = _annotated(annotations, list(fields.ANNOTATIONS.values()))
    settings |= picked(spec, *fields.REVISION_FIELDS) | picked(container, "resources")
    if sidecar := _annotated(annotations, _SIDECAR):
        settings["queue-sidecar"] = sidecar
    sections: dict[str, tuple[Object, tuple[str, ...]]] = {
        "spec": (object_at(document, "spec") if template is not document else {}, ()),
        "spec.template": (template, ()),
        "spec.template.spec": (spec, fields.REVISION_FIELDS),
        "spec.template.spec.containers[]": (container, ("resources", "readinessProbe")),
    }
    warnings = [
        *_ignored_annotations(annotations),
        *_misplaced(document, annotations),
        *stray_fields(sections),
    ]
    if not spec:
        warnings.append("it has no spec.template.spec, so it may be cut off")
    warnings += _traffic_elsewhere(document, text_at(template, "metadata", "name"))
    return Manifest("knative", kind, name, settings, warnings=warnings)


def _ignored_annotations(annotations: Object) -> Iterator[str]:
    for spellings in (*fields.ANNOTATIONS.values(), fields.SIDECAR_PERCENTAGE):
        if len({str(value) for value in picked(annotations, *spellings).values()}) > 1:
            yield f"Knative ignores {spellings[1]}, because {spellings[0]} is there too; remove one"
    for name in annotations:
        if name in _KNOWN or "ephemeral-storage" in name:
            continue
        key = KnativeRevision.canonical_key(name.rpartition("/")[2])
        if key in fields.ANNOTATIONS and "knative" in name:
            yield f"Knative ignores the annotation {name}; write {fields.ANNOTATIONS[key][0]}"
        elif name.startswith(fields.AUTOSCALING) and (home := _other_home(key)):
            yield f"Knative ignores the annotation {name}; it reads {key} from {home}"
        elif meant := closest(name, _KNOWN):
            yield f"Knative ignores the annotation {name}; did you mean {meant}?"
        elif name.startswith((fields.AUTOSCALING, fields.SIDECAR)):
            yield f"Knative ignores the annotation {name}"


def _other_home(key: str) -> str | None:
    if key in fields.REVISION_FIELDS:
        return "spec.template.spec"
    return next((name for name, keys in fields.CONFIG_KEYS.items() if key in keys), None)


def _misplaced(document: Object, annotations: Object) -> Iterator[str]:
    for _, section in objects(document):
        names = [name for name in section if name in _KNOWN or name.startswith(fields.AUTOSCALING)]
        if section is annotations or not names:
            continue
        listed = ", ".join(name.partition("/")[2] for name in names)
        is_on_service = section is at(document, "metadata", "annotations")
        if is_on_service and any(name.startswith(fields.AUTOSCALING) for name in names):
            yield f"Knative rejects {listed} on the {document['kind']} itself; move it to {_HOME}"
        else:
            yield f"Knative ignores {listed} where it stands; move it to {_HOME}"


def _traffic_elsewhere(document: Object, revision: str | None) -> Iterator[str]:
    routes = [route for route in list_at(document, "spec", "traffic") if typed(at(route, "percent"))]
    if any(text_at(route, "revisionName") not in (None, revision) for route in routes):
        yield "spec.traffic sends requests to other revisions; only the template's revision is simulated"


def _read_config(name: str, data: Object) -> Manifest:
    settings = {key: value for key, value in data.items() if key != "_example"}
    examples = re.findall(r"(?m)^([\w.-]++): *+[\"']?([^\"'\n#]*+)", text_at(data, "_example") or "")
    manifest = Manifest("knative", "ConfigMap", name, settings, {k: typed(v.strip()) for k, v in examples})
    if examples and not settings:
        manifest.warnings.append("it sets nothing: every value is inside `_example`, which Knative ignores")
    return manifest


def activator_override(spec: Object) -> tuple[str, Object]:
    """The list of a KnativeServing in which the activator is, or would be, and its entry there."""
    for key in ("workloads", "deployments"):
        for workload in list_at(spec, key):
            if at(workload, "name") == "activator":
                return key, workload
    return "workloads", {}


def _read_operator(spec: Object) -> Iterator[Manifest]:
    """pkg/reconciler/common/ in knative/operator."""
    _, workload = activator_override(spec)
    settings = picked(at(spec, "high-availability"), "replicas") | picked(workload, "replicas")
    for entry in list_at(workload, "resources") or list_at(spec, "resources"):
        if at(entry, "container") == "activator":
            settings["resources"] = picked(entry, "requests", "limits")
    for entry in list_at(workload, "env"):
        if at(entry, "container") == "activator":
            settings["env"] = variables(entry, "envVars")
    yield Manifest("knative", "KnativeServing", "activator", settings)
    config = object_at(spec, "config")
    for name in fields.CONFIG_KEYS:
        if data := picked(config, name, name.removeprefix("config-")):
            yield _read_config(name, object_at(next(iter(data.values()))))
