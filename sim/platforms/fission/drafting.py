"""Fission's manifests as settings."""

import re

from sim.importers.documents import Object, list_at
from sim.importers.manifests.draft import Draft, Reader, Section
from sim.importers.manifests.kubernetes import hpa_metrics
from sim.importers.manifests.manifest import Manifest
from sim.importers.manifests.workloads import (
    add_proxy_hpas,
    assume_cpu_for_hpa,
    move_proxy_deployment,
    move_proxy_hpa,
)
from sim.importers.reports import Run
from sim.schema.platforms.fission_rules import unused_across

_FUNCTION = {
    "MinScale": "minScale",
    "MaxScale": "maxScale",
    "TargetCPUPercent": "targetCPUPercent",
    "SpecializationTimeout": "specializationTimeout",
    **{
        name: name
        for name in (
            "onceOnly",
            "requestsPerPod",
            "concurrency",
            "concurrency-enforcement",
            "functionTimeout",
            "idletimeout",
            "retainPods",
            "environment",
        )
    },
}
_VARIABLES = {
    "ROUTER_ROUND_TRIP_TIMEOUT": "roundTrip.timeout",
    "ROUTER_ROUNDTRIP_TIMEOUT_EXPONENT": "roundTrip.timeoutExponent",
    "ROUTER_ROUND_TRIP_MAX_RETRIES": "roundTrip.maxRetries",
    "ROUTER_ROUND_TRIP_MAX_IDLE_CONNS_PER_HOST": "roundTrip.maxIdleConnsPerHost",
    "ROUTER_ROUND_TRIP_DISABLE_KEEP_ALIVE": "roundTrip.disableKeepAlive",
    "ROUTER_SVC_ADDRESS_MAX_RETRIES": "svcAddressMaxRetries",
    "ROUTER_SVC_ADDRESS_UPDATE_TIMEOUT": "svcAddressUpdateTimeout",
    "ROUTER_ENDPOINTSLICE_CACHE_MODE": "endpointSliceCache.mode",
    "ROUTER_ENDPOINTSLICE_ENDPOINT_LB": "endpointSliceCache.endpointLB",
    "GRACEFUL_SHUTDOWN_TIMEOUT": "gracefulShutdownTimeout",
}
_ELSEWHERE = {
    "router.roundTrip.maxIdleConnsPerHost": "proxy.transport.maxIdleConnsPerHost",
    "router.roundTrip.disableKeepAlive": "proxy.transport.disableKeepAlives",
    "router.gracefulShutdownTimeout": "proxy.termination.drain",
    "router.preStopSleep": "proxy.termination.preStop",
    "kubernetesClientQPS": "fission.executor.kubeClient.qps",
    "kubernetesClientBurst": "fission.executor.kubeClient.burst",
    "executor.poolmgr.objectReaperInterval": "fission.executor.objectReaperInterval",
}
_BARE_SECONDS = ("preStopSleep", "objectReaperInterval")
_RELEASES = {10: "fission-1.10", 25: "fission-1.25", 26: "fission-1.26"}


def model_for(manifests: list[Manifest]) -> str | None:
    """The model nearest to the chart's `imageTag`."""
    for manifest in manifests:
        if match := re.match(r"v?1\.(\d{1,3})\b", str(manifest.settings.get("imageTag"))):
            minor = int(match[1])
            return _RELEASES.get(10 if minor <= 10 else max(minor, 25), "fission-1.27")
    return None


def add(draft: Draft, manifests: list[Manifest]) -> None:
    environments = {manifest.name: manifest for manifest in manifests if manifest.kind == "Environment"}
    used = set()
    for manifest in manifests:
        if manifest.kind == "Function":
            used.add(wanted := str(manifest.settings.get("environment")))
            _add_function(draft, manifest, environments.get(wanted))
        elif manifest.kind == "HelmValues":
            _add_chart(draft, draft.read(manifest))
        elif manifest.kind == "Deployment":
            reader = draft.read(manifest)
            move_proxy_deployment(reader, "", draft)
            for variable, key in _VARIABLES.items():
                _move_chart_value(draft, reader, f"env.{variable}", f"router.{key}")
    for name, environment in environments.items():
        if not draft.functions:
            _add_function(draft, Manifest("fission", "Function", None, {"environment": name}), environment)
        elif name not in used:
            draft.ignored.append(f"{environment.label}: no Function here uses it")
    if not draft.functions:
        draft.add_function(None)
    _withdraw_idle(draft)
    add_proxy_hpas(draft, manifests)


def _withdraw_idle(draft: Draft) -> None:
    system, functions = draft.system.parsed(), [function.parsed() for function in draft.functions]
    reasons = unused_across(system.fission, functions)
    if system.proxy.transport.disable_keep_alives:
        reasons["proxy.transport.maxIdleConnsPerHost"] = "keep-alives are disabled"
    draft.withdraw(draft.system, reasons)
    if system.fission:
        index, provisioner = (
            system.fission.router.endpoint_slice_cache,
            system.fission.executor.provisioned_concurrency,
        )
        draft.withdraw(draft.system, index.unused(), "fission.router.endpointSliceCache.")
        draft.withdraw(draft.system, provisioner.unused(), "fission.executor.provisionedConcurrency.")
    for position, function in enumerate(draft.functions):
        own = {key.removeprefix(f"function.{position}."): why for key, why in reasons.items()}
        draft.withdraw(function, own)


