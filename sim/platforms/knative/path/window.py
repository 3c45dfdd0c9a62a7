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
    """Sums of reports in buckets of one second. Seconds never go back.

    The panic window is the last `short_seconds` of the same buckets.
    """

    def __init__(self, seconds: i64, weighted: bool, short_seconds: i64 = 1) -> None:
        self.seconds = seconds
        self.last: i64 = NEVER
        """The latest second with a report."""
        self._first: i64 = NEVER
        self._short_seconds = short_seconds
        self._short_first: i64 = NEVER
        self._total = 0.0
        self._buckets = vec[float]()  # until there is load, which most of many tenants never see
        self._weighted = weighted

    def record(self, second: i64, value: float) -> None:
        if second - self.last >= self.seconds:
            self._first = second
        if second - self.last >= self._short_seconds:
            self._short_first = second
        self.extend(second)
        if value != 0.0:
            if len(self._buckets) == 0:
                self._buckets = vec[float]([0.0] * self.seconds)
            self._buckets[second % self.seconds] += value
            self._total += value

    def extend(self, second: i64) -> None:
        """The same as a report of 0 in every second from the last report to this one."""
        if len(self._buckets) > 0:
            passed = min(second - self.last, self.seconds)
            index = (second - passed) % self.seconds
            for _ in range(passed):
                index += 1
                if index == self.seconds:
                    index = 0
                self._total -= self._buckets[index]
                self._buckets[index] = 0.0
        self.last = second

    def latest(self) -> float:
        """The sum of the latest second, once there has been load."""
        return self._buckets[self.last % self.seconds]

    def average(self, now: i64) -> float:
        return self._average(self.seconds, self._first, now)

    def short_average(self, now: i64) -> float:
        return self._average(self._short_seconds, self._short_first, now)

    def _average(self, seconds: i64, first: i64, now: i64) -> float:
        if now - self.last >= seconds or len(self._buckets) == 0:
            return 0.0
        oldest = max(first, now - seconds + 1)
        if self._weighted:
            return self._weighted_sum(seconds, oldest, now)
        total = self._sum_from(oldest) if seconds < self.seconds else self._total_from(oldest)
        return float(math.floor(max(0.0, total) / float(self.last - oldest + 1) * 1e6 + 0.5)) / 1e6

    def _sum_from(self, oldest: i64) -> float:
        total = 0.0
        for second in range(oldest, self.last + 1):
            total += self._buckets[second % self.seconds]
        return total

    def _total_from(self, oldest: i64) -> float:
        """As `_sum_from`, but quick where few buckets have expired."""
        total = self._total
        for expired in range(max(self._first, self.last - self.seconds + 1), oldest):
            total -= self._buckets[expired % self.seconds]
        return total

    def _weighted_sum(self, seconds: i64, oldest: i64, now: i64) -> float:
        """Newest first, as in Knative: it is not rounded, so its last bit can decide a pod."""
        smoothing = max(_LEAST_SMOOTHING, 1.0 - math.pow(_WEIGHT_PRECISION, 1.0 / float(seconds)))
        kept = 1.0 - smoothing
        weight = smoothing * math.pow(kept, float(now - self.last))
        total = 0.0
        for age in range(self.last - oldest + 1):
            total += self._buckets[(self.last - age) % self.seconds] * weight
            weight *= kept
        return total
