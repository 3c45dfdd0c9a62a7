"""What limited a run, found from where requests waited and why they failed."""

from collections import defaultdict

from sim.control.core.world import World
from sim.path.clients.tally import Tally
from sim.path.core.job import StageTimes
from sim.path.core.stages import NAMES
from sim.schema.calls import callees_first
from sim.schema.metrics import BOTTLENECKS

_Place = tuple[str, str]
"""The function in a call to which a request is, or `_FRONT`, and its stage."""
_FRONT = ""

_IN_A_WORKER = ("service", "pod-cpu", "pod-cpu-limit", "host-cpu", "pod-down", "pod-streams")
_ON_A_CONNECTION = (
    *_IN_A_WORKER,
    "batch-fill",
    "batch-queue",
    "pod-backlog",
    "pod-workers",
    "sidecar-work",
    "sidecar-cpu",
    "sidecar-cpu-limit",
    "dial",
)
_IN_A_BREAKER = (*_ON_A_CONNECTION, "max-conns", "proxy-work", "proxy-cpu", "proxy-cpu-limit")
_IN_ADMISSION = (
    "activator-slice", "pod-concurrency", "cold-start", "cluster-pods", "proxy-down", "warm-pool",
    "concurrency-cap", "executor", "kube-client", "untap-leak",
)  # fmt: skip
_AT_THE_GATEWAY = (*_IN_A_BREAKER, *_IN_ADMISSION)
# The stages that the holder of each kind of slot passes through, outermost slot first.
_HELD_THROUGH = {
    "client-streams": (*_AT_THE_GATEWAY, "network", "ingress", "ingress-cpu", "ingress-limit"),
    "ingress-limit": _AT_THE_GATEWAY,
    "activator-slice": _IN_A_BREAKER,
    "pod-concurrency": _IN_A_BREAKER,
    "max-conns": _ON_A_CONNECTION,
    "batch-queue": _IN_A_WORKER,
    "pod-backlog": _IN_A_WORKER,
    "pod-workers": _IN_A_WORKER,
}
_CONGESTED = 0.3
"""When holders wait for this part of their time, more slots would only move the queue inwards."""


def stage_seconds(stage_times: StageTimes) -> dict[str, float]:
    return {
        name: spent for name, spent in zip(NAMES, stage_times.seconds, strict=True) if name and spent > 1e-9
    }


def pressure(world: World, sent: Tally) -> dict[str, float]:
    """Each limit's part of the requests' time, plus the part of them that it failed; largest first.

    A timeout names no limit, so it is shared out by where the time went.
    """
    sites = {_FRONT: world.site, **world.call_sites}
    seconds = {
        (callee, name): spent
        for callee, site in sites.items()
        for name, spent in stage_seconds(site.stage_times).items()
    }
    total = sum(seconds.values())
    waits = {place: spent / total for place, spent in seconds.items() if place[1] in BOTTLENECKS}
    found = defaultdict(float, waits)
    for failures in sent.failures.values():
        limit = failures.cause.limit
        blamed = {(_FRONT, limit): 1.0} if limit else {**waits, (_FRONT, "timeout"): 1 - sum(waits.values())}
        for place, part in blamed.items():
            found[place] += part * int(failures.count) / int(sent.sent)
    for function, callees in _all_callees(world):
        _pass_inwards(found, seconds, function, callees)
    limits: defaultdict[str, float] = defaultdict(float)
    for (_, name), part in found.items():
        limits[name] += part
    _blame_memory(limits, world)
    return {
        name: limits[name] for name in sorted(limits, key=lambda name: -limits[name]) if limits[name] > 1e-9
    }


def _all_callees(world: World) -> list[tuple[str, set[str]]]:
    """The front and then each called function, callers first, with all that their requests can reach."""
    direct = world.experiment.callees() if world.call_sites else {}
    reached: dict[str, set[str]] = {}
    for name in callees_first(direct):
        reached[name] = {each for callee in direct[name] for each in (callee, *reached[callee])}
    called = [(name, callees) for name, callees in reversed(reached.items()) if name in world.call_sites]
    return [(_FRONT, set(world.call_sites)), *called]


def _pass_inwards(
    found: defaultdict[_Place, float], seconds: dict[_Place, float], function: str, callees: set[str]
) -> None:
    """A queue for slots whose holders are mostly waiting themselves is the doing of what they wait for."""
    in_calls = [place for place in seconds if place[0] in callees]
    for slot, stages in _HELD_THROUGH.items():
        places = [*((function, name) for name in stages), *in_calls]
        held = {place: seconds[place] for place in places if place in seconds}
        inner = {place: spent for place, spent in held.items() if place[1] in BOTTLENECKS}
        waiting = sum(inner.values())
        if waiting > _CONGESTED * sum(held.values()):
            queue = found.pop((function, slot), 0.0)
            for place, spent in inner.items():
                found[place] += queue * spent / waiting


def _blame_memory(limits: defaultdict[str, float], world: World) -> None:
    """A caller cannot tell why a pod is down, so that is shared out by how often each cause struck."""
    counts = {name: noted.count for name, noted in world.findings.items()}
    kills = {name: counts[name] for name in ("pod-memory", "sidecar-memory") if name in counts}
    strikes = sum(kills.values()) + sum(
        counts.get(f"{action}-pods", 0) for action in ("kill", "stall", "stop")
    )
    down = limits["pod-down"]
    for name, count in kills.items():
        limits[name] += down * count / strikes
        limits["pod-down"] -= down * count / strikes
