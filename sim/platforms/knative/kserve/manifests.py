"""Reads an InferenceService, and the deployment mode in KServe's ConfigMap.

See pkg/apis/serving/v1beta1/component.go and pkg/controller/v1beta1/inferenceservice/ in kserve/kserve.
"""

import json
from collections.abc import Iterator
from contextlib import suppress

from sim.importers.documents import Object, at, list_at, object_at, text_at
from sim.importers.manifests.kubernetes import main_container
from sim.importers.manifests.manifest import Manifest, picked
from sim.importers.manifests.misspellings import stray_fields
from sim.platforms.edits import Entry, Path
from sim.platforms.knative import fields
from sim.platforms.knative.annotations import annotated, ignored_annotations, revision_settings

KIND = "InferenceService"
CONFIG_MAP = "inferenceservice-config"
MODE = "serving.kserve.io/deploymentMode"
SIMULATED = ("transformer", "predictor")
"""The components that a prediction passes, in order."""
COMPONENTS = (*SIMULATED, "explainer")
FIELD_OF = {
    "min-scale": "minReplicas",
    "max-scale": "maxReplicas",
    "metric": "scaleMetric",
    "target": "scaleTarget",
    "containerConcurrency": "containerConcurrency",
    "timeoutSeconds": "timeout",
}
"""The field of a component for each key under `knative`."""
BOUNDS = ("min-scale", "max-scale")

_FIELDS = (*FIELD_OF.values(), "canaryTrafficPercent")
_MODEL_SPECS = (
    *("model", "sklearn", "xgboost", "lightgbm", "tensorflow", "pytorch"),
    *("triton", "onnx", "huggingface", "pmml", "paddle"),
)
_MAIN_CONTAINER = "kserve-container"


def read(document: Object) -> Iterator[Manifest]:
    kind, name = text_at(document, "kind"), text_at(document, "metadata", "name")
    if kind == KIND:
        spec = object_at(document, "spec")
        settings = {each: _read_component(document, each) for each in SIMULATED if object_at(spec, each)}
        if mode := at(document, "metadata", "annotations", MODE):
            settings["deploymentMode"] = mode
        yield Manifest("knative", kind, name, settings, warnings=list(dict.fromkeys(_warnings(document))))
    elif kind == "ConfigMap" and name == CONFIG_MAP:
        deploy = None
        with suppress(ValueError, RecursionError):
            deploy = json.loads(text_at(document, "data", "deploy") or "")
        yield Manifest("knative", kind, name, picked(deploy, "defaultDeploymentMode"))


def annotations_of(document: Object, component: str) -> Object:
    """A component's own annotations lie over those of the whole InferenceService."""
    own = object_at(document, "spec", component, "annotations")
    return object_at(document, "metadata", "annotations") | own


def container_of(component: Object) -> tuple[Path, Object]:
    """The container that serves, and its place in the component. A model's spec holds that one's fields."""
    if key := next((key for key in _MODEL_SPECS if isinstance(component.get(key), dict)), None):
        return (key,), component[key]
    container = main_container(component, _MAIN_CONTAINER)
    containers, name = list_at(component, "containers"), text_at(container, "name")
    position = containers.index(container) if container in containers else 0
    return ("containers", Entry(name) if name else position), container


def _read_component(document: Object, name: str) -> Object:
    component, annotations = object_at(document, "spec", name), annotations_of(document, name)
    settings = revision_settings(annotations, container_of(component)[1])
    settings = {key: value for key, value in settings.items() if key not in BOUNDS}
    settings |= annotated(annotations, [fields.ROLLOUT_DURATION[:1]]) | picked(component, *_FIELDS)
    if isinstance(component.get("batcher"), dict):
        settings["batcher"] = picked(component["batcher"], "maxBatchSize", "maxLatency")
    return settings


def _warnings(document: Object) -> Iterator[str]:
    spec = object_at(document, "spec")
    if object_at(spec, "explainer"):
        yield "its explainer is left out, so it is neither simulated nor priced"
    if object_at(spec, "predictor", "workerSpec"):
        yield "the worker pods of workerSpec are neither simulated nor priced"
    for name in (name for name in SIMULATED if object_at(spec, name)):
        annotations, component = annotations_of(document, name), spec[name]
        yield from ignored_annotations(annotations)
        for key in BOUNDS:
            if picked(annotations, *fields.ANNOTATIONS[key]):
                yield f"KServe ignores the annotation {key}; write spec.{name}.{FIELD_OF[key]}"
        path, container = container_of(component)
        yield from stray_fields(
            {
                "spec": (spec, ()),
                f"spec.{name}": (component, (*_FIELDS, "batcher")),
                f"spec.{name}.batcher": (object_at(component, "batcher"), ("maxBatchSize", "maxLatency")),
                f"spec.{name}.{path[0]}{'[]' * (len(path) > 1)}": (container, ()),
            }
        )
        if "resources" in component:
            yield f"spec.{name}.resources is not the container's; write it under spec.{name}.{path[0]}"
