"""What limited a run, found from where requests waited and why they failed."""

from collections import defaultdict

from sim.path.clients.tally import Tally
from sim.path.core.job import StageTimes
from sim.path.core.stages import NAMES
from sim.schema.metrics import BOTTLENECKS

_IN_A_WORKER = ("service", "pod-cpu", "pod-cpu-limit", "host-cpu", "pod-down", "pod-streams")
_ON_A_CONNECTION = (
    *_IN_A_WORKER,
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
    "pod-backlog": _IN_A_WORKER,
    "pod-workers": _IN_A_WORKER,
}
_CONGESTED = 0.3
"""When holders wait for this part of their time, more slots would only move the queue inwards."""


def stage_seconds(stage_times: StageTimes) -> dict[str, float]:
    return {
        name: spent for name, spent in zip(NAMES, stage_times.seconds, strict=True) if name and spent > 1e-9
    }


def pressure(seconds: dict[str, float], sent: Tally) -> dict[str, float]:
    """Each limit's part of the requests' time, plus the part of them that it failed; largest first.

    A timeout names no limit, so it is shared out by where the time went.
    """
    total = sum(seconds.values())
    waits = {name: spent / total for name, spent in seconds.items() if name in BOTTLENECKS}
    found = defaultdict(float, waits)
    for failures in sent.failures.values():
        limit = failures.cause.limit
        blamed = {limit: 1.0} if limit else {**waits, "timeout": 1 - sum(waits.values())}
        for name, part in blamed.items():
            found[name] += part * int(failures.count) / int(sent.sent)
    _pass_inwards(found, seconds)
    return {name: found[name] for name in sorted(found, key=lambda name: -found[name]) if found[name] > 1e-9}


def _pass_inwards(found: defaultdict[str, float], seconds: dict[str, float]) -> None:
    """A queue for slots whose holders are mostly waiting themselves is the doing of what they wait for."""
    for slot, stages in _HELD_THROUGH.items():
        held = {name: seconds[name] for name in stages if name in seconds}
        inner = {name: spent for name, spent in held.items() if name in BOTTLENECKS}
        waiting = sum(inner.values())
        if waiting > _CONGESTED * sum(held.values()):
            queue = found.pop(slot, 0.0)
            for name, spent in inner.items():
                found[name] += queue * spent / waiting
