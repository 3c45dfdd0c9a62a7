"""Reads Knative Services, Knative's ConfigMaps, and the operator's KnativeServing."""

import re
from collections.abc import Iterator
from typing import Any

from sim.importers.documents import Object, at, list_at, object_at, objects, text_at
from sim.importers.manifests.gateway_names import INSTALLED
from sim.importers.manifests.kubernetes import main_container, variables
from sim.importers.manifests.manifest import Manifest, picked, typed
from sim.importers.manifests.misspellings import stray_fields
from sim.platforms.knative import fields
from sim.platforms.knative.annotations import KNOWN, annotated, ignored_annotations, revision_settings

REVISION_KINDS = ("Service", "Configuration", "Revision")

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


def _read_service(document: Object, kind: str, name: str | None) -> Manifest:
    template = template_of(document)
    spec, annotations = object_at(template, "spec"), object_at(template, "metadata", "annotations")
    container = main_container(spec)
    settings = revision_settings(annotations, container) | picked(spec, *fields.REVISION_FIELDS)
    sections: dict[str, tuple[Object, tuple[str, ...]]] = {
        "spec": (object_at(document, "spec") if template is not document else {}, ()),
        "spec.template": (template, ()),
        "spec.template.spec": (spec, fields.REVISION_FIELDS),
        "spec.template.spec.containers[]": (container, ("resources", "readinessProbe")),
    }
    warnings = [
        *ignored_annotations(annotations),
        *_misplaced(document, annotations),
        *stray_fields(sections),
    ]
    if not spec:
        warnings.append("it has no spec.template.spec, so it may be cut off")
    manifest = Manifest("knative", kind, name, settings, warnings=warnings)
    if kind == "Service":
        _read_route(document, template, manifest)
    return manifest


def _misplaced(document: Object, annotations: Object) -> Iterator[str]:
    for _, section in objects(document):
        names = [name for name in section if name in KNOWN or name.startswith(fields.AUTOSCALING)]
        if section is annotations or not names:
            continue
        listed = ", ".join(name.partition("/")[2] for name in names)
        is_on_service = section is at(document, "metadata", "annotations")
        if is_on_service and any(name.startswith(fields.AUTOSCALING) for name in names):
            yield f"Knative rejects {listed} on the {document['kind']} itself; move it to {_HOME}"
        else:
            yield f"Knative ignores {listed} where it stands; move it to {_HOME}"


def _read_route(document: Object, template: Object, manifest: Manifest) -> None:
    of_route = (fields.ROLLOUT_DURATION, fields.INGRESS_CLASS)
    manifest.settings |= annotated(object_at(document, "metadata", "annotations"), of_route)
    for name in annotated(object_at(template, "metadata", "annotations"), of_route):
        manifest.warnings.append(f"Knative ignores {name} in the template; move it to metadata.annotations")
    traffic = typed(list_at(document, "spec", "traffic"), keep_quoted=True)
    targets = targets_by_revision(traffic, text_at(template, "metadata", "name"))
    if len(targets) > 1:
        percents = [[typed(at(target, "percent")) or 0 for target in own] for own in targets.values()]
        manifest.settings["traffic"] = [
            sum(own) if all(isinstance(each, int) for each in own) else own[0] for own in percents
        ]
    if named := [name for name in targets if name]:
        manifest.warnings.append(
            f"spec.traffic names {', '.join(named[:3])}, which is simulated with the template's settings"
        )


def targets_by_revision(traffic: list[Any], pinned: str | None) -> dict[str | None, list[Object]]:
    """The entries of `spec.traffic`. Those for the template's own revision come last, under None."""
    found: dict[str | None, list[Object]] = {}
    for target in filter(object_at, traffic):
        name = text_at(target, "revisionName")
        found.setdefault(None if name == pinned else name, []).append(target)
    return dict(sorted(found.items(), key=lambda entry: entry[0] is None))


def _read_config(name: str, data: Object) -> Manifest:
    settings = {key: value for key, value in data.items() if key != "_example"}
    examples = re.findall(r"(?m)^([\w.-]++): *+[\"']?([^\"'\n#]*+)", text_at(data, "_example") or "")
    manifest = Manifest("knative", "ConfigMap", name, settings, {k: typed(v.strip()) for k, v in examples})
    if examples and not settings:
        manifest.warnings.append("it sets nothing: every value is inside `_example`, which Knative ignores")
    return manifest


def workload_override(spec: Object, name: str) -> tuple[str, Object]:
    """The list of a KnativeServing in which a Deployment is, or would be, and its entry there."""
    for key in ("workloads", "deployments"):
        for workload in list_at(spec, key):
            if at(workload, "name") == name:
                return key, workload
    return "workloads", {}


def _read_workload(spec: Object, name: str, container: str) -> Object:
    _, workload = workload_override(spec, name)
    settings = picked(at(spec, "high-availability"), "replicas") | picked(workload, "replicas")
    for entry in list_at(workload, "resources") or list_at(spec, "resources"):
        if at(entry, "container") == container:
            settings["resources"] = picked(entry, "requests", "limits")
    for entry in list_at(workload, "env"):
        if at(entry, "container") == container:
            settings["env"] = variables(entry, "envVars")
    return settings


def _read_operator(spec: Object) -> Iterator[Manifest]:
    """pkg/reconciler/common/ in knative/operator."""
    settings, kourier = _read_workload(spec, "activator", "activator"), INSTALLED["kourier"]
    ingresses = typed(object_at(spec, "ingress"))
    if enabled := [name for name in ingresses if at(ingresses, name, "enabled") is True]:
        settings["ingress"] = enabled
    if gateway := _read_workload(spec, kourier.deployment, kourier.container):
        settings["kourier"] = gateway
    yield Manifest("knative", "KnativeServing", "activator", settings)
    config = object_at(spec, "config")
    for name in fields.CONFIG_KEYS:
        if data := picked(config, name, name.removeprefix("config-")):
            yield _read_config(name, object_at(next(iter(data.values()))))
