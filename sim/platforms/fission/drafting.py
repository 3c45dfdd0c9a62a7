"""Turns Fission's Functions and Environments into an experiment's settings."""

from sim.importers.documents import Object, list_at, object_at, text_at
from sim.importers.manifests.draft import RESOURCES, Draft, Reader, Section
from sim.importers.manifests.kubernetes import hpa_metrics, main_container
from sim.importers.manifests.manifest import Manifest, typed
from sim.importers.manifests.workloads import NO_REQUEST, add_container, prepare_for_hpa
from sim.importers.reports import Run
from sim.platforms.fission import chart, chart_drafting
from sim.schema.platforms.fission import Streaming
from sim.schema.platforms.fission_rules import unused_across

_FUNCTION = {
    "MinScale": "minScale",
    "MaxScale": "maxScale",
    "SpecializationTimeout": "specializationTimeout",
    "provisionedConcurrency.target": "provisionedConcurrency.target",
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
        )
    },
}
_NEVER = "8760h"


def add(draft: Draft, manifests: list[Manifest]) -> None:
    release = chart.installed_release(draft.release, manifests)
    environments = [each for each in manifests if each.kind == "Environment"]
    for manifest in manifests:
        if manifest.kind == "Function":
            _add_function(draft, manifest, environments, release)
    for environment in environments:
        if not draft.functions:
            function = draft.add_function(None, environment)
            function.state("fission.environment", environment.name, environment)
            _add_environment(draft, environment, function, release)
        elif not any(each is environment for each in draft.manifests):
            draft.ignored.append(f"{environment.label}: no Function here uses it")
    if not draft.functions:
        draft.add_function(None)
    chart_drafting.add(draft, manifests, release)
    _mark_idle_settings(draft)


def _mark_idle_settings(draft: Draft) -> None:
    system, functions = draft.system.parsed(), [function.parsed() for function in draft.functions]
    reasons = unused_across(system.fission, functions)
    if system.proxy.transport.disable_keep_alives:
        reasons["proxy.transport.maxIdleConnsPerHost"] = "keep-alives are disabled"
    draft.system.mark_without_effect(reasons)
    for position, (section, function) in enumerate(zip(draft.functions, functions, strict=True)):
        prefix = f"function.{position}."
        own = {key.removeprefix(prefix): why for key, why in reasons.items() if key.startswith(prefix)}
        section.mark_without_effect(own)
        if function.fission:
            section.mark_without_effect(function.fission.unused(), "fission.")


def _environment_of(function: Manifest, environments: list[Manifest]) -> tuple[Manifest | None, str]:
    """The Environment if it is among these, and a name that no other namespace's Environment shares."""
    name = str(function.settings.get("environment"))
    namespace = text_at(function.document, "spec", "environment", "namespace") or function.namespace
    namesakes = [each for each in environments if each.name == name]
    if len(namesakes) <= 1:
        return next(iter(namesakes), None), name
    found = [each for each in namesakes if (each.namespace or "default") == (namespace or "default")]
    return next(iter(found), None), f"{namespace or 'default'}/{name}"


def _add_function(draft: Draft, manifest: Manifest, environments: list[Manifest], release: int) -> None:
    environment, environment_name = _environment_of(manifest, environments)
    function = draft.add_function(manifest.name, manifest, *filter(None, [environment]))
    reader = draft.read(manifest)
    reader.move("ExecutorType", function, "fission.executor")
    is_deployment = function.get("fission.executor") not in (None, "poolmgr")
    # The CLI writes 0 for what is not set. Only a Deployment's minimum really is 0, also when it is absent.
    reader.drop(*(name for name in (*_FUNCTION, "TargetCPUPercent") if reader.left.get(name) == 0))
    if is_deployment:
        reader.left.setdefault("MinScale", 0)
    if release < chart.MAIN:
        reader.refuse(f"{chart.release_name(release)} has no such field", "provisionedConcurrency")
    reader.refuse("cron windows are not read; state them in the experiment", "provisionedConcurrency.windows")
    for name, key in _FUNCTION.items():
        reader.move(name, function, f"fission.{key}")
    reader.move("environment", function, "fission.environment", environment_name)
    _add_hpa_target(draft, reader, function)
    reader.move("hpaBehavior", function, "fission.hpaBehavior", reader.settings.get("hpaBehavior"))
    if release < chart.STREAMING:
        reader.refuse(f"{chart.release_name(release)} has no such field", "streaming")
    _add_streaming(reader, function)
    if function.get("fission.executor") == "container":
        _add_pod(draft, manifest, function)
    elif environment:
        _add_environment(draft, environment, function, release)
    elif "environment" in manifest.settings:
        draft.warnings.append(
            f"Environment {environment_name} is not among the manifests, so its pool size and resources are "
            "unknown; add its file"
        )
    _add_resources(draft, reader, function, is_deployment)


