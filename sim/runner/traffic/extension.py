"""An experiment whose load goes on past its end, at the level that lasts."""

import math
from collections.abc import Collection, Mapping

from sim.runner.traffic.curves import held, is_open_loop, is_shaped, run_length
from sim.runner.traffic.levels import Levels
from sim.schema.experiment import Experiment


def last_change(experiment: Experiment, levels: Mapping[str, Levels]) -> float:
    """When the load, or an event that happens once, last gave the system something to adjust to."""
    events = [
        event.at + (event.duration or 0.0)
        for event in experiment.events
        if event.every is None and event.at <= run_length(experiment)
    ]
    bursts = [load.start for load in experiment.loads if load.burst is not None]
    return max([*events, *bursts, *(each.steady_since for each in levels.values())], default=0.0)


def held_from(experiment: Experiment, levels: Mapping[str, Levels]) -> float:
    """The time from which every load of an extension is constant, and past its warm-up."""
    loads = [load for load in experiment.loads if load.name in levels]
    if len({(load.start, load.length) for load in loads}) > 1 or any(map(is_shaped, loads)):
        return max(levels[load.name].leaves_at for load in loads)
    return max(load.start + load.warmup for load in loads)


def extended(
    experiment: Experiment,
    levels: Mapping[str, Levels],
    measured: tuple[float, float],
    *,
    push: float = 1.0,
    only: Collection[str] | None = None,
) -> Experiment:
    """The run as written, then each load at its lasting level; only the time `measured` counts.

    `push` multiplies the lasting level of the open loops. `only` names the loads to keep.
    """
    begin, end = measured
    latest = held_from(experiment, levels)
    loads = []
    for load in experiment.loads:
        own = levels.get(load.name)
        if only is not None and load.name not in only:
            continue
        if own is None or not own.lasting:
            cut = {"duration": max(min(load.length or math.inf, latest - load.start), 1e-3), "warmup": 0.0}
            loads.append(load.model_copy(update={"measured": False, **(cut if own else {})}))
            continue
        level = own.lasting * push if is_open_loop(load) else own.lasting
        longer = held(load, min(own.leaves_at, latest), level, end)
        loads.append(longer.model_copy(update={"warmup": begin - load.start}))
    events = tuple(event for event in experiment.events if event.at <= run_length(experiment))
    return experiment.model_copy(update={"loads": tuple(loads), "events": events, "phases": ()})
