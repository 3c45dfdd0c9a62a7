"""A rough guess at how long a run takes, to schedule runs and to warn of long ones."""

from itertools import pairwise

from sim import compiled
from sim.schema.experiment import Experiment
from sim.schema.load import Load
from sim.schema.sizes import control_steps, run_length

_REQUESTS_PER_SECOND = {"compiled": 700_000, "interpreted": 20_000}
_SECONDS_TO_SET_UP = 0.003
_SECONDS_PER_SIMULATED_SECOND = 5e-5
_SECONDS_PER_CONTROL_STEP = 2e-5
_CYCLE_IF_UNKNOWN = 1e-3


def expected_seconds(experiment: Experiment) -> float:
    """CPU time of one replication on a common core, within a factor of a few."""
    requests = sum(expected_requests(experiment, load) * load.calls for load in experiment.loads)
    return (
        _SECONDS_TO_SET_UP
        + run_length(experiment) * _SECONDS_PER_SIMULATED_SECOND
        + sum(steps for _, steps in control_steps(experiment)) * _SECONDS_PER_CONTROL_STEP
        + requests / _REQUESTS_PER_SECOND[compiled.engine_name()]
    )


def expected_requests(experiment: Experiment, load: Load) -> float:
    if load.burst is not None:
        return load.burst
    length = load.length
    if not length:
        return load.requests or 0
    if load.trace:
        steps = pairwise((*load.trace.points, (load.trace.length, 0)))
        area = sum(rate * (min(end, length) - start) for (start, rate), (end, _) in steps if start < length)
        requests = area * load.trace.scale
    elif load.rate is not None:
        requests = _mean_level(load, load.rate) * length
    else:
        requests = _closed_loop_rate(experiment, load) * length
    return min(requests, load.requests or requests)


def _mean_level(load: Load, start: float) -> float:
    levels = pairwise((start, *(stage.target for stage in load.stages)))
    area = sum(stage.duration * (a + b) / 2 for stage, (a, b) in zip(load.stages, levels, strict=True))
    length = sum(stage.duration for stage in load.stages)
    return area / length if length else start


def _closed_loop_rate(experiment: Experiment, load: Load) -> float:
    """A closed loop's throughput: the lowest bound from its cycle time, the proxy, the pods and any cap."""
    network, proxy = experiment.network, experiment.proxy
    function = next(each for each in experiment.functions if load.function in (None, each.name))
    clients = _mean_level(load, 1 if load.clients is None else load.clients)
    service = function.service_time.mean + function.overhead.mean + function.cpu.per_request.mean
    service += function.stream_seconds
    proxy_cpu = proxy.cpu.per_request.mean
    call = network.client_rtt.mean + network.pod_rtt.mean + proxy_cpu + service
    bounds = [clients / (call * load.calls + load.think_time.mean or _CYCLE_IF_UNKNOWN)]
    if proxy_cpu:
        bounds.append(proxy.replicas * proxy.cpu.cores / proxy_cpu)
    if service and function.workers and function.pods and function.queue is None:
        bounds.append(function.count * function.pods * function.workers / service)
    if load.timeout:  # a client that gives up sends again, however slow the system is
        bounds = [max(min(bounds), clients / (load.timeout + load.think_time.mean))]
    if load.rate_per_client:
        bounds.append(clients * load.rate_per_client)
    if load.rate_limit:
        tenants = sum(each.count for each in experiment.functions)
        bounds.append(experiment.rate_limits[load.rate_limit].qps * tenants)
    return min(bounds)
