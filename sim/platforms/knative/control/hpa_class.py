"""The HPA that Knative makes for a revision of the class `hpa` (pkg/reconciler/autoscaling/hpa/resources)."""

import math

from sim.control.cluster.hpa import POD_CPU, Metric
from sim.path.pods.pod import Pod
from sim.platforms.knative.control.rules import Rules
from sim.schema import limits
from sim.schema.function import Function
from sim.schema.kubernetes import Hpa, HpaBehavior, HpaRules
from sim.schema.units import MIB

_WHOLE_TARGET = 100


def hpa_of(function: Function, rules: Rules) -> Hpa:
    """For `memory` the target is an amount, so the HPA aims at all of it."""
    window = function.knative and function.knative.stable_window  # the annotation alone, not the ConfigMap
    both_ways = HpaRules.model_construct(stabilization_window_seconds=int(window or 0))
    return Hpa.model_construct(
        min_replicas=max(1, rules.min_scale),
        max_replicas=rules.max_scale or limits.PODS,
        cpu_utilization=math.ceil(rules.total) if rules.metric == "cpu" else _WHOLE_TARGET,
        behavior=HpaBehavior.model_construct(scale_up=both_ways, scale_down=both_ways) if window else None,
    )


def metric_of(rules: Rules) -> Metric[Pod]:
    if rules.metric == "cpu":
        return POD_CPU
    return Metric(_memory_of, lambda pod: math.floor(rules.total) * MIB, False)


def _memory_of(pod: Pod) -> float:
    return sum(
        [memory.bytes_used() for memory in (pod.memory, pod.sidecar_memory) if memory is not None], 0.0
    )
