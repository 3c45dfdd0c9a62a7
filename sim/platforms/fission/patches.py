"""Where each setting lives in Fission's Helm chart and custom resources."""

from pydantic import JsonValue

from sim.platforms.deployment import RESOURCES, Field
from sim.schema.function import Function
from sim.schema.platforms.fission import FissionFunction
from sim.schema.units import parse_duration

_HELM = {
    "proxy.replicas": "router.replicas",
    "proxy.hpa.minReplicas": "router.autoscaling.minReplicas",
    "proxy.hpa.maxReplicas": "router.autoscaling.maxReplicas",
    "proxy.hpa.cpuUtilization": "router.autoscaling.targetCPUUtilizationPercentage",
    "proxy.termination.preStop": "router.preStopSleep",
    "proxy.termination.drain": "router.gracefulShutdownTimeout",
    "proxy.transport.maxIdleConnsPerHost": "router.roundTrip.maxIdleConnsPerHost",
    "proxy.transport.disableKeepAlives": "router.roundTrip.disableKeepAlive",
    **{f"proxy.{key}": ".".join(("router", *path)) for key, path in RESOURCES.items()},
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


def field_of(function: Function | None, key: str, value: JsonValue) -> Field | None:
    if not function:
        if _HELM.get(key) in _BARE_SECONDS:
            value = round(parse_duration(value))
        return Field("Helm values", tuple(_HELM[key].split(".")), value) if key in _HELM else None
    settings = function.fission or FissionFunction()
    document = f"Patch for Function {function.name}"
    environment = f"Patch for Environment {settings.environment or f'of {function.name}'}"
    if key in RESOURCES:  # a pool's pods are made before their function is known
        return Field(
            environment if settings.executor == "poolmgr" else document, ("spec", *RESOURCES[key]), value
        )
    name = key.removeprefix("fission.") if key.startswith("fission.") else ""
    if name in _ENVIRONMENT:
        return Field(environment, ("spec", _ENVIRONMENT[name]), value)
    if name == "concurrency-enforcement":
        return Field(document, ("metadata", "annotations", f"fission.io/{name}"), value)
    if name in _WHOLE_SECONDS:
        value = max(1, round(parse_duration(settings.model_dump()[name])))
    return Field(document, tuple(_FUNCTION[name].split(".")), value) if name in _FUNCTION else None
