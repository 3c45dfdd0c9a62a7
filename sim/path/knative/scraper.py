"""The autoscaler's sample of a revision's pods (pkg/autoscaler/metrics/stats_scraper.go)."""

import math
from bisect import bisect_left
from typing import Final, final

from sim.engine.draws import Draws
from sim.path.pod import Pod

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
        self.pods: list[Pod] = []
        self.ready_since: list[float] = []
        """One time for each of `pods`, in rising order."""
        self.sample: list[Pod] = []
        self._counts_arrivals = counts_arrivals
        self._mature_after = mature_after
        self._uniform = uniform
        self._scale = 1.0
        self._before = 0.0

    def draw_sample(self, now: float) -> None:
        count = len(self.pods)
        if count == 0:
            return
        size = sample_size(count)
        mature = bisect_left(self.ready_since, now - self._mature_after)
        self._draw(0, mature, min(size, mature))
        self._draw(mature, count, size - len(self.sample))
        self._scale = float(count) / float(size)
        self._before = self._reading()

    def read_sample(self) -> float:
        """The estimate for all pods since `draw_sample`. It uses the sample up."""
        if len(self.sample) == 0:
            return 0.0
        estimate = (self._reading() - self._before) * self._scale
        self.sample = []
        return estimate

    def _draw(self, start: int, end: int, count: int) -> None:
        """Floyd's algorithm: one draw for each pod taken."""
        for last in range(end - count, end):
            pod = self.pods[start + self._uniform.below(last - start + 1)]
            self.sample.append(self.pods[last] if pod in self.sample else pod)

    def _reading(self) -> float:
        total = 0.0
        for pod in self.sample:
            total += float(pod.bypassed.arrivals) if self._counts_arrivals else pod.bypassed.area()
        return total
