"""A system that was already running when its load began."""

import numpy

from sim.platforms import plugin_for
from sim.platforms.scaling import Demand, Scaling, hpa_scaling
from sim.runner.traffic.curves import Curve, is_open_loop, rates_by_function
from sim.schema import limits
from sim.schema.experiment import Experiment


def proxy_scaling(experiment: Experiment, cores: float) -> Scaling | None:
    """How the proxy's replicas follow a constant use of so many cores; None if nothing scales them."""
    proxy = experiment.proxy
    return hpa_scaling(proxy.hpa, cores, proxy.cpu.request or 0.0, proxy.start_time.mean, "hpa.maxReplicas")


def function_scaling(experiment: Experiment, rates: dict[str, float]) -> dict[str, Scaling]:
    """By the name of each function that scales, under the given rate of each load."""
    plugin, demands = plugin_for(experiment.platform), rates_by_function(experiment, rates)
    return {
        function.name: scaling
        for function in experiment.functions
        if (scaling := plugin.scaling(experiment, function, Demand.on(function, demands[function.name])))
    }


def warmed(experiment: Experiment) -> Experiment:
    """The experiment with the pods and replicas that the opening rate of its warm loads would have left.

    A function whose `pods` is set keeps that number.
    """
    warm = [load for load in experiment.loads if load.starts_warm and is_open_loop(load)]
    opening = {load.name: float(Curve.of(load).at(numpy.zeros(1))[0]) for load in warm}
    if not any(opening.values()):
        return experiment
    scalings, rates = function_scaling(experiment, opening), rates_by_function(experiment, opening)
    functions = [
        function.model_copy(update={"pods": min(scalings[function.name].pods, limits.PODS // function.count)})
        if function.pods is None and function.name in scalings and rates[function.name]
        else function
        for function in experiment.functions
    ]
    proxy = experiment.proxy
    direct = {name for name, each in scalings.items() if each.bypasses_proxy}
    proxied = sum(each.count * rates[each.name] for each in functions if each.name not in direct)
    if scaling := proxy_scaling(experiment, proxied * proxy.cpu.per_request.mean):
        proxy = proxy.model_copy(update={"replicas": max(proxy.replicas, scaling.pods)})
    return experiment.model_copy(update={"functions": tuple(functions), "proxy": proxy})
