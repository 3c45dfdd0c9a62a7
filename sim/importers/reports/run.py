"""One load test's results, whichever tool reported them."""

from dataclasses import dataclass, field
from itertools import pairwise

from pydantic import JsonValue

from sim.importers.quantities import duration_text, ratio, rounded
from sim.schema import limits
from sim.schema.metrics import PERCENTILES

LATENCIES = ("mean_ms", *PERCENTILES, "max_ms")

_RANKS = {round(100 * rank, 1): name for name, rank in PERCENTILES.items()}
_STATED = ("requests", "rps", "error_ratio", "concurrency", *LATENCIES, "duration_s")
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
    """Where it starts in its file."""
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
    duration_s: float | None = None
    resolution_ms: float = 0.0
    """The step to which the tool rounds its percentiles."""
    varied: bool = False
    """Whether the load changed during the run, so that `settings` only gives its mean."""
    convention: str = ""
    """The name to give `as_reported`: `tool`, unless the report shows a variant of it."""
    metrics: dict[str, float] = field(default_factory=dict)
    """Further results that are stated or implied, under the simulator's names."""
    details: dict[str, JsonValue] = field(default_factory=dict)
    """Further results under the tool's own names."""
    setup: dict[str, JsonValue] = field(default_factory=dict)
    """See `settings`."""
    assumed: dict[str, str] = field(default_factory=dict)
    """The keys of `settings` that the file does not state, each with how it was chosen."""
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.convention = self.convention or self.tool

    def values(self) -> dict[str, float]:
        """What was measured, under the simulator's names but in the tool's meaning.

        A latency that the tool rounded to zero is left out.
        """
        found = self.metrics | {
            name: getattr(self, name) for name in _STATED if getattr(self, name) is not None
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
        stated = {name: getattr(self, name) for name in ("tool", "format", "name", "line", *_STATED)}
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
            self.set_load("arrivals", arrivals)

    def set_pace(self, rate_per_client: float | None) -> None:
        if rate_per_client and 1e-6 <= rate_per_client <= limits.RATE:
            self.set_load("ratePerClient", rounded(rate_per_client))

    def set_closed_loop(self, in_flight: float | None = None) -> None:
        """Clients that never pause: as many as are stated, or else as Little's law gives."""
        in_flight = in_flight or self.in_flight
        if self.concurrency:
            self.set_clients(self.concurrency)
        elif in_flight and in_flight < 1 / _SLACK**2:
            self.set_thinking_users(1, "under one request was in flight, so the clients paused")
        else:
            self.set_clients(in_flight, "rate x latency; the report does not state it")

    def set_thinking_users(self, users: float, assumed: str | None = None) -> None:
        """Users who pause for as long as makes them send at the measured rate."""
        self.set_clients(users, assumed)
        cycle = ratio(max(1, round(users)), self.values().get("rps"))
        if cycle and self.mean_ms and cycle > 1.02 * self.mean_ms / 1000:
            self.set_seconds("thinkTime", cycle - self.mean_ms / 1000, "users / rate - latency")

    def set_timeout(self, default_s: float, timed_out: bool) -> float | None:
        """The tool's default, unless the slowest request shows that another was in force."""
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
        if not clients or not in_flight or self.tool == "wrk2":  # wrk2's latency includes its own backlog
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
