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
        self._buckets = vec[float]()  # until there is load, which most of many tenants never see

    def record(self, second: i64, value: float) -> None:
        if second - self.last >= self.seconds:
            self._first = second
        self.extend(second)
        if value != 0.0:
            if len(self._buckets) == 0:
                self._buckets = vec[float]([0.0] * self.seconds)
            self._buckets[second % self.seconds] += value

    def extend(self, second: i64) -> None:
        """The same as a report of 0 in every second up to this one."""
        if self._first == NEVER:
            self._first = 1
        if len(self._buckets) > 0:
            for passed in range(max(self.last, second - self.seconds) + 1, second + 1):
                self._buckets[passed % self.seconds] = 0.0
        self.last = second

    def average(self, now: i64) -> float:
        if now - self.last >= self.seconds or len(self._buckets) == 0:
            return 0.0
        oldest = max(self._first, now - self.seconds + 1)
        total = 0.0
        index = oldest % self.seconds
        kept = 1.0 - self._smoothing if self._weighted else 1.0
        for _ in range(oldest, self.last + 1):
            total = total * kept + self._buckets[index]
            index = index + 1 if index + 1 < self.seconds else 0
        if self._weighted:
            return total * self._smoothing * math.pow(kept, float(now - self.last))
        return float(math.floor(total / float(self.last - oldest + 1) * 1e6 + 0.5)) / 1e6
