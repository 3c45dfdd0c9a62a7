"""Where each setting lives upstream: in Fission's chart and CRDs, Knative's objects, or a Deployment."""

from dataclasses import dataclass

from pydantic import JsonValue

from sim.schema.experiment import Experiment
from sim.schema.fission import FissionFunction
from sim.schema.function import Function
from sim.schema.knative import KnativeRevision
from sim.schema.units import format_duration, parse_duration

CONTAINERS = "containers"

_POD = ("spec", "template", "spec", CONTAINERS)
_RESOURCES = {
    "cpu.request": ("resources", "requests", "cpu"),
    "cpu.limit": ("resources", "limits", "cpu"),
    "memory.request": ("resources", "requests", "memory"),
    "memory.limit": ("resources", "limits", "memory"),
}
_HPA_BOUNDS = ("hpa.minReplicas", "hpa.maxReplicas")

_HELM = {
    "proxy.replicas": "router.replicas",
    "proxy.hpa.minReplicas": "router.autoscaling.minReplicas",
    "proxy.hpa.maxReplicas": "router.autoscaling.maxReplicas",
    "proxy.hpa.cpuUtilization": "router.autoscaling.targetCPUUtilizationPercentage",
    "proxy.termination.preStop": "router.preStopSleep",
    "proxy.termination.drain": "router.gracefulShutdownTimeout",
    "proxy.transport.maxIdleConnsPerHost": "router.roundTrip.maxIdleConnsPerHost",
    "proxy.transport.disableKeepAlives": "router.roundTrip.disableKeepAlive",
    **{f"proxy.{key}": ".".join(("router", *path)) for key, path in _RESOURCES.items()},
    **{
        f"fission.{key}": key
        for key in (
            "router.roundTrip.timeout",
            "router.roundTrip.timeoutExponent",
            "router.roundTrip.maxRetries",
            "router.svcAddressMaxRetries",
            "router.svcAddressUpdateTimeout",
            "router.endpointSliceCache.mode",
            "router.endpointSliceCache.endpointLB",
            "executor.maxPendingSpecializations",
            "executor.objectReaperInterval",
            "executor.podReadyTimeout",
            "executor.specializationConcurrency",
            "executor.provisionedConcurrency.enabled",
            "executor.provisionedConcurrency.maxPerFunction",
            "executor.provisionedConcurrency.maxInflightPerFunction",
            "executor.provisionedConcurrency.reconcileInterval",
        )
    },
}
_BARE_SECONDS = ("router.preStopSleep", "executor.objectReaperInterval")
_STRATEGY = "spec.InvokeStrategy.ExecutionStrategy"
_FUNCTION = {
    "executor": f"{_STRATEGY}.ExecutorType",
    "minScale": f"{_STRATEGY}.MinScale",
    "maxScale": f"{_STRATEGY}.MaxScale",
    "targetCPUPercent": f"{_STRATEGY}.TargetCPUPercent",
    "specializationTimeout": f"{_STRATEGY}.SpecializationTimeout",
    **{
        key: f"spec.{key}"
        for key in (
            "requestsPerPod",
            "concurrency",
            "functionTimeout",
            "idletimeout",
            "retainPods",
            "onceOnly",
            "provisionedConcurrency.target",
        )
    },
}
_WHOLE_SECONDS = ("specializationTimeout", "functionTimeout", "idletimeout")
_ENVIRONMENT = {"poolsize": "poolsize", "environmentVersion": "version"}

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


@dataclass(frozen=True)
class Field:
    document: str
    path: tuple[str, ...]
    value: JsonValue


def field_of(experiment: Experiment, function: Function | None, key: str, value: JsonValue) -> Field | None:
    """`key` is relative to `function`, if there is one. None for a setting that no manifest holds."""
    if experiment.platform == "fission":
        return _of_fission(function, key, value)
    if experiment.platform == "knative":
        return _of_knative(experiment, function, key, value)
    if function:
        return _of_deployment(function.name, "replicas" if key == "pods" else key, value)
    return _of_deployment("proxy", key.removeprefix("proxy."), value) if key.startswith("proxy.") else None


