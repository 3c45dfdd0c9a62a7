"""Whether a result outlasts the system's slow clocks.

Starting pods, panic mode, stabilization windows, idle timeouts, TIME_WAIT and leaks all outlive a short run.
Where one of them could still change the result, the load is held until it has run out: a soak.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from sim.runner.stats.checks import Check, rough_duration
from sim.runner.traffic.curves import is_open_loop, is_shaped, run_length
from sim.runner.traffic.demand import after_rollouts, demands
from sim.runner.traffic.extension import extended, held_from, last_change
from sim.runner.traffic.levels import Levels
from sim.runner.traffic.steady import rollout_s
from sim.runner.traffic.warm_start import function_scaling, replica_scaling
from sim.schema import limits
from sim.schema.events import Phase
from sim.schema.experiment import Experiment
from sim.schema.result import Finding, Point
from sim.schema.thresholds import EACH, Threshold, describe_breach, is_total

SETTLING = "settling"
"""The phase of a soak that also covers the time in which the clocks run out."""

_SHORTEST_S = 60.0
_LONGEST_S = 4 * 3600.0
_LONGEST_OF_A_PERIOD_S = 900.0
"""The busiest period of a trace starts warm, and the trace itself says that its level does not last."""
_LONGEST_BACK_OFF_S = 300.0
_MOST_REQUESTS = 10_000_000
_REQUESTS_WANTED, _REQUESTS_OF_EACH_LOAD = 100_000, 200
_PORTS_AT_RISK = 0.4
"""The part of the ports in TIME_WAIT from which a dial may slow down or fail."""


@dataclass(frozen=True)
class SlowClock:
    name: str
    seconds: float
    is_leak: bool = False
    room: float = math.inf
    """About the factor on the load from which this clock brings trouble, where that can be reckoned."""


@dataclass(frozen=True)
class Soak:
    """A run that outlasts the slowest clock."""

    experiment: Experiment
    replications: int
    clock: SlowClock
    needed_s: float | None
    """The length that the clock needs, if the run had to be shorter."""

    def labelled(self, check: Check, text: str, is_worst: bool) -> Check:
        """A check of the soak, worded for the verdict on the file. `text` is the file's threshold."""
        names = [check.owner[1]] if check.owner and f".{EACH}." in text else []
        what = check.reason or describe_breach(text, check.value, names)
        length = rough_duration(run_length(self.experiment))
        when = (
            f"once the load has lasted {length}, long enough for {self.clock.name},"
            if is_worst
            else "by then"
        )
        return replace(check, text=f"{text} once the load has lasted", reason=f"{when} {what}")


def _lasting_rates(experiment: Experiment, levels: Mapping[str, Levels], point: Point) -> dict[str, float]:
    """By load. A closed loop has the rate that it reached."""
    return {
        load.name: levels[load.name].lasting
        if is_open_loop(load)
        else point.metric(f"load.{load.name}.rps").value or 0.0
        for load in experiment.loads
        if load.name in levels and levels[load.name].lasting
    }


def killed_for_memory(point: Point) -> Finding | None:
    """The first such kill, even one in the warm-up. While a container waits to restart, all may look well."""
    kills = ("proxy-memory", "pod-memory", "sidecar-memory")
    return next((finding for finding in point.findings if finding.name in kills), None)


def slow_clocks(experiment: Experiment, levels: Mapping[str, Levels], point: Point) -> Iterator[SlowClock]:
    """The clocks that could still change the result. Pods that are where they will stay have none."""
    rates = _lasting_rates(experiment, levels, point)
    if not any(rates.get(load.name) for load in experiment.loads if load.measured):
        return
    if killed_for_memory(point):
        yield SlowClock("a container that ran out of memory to restart", _LONGEST_BACK_OFF_S)
    deployed = after_rollouts(experiment)
    asked, counts = demands(deployed, rates), {each.name: each.count for each in experiment.functions}
    rollouts = [rollout_s(experiment, event, rates) for event in experiment.events if event.deploy]
    if rollouts:
        yield SlowClock("the rollout", max(rollouts))
    for name, scaling in function_scaling(deployed, rates).items():
        rate, seconds = asked[name].rate, scaling.clock_s + max(rollouts, default=0.0)
        if rate and point.metric(f"function.{name}.pods_peak").value != counts[name] * scaling.least:
            yield SlowClock(scaling.clock, seconds)
        if rate and scaling.leaked_after:
            yield SlowClock("the leak of request slots", scaling.leaked_after / rate, is_leak=True, room=0.0)
    growth = sum(rates.values()) / (point.metric("rps").value or math.inf)
    for hop, cores, count in (
        (experiment.proxy, "proxy_cpu_cores", "proxy_replicas_peak"),
        (experiment.gateway, "ingress_cpu_cores", "ingress_replicas_mean"),
    ):
        replicas = hop and replica_scaling(hop, (point.metric(cores).value or 0.0) * growth)
        if replicas and point.metric(count).value != replicas.least:
            yield SlowClock(replicas.clock, replicas.clock_s)
    ports = experiment.proxy.ports
    if ports and not ports.reuse:
        calls = max(load.calls for load in experiment.loads)
        dials = (point.metric("dials_per_request").value or 0.0) * calls * sum(rates.values())
        sharing = 1 if experiment.proxy.spread == "first" else point.metric("proxy_replicas_mean").value or 1
        if (taken := dials / sharing * ports.time_wait / ports.count) > _PORTS_AT_RISK:
            yield SlowClock("the TIME_WAIT of closed connections", ports.time_wait, room=1 / taken)


