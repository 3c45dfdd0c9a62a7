"""What one run of one point gives. The runner averages these into a result."""

from dataclasses import dataclass, field

Metrics = dict[str, float | None]


@dataclass(frozen=True)
class Occurrence:
    """Something that happened during a run, and when."""

    name: str
    message: str
    first_s: float
    last_s: float
    count: int


@dataclass(frozen=True)
class Latencies:
    """A histogram in seconds: the middle of each occupied bucket, and its count."""

    values: list[float]
    counts: list[int]
    total: float


@dataclass(frozen=True)
class Flow:
    """One open-loop load's requests to one function, counted from the start of the run up to each time."""

    load: str
    function: str
    times_s: list[float]
    arrived: list[int]
    """Those that were sent, and those that were dropped."""
    succeeded: list[int]
    lost: list[int]
    """Those that failed, and those that were dropped."""
    in_flight: list[int]


@dataclass(frozen=True)
class WindowValue:
    """The value of a metric in one sliding window."""

    start_s: float
    end_s: float
    value: float


@dataclass(frozen=True)
class Outcome:
    metrics: Metrics
    scopes: dict[str, dict[str, Metrics]]
    """Metrics by `function`, `load` or `phase`, then by name."""
    errors: dict[str, Occurrence]
    """Failures by cause, such as `503 pod-queue`."""
    pod_shares: list[float]
    """In the order the pods were created."""
    replica_shares: list[float]
    """In the order the replicas were created."""
    stages_ms: dict[str, float]
    """Mean time a request spent in each of the `WORK_STAGES` and `BOTTLENECKS`."""
    pressure: dict[str, float]
    """For each limit, its part of the requests' time plus the part of them that it failed."""
    findings: list[Occurrence]
    """Limits that were hit and other things worth telling, in order of time."""
    steady: bool
    """False if the requests in flight were still growing when a constant load ended."""
    window_s: tuple[float, float]
    """From the end of the warm-up to the end of the load."""
    last_ending_s: float
    """When the last counted request ended; most load generators divide by this."""
    latencies: dict[str, Latencies]
    """Of requests that were `ok`, `truncated` under a 200, `rejected` with another status or `unanswered`."""
    connect_ms: float
    """Mean time a request spent connecting to the proxy, which some load generators leave out."""
    timeline: dict[str, list[float | None]]
    """Columns of one row a second; empty unless asked for."""
    flows: list[Flow] = field(default_factory=list)
    windows: dict[str, list[WindowValue]] = field(default_factory=dict)
    """The worst windows of each metric such as `window.1m.p99_ms`. `metrics` has the value of the first."""
    stopped_early: bool = False
    """Whether a search ended the run at a certain breach, so that its figures cover only the start."""
