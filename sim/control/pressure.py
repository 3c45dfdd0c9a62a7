"""What limited a run, found from where requests waited and why they failed."""

from collections import defaultdict

from sim.path.job import Ledger
from sim.path.stages import NAMES
from sim.path.tally import Tally
from sim.schema.metrics import BOTTLENECKS

_INSIDE_A_WORKER = ("pod-cpu", "pod-cpu-limit", "host-cpu", "pod-down")
_INSIDE_A_POD = (*_INSIDE_A_WORKER, "pod-workers", "sidecar-cpu", "sidecar-cpu-limit")
_INSIDE_A_SLOT = (*_INSIDE_A_POD, "max-conns", "dial")
# What the holder of each kind of slot can itself be waiting for, outermost first.
_NESTED_WAITS = {
    "activator-slice": _INSIDE_A_SLOT,
    "pod-concurrency": _INSIDE_A_SLOT,
    "max-conns": (*_INSIDE_A_POD, "dial"),
    "pod-workers": _INSIDE_A_WORKER,
}
_CONGESTED = 0.3
"""When holders wait for this part of their time, more slots would only move the queue inwards."""


def stage_seconds(ledger: Ledger) -> dict[str, float]:
    return {name: spent for name, spent in zip(NAMES, ledger.seconds, strict=True) if name and spent > 1e-9}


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
    working = seconds.get("service", 0.0) + seconds.get("sidecar-work", 0.0)
    for slot, inside in _NESTED_WAITS.items():
        inner = {name: seconds[name] for name in inside if name in seconds}
        waiting = sum(inner.values())
        if waiting > _CONGESTED * (waiting + working):
            queue = found.pop(slot, 0.0)
            for name, spent in inner.items():
                found[name] += queue * spent / waiting
