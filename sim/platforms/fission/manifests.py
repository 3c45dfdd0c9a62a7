"""Fission's Functions and Environments, and the values of its Helm chart."""

from collections.abc import Iterator

from sim.importers.documents import Object, at, object_at, text_at
from sim.importers.manifests.manifest import Manifest, picked

_FUNCTION = (
    "concurrency",
    "requestsPerPod",
    "functionTimeout",
    "idletimeout",
    "retainPods",
    "onceOnly",
    "provisionedConcurrency",
    "resources",
)
_CHART_SECTIONS = ("router", "executor")
_CHART_VALUES = ("imageTag", "kubernetesClientQPS", "kubernetesClientBurst")
_ENFORCEMENT = "fission.io/concurrency-enforcement"


def read(document: Object) -> Iterator[Manifest]:
    kind, name = text_at(document, "kind"), text_at(document, "metadata", "name")
    spec = object_at(document, "spec")
    is_fission = (text_at(document, "apiVersion") or "fission.io/").startswith("fission.io/")
    if kind == "Function" and is_fission:
        strategy = object_at(spec, "InvokeStrategy", "ExecutionStrategy")
        settings = picked(strategy, *strategy) | picked(spec, *_FUNCTION)
        if environment := at(spec, "environment", "name"):
            settings["environment"] = environment
        if enforcement := at(document, "metadata", "annotations", _ENFORCEMENT):
            settings["concurrency-enforcement"] = enforcement
        yield _checked(Manifest("fission", kind, name, settings), spec)
    elif kind == "Environment" and is_fission:
        settings = picked(spec, "poolsize", "version", "terminationGracePeriod", "resources")
        yield _checked(Manifest("fission", kind, name, settings), spec)
    elif kind is None and any(object_at(document, section) for section in _CHART_SECTIONS):
        settings = {section: found for section in _CHART_SECTIONS if (found := object_at(document, section))}
        yield Manifest("fission", "HelmValues", None, settings | picked(document, *_CHART_VALUES))


def _checked(manifest: Manifest, spec: Object) -> Manifest:
    if not spec:
        manifest.warnings.append("it has no spec, so it may be cut off")
    return manifest
