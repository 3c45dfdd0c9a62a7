"""The edits of Fission's Functions and Environments, within the rules of their CRDs (pkg/apis/core/v1)."""

from sim.importers.documents import text_at
from sim.importers.manifests.draft import RESOURCES
from sim.platforms.change import Change
from sim.platforms.deployment import (
    HPA_KEYS,
    Amounts,
    amounts,
    behavior_field,
    changed_amounts,
    cpu_metrics,
    set_amounts,
)
from sim.platforms.edits import Edit
from sim.platforms.fission import chart
from sim.platforms.fission.chart_patches import ChartEditor
from sim.platforms.fission.manifests import ENFORCEMENT
from sim.platforms.gateway_patches import patch_gateway
from sim.schema.function import Function
from sim.schema.platforms.fission import FissionFunction

_STRATEGY = ("spec", "InvokeStrategy", "ExecutionStrategy")
_RESOURCES = ("spec", "resources")
_AS_WRITTEN = ("requestsPerPod", "concurrency", "retainPods", "onceOnly")
_BOUNDS = ("fission.minScale", "fission.maxScale", *HPA_KEYS[:2])
_TARGET = ("fission.targetCPUPercent", "fission.hpaMetricsCPUPercent", "hpa.cpuUtilization")
_BEHAVIOR = ("fission.hpaBehavior", "hpa.behavior")


def patch(change: Change) -> None:
    release = chart.installed_release(change.draft.release, change.draft.manifests)
    ChartEditor(change, release).patch()
    patch_gateway(change)
    changing = [function for function in change.after.functions if function.name in change.keys]
    for function in changing:
        _patch_environment(change, function)
    for function in changing:
        _patch_function(change, function, release)


def _settings(function: Function) -> FissionFunction:
    return function.fission or FissionFunction()


def _is_pooled(function: Function) -> bool:
    return _settings(function).executor == "poolmgr"


def _has_new_executor(change: Change, function: Function) -> bool:
    return _settings(function).executor != _settings(change.was(function)).executor


def _function_edit(change: Change, function: Function) -> Edit:
    return change.edit(
        "Function", "function.fission.io", function.name, change.manifest(function, "Function")
    )


def _environment_edit(change: Change, function: Function) -> Edit:
    own = change.manifest(function, "Function")
    namespace = own and (text_at(own.document, "spec", "environment", "namespace") or own.namespace)
    name = _settings(function).environment
    edit = change.edit(
        "Environment",
        "environment.fission.io",
        name.rpartition("/")[2] if name else f"ENVIRONMENT-OF-{function.name}",
        change.manifest(function, "Environment"),
        namespace or "default",
    )
    if not name:
        edit.notes.append("Put the Environment's name into the command, or set function.fission.environment.")
    return edit


def _sharing(change: Change, function: Function) -> list[Function]:
    """The functions that run the same Environment's image, this one included."""
    name = _settings(function).environment
    return [
        each
        for each in change.after.functions
        if each is function
        or (name and _settings(each).environment == name and _settings(each).executor != "container")
    ]


def _require_agreement(change: Change, function: Function, key: str, others: list[Function]) -> None:
    value = change.value(function, key)
    if other := next((each for each in others if change.value(each, key) != value), None):
        problem = f"its Environment holds this for {other.name} too; vary it for both, or give one its own"
        change.reject(function, key, problem)


def _patch_environment(change: Change, function: Function) -> None:
    settings, was = _settings(function), _settings(change.was(function))
    if (
        change.take(function, "fission.environmentVersion")
        and settings.environment_version != was.environment_version
    ):
        change.reject(
            function, "fission.environmentVersion", "Fission rejects a change of an Environment's version"
        )
    if settings.executor != "container" and change.take(function, "termination.preStop"):
        seconds = _whole_seconds(change, function, "termination.preStop", function.termination.pre_stop)
        _require_agreement(change, function, "termination.preStop", _sharing(change, function))
        _environment_edit(change, function).set(("spec", "terminationGracePeriod"), seconds)
    is_resized = change.take(function, "fission.poolsize")
    if not _is_pooled(function):
        return
    if is_resized:
        edit = _environment_edit(change, function)
        edit.set(("spec", "poolsize"), settings.poolsize)
        if edit.get("spec", "allowedFunctionsPerContainer") == "infinite" and settings.poolsize != 1:
            change.reject(
                function, "fission.poolsize", "an Environment for infinite functions has a pool of one"
            )
    changed = changed_amounts(change, function, "", change.was(function), function)
    _patch_pool_resources(
        change, function, amounts(function) if _has_new_executor(change, function) else changed
    )


def _patch_pool_resources(change: Change, function: Function, changed: Amounts) -> None:
    """A pool's pods are made before their function is known, so the Environment holds their resources."""
    if not changed:
        return
    edit, sharing = _environment_edit(change, function), _sharing(change, function)
    set_amounts(edit, _RESOURCES, changed)
    for key in changed:
        _require_agreement(change, function, key, [each for each in sharing if _is_pooled(each)])
    edited = [key for key in changed if (*_RESOURCES, *RESOURCES[key]) in edit.values]
    for each in sharing:
        if not _is_pooled(each):  # a Deployment would inherit the new values
            _patch_own_resources(change, each, {key: amounts(each)[key] for key in edited})


