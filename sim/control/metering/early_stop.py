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
    counts_waiting: bool = False
    """Whether to stop sending once requests in flight have waited past a ceiling. Rates then mean nothing."""


class Watch:
    """Holds one run to a rule."""

    def __init__(self, env: Environment, loads: Sequence[RunningLoad], rule: StopRule) -> None:
        self._env, self._rule = env, rule
        self._loads = [load for load in loads if load.settings.measured]
        self._sent: list[tuple[float, dict[Tally, int]]] = []
        """What each tally had sent at each look."""
        self.has_cut_the_load = False

    def until_breached(self) -> Steps:
        """Ends once a ceiling is passed however well every later request fares, and otherwise never."""
        env, rule = self._env, self._rule
        begin = min(load.begin for load in self._loads)
        end = max(end_of(load.settings) for load in self._loads)
        for look in range(1, _LOOKS):
            yield env.at(begin + (end - begin) * look / _LOOKS)
            counted = [load for load in self._loads if load.begin < env.now]
            tallies = [account.tally for load in counted for account in load.accounts.values()]
            if any(_is_passed(tallies, *ceiling, rule.most_requests) for ceiling in rule.ceilings):
                return
            if rule.counts_waiting and any(self._will_pass(tallies, *each) for each in rule.ceilings):
                # Those in flight are left to end, so that the outcome shows the breach.
                self.has_cut_the_load = True
                for load in counted:
                    load.generator.stop_sending()
            self._sent.append((env.now, {tally: int(tally.sent) for tally in tallies}))
        yield env.event()

    def _will_pass(self, tallies: Sequence[Tally], metric: str, ceiling: float) -> bool:
        """Of the requests sent longer ago than the ceiling, at least as many are late as have not ended."""
        if metric not in PERCENTILES:
            return False
        long_ago = self._env.now - _BUCKET_WIDTH * ceiling / 1000
        sent = next((sent for time, sent in reversed(self._sent) if time < long_ago), {})
        late = sum(
            max(0, sent.get(each, 0) - int(each.ok.count + each.rejected.count + each.unanswered.count))
            for each in tallies
        )
        return late > (1 - PERCENTILES[metric]) * self._rule.most_requests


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