def _text(value: JsonValue) -> str | None:
    """Annotations, variables and ConfigMaps hold strings."""
    return None if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _of_deployment(name: str, key: str, value: JsonValue, variable: str | None = None) -> Field | None:
    document = f"Patch for Deployment {name}"
    if variable := variable or ("GOMAXPROCS" if key == "cpu.cores" and name != "function" else None):
        return Field(document, (*_POD, name, "env"), {"name": variable, "value": _text(value)})
    if key in _RESOURCES:
        return Field(document, (*_POD, name, *_RESOURCES[key]), value)
    if key in _HPA_BOUNDS:
        return Field(f"Patch for HorizontalPodAutoscaler {name}", ("spec", key.removeprefix("hpa.")), value)
    return Field(document, ("spec", "replicas"), value) if key == "replicas" else None


def _of_fission(function: Function | None, key: str, value: JsonValue) -> Field | None:
    if not function:
        if _HELM.get(key) in _BARE_SECONDS:
            value = round(parse_duration(value))
        return Field("Helm values", tuple(_HELM[key].split(".")), value) if key in _HELM else None
    settings = function.fission or FissionFunction()
    document = f"Patch for Function {function.name}"
    environment = f"Patch for Environment {settings.environment or f'of {function.name}'}"
    if key in _RESOURCES:  # a pool's pods are made before their function is known
        return Field(
            environment if settings.executor == "poolmgr" else document, ("spec", *_RESOURCES[key]), value
        )
    name = key.removeprefix("fission.") if key.startswith("fission.") else ""
    if name in _ENVIRONMENT:
        return Field(environment, ("spec", _ENVIRONMENT[name]), value)
    if name == "concurrency-enforcement":
        return Field(document, ("metadata", "annotations", f"fission.io/{name}"), value)
    if name in _WHOLE_SECONDS:
        value = max(1, round(parse_duration(settings.model_dump()[name])))
    return Field(document, tuple(_FUNCTION[name].split(".")), value) if name in _FUNCTION else None


def _of_knative(
    experiment: Experiment, function: Function | None, key: str, value: JsonValue
) -> Field | None:
    if not function and key.startswith("proxy."):
        key = key.removeprefix("proxy.")
        if key == "replicas" and not experiment.proxy.hpa:
            key = "hpa.minReplicas"  # as installed, an HPA would undo a change of the Deployment's replicas
        return _of_deployment("activator", key, value, _ACTIVATOR_VARIABLES.get(key))
    document = f"Patch for Knative Service {function.name}" if function else "Patch for each Knative Service"
    if function and key in _RESOURCES:
        return Field(f"{document} (merge it into the container)", _RESOURCES[key], value)
    if function and key in _SIDECAR_ANNOTATIONS:
        annotation = f"queue.sidecar.serving.knative.dev/{_SIDECAR_ANNOTATIONS[key]}"
        return Field(document, (*_ANNOTATIONS, annotation), _text(value))
    name = KnativeRevision.canonical_key(key.removeprefix("knative.")) if key.startswith("knative.") else ""
    if isinstance(value, str) and name.endswith(("-window", "-delay", "-period")):
        value = format_duration(parse_duration(value))
    if name in _REVISION_FIELDS:
        if function:
            return Field(document, ("spec", "template", "spec", name), value)
        return Field("Patch for ConfigMap config-defaults", ("data", _REVISION_FIELDS[name]), _text(value))
    if name in _ONLY_IN_THE_CONFIG_MAP or (name in _IN_BOTH and not function):
        return Field("Patch for ConfigMap config-autoscaler", ("data", name), _text(value))
    if name in (*_ONLY_ANNOTATIONS, *_IN_BOTH):
        annotation = f"autoscaling.knative.dev/{'window' if name == 'stable-window' else name}"
        return Field(document, (*_ANNOTATIONS, annotation), _text(value))
    return None