def _add_resources(draft: Draft, reader: Reader, function: Section, is_deployment: bool) -> None:
    if not is_deployment:
        reader.skip("poolmgr's pods take their resources from the Environment", "resources")
        return
    unknown = [key for key in (*RESOURCES, "gpu") if key not in function.covered_by]
    reader.move_resources("resources", function)
    for key in unknown:  # the Environment, which is not here, supplies what the Function omits
        if key not in function:
            del function.covered_by[key]
    can_grow = (function.get("fission.maxScale") or 0) > max(1, function.get("fission.minScale") or 0)
    if can_grow and not prepare_for_hpa(function):
        draft.warn(reader.manifest, NO_REQUEST)


def _add_hpa_target(draft: Draft, reader: Reader, function: Section) -> None:
    """Both targets apply, so the lower one wins (pkg/executor/util/hpa/hpa.go)."""
    metrics = hpa_metrics(list_at(reader.settings, "hpaMetrics"))
    legacy, listed = reader.left.get("TargetCPUPercent"), metrics.get("cpuUtilization")
    if "otherMetrics" in metrics:
        draft.warn(reader.manifest, "of its hpaMetrics, only CPU utilization is simulated")
    if isinstance(legacy, int) and legacy >= 100:
        reader.refuse("Fission ignores 100 and above; hpaMetrics applies, or else 80", "TargetCPUPercent")
    reader.move("TargetCPUPercent", function, "fission.targetCPUPercent")
    function.cover(reader.manifest, ["fission.hpaMetricsCPUPercent"])
    stated = function.get("fission.targetCPUPercent")
    if isinstance(listed, int) and listed < (stated or 100):
        reader.move("hpaMetrics", function, "fission.targetCPUPercent", listed)
    elif isinstance(listed, int) and not stated:
        function.state("fission.targetCPUPercent", 100, reader.manifest)
        reader.move("hpaMetrics", function, "fission.hpaMetricsCPUPercent", listed)
    reader.drop("hpaMetrics")


def _add_streaming(reader: Reader, function: Section) -> None:
    if not reader.under("streaming"):
        function.cover(reader.manifest, ["fission.streaming"])
        return
    reader.drop("streaming.protocol")
    for name, default in Streaming().model_dump().items():
        reader.left.setdefault(f"streaming.{name}", default)
        reader.move(f"streaming.{name}", function, f"fission.streaming.{name}")


def _add_pod(draft: Draft, manifest: Manifest, function: Section) -> None:
    """The container executor runs the Function's own pod, with no Environment."""
    pod = object_at(manifest.document, "spec", "podspec")
    function.cover(manifest, [*RESOURCES, "termination.preStop"])
    if isinstance(grace_period := typed(pod.get("terminationGracePeriodSeconds")), int):
        function.state("termination.preStop", f"{grace_period}s", manifest)
    add_container(draft, function, manifest, pod, main_container(pod, manifest.name))


def _add_environment(draft: Draft, manifest: Manifest, function: Section, release: int) -> None:
    reader = draft.read(manifest)
    is_pooled = function.get("fission.executor") in (None, "poolmgr")
    if reader.left.pop("allowedFunctionsPerContainer", None) == "infinite" and is_pooled:
        reader.left |= {"version": 3, "poolsize": 1}
        function.state("fission.idletimeout", _NEVER, manifest)
        draft.warn(
            manifest,
            "allowedFunctionsPerContainer is infinite, so its pool is one pod that is never reaped; "
            "that every function shares this one pod is not simulated",
        )
    reader.move("version", function, "fission.environmentVersion")
    if function.get("fission.environmentVersion") == 3:
        reader.left.setdefault("poolsize", 0)  # the CRD has no default
    reader.move("poolsize", function, "fission.poolsize")
    if not is_pooled:
        for key in ("environment", "environmentVersion", "poolsize"):
            function.moved.pop(f"fission.{key}", None)  # the Environment is in use, so these are not listed
    elif function.parsed(**{"fission.executor": "poolmgr"}).fission.warm_pods == 0:
        draft.warn(manifest, "its poolsize is 0 or absent, so poolmgr has no pod to specialize; set poolsize")
    grace_period = reader.left.setdefault("terminationGracePeriod", 90 if release >= chart.MAIN else 0)
    reader.move("terminationGracePeriod", function, "termination.preStop", f"{grace_period}s")
    reader.move_resources("resources", function)
    runtime = object_at(manifest.document, "spec", "runtime")
    pod = object_at(runtime, "podspec")
    container = {"image": runtime.get("image")} | main_container(pod, manifest.name)
    add_container(draft, function, manifest, pod, container | object_at(runtime, "container"))


def benchmark_settings(run: Run, kind: str | None) -> Object:
    """Fission's benchmark creates its own functions, which its results do not describe."""
    if "newdeploy" in f"{run.name} {run.details.get('executor')}":
        return {"executor": "newdeploy", "minScale": 0 if kind == "burst" else 1}
    if kind == "burst":
        return {"executor": "poolmgr"}
    slots = 1010 if kind == "rate" else max(510, (run.concurrency or 0) + 10)
    return {"executor": "poolmgr", "requestsPerPod": slots}
