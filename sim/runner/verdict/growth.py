"""Whether a queue keeps growing, for each load and function.

Near saturation, one run cannot tell a long queue from a growing one. So a load whose requests wait is held
at its lasting level, a little harder and for longer: a probe. The queue is stable if the system then serves
clearly more than that level. A queue that is busy all of the time never settles, so it fails.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

import numpy

from sim.runner.stats.checks import Check
from sim.runner.traffic.curves import Array, is_open_loop
from sim.runner.traffic.demand import Work, after_rollouts, has_calls, longest_work_s
from sim.runner.traffic.extension import extended, held_from, last_change
from sim.runner.traffic.levels import Levels
from sim.runner.traffic.warm_start import function_scaling
from sim.runner.verdict.lost_work import MOST_LOST, expects_losses
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.metrics import BOTTLENECKS
from sim.schema.outcome import Flow, Outcome

GROWING = "queues keep growing"

SHORT_PROBE, LONG_PROBE = 40_000, 200_000
"""Requests in a probe. The long one, needed only near saturation, tells 98% busy from 100% by three sigma."""

_PUSH = 0.02
_PLAINLY_STABLE, _PLAINLY_GROWING = 0.0015, 0.04
"""The parts of a short probe's arrivals that, left unserved, settle the question."""
_LONGEST_PROBE_S = 50_000.0
_SERVICE_TIMES_IN_A_PROBE = 50
_FEWEST_WAITING = 0.5
_STANDS_OUT = 1.5


@dataclass(frozen=True)
class Queue:
    """The requests of one load to one function; with neither named, all requests."""

    load: str | None = None
    function: str | None = None
    is_shared: bool = field(default=False, compare=False)
    """Whether its requests wait about as long as all others, which points to a limit that they share."""

    def counts(self, outcome: Outcome, name: str) -> Array:
        """One of a `Flow`'s lists, summed over the flows of this queue."""
        rows = [getattr(flow, name) for flow in self.flows(outcome)]
        samples = min(map(len, rows), default=0)
        return sum((numpy.array(row[:samples]) for row in rows), numpy.zeros(samples))

    def flows(self, outcome: Outcome) -> list[Flow]:
        return [flow for flow in outcome.flows if self in (Queue(), Queue(flow.load, flow.function))]


@dataclass(frozen=True)
class Growth:
    """What a probe showed of a queue that it saturated."""

    queue: Queue
    offered: float
    """The lasting level, in requests a second."""
    served: float
    """What the system served of it when it was pushed."""
    room: float
    """The factor on the load up to which the queue is stable. Below 1 it keeps growing."""

    def check(self, experiment: Experiment, room: float) -> Check:
        load, function = self.queue.load, self.queue.function
        names = [f"function {function}"] if function and len(experiment.functions) > 1 else []
        callers = [each for each in experiment.loads if each.function in (None, function)]
        names += [f"load {load}"] if load and len(callers) > 1 else []
        where = f" ({', '.join(names)})" if names else ""
        offered, served = (
            f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}" for rate in (self.offered, self.served)
        )
        reason = f"{GROWING}{where}: {offered} requests a second arrive, and about {served} can be served"
        reason += ", which leaves no time to catch up" if self.served > 0.99 * self.offered else ""
        reason = reason if self.offered else GROWING + where
        owner = ("function", function) if function else None
        return Check(GROWING + where, room >= 1, 1 / room - 1 if room else math.inf, None, owner, reason)


def long_queues(
    experiment: Experiment, levels: Mapping[str, Levels], outcomes: Sequence[Outcome]
) -> list[Queue]:
    """The queues in which so many requests wait that they may be saturated."""
    if not any(ms for each in outcomes for stage, ms in each.stages_ms.items() if stage in BOTTLENECKS):
        return []
    work, loads = Work(after_rollouts(experiment)), {load.name: load for load in experiment.loads}
    waiting: dict[Queue, float] = defaultdict(float)
    arrivals: dict[Queue, float] = defaultdict(float)
    for outcome in outcomes:
        flows = [flow for flow in outcome.flows if flow.load in levels and levels[flow.load].lasting]
        for flow in flows:
            work_s = work.request_s(loads[flow.load], flow.function)
            queued, arrived = _waiting(flow, levels[flow.load], work_s)
            for queue in (Queue(flow.load, flow.function), Queue())[: len(flows)]:
                waiting[queue] += queued / len(outcomes)
                arrivals[queue] += arrived / len(outcomes)
    # After n arrivals a saturated queue holds about the square root of n; with even ones, its shortfall.
    found = [
        queue
        for queue, count in arrivals.items()
        if waiting[queue] > max(_FEWEST_WAITING, min(0.1 * math.sqrt(count), 0.0005 * count))
    ]
    if Queue() not in found:
        return found
    usual = _STANDS_OUT * waiting[Queue()] / arrivals[Queue()]
    return [replace(each, is_shared=waiting[each] <= usual * arrivals[each]) for each in found]


def _waiting(flow: Flow, levels: Levels, work_s: float) -> tuple[float, float]:
    """How many requests waited just before the load left its lasting level, and how many had arrived."""
    last = int(numpy.searchsorted(flow.times_s, levels.leaves_at, side="right"))
    if last < 2:
        return 0.0, 0.0
    in_service = numpy.diff(flow.arrived[:last]) / numpy.diff(flow.times_s[:last]) * work_s
    queued = numpy.array(flow.in_flight[1:last]) - in_service
    at_the_end = queued[-1] - 2 * math.sqrt(in_service[-1] + 1)
    return float(max(queued[-8:].mean(), at_the_end)), flow.arrived[last - 1] - flow.arrived[0]


