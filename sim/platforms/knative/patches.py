"""Where each setting lives in a Knative Service, its ConfigMaps or the activator."""

from pydantic import JsonValue

from sim.platforms.deployment import RESOURCES, Field, as_text, deployment_field
from sim.schema.experiment import Experiment
from sim.schema.function import Function
from sim.schema.platforms.knative import KnativeRevision
from sim.schema.units import format_duration, parse_duration

_REVISION_FIELDS = {
    "containerConcurrency": "container-concurrency",
    "timeoutSeconds": "revision-timeout-seconds",
    "responseStartTimeoutSeconds": "revision-response-start-timeout-seconds",
    "idleTimeoutSeconds": "revision-idle-timeout-seconds",
}
"""With their keys in `config-defaults`."""
_ONLY_ANNOTATIONS = (
    "metric",
    "target",
    "target-utilization-percentage",
    "metric-aggregation-algorithm",
    "activation-scale",
)
_ONLY_IN_THE_CONFIG_MAP = (
    "container-concurrency-target-default",
    "requests-per-second-target-default",
    "container-concurrency-target-percentage",
    "max-scale-up-rate",
    "max-scale-down-rate",
    "enable-scale-to-zero",
    "scale-to-zero-grace-period",
    "activator-capacity",
)
_IN_BOTH = (
    "stable-window",
    "panic-window-percentage",
    "panic-threshold-percentage",
    "scale-down-delay",
    "target-burst-capacity",
    "min-scale",
    "max-scale",
    "initial-scale",
    "scale-to-zero-pod-retention-period",
)
_SIDECAR_ANNOTATIONS = {
    "sidecar.cpu.request": "cpu-resource-request",
    "sidecar.cpu.limit": "cpu-resource-limit",
    "sidecar.memory.request": "memory-resource-request",
}
_ANNOTATIONS = ("spec", "template", "metadata", "annotations")
_ACTIVATOR_VARIABLES = {
    "transport.maxIdleConns": "MAX_IDLE_PROXY_CONNS",
    "transport.maxIdleConnsPerHost": "MAX_IDLE_PROXY_CONNS_PER_HOST",
}


def field_of(experiment: Experiment, function: Function | None, key: str, value: JsonValue) -> Field | None:
    if not function and key.startswith("proxy."):
        key = key.removeprefix("proxy.")
        if key == "replicas" and not experiment.proxy.hpa:
            key = "hpa.minReplicas"  # as installed, an HPA would undo a change of the Deployment's replicas
        return deployment_field("activator", key, value, _ACTIVATOR_VARIABLES.get(key))
    document = f"Patch for Knative Service {function.name}" if function else "Patch for each Knative Service"
    if function and key in RESOURCES:
        return Field(f"{document} (merge it into the container)", RESOURCES[key], value)
    if function and key in _SIDECAR_ANNOTATIONS:
        annotation = f"queue.sidecar.serving.knative.dev/{_SIDECAR_ANNOTATIONS[key]}"
        return Field(document, (*_ANNOTATIONS, annotation), as_text(value))
    name = KnativeRevision.canonical_key(key.removeprefix("knative.")) if key.startswith("knative.") else ""
    if isinstance(value, str) and name.endswith(("-window", "-delay", "-period")):
        value = format_duration(parse_duration(value))
    if name in _REVISION_FIELDS:
        if function:
            return Field(document, ("spec", "template", "spec", name), value)
        return Field("Patch for ConfigMap config-defaults", ("data", _REVISION_FIELDS[name]), as_text(value))
    if name in _ONLY_IN_THE_CONFIG_MAP or (name in _IN_BOTH and not function):
        return Field("Patch for ConfigMap config-autoscaler", ("data", name), as_text(value))
    if name in (*_ONLY_ANNOTATIONS, *_IN_BOTH):
        annotation = f"autoscaling.knative.dev/{'window' if name == 'stable-window' else name}"
        return Field(document, (*_ANNOTATIONS, annotation), as_text(value))
    return None
