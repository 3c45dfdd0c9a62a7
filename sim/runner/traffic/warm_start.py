"""Where a system's autoscalers settle under constant loads, and a run that starts there."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy

from sim.control.core.node_pools import SCAN_INTERVAL
from sim.platforms import plugin_for
from sim.platforms.scaling import Scaling, hpa_scaling
from sim.runner.traffic.curves import Curve, is_open_loop
from sim.runner.traffic.demand import demands
from sim.schema import limits
from sim.schema.experiment import Experiment
from sim.schema.proxy import Ingress, Proxy

_Replicated = TypeVar("_Replicated", Proxy, Ingress)


def replica_scaling(hop: Proxy | Ingress, cores: float) -> Scaling | None:
    """How a hop's replicas follow a constant use of so many cores; None if nothing scales them."""
    return hpa_scaling(hop.hpa, cores, hop.cpu.request or 0.0, hop.start_time.mean, "hpa.maxReplicas")


def node_wait_s(experiment: Experiment) -> float:
    """What a pod's start takes longer when the cluster has to add a node for it."""
    start = experiment.cluster.node_start_time
    return SCAN_INTERVAL + start.mean if start else 0.0


def function_scaling(experiment: Experiment, rates: Mapping[str, float]) -> dict[str, Scaling]:
    """By the name of each function that scales, under the given rate of each load."""
    plugin, asked = plugin_for(experiment.platform), demands(experiment, rates)
    return {
        function.name: replace(scaling, clock_s=scaling.clock_s + node_wait_s(experiment))
        for function in experiment.functions
        if (scaling := plugin.scaling(experiment, function, asked[function.name]))
    }


def warmed(experiment: Experiment) -> Experiment:
    """The experiment with the pods and replicas that the opening rate of its warm loads would have left.

    A function whose `pods` is set keeps that number.
    """
    warm = [load for load in experiment.loads if load.starts_warm and is_open_loop(load)]
    opening = {load.name: float(Curve.of(load).at(numpy.zeros(1))[0]) for load in warm}
    if not any(opening.values()):
        return experiment
    scalings, asked = function_scaling(experiment, opening), demands(experiment, opening)
    functions = [
        function.model_copy(update={"pods": min(scalings[function.name].pods, limits.PODS // function.count)})
        if function.pods is None and function.name in scalings and asked[function.name].rate
        else function
        for function in experiment.functions
    ]
    rates = {each.name: each.count * asked[each.name].rate for each in functions}
    direct = sum(rates[name] for name, each in scalings.items() if each.bypasses_proxy)
    update = {
        "functions": tuple(functions),
        "proxy": _serving(experiment.proxy, sum(rates.values()) - direct),
    }
    if gateway := experiment.gateway:
        update["ingress"] = _serving(gateway, sum(rates.values()))
    return experiment.model_copy(update=update)


def _serving(hop: _Replicated, rate: float) -> _Replicated:
    scaling = replica_scaling(hop, rate * hop.cpu.per_request.mean)
    return hop.model_copy(update={"replicas": max(hop.replicas, scaling.pods)}) if scaling else hop