def _add_function(draft: Draft, manifest: Manifest, environment: Manifest | None) -> None:
    function = draft.add_function(manifest.name, manifest.label if manifest.name else "")
    reader = draft.read(manifest)
    if not reader.move("ExecutorType", function, "fission.executor"):
        function.assume("fission.executor", "poolmgr", "Fission's default")
    scales = function.get("fission.executor") != "poolmgr"
    # The CLI writes 0 for what is not set, and only a Deployment's minimum can really be 0.
    reader.drop(
        *(n for n in _FUNCTION if reader.left.get(n) in (0, False) and not (n == "MinScale" and scales))
    )
    for name, key in _FUNCTION.items():
        _move_if_used(reader, name, function, key)
    metrics = hpa_metrics(list_at(reader.settings, "hpaMetrics"))
    if "cpuUtilization" in metrics:
        _move_if_used(reader, "hpaMetrics", function, "targetCPUPercent", metrics["cpuUtilization"])
    _move_if_used(reader, "hpaBehavior", function, "hpaBehavior", reader.settings.get("hpaBehavior"))
    _move_if_used(reader, "provisionedConcurrency.target", function, "provisionedConcurrency.target")
    if environment:
        _add_environment(draft.read(environment), function)
    if scales:
        reader.move_resources("resources", function)
    else:
        reader.refuse("poolmgr's pods take their resources from the Environment", "resources")
    if scales and (function.get("fission.maxScale") or 0) > max(1, function.get("fission.minScale") or 0):
        assume_cpu_for_hpa(function)


def _move_if_used(reader: Reader, name: str, function: Section, key: str, value: object = None) -> None:
    if reason := function.parsed().fission.unused().get(key.partition(".")[0]):
        reader.refuse(reason, name)
    reader.move(name, function, f"fission.{key}", value)


def _add_environment(reader: Reader, function: Section) -> None:
    _move_if_used(reader, "version", function, "environmentVersion")
    if (function.get("fission.environmentVersion") or 3) < 3:
        reader.refuse("Fission forces it to 3 when the Environment's version is below 3", "poolsize")
    if reader.left.get("poolsize") == 0:
        reader.refuse("with no warm pool poolmgr serves nothing, so the default stands in", "poolsize")
    _move_if_used(reader, "poolsize", function, "poolsize")
    if grace := reader.left.get("terminationGracePeriod"):
        reader.move("terminationGracePeriod", function, "termination.preStop", f"{grace}s", cite=True)
    reader.move_resources("resources", function, cite=True)


def _add_chart(draft: Draft, reader: Reader) -> None:
    reader.drop("imageTag")
    move_proxy_deployment(reader, "router.", draft)
    if reader.left.get("router.autoscaling.enabled") is True:
        reader.drop("router.autoscaling.enabled")
        reader.left.setdefault("router.autoscaling.maxReplicas", 3)
        move_proxy_hpa(reader, "router.autoscaling.", "targetCPUUtilizationPercentage", draft)
    else:
        reader.refuse("it is not enabled", "router.autoscaling")
    if reader.left.get("router.deployAsDaemonSet") is True:
        reader.refuse("set proxy.replicas to your number of nodes", "router.deployAsDaemonSet")
    if reader.left.get("executor.functionServices.enabled") is False:
        reader.move(
            "executor.functionServices.enabled", draft.system, "fission.router.endpointSliceCache.mode", "off"
        )
        reader.refuse("executor.functionServices is not enabled", "router.endpointSliceCache")
    reader.drop("executor.functionServices.enabled")
    for name in list(reader.left):
        _move_chart_value(draft, reader, name, name)


def _move_chart_value(draft: Draft, reader: Reader, name: str, chart_key: str) -> None:
    value = reader.left.get(name)
    if chart_key.endswith("maxIdleConnsPerHost") and value == 0:
        reader.drop(name)  # the release's default, where Go's 0 would be 2
    if chart_key.endswith(_BARE_SECONDS) and isinstance(value, int):
        value = f"{value}s"
    reader.move(name, draft.system, _ELSEWHERE.get(chart_key, f"fission.{chart_key}"), value)


def benchmark_settings(run: Run, kind: str | None) -> Object:
    """Fission's benchmark creates its own functions, which its results do not describe."""
    if "newdeploy" in f"{run.name} {run.details.get('executor')}":
        return {"executor": "newdeploy", "minScale": 0 if kind == "burst" else 1}
    if kind == "burst":
        return {"executor": "poolmgr"}
    slots = 1010 if kind == "rate" else max(510, (run.concurrency or 0) + 10)
    return {"executor": "poolmgr", "requestsPerPod": slots}
