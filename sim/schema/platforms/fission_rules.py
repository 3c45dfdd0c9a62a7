"""Rules for a Fission experiment that span its sections."""

from collections.abc import Iterable, Sequence

from sim.schema import limits
from sim.schema.errors import SettingError
from sim.schema.function import Function
from sim.schema.platforms.fission import Fission, FissionFunction

_Reasons = dict[str, str]


def by_environment(functions: Sequence[Function]) -> dict[str, list[Function]]:
    """The poolmgr functions of each named environment."""
    groups: dict[str, list[Function]] = {}
    for function in functions:
        settings = _settings(function)
        if settings.executor == "poolmgr" and settings.environment:
            groups.setdefault(settings.environment, []).append(function)
    return groups


def with_environments(fission: Fission | None, functions: Sequence[Function]) -> tuple[Function, ...]:
    """The functions, each with the pool size that `fission.environments` gives its environment."""
    environments, groups = fission.environments if fission else {}, by_environment(functions)
    for name in environments.keys() - groups.keys() - {"*"}:
        choice = (
            f"write one of {', '.join(list(groups)[:10])}" if groups else "set function.fission.environment"
        )
        raise SettingError(
            f"fission.environments.{name}", f"no poolmgr function has this environment; {choice}"
        )

    def sized(function: Function) -> Function:
        settings = _settings(function)
        shared = environments.get(settings.environment or "") or environments.get("*")
        if shared is None or settings.executor != "poolmgr":
            return function
        return function.model_copy(
            update={"fission": settings.model_copy(update={"poolsize": shared.poolsize})}
        )

    return tuple(map(sized, functions))


def check_environments(functions: Sequence[Function]) -> None:
    """Functions that share a warm pool must agree on it, and all pools and Deployments must fit the limit."""
    first_of: dict[object, Function] = {}
    pods = 0
    for index, function in enumerate(functions):
        settings = _settings(function)
        if settings.executor != "poolmgr":
            pods += function.count * max(function.pods or 0, settings.min_scale or 0)
            continue
        first = first_of.setdefault(pool_key(function), function)
        pods += function.count * (function.pods or 0) + (settings.warm_pods if first is function else 0)
        agrees = {
            "fission.poolsize": settings.warm_pods == _settings(first).warm_pods,
            "startTime": function.start_time == first.start_time,
        }
        for key, is_same in agrees.items():
            if not is_same:
                raise SettingError(
                    f"function.{index}.{key}",
                    f"{first.name} has another value, and shares the environment {settings.environment}; "
                    "write the same for both, or name another environment"
                    + (
                        f", or set fission.environments.{settings.environment}.poolsize"
                        if "pool" in key
                        else ""
                    ),
                )
    if pods > limits.PODS:
        raise SettingError(
            "function", f"write at most {limits.PODS:,} pods, warm pools and minScale included"
        )


def pool_key(function: Function) -> object:
    """Equal for poolmgr functions that share a warm pool."""
    settings = _settings(function)
    return settings.environment or (settings.warm_pods, function.start_time)


def unused_across(fission: Fission | None, functions: Sequence[Function]) -> _Reasons:
    """Why each dotted key that another section leaves without effect has none."""
    fission = fission or Fission()
    router = fission.router
    is_pooled = [_settings(function).executor == "poolmgr" for function in functions]
    index = "fission.router.endpointSliceCache."
    reasons: _Reasons = {}
    if not router.shared_transport:
        keys = "maxIdleConns maxIdleConnsPerHost idleConnTimeout disableKeepAlives"
        reason = "before v1.26 each request has its own connection; see fission.router.sharedTransport"
        reasons |= _each("proxy.transport.", keys.split(), reason)
    if all(is_pooled):
        reason = "no function's executor is newdeploy or container"
        reasons |= _each("", (f"{index}endpointLB", "fission.executor.firstPoll"), reason)
        if not router.single_pod:
            keys = "svcAddressUpdateTimeout svcAddressTTL refusalDropsAddress"
            reasons |= _each("fission.router.", keys.split(), reason)
    if not any(is_pooled):
        keys = (
            "maxPendingSpecializations specializationConcurrency podReadyTimeout enqueueDelay readinessDelay "
            "cpuGate kubeClient provisionedConcurrency"
        )
        reason = "no function's executor is poolmgr"
        reasons |= _each("fission.executor.", keys.split(), reason)
        reasons |= _each("fission.router.", ("untapLeak", "singlePod"), reason)
        reasons[f"{index}publicationLag"] = "a Deployment's pods are listed after cluster.endpointLag"
    elif router.endpoint_slice_cache.mode == "off":
        reasons["fission.executor.maxPendingSpecializations"] = "only the index's fallbacks are held to it"
    for position, function in enumerate(functions):
        reasons |= {f"function.{position}.{key}": why for key, why in _of_function(fission, function).items()}
    return reasons


def _of_function(fission: Fission, function: Function) -> _Reasons:
    settings = _settings(function)
    if settings.executor != "poolmgr":
        keys = ("maxScale", "targetCPUPercent", "hpaMetricsCPUPercent", "hpaBehavior")
        if function.hpa:
            return _each("fission.", keys, "the function's own hpa takes the place of Fission's")
        if (settings.max_scale or 0) <= max(1, settings.min_scale or 0):
            return _each("fission.", keys[1:], "maxScale leaves the HPA no room")
        if not (function.cpu.request or function.cpu.limit):
            return _each("fission.", keys, "an HPA measures against the request; set cpu.request")
        if not any(cpu.per_request.mean or cpu.idle for cpu in (function.cpu, function.sidecar.cpu)):
            return _each(
                "fission.", keys, "the HPA sees no CPU use, as serviceTime is none; set cpu.perRequest"
            )
        return {}
    reasons = _each("", ("hpa", "rollout"), "a poolmgr function's pods are not a Deployment")
    if not fission.executor.provisioned_concurrency.enabled:
        reasons["fission.provisionedConcurrency"] = "fission.executor.provisionedConcurrency.enabled is false"
    if fission.router.single_pod:
        names = (
            "requestsPerPod concurrency concurrency-enforcement retainPods onceOnly provisionedConcurrency"
        )
        reason = "in v1.10 poolmgr gives a function one pod, which takes every request"
        reasons |= _each("fission.", names.split(), reason)
        if (function.pods or 0) > 1:
            reasons["pods"] = reason
    return reasons


def _settings(function: Function) -> FissionFunction:
    return function.fission or FissionFunction()


def _each(prefix: str, keys: Iterable[str], reason: str) -> _Reasons:
    return {prefix + key: reason for key in keys}
