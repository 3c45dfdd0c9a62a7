"""Where the Knative Pod Autoscaler settles under a constant demand, and how long it takes."""

import math

from sim.platforms.knative.control.rules import Rules
from sim.platforms.scaling import SAMPLING_SLACK, Demand, Scaling, pods_to_keep_up
from sim.schema.function import Function


def kpa_scaling(rules: Rules, function: Function, demand: Demand) -> Scaling | None:
    if rules.is_fixed or rules.custom:
        return None
    wanted = (demand.rate if rules.metric == "rps" else demand.concurrency) / rules.target
    # A panic lasts one stable window, and the average takes another to forget the load that caused it.
    seconds = 2 * rules.stable_window + rules.scale_down_delay + function.start_time.mean
    clock = "the autoscaler's panic mode and stable window"
    clock += ", and scale-down-delay" if rules.scale_down_delay else ""
    pods = max(math.ceil(wanted), pods_to_keep_up(function, demand), rules.activation_scale)
    least = max(math.ceil(SAMPLING_SLACK * wanted), 1)
    if rules.scales_to_zero and not rules.min_scale and demand.can_pause_for(rules.stable_window):
        idle_s = rules.stable_window + rules.scale_down_delay + max(rules.grace_period, rules.retention)
        pods, least = pods if demand.rate * idle_s > math.log(2) else 0, 0
        seconds, clock = seconds + max(rules.grace_period, rules.retention), "the wait to scale to zero"
    pods, least, most = rules.bounded(pods), rules.bounded(least), rules.max_scale or None
    is_direct = pods > 0 and rules.headroom(pods) >= wanted * rules.target
    return Scaling(pods, least, most, "knative.max-scale", clock, seconds, bypasses_proxy=is_direct)
