"""Whether queues keep growing.

Near saturation, one run cannot tell a long queue from a growing one. So a doubtful load is pushed a little
harder for longer: if requests then pile up, what comes out is the most that the system can sustain.
"""

import math
from collections.abc import Sequence
from statistics import fmean

from sim.planning.trials.traffic import busiest, end_of, is_constant_rate, multiplied, work_seconds
from sim.runner import Run, estimate
from sim.schema.events import Phase
from sim.schema.experiment import Experiment
from sim.schema.metrics import BOTTLENECKS
from sim.schema.outcome import Outcome
from sim.schema.result import Estimate, Point

SPARE = 1.01
"""A queue that is busy all of the time never settles, so what can be sustained must be this much more."""

_PUSH = 1.02
_PILING_UP = 0.005
_REQUESTS_IN_A_PROBE = 40_000
_REQUESTS_IN_ALL_PROBES = 160_000
_MOST_PROBES = 8
_LONGEST_PROBE = 7200.0
_QUARTERS = ("2", "3", "4")


def _value(point: Point, metric: str) -> float:
    return point.metric(metric).value or 0.0


def _is_timeout(cause: str) -> bool:
    return cause.startswith(("timeout", "504"))


def constant_rate(experiment: Experiment) -> float:
    """The measured rate at its busiest; 0 for loads whose queues are bounded, or rise and fall with them."""
    measured = [load for load in experiment.loads if load.measured and load.burst is None]
    return busiest(measured)[0] if measured and all(map(is_constant_rate, measured)) else 0.0


def is_doubtful(point: Point, window: float) -> bool:
    """Whether requests wait a good part as long as they would at a saturated queue."""
    requests = _value(point, "requests")
    wait = sum(ms for stage, ms in point.stages_ms.items() if stage in BOTTLENECKS) / 1000
    is_waiting = requests > 0 and wait > window * min(0.0005, 0.15 / math.sqrt(requests))
    return is_waiting or _value(point, "dropped") > _PILING_UP * requests


def is_swamped(experiment: Experiment, point: Point, window: float) -> bool:
    """Whether the queue grew so plainly that no probe is needed. Stages or a trace must end in a backlog."""
    if all(load.kind in ("clients", "burst") for load in experiment.loads if load.measured):
        return False
    requests = _value(point, "requests")
    left_over = requests - _value(point, "rps") * window
    grew = left_over > max(0.03 * requests, 6 * math.sqrt(requests))
    waited = sum(part for limit, part in point.pressure.items() if limit != "timeout") > 0.5
    return grew and waited and not (point.steady and constant_rate(experiment))


def probes(experiment: Experiment, rough: bool) -> list[Run]:
    """The busiest stretch of the load, a little harder and for long enough to show a slow growth."""
    rate, start = busiest(experiment.loads)
    present = [load for load in experiment.loads if load.start <= start]
    going_on = [load for load in present if is_constant_rate(load) and end_of(load) > start]
    begin = max(start, *(load.start + load.warmup for load in going_on))
    wanted = max(_REQUESTS_IN_A_PROBE / rate, 20 * work_seconds(experiment))
    length = max(min(map(end_of, going_on)) - begin, min(wanted, _LONGEST_PROBE))
    endless = {"requests": None, "max_clients": None, "graceful_stop": 0.0}
    loads = tuple(
        load.model_copy(update={**endless, "duration": begin + length - load.start})
        if load in going_on
        else load
        for load in present
    )
    phases = tuple(
        Phase.model_construct(name=name, start=begin + length * index / 4, duration=length / 4)
        for index, name in enumerate(_QUARTERS, 1)
    )
    probe = multiplied(experiment.model_copy(update={"loads": loads, "phases": phases}), _PUSH)
    count = min(max(2, math.ceil(_REQUESTS_IN_ALL_PROBES / (rate * length))), _MOST_PROBES)
    return [Run(probe, replication) for replication in range(1 if rough else count)]


def sustained(point: Point, outcomes: Sequence[Outcome]) -> Estimate | None:
    """The rate that came out of the probes of `point`, if requests piled up in them."""
    requests = max(_value(point, "requests"), 1.0)
    timed_out = sum(count for cause, count in point.errors.items() if _is_timeout(cause)) / requests
    answered = max(1 - _value(point, "error_ratio") + timed_out, 0.01)

    def of_quarters(outcome: Outcome, metric: str) -> list[float]:
        return [outcome.scopes["phase"][name][metric] or 0.0 for name in _QUARTERS]

    def piling_up(outcome: Outcome) -> float:
        # Callers who give up hide a growing queue, so more of them count as growth.
        second, _, last = of_quarters(outcome, "in_flight_mean")
        gave_up = sum(noted.count for cause, noted in outcome.errors.items() if _is_timeout(cause))
        growth = (last - second) / max(sum(of_quarters(outcome, "requests")[1:]), 1.0)
        return growth + max(0.0, gave_up / max(outcome.metrics["requests"] or 0.0, 1.0) - timed_out)

    if fmean(map(piling_up, outcomes)) <= _PILING_UP:
        return None
    return estimate(fmean(of_quarters(outcome, "goodput")[1:]) / answered for outcome in outcomes)