def soak_for(
    experiment: Experiment, levels: Mapping[str, Levels], point: Point, is_a_period: bool
) -> tuple[Soak | None, list[Check]]:
    """The soak that the result needs, if any, and a failed check for a leak that is too slow to simulate."""
    clocks = list(slow_clocks(experiment, levels, point))
    if not clocks:
        return None, []
    rates = [rate for rate in _lasting_rates(experiment, levels, point).values() if rate]
    affordable = min(_LONGEST_OF_A_PERIOD_S if is_a_period else _LONGEST_S, _MOST_REQUESTS / sum(rates))
    leak = min((each for each in clocks if each.is_leak), key=lambda each: each.seconds, default=None)
    if leak and affordable < 1.5 * leak.seconds and leak.seconds < limits.SIMULATED_SECONDS:
        reason = f"after about {rough_duration(leak.seconds)}, {leak.name} leaves none to serve a request"
        return None, [Check("request slots leak away", False, math.inf, reason=reason)]
    clock = leak if leak and 1.5 * leak.seconds <= affordable else None
    clock = clock or max((each for each in clocks if not each.is_leak), key=lambda c: c.seconds, default=None)
    if clock is None:
        return None, []
    # Pods that are taken away and then missed come and go once in each period of the clock.
    watched = max(_SHORTEST_S, clock.seconds / (4 if clock.is_leak else 1))
    held, settled = held_from(experiment, levels), last_change(experiment, levels) + clock.seconds
    if settled + 2 * watched <= min(each.leaves_at for each in levels.values()):
        return None, []  # the run as written is long enough
    watched = max(watched, min(_REQUESTS_OF_EACH_LOAD / min(rates), 3 * _REQUESTS_WANTED / sum(rates), 3600))
    is_cut_short = settled + watched - held > affordable
    begin = max(held, min(settled, held + affordable / 2) if is_cut_short else settled)
    end = min(begin + watched, held + max(affordable, _SHORTEST_S))
    settling = Phase.model_construct(name=SETTLING, start=held, duration=end - held)
    update = {"thresholds": tuple(lasting_thresholds(experiment)), "phases": (settling,)}
    longer = extended(experiment, levels, (begin, end)).model_copy(update=update)
    replications = min(math.ceil(_REQUESTS_WANTED / (sum(rates) * (end - begin))), experiment.replications)
    needed_s = settled + watched if is_cut_short and not is_a_period else None
    return Soak(longer, 1 if clock.is_leak else replications, clock, needed_s), []


def lasting_thresholds(experiment: Experiment) -> Iterator[str]:
    """The thresholds that mean the same over a longer run at the lasting level."""
    spans = {(load.start, load.length) for load in experiment.loads if load.measured}
    is_constant = len(spans) == 1 and not any(is_shaped(load) or load.burst for load in experiment.loads)
    for text in experiment.thresholds:
        threshold = Threshold.parse(text)
        if threshold.scope == "phase" or threshold.bare_metric.endswith("max_ms"):
            continue
        if is_total(threshold.metric) or threshold.comparison == "==":
            is_kept = threshold.is_ceiling and not threshold.holds(1)
        else:
            is_kept = threshold.is_ceiling or (is_constant and threshold.bare_metric in ("goodput", "rps"))
        yield from [text] if is_kept else ()