def _patch_own_resources(change: Change, function: Function, changed: Amounts) -> None:
    if not changed:
        return
    set_amounts(_function_edit(change, function), _RESOURCES, changed)
    if _settings(function).executor == "newdeploy":
        environment = _environment_edit(change, function)
        for key, amount in changed.items():
            if amount is None and environment.get(*_RESOURCES, *RESOURCES[key]) not in (None, 0, "0"):
                change.reject(
                    function, key, f"the function would inherit this from Environment {environment.name}"
                )


def _whole_seconds(change: Change, function: Function, key: str, seconds: float) -> int:
    if seconds % 1:
        change.reject(function, key, "Fission takes only whole seconds")
    return int(seconds)


def _patch_function(change: Change, function: Function, release: int) -> None:
    settings, edit = _settings(function), _function_edit(change, function)
    is_switched = _has_new_executor(change, function)
    if change.take(function, "fission.executor"):
        edit.set((*_STRATEGY, "ExecutorType"), settings.executor)
    if is_switched and "container" in (settings.executor, _settings(change.was(function)).executor):
        problem = "the container executor runs an image and the others a package, so a patch cannot switch"
        change.reject(function, "fission.executor", problem)
    for name in _AS_WRITTEN:
        if change.take(function, f"fission.{name}"):
            edit.set(("spec", name), settings.model_dump()[name])
    if change.take(function, "fission.streaming"):
        _patch_streaming(change, function, release)
    for key, path, seconds in (
        ("functionTimeout", (), settings.function_timeout),
        ("idletimeout", (), settings.idletimeout),
        ("specializationTimeout", (*_STRATEGY, "SpecializationTimeout"), settings.specialization_timeout),
    ):
        if change.take(function, f"fission.{key}"):
            edit.set(path or ("spec", key), _whole_seconds(change, function, f"fission.{key}", seconds))
    if change.take(function, "fission.concurrency-enforcement"):
        edit.set(("metadata", "annotations", ENFORCEMENT), settings.concurrency_enforcement)
    _patch_provisioning(change, function, release)
    if _is_pooled(function):
        change.take(function, *_BOUNDS, *_TARGET, *_BEHAVIOR)  # poolmgr reads none of them
    else:
        changed = changed_amounts(change, function, "", change.was(function), function)
        _patch_own_resources(change, function, amounts(function) if is_switched else changed)
        _patch_scale(change, function, is_switched)


def _patch_streaming(change: Change, function: Function, release: int) -> None:
    edit, streaming = _function_edit(change, function), _settings(function).streaming
    if streaming is None:
        edit.set(("spec", "streaming"), None)
    elif release < chart.STREAMING:
        change.reject(function, "fission.streaming", f"{chart.release_name(release)} has no such field")
    else:
        for name, seconds in streaming.model_dump().items():
            edit.set(("spec", "streaming", name), seconds)


def _patch_provisioning(change: Change, function: Function, release: int) -> None:
    key, provisioned = "fission.provisionedConcurrency.target", _settings(function).provisioned_concurrency
    if release < chart.MAIN:
        if change.changed(function, key) and provisioned:
            change.notes.append(
                f"{chart.release_name(release)} has no provisioned concurrency; the main branch has."
            )
    elif change.take(function, key) or _has_new_executor(change, function):
        target = provisioned.target if provisioned and _is_pooled(function) else 0
        # The CRD takes the section only for poolmgr, and only with a target of 1 or more.
        _function_edit(change, function).set(
            ("spec", "provisionedConcurrency"), {"target": target} if target else None
        )


def _patch_scale(change: Change, function: Function, is_switched: bool) -> None:
    settings, hpa, edit = _settings(function), function.hpa, _function_edit(change, function)
    is_fixed = settings.min_scale is None and not settings.max_scale and not hpa
    if change.take(function, *_BOUNDS, *(["pods"] if is_fixed else [])) or is_switched:
        default = hpa.min_replicas if hpa else function.pods if is_fixed and function.pods is not None else 1
        fewest = default if settings.min_scale is None else settings.min_scale
        most = max(1, fewest, hpa.max_replicas if hpa else settings.max_scale or 0)  # the CRD requires it
        edit.set((*_STRATEGY, "MinScale"), fewest)
        edit.set((*_STRATEGY, "MaxScale"), most)
        is_covered = change.manifest(function, "Environment") or settings.executor == "container"
        if most > max(1, fewest) and not is_covered and (request := amounts(function)["cpu.request"]):
            set_amounts(edit, _RESOURCES, {"cpu.request": request})  # the HPA needs it
    if change.take(function, *_TARGET) or is_switched:
        if settings.target_cpu_percent > 100:
            change.reject(
                function,
                "fission.targetCPUPercent",
                "Fission rejects more than 100; vary hpaMetricsCPUPercent",
            )
        # Both fields apply and the lower one wins. Fission's CLI writes the second.
        target, metrics = (
            hpa.cpu_utilization if hpa else settings.cpu_target,
            edit.get(*_STRATEGY, "hpaMetrics"),
        )
        edit.set((*_STRATEGY, "TargetCPUPercent"), target if target < 100 else 0)
        if metrics or target >= 100 or not edit.manifest:
            edit.set((*_STRATEGY, "hpaMetrics"), cpu_metrics(metrics, target))
    if change.take(function, *_BEHAVIOR):
        edit.set((*_STRATEGY, "hpaBehavior"), behavior_field(hpa.behavior if hpa else settings.hpa_behavior))
