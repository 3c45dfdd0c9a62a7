"""Cuts a run into stretches at every warm-up, end of a load and edge of a phase, and keeps their counts.

Any window that results speak of is a row of whole stretches.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sim.control.drivers.calls import CALLS, Calls
from sim.control.drivers.loads import RunningLoad
from sim.control.metering.pod_groups import PodGroups
from sim.control.metering.sampler import Usage
from sim.control.platform import Platform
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
    """Values at the end of the stretch."""


@dataclass(frozen=True)
class Span:
    """The system's side of several stretches in a row."""

    seconds: float
    counts: Counter[str]
    peaks: Counter[str]
    levels: Counter[str]


def _request_counts(tally: Tally) -> Counter[str]:
    return Counter(
        {name: int(getattr(tally, name)) for name in ("sent", "dropped", "endings", "good_endings")}
    )


class Meter:
    """The stretches of a run so far. A function's own pod counts have names such as `pods_peak/api`."""

    def __init__(self, platform: Platform, loads: Sequence[RunningLoad], calls: Calls, usage: Usage) -> None:
        self.stretches: list[Stretch] = []
        self._platform = platform
        self._loads = loads
        self._calls = calls
        self._usage = usage
        self._pods = PodGroups(platform.functions)
        self._has_deploys = any(event.deploy for event in platform.world.experiment.events)
        self._start = 0.0
        self._before = self._counters()
        self._earlier_counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def cut(self, last: bool = False, read_usage: bool = True) -> None:
        """Ends the present stretch. Without `read_usage`, the cut leaves every other metric as it was."""
        now = self._platform.world.env.now
        if read_usage or now % 1 == 0:  # the sampler reads at each whole second anyway
            self._usage.read()
        if now == self._start and not last:
            return
        tallies = {}
        for load in self._loads:
            for function, account in load.accounts.items():
                self._earlier_counts[load.settings.name, function].update(_request_counts(account.tally))
                tallies[load.settings.name, function], account.tally = account.tally, Tally()
        for function, account in self._calls.accounts.items():
            tallies[CALLS, function], account.tally = account.tally, Tally()
        counters = self._counters()
        counts = {name: total - self._before.get(name, 0.0) for name, total in counters.items()}
        self.stretches.append(Stretch(self._start, now, tallies, counts, self._take_peaks(), self._levels()))
        self._start, self._before = now, counters

    def counts_so_far(self, load: RunningLoad, function: str) -> Counter[str]:
        """The counts of one load's requests to one function since the start of the run."""
        return self._earlier_counts[load.settings.name, function] + _request_counts(
            load.accounts[function].tally
        )

    def between(self, start: float, end: float) -> list[Stretch]:
        first, last = (
            bisect_left(self.stretches, time, key=lambda each: each.start) for time in (start, end)
        )
        return self.stretches[first:last]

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
            "wasted": sum(int(site.wasted) for site in world.sites),
            **self._pods.counters(),
        }
        if self._has_deploys:
            counters["rollout_seconds"] = platform.rollouts.under_way.area()
        if nodes := world.node_pools.count:
            counters["nodes_added"] = int(nodes.arrivals)
        return counters

    def _take_peaks(self) -> dict[str, float]:
        nodes = self._platform.world.node_pools.count
        return {
            **self._platform.proxies.take_peaks(),
            **self._platform.take_peaks(),
            **self._pods.take_peaks(),
            **({"nodes_peak": int(nodes.take_peak())} if nodes else {}),
            "proxy_cpu_peak_cores": self._usage.take_peak_cores(),
        }

    def _levels(self) -> dict[str, float]:
        rollouts = {"rollouts_unfinished": self._platform.rollouts.unfinished} if self._has_deploys else {}
        return self._pods.levels() | rollouts
