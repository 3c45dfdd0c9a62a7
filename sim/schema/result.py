"""The result of an experiment: what `--json` prints and `result.json` holds."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from sim.schema.thresholds import split_metric


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Estimate(Record):
    """The mean over replications, with its 90% interval from simulation noise."""

    value: float | None
    low: float | None = None
    high: float | None = None
    predicted_low: float | None = Field(default=None, exclude_if=lambda bound: bound is None)
    """With `predicted_high`, on a calibrated model: where one real run should fall, nine times in ten."""
    predicted_high: float | None = Field(default=None, exclude_if=lambda bound: bound is None)


class Finding(Record):
    """A limit that was hit, or something else worth telling, and when."""

    name: str
    message: str
    first_s: float
    last_s: float
    count: float
    """How often it happened, as a mean over all replications."""


class Verdict(Record):
    threshold: str
    value: float | None
    holds: bool


class Sizing(Record):
    """One line of the pod-sizing recipe."""

    key: str
    """Such as `requests.cpu`."""
    value: str
    """A Kubernetes quantity."""
    rule: str


class Point(Record):
    settings: dict[str, JsonValue]
    """The swept keys."""
    metrics: dict[str, Estimate]
    functions: dict[str, dict[str, Estimate]] = Field(default_factory=dict)
    loads: dict[str, dict[str, Estimate]] = Field(default_factory=dict)
    phases: dict[str, dict[str, Estimate]] = Field(default_factory=dict)
    revisions: dict[str, dict[str, Estimate]] = Field(default_factory=dict)
    """The pods of each revision, such as `api@2`, of the functions that have several."""
    errors: dict[str, float] = Field(default_factory=dict)
    """Mean failures by cause."""
    error_times_s: dict[str, tuple[float, float]] = Field(default_factory=dict)
    """When each cause first and last ended a request."""
    pod_shares: list[float] = Field(default_factory=list)
    replica_shares: list[float] = Field(default_factory=list)
    bottleneck: str = "none"
    pressure: dict[str, float] = Field(default_factory=dict)
    """For each limit, its part of the requests' time plus the part of them that it failed; largest first."""
    stages_ms: dict[str, float] = Field(default_factory=dict)
    """Where the mean request spent its time."""
    steady: bool = True
    findings: list[Finding] = Field(default_factory=list)
    thresholds: list[Verdict] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)
    sizing: list[Sizing] = Field(default_factory=list)
    """Requests and limits for one proxy replica."""
    replications: dict[str, list[float | None]] = Field(default_factory=dict)
    """Each metric's value in each replication, for paired comparisons."""
    timeline: dict[str, list[float | None]] = Field(default_factory=dict)
    """Columns of the first replication, one row a second, starting with `time_s`."""

    def metric(self, path: str) -> Estimate:
        """A metric by its name in a threshold, such as `p99_ms` or `phase.burst.p99_ms`."""
        scope, name, metric = split_metric(path)
        scopes = {"function": self.functions, "load": self.loads, "phase": self.phases}
        metrics = scopes[scope].get(name, {}) if scope and name else self.metrics
        return metrics.get(metric, Estimate(value=None))

    @property
    def holds(self) -> bool:
        return all(verdict.holds for verdict in self.thresholds)


class Measured(Record):
    """A real load test, for drawing beside the points."""

    name: str | None = None
    settings: dict[str, JsonValue]
    use: Literal["fit", "check"]
    values: dict[str, float]
    tool: str | None = None


class Input(Record):
    """One setting that shaped the result, and where it came from."""

    key: str
    value: JsonValue
    origin: Literal["measured", "fitted", "default", "set"]
    """`set` is a choice made in the experiment or on the command line."""
    source: str = ""


class ModelUsed(Record):
    name: str
    sha256: str
    """Of the resolved model chain."""


class Result(Record):
    version: Literal[1] = 1
    name: str
    description: str = ""
    engine: Literal["compiled", "interpreted"]
    points: list[Point]
    routersim: str
    """The release that wrote it."""
    seed: int
    replications: int
    model: ModelUsed | None = None
    settings: dict[str, JsonValue]
    """The resolved experiment, in the format of a file."""
    inputs: list[Input] = Field(default_factory=list)
    measurements: list[Measured] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)
    command: str = ""
    """The command that reproduces it."""

    @property
    def holds(self) -> bool:
        """Whether every threshold holds at every point."""
        return all(point.holds for point in self.points)
