"""From a decision to a number of pods: the bounds, and the way to zero.

See pkg/reconciler/autoscaling/kpa/scaler.go.
"""

import math

from sim.platforms.knative.control.rules import Rules
from sim.schema import limits

_ACTIVATION_BUFFER = 30.0


class Scaler:
    """A revision is active once its least number of pods is ready, and inactive once it is bound for zero."""

    def __init__(self, rules: Rules, ready: int, now: float = 0.0) -> None:
        self.inactive = ready == 0 and not rules.initial_scale
        self.waits_until = math.inf
        """When the last answer of `pods_for` may change although nothing else does."""
        self._rules = rules
        self._initial = min(rules.initial_scale or 0, rules.max_scale or limits.PODS)
        self._activating = False
        self._since = now
        self.see_ready(now, ready)

    def see_rules(self, rules: Rules, now: float, ready: int) -> None:
        """The revision has become unreachable, or reachable again."""
        self._rules, self._initial = rules, 0
        self.see_ready(now, ready)

    def see_ready(self, now: float, ready: int) -> None:
        if ready >= self._initial:
            self._initial = 0
        if not self.inactive and self._activating != (ready < max(1, self._rules.min_scale, self._initial)):
            self._activating, self._since = not self._activating, now

    def pods_for(self, now: float, decided: int, current: int, ready: int, proxy_since: float) -> int:
        """`proxy_since` is when the activator was put in the path, or infinity if it is not there."""
        rules = self._rules
        self.waits_until = math.inf
        pods = min(rules.bounded(max(decided, self._initial, not rules.scales_to_zero)), limits.PODS)
        if pods > 0:
            if self.inactive:
                self.inactive, self._activating, self._since = False, False, now
                self.see_ready(now, ready)
            return pods
        if self._activating and not self.inactive:
            if self._waits(now, self._since + rules.progress_deadline + _ACTIVATION_BUFFER):
                return current
            self.inactive, self._since = True, now
            return 0
        if not self.inactive:
            if self._waits(now, self._since + rules.stable_window):
                return 1
            self.inactive, self._since = True, now
        gone_at = max(self._since + rules.retention, min(now, proxy_since) + rules.grace_period)
        return current if current and self._waits(now, gone_at) else 0

    def _waits(self, now: float, until: float) -> bool:
        if now < until:
            self.waits_until = until
        return now < until
