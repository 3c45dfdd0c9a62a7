"""Knative Services, its ConfigMaps, and the operator's KnativeServing."""

import re
from collections.abc import Iterator

from sim.importers.documents import Object, at, list_at, object_at, objects, text_at
from sim.importers.manifests.manifest import Manifest, picked, typed

_AUTOSCALING = "autoscaling.knative.dev/"
_SIDECAR = "queue.sidecar.serving.knative.dev/"
_CONFIG_MAPS = ("config-autoscaler", "config-defaults", "config-deployment")
_RENAMED = {"target-utilization": "target-utilization-percentage"}
_TIMEOUTS = ("timeoutSeconds", "responseStartTimeoutSeconds", "idleTimeoutSeconds")


def read(document: Object) -> Iterator[Manifest]:
    kind, name = text_at(document, "kind"), text_at(document, "metadata", "name")
    group = (text_at(document, "apiVersion") or "").partition("/")[0]
    is_serving = group == "serving.knative.dev" or (not group and at(document, "spec", "template"))
    if kind in ("Service", "Configuration", "Revision") and is_serving:
        yield _read_service(document, kind, name)
    elif kind == "ConfigMap" and name in _CONFIG_MAPS:
        yield _read_config(name, object_at(document, "data"))
    elif kind == "KnativeServing":
        yield from _read_operator(object_at(document, "spec"))


def _hyphenated(name: str) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()
    return _RENAMED.get(name, name)


def _annotations(holder: Object, prefix: str) -> Object:
    found = object_at(holder, "metadata", "annotations").items()
    return {_hyphenated(key.removeprefix(prefix)): value for key, value in found if key.startswith(prefix)}


def _read_service(document: Object, kind: str, name: str | None) -> Manifest:
    # v1alpha1 nests the template under runLatest or release.
    nested = (
        found for key, found in objects(at(document, "spec")) if key in ("template", "revisionTemplate")
    )
    template = document if kind == "Revision" else next(nested, {})
    spec = object_at(template, "spec")
    manifest = Manifest("knative", kind, name, _annotations(template, _AUTOSCALING))
    manifest.settings |= picked(spec, "containerConcurrency", *_TIMEOUTS)
    containers = list_at(spec, "containers") or [at(spec, "container")]
    serving = next((container for container in containers if at(container, "ports")), containers[0])
    manifest.settings |= picked(serving, "resources")
    if sidecar := _annotations(template, _SIDECAR):
        manifest.settings["queue-sidecar"] = sidecar
    if template is not document and (misplaced := _annotations(document, _AUTOSCALING)):
        manifest.warnings.append(
            f"{', '.join(misplaced)} on the {kind} itself has no effect; Knative reads spec.template.metadata"
        )
    if not spec:
        manifest.warnings.append("it has no spec.template.spec, so it may be cut off")
    if sum(bool(typed(at(route, "percent"))) for route in list_at(document, "spec", "traffic")) > 1:
        manifest.warnings.append("its traffic is split among revisions; only the template's revision is read")
    return manifest


def _read_config(name: str, data: Object) -> Manifest:
    settings = {key: value for key, value in data.items() if key != "_example"}
    examples = re.findall(r"(?m)^([\w.-]++): *+[\"']?([^\"'\n#]*+)", text_at(data, "_example") or "")
    manifest = Manifest("knative", "ConfigMap", name, settings, {k: typed(v.strip()) for k, v in examples})
    if examples and not settings:
        manifest.warnings.append("it sets nothing: every value is inside `_example`, which Knative ignores")
    return manifest


def _read_operator(spec: Object) -> Iterator[Manifest]:
    settings = picked(at(spec, "high-availability"), "replicas")
    for workload in (*list_at(spec, "workloads"), *list_at(spec, "deployments")):
        if at(workload, "name") == "activator":
            settings |= picked(workload, "replicas")
            for resources in list_at(workload, "resources"):
                settings["resources"] = picked(resources, "requests", "limits")
    yield Manifest("knative", "KnativeServing", "activator", settings)
    for key, data in object_at(spec, "config").items():
        if (name := "config-" + key.removeprefix("config-")) in _CONFIG_MAPS:
            yield _read_config(name, object_at(data))
