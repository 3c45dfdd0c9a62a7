"""Where the number of a Fission function's pods settles under a constant demand, and how long it takes."""

import math
from dataclasses import replace

from sim.platforms.scaling import SAMPLING_SLACK, Demand, Scaling, function_hpa_scaling
from sim.schema.experiment import Experiment
from sim.schema.function import Function
from sim.schema.kubernetes import Hpa
from sim.schema.platforms.fission import Fission, FissionFunction

_IDLE_CLOCK = "the function's idletimeout"


def executor_scaling(experiment: Experiment, function: Function, demand: Demand) -> Scaling | None:
    fission, settings = experiment.fission or Fission(), function.fission or FissionFunction()
    idle_s = settings.idletimeout + fission.executor.object_reaper_interval + function.start_time.mean
    is_awake = demand.rate * settings.idletimeout > math.log(2)
    is_always_awake = not demand.can_pause_for(settings.idletimeout)
    one_pod = Scaling(int(is_awake), int(is_always_awake), None, "", _IDLE_CLOCK, idle_s)
    if settings.executor != "poolmgr":
        scaling = _deployment_scaling(function, settings, demand)
        if settings.min_scale != 0:
            return scaling
        return scaling if scaling and is_always_awake else one_pod
    if fission.router.single_pod:
        return one_pod
    if settings.once_only:
        return replace(one_pod, pods=0, least=0)
    return _pool_scaling(experiment, settings, demand, one_pod)


def _deployment_scaling(function: Function, settings: FissionFunction, demand: Demand) -> Scaling | None:
    if function.hpa:
        return function_hpa_scaling(function, function.hpa, demand, "hpa.maxReplicas")
    fewest = max(1, settings.min_scale or 0)
    hpa = Hpa.model_construct(
        min_replicas=fewest,
        max_replicas=max(fewest, settings.max_scale or 0),
        cpu_utilization=settings.target_cpu_percent,
        behavior=settings.hpa_behavior,
    )
    return function_hpa_scaling(function, hpa, demand, "fission.maxScale")


def _pool_scaling(
    experiment: Experiment, settings: FissionFunction, demand: Demand, idle: Scaling
) -> Scaling:
    router, proxy = (experiment.fission or Fission()).router, experiment.proxy
    uses_index = router.endpoint_slice_cache.mode == "on" and not settings.concurrency_enforcement
    # Through the index, each router admits requestsPerPod by itself.
    routers = proxy.replicas if uses_index else 1
    most_routers = proxy.hpa.max_replicas if proxy.hpa and uses_index else routers
    slots = _slots_in_use(demand.concurrency / routers, demand.rate * settings.idletimeout)
    least = math.ceil(SAMPLING_SLACK * demand.concurrency / (settings.requests_per_pod * most_routers))
    # A router that restarts reads the Function anew, which ends the leak.
    is_reset = any(event.target in ("proxy", "executor") and not event.slow for event in experiment.events)
    leaks = router.untap_leak and not uses_index and not is_reset
    return replace(
        idle,
        pods=min(
            max(math.ceil(slots / settings.requests_per_pod), settings.retain_pods), settings.concurrency
        ),
        least=min(max(least, 1), settings.concurrency) if idle.least else 0,
        most=settings.concurrency,
        most_key="fission.concurrency",
        leaked_after=settings.concurrency * settings.requests_per_pod if leaks else None,
    )


def _slots_in_use(concurrency: float, requests: float) -> int:
    """The slots that are more likely than not to be used by some of so many requests, by Erlang B."""
    slots, overflow = 0, 1.0
    while overflow * requests > math.log(2):
        slots += 1
        overflow = concurrency * overflow / (slots + concurrency * overflow)
    return slots
