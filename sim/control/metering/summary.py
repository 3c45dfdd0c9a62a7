"""The outcome of a finished run."""

import math
from collections import defaultdict
from collections.abc import Sequence

from sim.control.drivers.calls import CALLS
from sim.control.drivers.loads import RunningLoad
from sim.control.metering import diagnosis
from sim.control.metering.flows import FlowRecorder
from sim.control.metering.measures import (
    merged,
    pod_metrics,
    request_metrics,
    revision_metrics,
    system_metrics,
)
from sim.control.metering.meter import Meter, Span
from sim.control.metering.pod_groups import revision_suffix
from sim.control.metering.pressure import pressure, stage_seconds
from sim.control.metering.windows import SlidingWindows
from sim.control.platform import Platform
from sim.path.clients.tally import Tally
from sim.schema.outcome import Latencies, Metrics, Occurrence, Outcome

Window = tuple[float, float]


class Summary:
    def __init__(self, platform: Platform, loads: Sequence[RunningLoad], meter: Meter) -> None:
        self._platform = platform
        self._loads = loads
        self._meter = meter
        self._measured = [load for load in loads if load.settings.measured]
        end = max(load.end for load in self._measured)
        self._window = min(end, *(load.begin for load in self._measured)), end

    def outcome(
        self,
        phases: dict[str, Window],
        flows: FlowRecorder,
        windows: SlidingWindows,
        timeline: dict[str, list[float | None]],
    ) -> Outcome:
        platform, world = self._platform, self._platform.world
        span = self._meter.span(*self._window)
        sent_to: dict[str, list[Tally]] = defaultdict(list)
        ended_at: dict[str, list[Tally]] = defaultdict(list)
        for load in self._measured:
            for name in load.accounts:
                sent_to[name] += self._tallies([load], (load.begin, math.inf), name)
                ended_at[name] += self._tallies([load], self._window, name)
        sent = merged(tally for tallies in sent_to.values() for tally in tallies)
        for name in world.call_sites:
            sent_to[name] += self._calls((self._window[0], math.inf), name)
            ended_at[name] += self._calls(self._window, name)
        metrics = request_metrics(sent, self._tallies(self._measured, self._window), span.seconds)
        metrics |= self._system_metrics(span)
        worst = windows.worst(*self._window, self._window_metrics)
        metrics |= {path: found[0].value if found else None for path, found in worst.items()}
        diagnosis.note_patterns(platform)
        platform.conclude()
        requests = max(1, int(sent.sent))
        seconds = stage_seconds(world.stage_times())
        return Outcome(
            metrics=metrics,
            scopes={
                "function": {
                    name: request_metrics(merged(sent_to[name]), ended_at[name], span.seconds)
                    | pod_metrics(span, f"/{name}")
                    for name in platform.functions.by_name
                },
                "load": {load.settings.name: self._load_metrics(load) for load in self._loads},
                "phase": {name: self._phase_metrics(window) for name, window in phases.items()},
                **self._revision_scope(span),
            },
            errors={
                name: Occurrence(name, failures.cause.limit, failures.first, failures.last, failures.count)
                for name, failures in sorted(sent.failures.items())
            },
            pod_shares=platform.functions.census.shares(),
            replica_shares=platform.proxies.census.shares(),
            stages_ms={name: 1000 * spent / requests for name, spent in seconds.items()},
            pressure=pressure(world, sent),
            findings=list(world.findings.values()),
            steady=flows.is_steady,
            window_s=self._window,
            last_ending_s=sent.last_ending,
            latencies={
                kind: Latencies(*histogram.buckets(), histogram.total())
                for kind, histogram in (
                    ("ok", sent.ok),
                    ("truncated", sent.truncated),
                    ("rejected", sent.rejected.without(sent.truncated)),
                    ("unanswered", sent.unanswered),
                )
            },
            connect_ms=1000 * sum(site.connect_seconds for site in world.load_sites) / requests,
            timeline=timeline,
            flows=flows.flows,
            windows=worst,
        )

    def _tallies(
        self, loads: Sequence[RunningLoad], window: Window, function: str | None = None
    ) -> list[Tally]:
        return [
            stretch.tallies[load.settings.name, name]
            for stretch in self._meter.between(*window)
            for load in loads
            for name in (load.accounts if function is None else [function])
        ]

    def _calls(self, window: Window, function: str) -> list[Tally]:
        return [stretch.tallies[CALLS, function] for stretch in self._meter.between(*window)]

    def _revision_scope(self, span: Span) -> dict[str, dict[str, Metrics]]:
        several = [
            revisions for revisions in self._platform.functions.revisions.values() if len(revisions) > 1
        ]
        scope = {
            pods.revision.name: revision_metrics(span, revision_suffix(pods))
            for revisions in several
            for pods in revisions
        }
        return {"revision": scope} if scope else {}

    def _system_metrics(self, span: Span) -> Metrics:
        return system_metrics(span) | self._platform.metrics(span.counts, span.peaks, span.seconds)

    def _load_metrics(self, load: RunningLoad) -> Metrics:
        sent = merged(self._tallies([load], (load.begin, math.inf)))
        return request_metrics(sent, self._tallies([load], (load.begin, load.end)), load.end - load.begin)

    def _window_metrics(self, window: Window) -> Metrics:
        """As for a phase, but without the requests of any load that is still warming up."""
        start, end = window
        tallies = [
            each for load in self._measured for each in self._tallies([load], (max(start, load.begin), end))
        ]
        return self._metrics_of(tallies, window)

    def _phase_metrics(self, window: Window) -> Metrics:
        return self._metrics_of(self._tallies(self._measured, window), window)

    def _metrics_of(self, tallies: list[Tally], window: Window) -> Metrics:
        span = self._meter.span(*window)
        return request_metrics(merged(tallies), tallies, span.seconds) | self._system_metrics(span)
