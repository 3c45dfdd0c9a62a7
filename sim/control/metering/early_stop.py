"""Ends a run as soon as it is certain to breach a threshold. A search then spends little on overload."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.control.core.environment import Environment, Steps
from sim.control.drivers.loads import RunningLoad
from sim.control.drivers.shapes import end_of
from sim.path.clients.tally import Tally
from sim.schema.metrics import PERCENTILES

STOPPING_METRICS = (*PERCENTILES, "mean_ms", "error_ratio")

_LOOKS = 50
_BUCKET_WIDTH = 1.01


@dataclass(frozen=True)
class StopRule:
    ceilings: tuple[tuple[str, float], ...]
    """Metrics of the whole run, from `STOPPING_METRICS`, each with the value past which the run may stop."""
    most_requests: float
    """More than the whole run can send after its warm-up."""


def until_breached(env: Environment, loads: Sequence[RunningLoad], rule: StopRule) -> Steps:
    """Ends once a ceiling is passed however well every later request fares, and otherwise never."""
    measured = [load for load in loads if load.settings.measured]
    begin, end = min(load.begin for load in measured), max(end_of(load.settings) for load in measured)
    for look in range(1, _LOOKS):
        yield env.at(begin + (end - begin) * look / _LOOKS)
        counted = [load for load in measured if load.begin < env.now]
        tallies = [account.tally for load in counted for account in load.accounts.values()]
        if any(_is_passed(tallies, *ceiling, rule.most_requests) for ceiling in rule.ceilings):
            return
    yield env.event()


def _is_passed(tallies: Sequence[Tally], metric: str, ceiling: float, requests: float) -> bool:
    failed = [histogram for tally in tallies for histogram in (tally.rejected, tally.unanswered)]
    if metric == "error_ratio":
        return sum(int(histogram.count) for histogram in failed) > ceiling * requests
    ended, seconds = [*failed, *(tally.ok for tally in tallies)], ceiling / 1000
    if metric == "mean_ms":
        return sum(histogram.total() for histogram in ended) > seconds * requests
    slow = sum(
        count
        for histogram in ended
        if histogram.longest > seconds
        for latency, count in zip(*histogram.buckets(), strict=True)
        if latency > _BUCKET_WIDTH * seconds
    )
    return slow > (1 - PERCENTILES[metric]) * requests
