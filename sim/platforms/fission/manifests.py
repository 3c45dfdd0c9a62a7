"""Reads Fission's Functions and Environments, and the values of its Helm chart."""

from collections.abc import Iterator

from sim.importers.documents import Object, at, object_at, text_at
from sim.importers.manifests.manifest import Manifest, picked
from sim.importers.manifests.misspellings import stray_fields

ENFORCEMENT = "fission.io/concurrency-enforcement"

_STRATEGY = (
    "ExecutorType",
    "MinScale",
    "MaxScale",
    "TargetCPUPercent",
    "SpecializationTimeout",
    "hpaMetrics",
    "hpaBehavior",
)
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
_ENVIRONMENT = ("poolsize", "version", "terminationGracePeriod", "allowedFunctionsPerContainer", "resources")
_CHART_VALUES = ("imageTag", "kubernetesClientQPS", "kubernetesClientBurst")


def read(document: Object) -> Iterator[Manifest]:
    kind, name = text_at(document, "kind"), text_at(document, "metadata", "name")
    spec = object_at(document, "spec")
    is_fission = (text_at(document, "apiVersion") or "fission.io/").startswith("fission.io/")
    warnings = [] if spec else ["it has no spec, so it may be cut off"]
    if kind == "Function" and is_fission:
        strategy = object_at(spec, "InvokeStrategy", "ExecutionStrategy")
        settings = picked(strategy, *_STRATEGY) | picked(spec, *_FUNCTION)
        if environment := at(spec, "environment", "name"):
            settings["environment"] = environment
        if enforcement := at(document, "metadata", "annotations", ENFORCEMENT):
            settings["concurrency-enforcement"] = enforcement
        if isinstance(spec.get("streaming"), dict):
            settings["streaming"] = {"protocol": "auto"} | spec["streaming"]
        warnings += stray_fields(
            {
                "spec": (spec, (*_FUNCTION, "InvokeStrategy")),
                "spec.InvokeStrategy": (object_at(spec, "InvokeStrategy"), ("ExecutionStrategy",)),
                "spec.InvokeStrategy.ExecutionStrategy": (strategy, _STRATEGY),
            }
        )
        yield Manifest("fission", kind, name, settings, warnings=warnings)
    elif kind == "Environment" and is_fission:
        warnings += stray_fields(
            {"spec": (spec, _ENVIRONMENT), "spec.runtime": (object_at(spec, "runtime"), ())}
        )
        yield Manifest("fission", kind, name, picked(spec, *_ENVIRONMENT), warnings=warnings)
    elif kind is None and (values := _chart_values(document)):
        yield Manifest("fission", "HelmValues", None, values)


def _chart_values(document: Object) -> Object:
    """Empty unless the document has something that only Fission's chart would."""
    values = {name: found for name in ("router", "executor") if (found := object_at(document, name))}
    if resources := object_at(document, "fetcher", "resource"):
        values["fetcher"] = {"resource": resources}
    is_chart = values or "kubernetesClientQPS" in document or "fission" in (text_at(document, "image") or "")
    return values | picked(document, *_CHART_VALUES) if is_chart or list(document) == ["imageTag"] else {}
