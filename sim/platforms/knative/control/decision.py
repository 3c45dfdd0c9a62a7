"""One decision of the Knative Pod Autoscaler, as a pure function (pkg/autoscaler/scaling/autoscaler.go)."""

import math
from typing import NamedTuple

from sim.platforms.knative.control.rules import Rules

TICK = 2


class Decision(NamedTuple):
    """What was decided, and all that the next decision needs to know of it."""

    desired: int
    """Before min-scale, max-scale and the waits for scaling to zero."""
    excess_burst_capacity: int
    panic_time: float | None
    """When the panic threshold was last reached; None outside panic."""
    panic_peak: int
    delayed: tuple[tuple[int, int], ...] = ()
    """Ticks and their decisions that the scale-down delay may yet bring back, highest first."""


def excess_burst_capacity(rules: Rules, ready: int, panic_average: float) -> int:
    if rules.burst_capacity <= 0:
        return int(rules.burst_capacity)
    return math.floor(rules.headroom(ready) - panic_average)


def at_creation(rules: Rules, now: float, ready: int) -> Decision:
    """With several pods it starts in panic, so as not to scale down before it has a window of data."""
    return Decision(ready, excess_burst_capacity(rules, ready, 0.0), now if ready > 1 else None, ready)


def decide(
    rules: Rules, last: Decision, now: float, ready: int, stable_average: float, panic_average: float
) -> Decision:
    pods = max(1, ready)
    panic_pods = math.ceil(panic_average / rules.target)
    desired = _within_rates(rules, pods, math.ceil(stable_average / rules.target))

    panic_time, peak = last.panic_time, last.panic_peak
    if panic_pods / pods >= rules.panic_threshold:
        panic_time = now
    elif panic_time is not None and now - panic_time > rules.stable_window:
        panic_time, peak = None, 0
    if panic_time is not None:
        desired = peak = max(peak, desired, _within_rates(rules, pods, panic_pods))

    delayed = last.delayed
    if rules.scale_down_delay:
        tick = int(now) // TICK
        oldest = tick - math.ceil(rules.scale_down_delay / TICK) + 1
        delayed = (*[(at, held) for at, held in delayed if at >= oldest and held > desired], (tick, desired))
        desired = delayed[0][1]
    return Decision(desired, excess_burst_capacity(rules, ready, panic_average), panic_time, peak, delayed)


def _within_rates(rules: Rules, pods: int, wanted: int) -> int:
    allowed = min(max(wanted, math.floor(pods / rules.down_rate)), math.ceil(pods * rules.up_rate))
    return max(allowed, rules.activation_scale) if wanted > 0 else allowed
