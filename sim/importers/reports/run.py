"""One load test's results, whichever tool reported them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from pydantic import JsonValue

from sim.importers.quantities import duration_text, ratio, rounded
from sim.schema import limits
from sim.schema.metrics import PERCENTILES

LATENCIES = ("mean_ms", *PERCENTILES, "max_ms")
TTFB = ("ttfb_mean_ms", "ttfb_p50_ms", "ttfb_p90_ms", "ttfb_p95_ms", "ttfb_p99_ms")

_RANKS = {round(100 * rank, 1): name for name, rank in PERCENTILES.items()}
_STATED = ("requests", "rps", "error_ratio", "concurrency", *LATENCIES, "duration_s")
_LONGEST_WAIT_S = 3600
_SLACK = 1.15
"""Rounding, ramps and the last requests of a run stay within this factor of Little's law."""


def percentile_name(percent: float | None) -> str | None:
    return _RANKS.get(percent or 0)


@dataclass
class Run:
    """One load test. Its results are as the tool means them, and None where the file does not state them."""

    tool: str
    format: str
    line: int = 1
    """Where the report starts in its file."""
    name: str | None = None
    requests: int | None = None
    rps: float | None = None
    error_ratio: float | None = None
    concurrency: int | None = None
    mean_ms: float | None = None
    p50_ms: float | None = None
    p90_ms: float | None = None
    p95_ms: float | None = None
    p99_ms: float | None = None
    p999_ms: float | None = None
    max_ms: float | None = None
    ttfb_mean_ms: float | None = None
    """Time to first byte, as are the next four: from a request's being sent until its response begins."""
    ttfb_p50_ms: float | None = None
    ttfb_p90_ms: float | None = None
    ttfb_p95_ms: float | None = None
    ttfb_p99_ms: float | None = None
    receiving_ms: float | None = None
    """The mean time from the first byte of a response to its last."""
    duration_s: float | None = None
    resolution_ms: float = 0.0
    """The step to which the tool rounds its percentiles."""
    coarse: list[str] = field(default_factory=list)
    """The percentiles that say more about the tool's rounding than about the latencies."""
    warmed_up: bool = False
    """Whether the tool sent untimed requests first, so that its results hold no cold start."""
    fell_behind: bool = False
    """Whether the tool missed its schedule and timed its own backlog."""
    varied: bool = False
    """Whether the load changed during the run, so that `settings` only gives its mean."""
    convention: str = ""
    """The name to give `as_reported`: `tool`, unless the report shows a variant of it."""
    metrics: dict[str, float] = field(default_factory=dict)
    """Further results that are stated or implied, under the simulator's names."""
    details: dict[str, JsonValue] = field(default_factory=dict)
    """Further results under the tool's own names."""
    setup: dict[str, JsonValue] = field(default_factory=dict)
    """The load, by dotted key, as `settings` returns it."""
    assumed: dict[str, str] = field(default_factory=dict)
    """The keys of `settings` that the file does not state, each with how it was chosen."""
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.convention = self.convention or self.tool

    def values(self) -> dict[str, float]:
        """What was measured, under the simulator's names but in the tool's meaning.

        Latencies that the tool rounded to zero or too coarsely are left out. So is the time to first byte,
        unless responses are streamed: it would only repeat the latency.
        """
        names = [name for name in (*_STATED, *(TTFB if self.is_streamed else ())) if name not in self.coarse]
        found = self.metrics | {
            name: getattr(self, name) for name in names if getattr(self, name) is not None
        }
        return {
            name: float(value)
            for name, value in found.items()
            if name not in ("concurrency", "duration_s") and (value or not name.endswith("_ms"))
        }

    def settings(self) -> dict[str, JsonValue]:
        """The load that the report states or implies, by dotted key."""
        return dict(self.setup)

    def as_json(self) -> dict[str, JsonValue]:
        stated = {name: getattr(self, name) for name in ("tool", "format", "name", "line", *_STATED, *TTFB)}
        return {
            **{name: value for name, value in stated.items() if value is not None},
            **self.details,
            "values": {**self.values()},
            "settings": self.settings(),
            "assumed": {**self.assumed},
            "warnings": [*self.warnings],
        }

    @property
    def in_flight(self) -> float | None:
        """Little's law: the mean number of requests in flight."""
        rps = self.values().get("rps")
        return rps * self.mean_ms / 1000 if rps and self.mean_ms else None

    @property
    def is_streamed(self) -> bool:
        """Whether responses began well before they ended, with too few failures to blur that."""
        receiving_ms = self.receiving_ms or 0
        return receiving_ms >= max(5, (self.mean_ms or 0) / 5) and (self.error_ratio or 0) <= 0.01

    def set_ttfb(self, statistics: dict[str, float]) -> None:
        """Sets the time to first byte, from statistics that have the names of latencies."""
        for name in TTFB:
            setattr(self, name, statistics.get(name.removeprefix("ttfb_")))

    def mark_coarse(self, step_ms: Callable[[float], float]) -> None:
        """Marks each percentile at which the tool's rounding step is wider than the latencies' own spread."""
        stated = {name: value for name in PERCENTILES if (value := getattr(self, name)) is not None}
        low, high = [*stated.values(), 0, 0][:2]
        # Far out in the tail a step may be wider, if it is small beside the distance from the median.
        self.coarse = [
            name for name, ms in stated.items() if step_ms(ms) > max(0, high - low, (ms - low) / 3)
        ]
        if self.coarse:
            self.warnings.append(
                f"{self.tool}'s histogram is too coarse for these latencies, "
                f"so {', '.join(self.coarse)} will not be fitted to"
            )

    def set_percentile(self, percent: float | None, value_ms: float | None) -> None:
        """Keeps the first value given for each percentile that the simulator has."""
        if (name := percentile_name(percent)) and getattr(self, name) is None:
            setattr(self, name, value_ms)

    def set_counts(self, requests: int, failures: float) -> None:
        self.requests, self.error_ratio = requests, ratio(failures, requests)

    def set_load(self, key: str, value: JsonValue, assumed: str | None = None) -> None:
        self.setup[f"load.{key}"] = value
        if assumed:
            self.assumed[f"load.{key}"] = assumed

    def set_seconds(self, key: str, seconds: float | None, assumed: str | None = None) -> None:
        if seconds and 1e-6 <= seconds <= limits.SIMULATED_SECONDS:
            self.set_load(key, duration_text(seconds), assumed)

    def set_clients(self, clients: float | None, assumed: str | None = None) -> None:
        if clients and clients <= limits.CLIENTS:
            self.set_load("clients", max(1, round(clients)), assumed)

    def set_rate(self, rate: float | None, assumed: str | None = None, arrivals: str = "even") -> None:
        if rate and 1e-6 <= rate <= limits.RATE:
            self.set_load("rate", rounded(rate), assumed)
            self.set_load("arrivals", arrivals, assumed and "the report does not state the spacing")

    def set_pace(self, rate_per_client: float | None) -> None:
        if rate_per_client and 1e-6 <= rate_per_client <= limits.RATE:
            self.set_load("ratePerClient", rounded(rate_per_client))

    def set_paced_workers(self, rate: float, workers: int) -> None:
        """Sets workers that share a schedule: an open loop while they keep to it, and else a closed one."""
        if (self.rps or rate) < 0.95 * rate and (self.in_flight or 0) > workers / _SLACK**2:
            self.set_clients(workers, f"the workers could not reach {rate:g} a second, so never paused")
        else:
            self.set_rate(rate)
            self.set_load("maxClients", min(workers, limits.CLIENTS))

    def set_mean_users(self, mean: float) -> None:
        """Sets the users, of whom there were `concurrency` at most and `mean` on average."""
        self.varied = mean < 0.95 * (self.concurrency or 0)
        if self.varied:
            self.set_thinking_users(mean, "the mean of a number that varied")
        else:
            self.set_thinking_users(self.concurrency or mean)

    def cut_off_at_end(self) -> None:
        """Records that the tool abandons the requests in flight when its time is up."""
        self.set_load("gracefulStop", "0s")

    def wait_at_end(self) -> None:
        """Records that the tool waits for the requests in flight, unless another ending is recorded."""
        if "load.gracefulStop" not in self.setup and "load.duration" in self.setup and self.tool != "table":
            wait = self.setup.get("load.timeout", duration_text(_LONGEST_WAIT_S))
            self.set_load("gracefulStop", wait, f"{self.tool} waits for its last requests")

    def set_closed_loop(self, in_flight: float | None = None) -> None:
        """Sets clients that never pause: as many as are stated, or else as Little's law gives."""
        in_flight = in_flight or self.in_flight
        if self.concurrency:
            self.set_clients(self.concurrency)
        elif in_flight and in_flight < 1 / _SLACK**2:
            self.set_thinking_users(1, "under one request was in flight, so the clients paused")
        else:
            self.set_clients(in_flight, "rate x latency; the report does not state it")

    def set_thinking_users(self, users: float, assumed: str | None = None) -> None:
        """Sets users who pause for as long as makes them send at the measured rate."""
        self.set_clients(users, assumed)
        cycle = ratio(max(1, round(users)), self.values().get("rps"))
        if cycle and self.mean_ms and cycle > 1.02 * self.mean_ms / 1000:
            self.set_seconds("thinkTime", cycle - self.mean_ms / 1000, "users / rate - latency")

    def set_timeout(self, default_s: float, timed_out: bool) -> float | None:
        """Sets and returns the tool's default timeout, unless the slowest request shows another."""
        slowest = (self.max_ms or 0) / 1000
        nearest = rounded(slowest, 1 if slowest < 10 else 2)
        if timed_out and nearest and abs(slowest / nearest - 1) < 0.03:
            self.set_seconds("timeout", nearest, "the slowest request, since some timed out")
            return nearest
        if slowest > 1.05 * default_s:
            return None
        self.set_seconds("timeout", default_s, f"{self.tool}'s default")
        return default_s

    def warn_cut_off(self, missing: str) -> None:
        self.warnings.append(f"the report looks cut off or shortened: it lacks {missing}")

    def check(self) -> None:
        """Warns of results that cannot all be true, or that would mislead."""
        self._check_littles_law()
        ordered = [(name, value) for name in LATENCIES[1:] if (value := getattr(self, name)) is not None]
        for (lower, low), (higher, high) in pairwise(ordered):
            if low > 1.06 * high + self.resolution_ms:
                self.warnings.append(f"{lower} ({low:g}) is above {higher} ({high:g}); check their units")
        if self.format == "json" and None in (self.rps, self.mean_ms) and self.tool != "fission-benchmark":
            self.warnings.append("its rate or its mean latency is missing or is not a number")
        if self.fell_behind:
            self.warnings.append(
                f"{self.tool} fell behind its schedule, so its latency is mostly its own backlog, "
                "and grows with the run"
            )
        if self.varied:
            self.warnings.append(
                "the load varied and the results cover it all; a steady test calibrates better"
            )
        if self.error_ratio is not None and self.error_ratio > 1:
            self.warnings.append("it counts more failures than requests, so the error ratio is left out")
            self.error_ratio = None
        if self.error_ratio is not None and self.error_ratio > 0.5:
            self.warnings.append(
                f"{self.error_ratio:.0%} of the requests failed, so it mostly describes failure"
            )

    def _check_littles_law(self) -> None:
        clients, in_flight, measure = self.concurrency, self.in_flight, "mean latency"
        if in_flight is None and self.rps and self.p50_ms and not self.resolution_ms:
            in_flight, measure = (
                self.rps * self.p50_ms / 2000,
                "half the median latency",
            )  # a floor on the mean
        if not clients or not in_flight or self.tool == "wrk2" or self.fell_behind:  # these time a backlog
            return
        paused = self.varied or self.setup.keys() & {"load.thinkTime", "load.ratePerClient", "load.rate"}
        start = f"Little's law: rate x {measure} is {rounded(in_flight, 3)} requests in flight"
        if in_flight > _SLACK * clients:
            cause = {
                "wrk": "wrk adds samples for slow responses, which raises its mean",
                "k6": "unless the script sends requests in parallel, a number is wrong",
            }.get(self.tool, "check the units, and that the results come from one run")
            self.warnings.append(f"{start}, more than {clients} clients can hold; {cause}")
        elif self.mean_ms and not paused and in_flight < clients / _SLACK**2:
            self.warnings.append(
                f"{start}, well under the {clients} clients; they paused, ramped up, "
                "were short of CPU, or waited on requests that the latency leaves out"
            )
