"""The autoscaler's sample of a revision's pods (pkg/autoscaler/metrics/stats_scraper.go)."""

import math
from bisect import bisect_left
from typing import Final, final

from mypy_extensions import i64

from sim.engine.draws import Draws
from sim.engine.gauge import Gauge
from sim.path.pods.pod import Pod

_ALWAYS_SCRAPED: Final = 3
_VARIANCE_OVER_MARGIN: Final = 15.3664


def sample_size(pods: int) -> int:
    if pods <= _ALWAYS_SCRAPED:
        return pods
    return math.ceil(_VARIANCE_OVER_MARGIN * pods / (pods + _VARIANCE_OVER_MARGIN - 1.0))


@final
class Scraper:
    """Reads the requests that did not come through an activator.

    The sample is drawn before the second that it measures, so that no other pod has to be read at all.
    """

    def __init__(self, counts_arrivals: bool, mature_after: float, uniform: Draws) -> None:
        self.pod_count: i64 = 0
        self.has_sample = False
        self._counts_arrivals = counts_arrivals
        self._before = 0.0
        self._scale = 1.0
        self._uniform = uniform
        self._sample: list[Pod] = []
        self._pods: list[Pod] = []
        self._ready_since: list[float] = []
        self._mature_after = mature_after

    def set_pods(self, pods: list[Pod], ready_since: list[float]) -> None:
        """With one time for each, in rising order."""
        self._pods = pods
        self._ready_since = ready_since
        self.pod_count = len(pods)

    def draw_sample(self, now: float) -> None:
        if self.pod_count == 0:
            return
        self._choose(now)
        self.has_sample = True
        self._before = self._reading()

    def read_sample(self) -> float:
        """The estimate for all pods since `draw_sample`. It uses the sample up."""
        if not self.has_sample:
            return 0.0
        self.has_sample = False
        return (self._reading() - self._before) * self._scale

    def _choose(self, now: float) -> None:
        count = len(self._pods)
        size = sample_size(count)
        mature = bisect_left(self._ready_since, now - self._mature_after)
        self._sample = []
        self._draw(0, mature, min(size, mature))
        self._draw(mature, count, size - len(self._sample))
        self._scale = float(count) / float(size)

    def _draw(self, start: int, end: int, count: int) -> None:
        """Floyd's algorithm: one draw for each pod taken."""
        for last in range(end - count, end):
            pod = self._pods[start + self._uniform.below(last - start + 1)]
            self._sample.append(self._pods[last] if pod in self._sample else pod)

    def _reading(self) -> float:
        total = 0.0
        for pod in self._sample:
            total += self._read(pod.bypassed)
        return total

    def _read(self, gauge: Gauge) -> float:
        return float(gauge.arrivals) if self._counts_arrivals else gauge.area()
