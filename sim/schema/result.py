"""The result of an experiment: what `--json` prints and `result.json` holds."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, computed_field

from sim.schema.thresholds import EACH, describe_breach, is_better_when_higher, split_metric

_LONGEST_REPR = 160


class _Counted(int):
    def __repr__(self) -> str:
        return f"<{self:d} item{'s' * (self != 1)}>"


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    def __repr_args__(self) -> Iterator[tuple[str | None, object]]:
        """Long collections are counted, since a notebook prints whatever a cell ends in."""
        for name, value in super().__repr_args__():
            is_long = isinstance(value, list | dict) and len(repr(value)) > _LONGEST_REPR
            yield name, _Counted(len(value)) if is_long else value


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


class Offender(Record):
    """One of the functions, loads, phases or windows that come nearest to a bound, or go furthest past it."""

    name: str
    value: float
    holds: bool


class Verdict(Record):
    """How one threshold, or one of the conditions that every verdict adds, was judged."""

    threshold: str
    value: float | None
    holds: bool
    worst: list[Offender] = Field(default_factory=list)
    """For a threshold on each function or on every window: the worst few, the worst first."""
    reason: str = ""
    """For an added condition that fails: what happened, as a sentence."""

    @property
    def described(self) -> str:
        """Why it fails, in words."""
        breaching = [each.name for each in self.worst if not each.holds]
        if self.threshold.lstrip().startswith("window.") and breaching:
            return f"{describe_breach(self.threshold, self.value)}; the worst window is {breaching[0]}"
        return self.reason or describe_breach(self.threshold, self.value, breaching)


class Period(Record):
    """A part of a long trace that was simulated in place of the whole."""

    reason: str
    """Why it was chosen, such as `the peak`."""
    start_s: float
    end_s: float
    holds: bool
    metrics: dict[str, Estimate]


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
    guards: list[Verdict] = Field(default_factory=list)
    """What a verdict asks besides the thresholds: little lost work, no growing queue, and that both last."""
    periods: list[Period] = Field(default_factory=list)
    """For a long trace, the periods that were judged, the worst first."""
    warnings: list[str] = Field(default_factory=list)
    sizing: list[Sizing] = Field(default_factory=list)
    """Requests and limits for one proxy replica."""
    replications: dict[str, list[float | None]] = Field(default_factory=dict)
    """Each metric's value in each replication, for paired comparisons."""
    timeline: dict[str, list[float | None]] = Field(default_factory=dict)
    """Columns of the first replication, one row a second, starting with `time_s`."""

    def scope(self, scope: str) -> dict[str, dict[str, Estimate]]:
        """The metrics of each `function`, `load` or `phase`, by its name."""
        return {"function": self.functions, "load": self.loads, "phase": self.phases}[scope]

    def metric(self, path: str) -> Estimate:
        """A metric by its name in a threshold, such as `phase.burst.p99_ms`. A `*` gives the worst one's."""
        scope, name, metric = split_metric(path)
        unknown = Estimate(value=None)
        if not scope or not name or scope == "window":
            return self.metrics.get(path, unknown)
        if name != EACH:
            return self.scope(scope).get(name, {}).get(metric, unknown)
        known = [each[metric] for each in self.scope(scope).values() if each.get(metric, unknown) != unknown]
        worst = min if is_better_when_higher(metric) else max
        return worst(known, key=lambda each: each.value or 0.0, default=unknown)

    @property
    def reasons(self) -> list[str]:
        """Why the point does not hold, in words."""
        return [verdict.described for verdict in (*self.thresholds, *self.guards) if not verdict.holds]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def holds(self) -> bool:
        """Whether every threshold and every guard holds."""
        return all(verdict.holds for verdict in (*self.thresholds, *self.guards))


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
    observed: dict[str, list[float | None]] = Field(
        default_factory=dict, exclude_if=lambda columns: not columns
    )
    """What really happened, in columns as those of a timeline."""
    warnings: list[str] = Field(default_factory=list)
    command: str = ""
    """The command that reproduces it."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def holds(self) -> bool:
        """Whether every point holds."""
        return all(point.holds for point in self.points)
