"""The autoscaler's moving averages (pkg/autoscaler/aggregation/bucketing.go)."""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

NEVER: Final = -(1 << 40)
_LEAST_SMOOTHING: Final = 0.2
_WEIGHT_PRECISION: Final = 0.0001


@final
class Window:
    """Sums of reports in buckets of one second. Seconds never go back."""

    def __init__(self, seconds: i64, weighted: bool) -> None:
        self.seconds = seconds
        self.last: i64 = NEVER
        """The latest second with a report."""
        self._first: i64 = NEVER
        self._weighted = weighted
        self._smoothing = max(_LEAST_SMOOTHING, 1.0 - math.pow(_WEIGHT_PRECISION, 1.0 / float(seconds)))
        self._total = 0.0
        self._buckets = vec[float]()  # until there is load, which most of many tenants never see

    def record(self, second: i64, value: float) -> None:
        if second - self.last >= self.seconds:
            self._first = second
        self.extend(second)
        if value != 0.0:
            if len(self._buckets) == 0:
                self._buckets = vec[float]([0.0] * self.seconds)
            self._buckets[second % self.seconds] += value
            self._total += value

    def extend(self, second: i64) -> None:
        """The same as a report of 0 in every second from the last report to this one."""
        if len(self._buckets) > 0:
            for passed in range(max(self.last, second - self.seconds) + 1, second + 1):
                index = passed % self.seconds
                self._total -= self._buckets[index]
                self._buckets[index] = 0.0
        self.last = second

    def latest(self) -> float:
        """The sum of the latest second, once there has been load."""
        return self._buckets[self.last % self.seconds]

    def average(self, now: i64) -> float:
        if now - self.last >= self.seconds or len(self._buckets) == 0:
            return 0.0
        oldest = max(self._first, now - self.seconds + 1)
        if self._weighted:
            return self._weighted_sum(oldest, now)
        total = self._total
        for expired in range(max(self._first, self.last - self.seconds + 1), oldest):
            total -= self._buckets[expired % self.seconds]
        return float(math.floor(max(0.0, total) / float(self.last - oldest + 1) * 1e6 + 0.5)) / 1e6

    def preload(self, depth: i64) -> i64:
        """As `Task.preload`, for `record`."""
        if depth == 0 or len(self._buckets) == 0:
            return self.seconds ^ len(self._buckets)
        return i64(self.latest() > 0.0)

    def _weighted_sum(self, oldest: i64, now: i64) -> float:
        """Newest first, as in Knative: it is not rounded, so its last bit can decide a pod."""
        kept = 1.0 - self._smoothing
        weight = self._smoothing * math.pow(kept, float(now - self.last))
        total = 0.0
        for age in range(self.last - oldest + 1):
            total += self._buckets[(self.last - age) % self.seconds] * weight
            weight *= kept
        return total
