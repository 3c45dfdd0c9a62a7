"""Refuses settings that are each valid, but together would exhaust the memory or never finish."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from sim.schema import limits
from sim.schema.errors import SettingError
from sim.schema.function import Function
from sim.schema.load import Load

if TYPE_CHECKING:
    from sim.schema.experiment import Experiment

_DIGITS_OF_A_SLOWDOWN = 12


def check_sizes(experiment: "Experiment") -> None:
    for key, seconds in _ends(experiment):
        if seconds > limits.SIMULATED_SECONDS:
            raise SettingError(key, "with this the run lasts over 31 days; write a shorter one")
    for key, steps in control_steps(experiment):
        if steps > limits.CONTROL_STEPS:
            problem = f"this acts {steps:,.0f} times in a run, and the limit is {limits.CONTROL_STEPS:,}"
            raise SettingError(key, f"{problem}; make it rarer or smaller, or shorten the run")
    for key, size, most, what in _sizes(experiment):
        if size > most:
            raise SettingError(key, f"this makes {size:,} {what}; write at most {most:,} in all")
    for index, event in enumerate(experiment.events):
        if event.factor and event.every:
            overlapping = min(event.duration or math.inf, run_length(experiment) - event.at) / event.every
            if overlapping * abs(math.log10(event.factor)) > _DIGITS_OF_A_SLOWDOWN:
                problem = "these slowdowns overlap and multiply; write a duration no longer than `every`"
                raise SettingError(f"events.{index}.every", problem)


def run_length(experiment: "Experiment") -> float:
    """The simulated seconds that a run lasts, if its requests end promptly."""
    return max((seconds for key, seconds in _ends(experiment) if "gracefulStop" not in key), default=0.0)


def _ends(experiment: "Experiment") -> Iterator[tuple[str, float]]:
    end = 0.0
    for index, phase in enumerate(experiment.phases):
        end = (end if phase.start is None else phase.start) + phase.duration
        yield f"phases.{index}.{'start' if (phase.start or 0) > phase.duration else 'duration'}", end
    for index, load in enumerate(experiment.loads):
        yield f"load.{index}.gracefulStop", load.graceful_stop or 0.0
        if load.length is None and load.requests:
            yield f"load.{index}.requests", load.start + _time_to_send(experiment, load, load.requests)
        else:
            yield f"load.{index}.duration", load.start + (load.length or 0.0)


def _time_to_send(experiment: "Experiment", load: Load, requests: int) -> float:
    """A lower bound, for a load that ends after a number of requests."""
    if not load.clients:
        return requests / load.rate if load.rate else 0.0
    called = [each for each in experiment.functions if load.function in (None, each.name)]
    call = experiment.network.client_rtt.mean + min(each.service_time.mean for each in called)
    cycles = [load.cpu.per_request.mean + min(call, load.timeout or call) + load.think_time.mean]
    if load.rate_per_client:
        cycles.append(1 / load.rate_per_client)
    if load.rate_limit:
        tenants = sum(each.count for each in called)
        cycles.append(load.clients / (experiment.rate_limits[load.rate_limit].qps * tenants))
    return (requests // load.clients - 1) * max(cycles)


def control_steps(experiment: "Experiment") -> Iterator[tuple[str, float]]:
    """How often each repeating event, HPA and ramp of clients acts in a run, counting each function."""
    length = run_length(experiment)
    for index, event in enumerate(experiment.events):
        if event.every:
            copies = sum(each.count for each in experiment.functions if event.function in (None, each.name))
            repeats = max(length - event.at, 0.0) / event.every
            yield f"events.{index}.every", repeats * (copies if event.target == "pods" else 1)
    scaled = [("proxy", experiment.proxy.hpa, 1)]
    scaled += [(f"function.{index}", each.hpa, each.count) for index, each in enumerate(experiment.functions)]
    for key, hpa, copies in scaled:
        if hpa:
            yield f"{key}.hpa.syncPeriod", copies * length / hpa.sync_period
            yield f"{key}.hpa.metricWindow", copies * length / hpa.metric_window
    for index, load in enumerate(experiment.loads):
        if load.stages and load.kind == "clients":
            levels = (load.clients or 0, *(stage.target for stage in load.stages))
            yield f"load.{index}.stages", sum(abs(after - before) for before, after in pairwise(levels))


def _sizes(experiment: "Experiment") -> Iterator[tuple[str, int, int, str]]:
    """The key to blame, a size, its limit, and what it counts."""
    functions, loads = experiment.functions, experiment.loads
    copies = sum(each.count for each in functions)
    yield "function", copies, limits.FUNCTIONS, "functions, copies included"
    pods = {each.name: each.count * _least_pods(experiment, each) for each in functions}
    pools = {each.fission.environment: each.fission.poolsize for each in functions if each.fission}
    yield "function", sum(pods.values()), limits.PODS, "pods"
    yield "function", sum(pools.values()), limits.PODS, "pods in warm pools"
    processes = sum(pods[each.name] * each.server.processes for each in functions if each.server)
    yield "function", processes, limits.PROCESSES, "server processes"
    for index, event in sorted(enumerate(experiment.events), key=lambda entry: entry[1].at):
        if event.scale == "pods":
            named = [each for each in functions if event.function in (None, each.name)]
            pods |= {each.name: each.count * (event.to or 0) for each in named}
            yield f"events.{index}.to", sum(pods.values()), limits.PODS, "pods, copies of functions included"
    yield "load", sum(map(_most_clients, loads)), limits.REQUESTS_IN_FLIGHT, "clients"
    callers = sum(load.function is None for load in loads)
    yield "load", callers * copies, limits.PAIRS, "pairs of a load and a function"
    yield (
        "proxy.replicas",
        experiment.proxy.replicas * copies,
        limits.PAIRS,
        "pairs of a replica and a function",
    )
    windows = len(experiment.phases) * len(loads) * len(functions)
    yield "phases", windows, limits.PHASE_TALLIES, "combinations of a phase, a load and a function"


def _least_pods(experiment: "Experiment", function: Function) -> int:
    """Pods that each copy of the function has whatever the load."""
    floors = [function.pods, function.hpa and function.hpa.min_replicas]
    for key in ("min_scale", "initial_scale"):
        own = getattr(function.knative, key, None)
        floors.append(getattr(experiment.knative, key, None) if own is None else own)
    if fission := function.fission:
        floors.append(fission.min_scale)
    return max(floor or 0 for floor in floors)


def _most_clients(load: Load) -> int:
    if load.kind != "clients":
        return 0
    return int(max([load.clients or 0, *(stage.target for stage in load.stages)]))