@dataclass(frozen=True)
class Probe:
    """One run that tests some queues."""

    experiment: Experiment
    queues: Sequence[Queue]
    push: float
    is_final: bool
    may_convict: bool
    """False if more pods may yet come, so that a shortfall proves nothing."""


def probes(
    experiment: Experiment,
    levels: Mapping[str, Levels],
    outcomes: Sequence[Outcome],
    queues: Sequence[Queue],
    requests: int,
) -> Iterator[Probe]:
    """A function's own queue is probed without the other functions' loads, which would take all the time."""
    by_loads: dict[tuple[str, ...], list[Queue]] = defaultdict(list)
    for queue in queues:
        function = None if queue.is_shared or has_calls(experiment) else queue.function
        callers = [load for load in experiment.loads if function in (None, load.function or function)]
        by_loads[tuple(load.name for load in callers)].append(queue)
    open_loops = {load.name for load in experiment.loads if is_open_loop(load) and load.name in levels}
    for names, tested in by_loads.items():
        rates = {name: levels[name].lasting for name in names if name in open_loops}
        rate, work = sum(rates.values()), longest_work_s(experiment)
        length = max(min(requests / rate, _LONGEST_PROBE_S), _SERVICE_TIMES_IN_A_PROBE * work)
        push = max(_PUSH, 4 / math.sqrt(rate * length))
        # A queue that is stable without more pods needs no wait for them, so only the long probe waits.
        scaling_s = _scaling_s(experiment, rates, outcomes)
        is_final = requests == LONG_PROBE or (rate * length < 0.99 * requests and not scaling_s)
        settled = last_change(experiment, levels) + (scaling_s if is_final else 0.0)
        begin = max(held_from(experiment, levels), settled) + length / 20
        longer = extended(experiment, levels, (begin, begin + length), push=1 + push, only=names)
        loads = tuple(load.model_copy(update={"graceful_stop": 0.0}) for load in longer.loads)
        probe = longer.model_copy(update={"loads": loads, "thresholds": ()})
        yield Probe(probe, tested, push, is_final, may_convict=is_final or not scaling_s)


def _scaling_s(experiment: Experiment, rates: dict[str, float], outcomes: Sequence[Outcome]) -> float:
    """How long more pods or replicas may take to come; 0 if none can."""
    counts = {function.name: function.count for function in experiment.functions}
    clocks = [
        scaling.clock_s
        for name, scaling in function_scaling(after_rollouts(experiment), rates).items()
        if fmean(each.scopes["function"][name]["pods_final"] or 0 for each in outcomes)
        < counts[name] * (scaling.most or math.inf)
    ]
    hpa = experiment.proxy.hpa
    if hpa and any(stage.startswith("proxy-cpu") for stage in list(outcomes[0].pressure)[:2]):
        clocks.append(4 * (hpa.sync_period + hpa.metric_window) + experiment.proxy.start_time.mean)
    return max(clocks, default=0.0)


def read_probe(
    experiment: Experiment, before: Sequence[Outcome], probe: Probe, outcome: Outcome | InputError
) -> tuple[list[Growth], list[Queue]]:
    """The queues that the probe saturated, and those that need the long probe. `before` ran as written."""
    if isinstance(outcome, InputError):  # more requests piled up than can be simulated
        return [Growth(queue, 0.0, 0.0, 0.0) for queue in probe.queues], []
    found, undecided = [], []
    for queue in probe.queues:
        arrived = queue.counts(outcome, "arrived")
        if len(arrived) < 2 or not (count := arrived[-1] - arrived[0]):
            continue
        shortfall = _shortfall(experiment, before, queue, outcome) / count
        # A queue that has few of the probe's requests is judged more leniently, since chance weighs more.
        margin = max(probe.push / 2, 2 / math.sqrt(count))
        if shortfall < _PLAINLY_STABLE:
            continue
        if not probe.may_convict or (not probe.is_final and shortfall < max(_PLAINLY_GROWING, 2 * margin)):
            undecided.append(queue)
            continue
        times = queue.flows(outcome)[0].times_s
        pushed = float(count) / (times[-1] - times[0])
        room = max(0.0, 1 - shortfall) / (1 - margin)
        found.append(Growth(queue, pushed / (1 + probe.push), pushed * max(0.0, 1 - shortfall), room))
    return found, undecided


def _shortfall(experiment: Experiment, before: Sequence[Outcome], queue: Queue, outcome: Outcome) -> float:
    """Requests that piled up in a probe, and those that a full queue or a timeout lost in their place."""
    arrived, lost, in_flight = (queue.counts(outcome, name) for name in ("arrived", "lost", "in_flight"))
    late = [[_late(queue.counts(each, name)) for each in before] for name in ("lost", "arrived")]
    lost_as_written = sum(late[0]) / max(sum(late[1]), 1.0)
    piled_up = float(in_flight[-1] - in_flight[0])
    if lost_as_written > MOST_LOST:
        loads = [load for load in experiment.loads if queue.load in (None, load.name)]
        if any(
            expects_losses(experiment.thresholds, load, queue.function or load.function) for load in loads
        ):
            return piled_up
        lost_as_written = MOST_LOST
    return piled_up + max(0.0, float(lost[-1] - lost[0] - lost_as_written * (arrived[-1] - arrived[0])))


def _late(counts: Array) -> float:
    """The rise of a running count over the last quarter of the run."""
    return float(counts[-1] - counts[-1 - len(counts) // 4]) if len(counts) else 0.0
