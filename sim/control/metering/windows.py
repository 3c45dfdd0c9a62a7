"""Sliding windows over a run, for thresholds such as `window.1m.p99_ms < 500`.

A window moves by a sixth of its length, so that a spike is judged alike wherever in the run it falls.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from sim.control.core.environment import Environment, Steps
from sim.control.metering.meter import Meter
from sim.schema.outcome import Metrics, WindowValue
from sim.schema.thresholds import is_better_when_higher, split_metric, window_metrics
from sim.schema.units import parse_duration

_STEPS = 6
_WORST_KEPT = 5


class SlidingWindows:
    def __init__(self, env: Environment, meter: Meter, thresholds: Sequence[str], begin: float) -> None:
        self._paths: dict[float, list[str]] = defaultdict(list)
        for path in window_metrics(thresholds):
            self._paths[parse_duration(split_metric(path)[1])].append(path)
        self._edges: dict[float, list[float]] = {length: [] for length in self._paths}
        for length in self._paths:
            env.process(self._cut_at_each_step(env, meter, length, begin))

    def _cut_at_each_step(self, env: Environment, meter: Meter, length: float, begin: float) -> Steps:
        for step in count():
            yield env.at(begin + step * length / _STEPS)
            meter.cut(read_usage=False)
            self._edges[length].append(env.now)

    def worst(
        self, begin: float, end: float, metrics_of: Callable[[tuple[float, float]], Metrics]
    ) -> dict[str, list[WindowValue]]:
        """For each metric, its worst few windows that do not overlap, the worst first."""
        found = {}
        for length, paths in self._paths.items():
            measured = [(window, metrics_of(window)) for window in self._windows(length, begin, end)]
            for path in paths:
                metric = split_metric(path)[2]
                values = [
                    WindowValue(*window, value)
                    for window, metrics in measured
                    if (value := metrics.get(metric)) is not None
                ]
                found[path] = worst_windows(path, values)
        return found

    def _windows(self, length: float, begin: float, end: float) -> Iterator[tuple[float, float]]:
        """The last window reaches to the end. A run that is shorter than a window is one window."""
        edges = [edge for edge in self._edges[length] if edge <= end]
        yield from zip(edges, edges[_STEPS:-1], strict=False)
        yield edges[-1 - _STEPS] if len(edges) > _STEPS else begin, end


def worst_windows(path: str, values: Sequence[WindowValue]) -> list[WindowValue]:
    """The worst few of the windows that do not overlap, the worst first."""
    kept: list[WindowValue] = []
    sign = 1 if is_better_when_higher(path) else -1
    for window in sorted(values, key=lambda each: sign * each.value):
        if all(window.end_s <= other.start_s or other.end_s <= window.start_s for other in kept):
            kept.append(window)
        if len(kept) == _WORST_KEPT:
            break
    return kept
