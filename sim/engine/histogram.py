"""Durations in buckets 0.9% wide, so that memory does not grow with their number."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

_BUCKETS_PER_E: Final = 112.0
_SHORTEST: Final = 1e-9
_MARGIN: Final = 32


@final
class Histogram:
    """A logarithmic histogram. Buckets keep sums, so the mean and percentiles of equal values are exact."""

    def __init__(self) -> None:
        self.count: i64 = 0
        self.longest = 0.0
        self._first: i64 = 0
        self._counts = vec[i64]()
        self._sums = vec[float]()

    def add(self, duration: float) -> None:
        if duration > self.longest:
            self.longest = duration
        bucket: i64 = int(math.log(duration * 1e9) * _BUCKETS_PER_E) if duration > _SHORTEST else 0
        self._add(bucket, 1, duration)

    def merge(self, other: Histogram) -> None:
        self.longest = max(self.longest, other.longest)
        for index in range(len(other._counts)):
            if other._counts[index] > 0:
                self._add(other._first + index, other._counts[index], other._sums[index])

    def without(self, part: Histogram) -> Histogram:
        """A copy less the durations of `part`, all of which it holds. `longest` stays as an upper bound."""
        rest = Histogram()
        rest.longest = self.longest
        for index in range(len(self._counts)):
            count = self._counts[index]
            total = self._sums[index]
            own = self._first + index - part._first
            if 0 <= own < len(part._counts):
                count -= part._counts[own]
                total -= part._sums[own]
            if count > 0:
                rest._add(self._first + index, count, total)
        return rest

    def total(self) -> float:
        total = 0.0
        for part in self._sums:
            total += part
        return total

    def percentile(self, share: float) -> float:
        """The nearest-rank percentile, for a `share` from 0 to 1; 0 if the histogram is empty."""
        rank: i64 = max(1, math.ceil(share * float(self.count) - 1e-9))
        for index in range(len(self._counts)):
            rank -= self._counts[index]
            if rank <= 0:
                return min(self.longest, self._sums[index] / float(self._counts[index]))
        return 0.0

    def buckets(self) -> tuple[list[float], list[int]]:
        """The mean and the count of each occupied bucket, shortest first."""
        means: list[float] = []
        counts: list[int] = []
        for index in range(len(self._counts)):
            if self._counts[index] > 0:
                means.append(self._sums[index] / float(self._counts[index]))
                counts.append(self._counts[index])
        return means, counts

    def _add(self, bucket: i64, count: i64, total: float) -> None:
        if bucket < self._first or bucket >= self._first + len(self._counts):
            self._widen(bucket)
        index = bucket - self._first
        self._counts[index] += count
        self._sums[index] += total
        self.count += count

    def _widen(self, bucket: i64) -> None:
        size = len(self._counts)
        if size == 0:
            self._first = bucket
        first = min(self._first, bucket - _MARGIN)
        wider = max(self._first + size, bucket + _MARGIN) - first
        counts = vec[i64]([0] * wider)
        sums = vec[float]([0.0] * wider)
        for index in range(size):
            counts[self._first - first + index] = self._counts[index]
            sums[self._first - first + index] = self._sums[index]
        self._first = first
        self._counts = counts
        self._sums = sums
