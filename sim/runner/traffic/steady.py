"""An experiment under constant loads that it has been serving for a while."""

from collections.abc import Mapping

from sim.platforms import plugin_for
from sim.runner.traffic.curves import Curve, is_open_loop, peak_levels
from sim.runner.traffic.demand import after_rollouts
from sim.runner.traffic.levels import levels_of
from sim.runner.traffic.warm_start import function_scaling, node_wait_s
from sim.schema.events import Event
from sim.schema.experiment import Experiment


def highest_levels(experiment: Experiment) -> dict[str, float]:
    """By load: open loops at the moment of their highest total, and closed ones at their most clients."""
    named = levels_of(experiment)
    loads = [load for load in experiment.loads if load.name in named]
    open_loops = list(filter(is_open_loop, loads))
    peaks = zip(open_loops, peak_levels(open_loops) if open_loops else [], strict=True)
    return {load.name: Curve.of(load).peak for load in loads} | {load.name: level for load, level in peaks}


def rates_of(experiment: Experiment, levels: Mapping[str, float]) -> dict[str, float]:
    """A closed loop's rate is not known without a run, so it counts only as not being idle."""
    loads = (load for load in experiment.loads if load.name in levels)
    return {load.name: levels[load.name] if is_open_loop(load) else 1.0 for load in loads}


def running_at(
    experiment: Experiment, levels: Mapping[str, float], warmup: float, length: float
) -> Experiment:
    """From a warm start, with only the loads that `levels` names, and no events or phases."""
    constant = {"stages": (), "trace": None, "requests": None, "start": 0.0, "warm_start": True}
    times = {"warmup": warmup, "duration": warmup + length}
    loads = [
        load.model_copy(
            update=constant | times | ({"rate": level} if is_open_loop(load) else {"clients": int(level)})
        )
        for load in experiment.loads
        if (level := levels.get(load.name)) is not None
    ]
    scaled = (
        function_scaling(experiment, rates_of(experiment, levels)) if all(map(is_open_loop, loads)) else {}
    )
    functions = [
        each.model_copy(update={"pods": None}) if each.name in scaled else each
        for each in experiment.functions
    ]
    update = {"loads": tuple(loads), "functions": tuple(functions), "events": (), "phases": ()}
    return experiment.model_copy(update=update)


def rollout_s(experiment: Experiment, event: Event, rates: Mapping[str, float]) -> float:
    """About how long after a `deploy` event the new revision has all of its traffic."""
    deployed, plugin = after_rollouts(experiment), plugin_for(experiment.platform)
    scalings = function_scaling(deployed, rates)
    times = []
    for function in (each for each in deployed.functions if event.subject in (None, each.name)):
        pods = scalings[function.name].pods if function.name in scalings else function.pods or 1
        start_s = function.start_time.mean + node_wait_s(experiment)
        times.append(plugin.rollout_seconds(deployed, function, pods, start_s))
    return max(times)
