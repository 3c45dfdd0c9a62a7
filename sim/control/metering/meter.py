"""Cuts a run into stretches at every warm-up, end of a load and edge of a phase, and keeps their counts.

Any window that results speak of is a row of whole stretches.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sim.control.drivers.loads import RunningLoad
from sim.control.metering.sampler import Usage
from sim.control.platform import Platform
from sim.engine.gauge import Gauge
from sim.path.clients.tally import Tally


@dataclass(frozen=True)
class Stretch:
    start: float
    end: float
    tallies: dict[tuple[str, str], Tally]
    """By load and function."""
    counts: dict[str, float]
    peaks: dict[str, float]
    levels: dict[str, float]
    """At its end."""


@dataclass(frozen=True)
class Span:
    """The system's side of several stretches in a row."""

    seconds: float
    counts: Counter[str]
    peaks: Counter[str]
    levels: Counter[str]


class Meter:
    """A function's own pod counts go by names such as `pods_peak/api`."""

    def __init__(self, platform: Platform, loads: Sequence[RunningLoad], usage: Usage) -> None:
        self.stretches: list[Stretch] = []
        self._platform = platform
        self._loads = loads
        self._usage = usage
        self._start = 0.0
        self._before = self._counters()

    def cut(self, last: bool = False) -> None:
        now = self._platform.world.env.now
        if now == self._start and not last:
            return
        self._usage.read()
        tallies = {}
        for load in self._loads:
            for function, account in load.accounts.items():
                tallies[load.settings.name, function], account.tally = account.tally, Tally()
        counters = self._counters()
        counts = {name: total - self._before.get(name, 0.0) for name, total in counters.items()}
        self.stretches.append(Stretch(self._start, now, tallies, counts, self._take_peaks(), self._levels()))
        self._start, self._before = now, counters

    def between(self, start: float, end: float) -> list[Stretch]:
        return [stretch for stretch in self.stretches if start <= stretch.start < end]

    def span(self, start: float, end: float) -> Span:
        span = Span(max(0.0, end - start), Counter(), Counter(), Counter())
        for stretch in self.between(start, end):
            span.counts.update(stretch.counts)
            dict.update(
                span.peaks, {name: max(peak, span.peaks[name]) for name, peak in stretch.peaks.items()}
            )
            dict.update(span.levels, stretch.levels)
        return span

    def _counters(self) -> dict[str, float]:
        platform = self._platform
        world, proxies, functions = platform.world, platform.proxies, platform.functions
        counters = {
            **proxies.census.totals(),
            **functions.census.totals(),
            **platform.counters(),
            **platform.ingress.counters(),
            "replica_seconds": proxies.census.size.area(),
            "oom_kills": proxies.oom_kills,
            "memory_mib_seconds": self._usage.mib_seconds,
            "memory_replica_seconds": self._usage.replica_seconds,
            "request_seconds": world.traffic.in_flight.area(),
            "served": int(world.site.served),
            "wasted": int(world.site.wasted),
        }
        for suffix, size in self._pod_gauges():
            counters[f"pod_seconds{suffix}"] = size.area()
            counters[f"cold_starts{suffix}"] = int(size.arrivals)
        for name, terminating in functions.terminating.items():
            for suffix in ("", f"/{name}"):
                counters[f"pod_seconds{suffix}"] += terminating.area()
        return counters

    def _take_peaks(self) -> dict[str, float]:
        return {
            **self._platform.proxies.take_peaks(),
            **self._platform.take_peaks(),
            **{f"pods_peak{suffix}": int(size.take_peak()) for suffix, size in self._pod_gauges()},
            "proxy_cpu_peak_cores": self._usage.take_peak_cores(),
        }

    def _levels(self) -> dict[str, float]:
        return {f"pods_final{suffix}": int(size.level) for suffix, size in self._pod_gauges()}

    def _pod_gauges(self) -> list[tuple[str, Gauge]]:
        functions = self._platform.functions
        return [("", functions.census.size), *((f"/{name}", size) for name, size in functions.sizes.items())]
