"""What `sim capacity`, `sim plan` and `sim compare` find: the documents that `--json` prints."""

from typing import Literal

from pydantic import Field, JsonValue

from sim.schema.calibration import Family, LoadMeasure
from sim.schema.result import Estimate, Finding, Input, Measured, ModelUsed, Period, Record, Verdict

Timeline = dict[str, list[float | None]]
"""Columns of one replication, starting with `time_s`; of a long trace, its worst period.

A row is a second or, past 600 rows, several: their worst latencies, and means of the rest.
"""

AS_WRITTEN = "as written"


def under_condition(breach: str, condition: str) -> str:
    return breach if condition == AS_WRITTEN else f"{breach} ({condition})"


class RangeEnd(Record):
    """The answer with one input at an end of its range. It comes from fewer runs than the answer itself."""

    value: JsonValue
    holds: bool
    """For a capacity, whether the file as written holds. For a plan, whether the chosen set-up does."""
    reason: str = ""
    """Why it does not hold."""
    capacity: float | None = None
    cheaper: dict[str, JsonValue] | None = None
    """For a plan: the settings of a cheaper set-up that holds at this value."""
    differs: bool
    """Whether the answer is another one here."""
    break_even: JsonValue = None
    """Where a verdict turns between the file's value and this one: the last value at which it held."""


class Sensitivity(Record):
    """How the answer follows one assumed or poorly known input."""

    key: str
    meaning: str
    value: JsonValue
    assumed: bool
    """False if the file or the model states the value, without a measurement of how much it varies."""
    low: RangeEnd
    high: RangeEnd
    changes_answer: bool
    break_even: JsonValue = None
    """That of the end at which it fails, or else of the other."""
    how_to_measure: str


class Ceiling(Record):
    """A setting that caps a function's pods, and was reached."""

    key: str
    pods: int


class Standing(Record):
    """How a set-up does under one condition: the load as written, a point of the sweep, or a stress."""

    name: str
    holds: bool
    breaches: list[str]
    reasons: list[str] = Field(default_factory=list)
    """The breaches in words, with their values, the worst first."""
    thresholds: list[Verdict]
    guards: list[Verdict] = Field(default_factory=list)
    bottleneck: str
    ceiling: Ceiling | None = None
    metrics: dict[str, Estimate]
    findings: list[Finding] = Field(default_factory=list)
    periods: list[Period] = Field(default_factory=list)


class Answer(Record):
    version: Literal[1] = 1
    name: str
    description: str = ""
    engine: Literal["compiled", "interpreted"]
    routersim: str
    seed: int
    replications: int
    model: ModelUsed | None = None
    calibrated: bool | None = None
    """Whether the model was fitted to measurements. None in an answer that was saved without this key."""
    doubts: list[str] = Field(default_factory=list)
    """Why the model cannot be trusted, such as tests that it does not reproduce. `warnings` repeats them."""
    structures: list[str] = Field(default_factory=list)
    """The limits, in words, that the model's data cannot tell apart. The answer holds under each."""
    next_test: str = ""
    """The one test that would settle `structures`, or find a limit that no test has reached."""
    fitted_range: dict[LoadMeasure, tuple[float, float]] = Field(default_factory=dict)
    """The lightest and the heaviest load that the model was fitted on."""
    residuals: dict[Family, float] = Field(default_factory=dict)
    """The model's error: 0.05 is about 5%."""

    thresholds: list[str]
    """The file's, and any that the search added."""
    sensitivity: list[Sensitivity] = Field(default_factory=list)
    """Those that change the answer come first."""
    inputs: list[Input] = Field(default_factory=list)
    measurements: list[Measured] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)
    """What the search assumed or changed."""
    warnings: list[str] = Field(default_factory=list)
    command: str = ""


class NextLimit(Record):
    bottleneck: str
    """`none` if nothing bound up to `capacity`."""
    capacity: float
    """A rough figure, from few runs."""
    relief: dict[str, JsonValue]
    """The settings that took the first limit away."""


class Collapse(Record):
    """Above the capacity, a calm run still holds, but the system does not recover from a hiccup."""

    hiccup: str
    """In words, such as `a 200 ms pause of one proxy replica`."""
    calm_capacity: float
    """The highest rate that holds if nothing disturbs the system."""
    remedy: dict[str, JsonValue] | None = None
    """Settings with which it recovers at 90% of `calm_capacity`; None if none of those tried does."""


class TriedRate(Record):
    rate: float
    holds: bool
    breaches: list[str]
    thresholds: list[Verdict]
    metrics: dict[str, Estimate]


class CapacityPoint(Record):
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    """The swept keys."""
    holds: bool | None = None
    """Whether the point holds under the file's own load."""
    capacity: Estimate
    """Requests a second; 0 if no rate holds. `low` and `predicted_low` hold at the unfavourable bound."""
    bounded: bool = True
    """False if nothing bound, so that `capacity` is only the highest rate tried."""
    at_least: bool = False
    """True if the real capacity may be higher: nothing bound, or the model's data reached no limit."""
    structure: str | None = None
    """The limit, in words, if one of the model's rival structures sets the capacity, not its own."""
    collapse: Collapse | None = None
    own_rate: float | None
    """The rate of the file's own load, at its peak."""
    headroom: float | None
    """By how much the file's own load can grow: `peak_capacity` or else `capacity`, / own_rate - 1."""
    peak_capacity: float | None = None
    """The highest peak at which the load holds in its own shape, where that differs from `capacity`."""
    bottleneck: str
    ceiling: Ceiling | None = None
    binding: list[str]
    """What breaks just above the capacity, or at the rate that came closest if none holds."""
    reasons: list[str] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)
    """Those of the run that `binding` is about."""
    next: NextLimit | None = None
    trials: list[TriedRate] = Field(default_factory=list)
    curve: list[TriedRate] = Field(default_factory=list)
    """Short runs further from the capacity than `trials`, for drawing latency against the rate."""


class Capacity(Answer, CapacityPoint):
    """With a sweep, the fields of the point with the lowest capacity."""

    points: list[CapacityPoint]
    as_written: Standing | None = None
    """The verdict of `sim run` on the file; with a sweep, at its worst point."""
    timeline: Timeline = Field(default_factory=dict)
    """Of the file as written."""


class Reserved(Record):
    """What one part of a set-up reserves, as means over time. CPU that it uses beyond its request counts."""

    cpu_cores: float
    memory_gib: float
    gpus: float = 0.0
    cost: float


class Cost(Record):
    """What a set-up costs at one load."""

    total: float
    parts: dict[str, Reserved]
    """`ingress`, `proxy`, `pods`, `sidecars` and `warm pool`."""
    rate: float
    """Requests a second."""
    pods: float


Status = Literal["holds", "fails", "unconfirmed", "dropped", "dearer", "invalid"]


class Option(Record):
    settings: dict[str, JsonValue]
    status: Status
    """`unconfirmed` held, but not on fresh seeds. `dropped` breached in one of its first runs, and `dearer`
    cost too much to be worth the rest of them. `invalid` cannot be simulated."""
    holds: bool
    holds_at_bound: bool | None = None
    """Whether it also holds at the unfavourable bound; None if that is not known."""
    doubt: str = ""
    """Why it does not hold at the unfavourable bound."""
    cost: float | None = None
    """What the plan ranks by; see `Plan.cost_basis`."""
    reserved: dict[str, Reserved] = Field(default_factory=dict)
    """The parts of `cost`."""
    usual: Cost | None = None
    peak: Cost | None = None
    """With `usual`, for the plan and the file as written, if the load changes and something scales."""
    monthly_cost: float | None = None
    """Given prices and a load of a day or more."""
    replications: int = 0
    metrics: dict[str, Estimate] = Field(default_factory=dict)
    """Under the load as written; with a sweep, at the point that comes nearest to a breach."""
    bottleneck: str = "none"
    """Under the condition that comes nearest to a breach, or goes furthest past one."""
    breaches: list[str] = Field(default_factory=list)
    conditions: list[Standing] = Field(default_factory=list)
    functions: dict[str, dict[str, Estimate]] = Field(default_factory=dict)
    """For the plan and the file as written, if there are several functions."""
    timeline: Timeline = Field(default_factory=dict)
    """For the plan and the file as written."""


class SettingChange(Record):
    key: str
    before: JsonValue
    after: JsonValue
    field: str | None = None
    """Upstream's name for it, such as `autoscaling.knative.dev/min-scale`; None if no one field holds it."""
    resource: str | None = None
    """What has that field, such as `Knative Service checkout`."""


class Patch(Record):
    title: str
    text: str
    """YAML."""
    file: str | None = None
    """Its name in the folder that `--out` writes; None for settings that no manifest holds."""
    command: str | None = None
    """A shell command that applies it, and needs no file."""
    file_command: str | None = None
    """The same, reading the patch from `file`."""
    notes: list[str] = Field(default_factory=list)


class Plan(Answer):
    best: Option | None
    """The cheapest set-up that holds at the unfavourable bound, and keeps holding."""
    cautious: Option | None
    """The same as `best`."""
    marginal: Option | None = None
    """A cheaper set-up that holds, but not at the unfavourable bound."""
    closest: Option | None
    """If there is no `best`, the set-up that comes nearest."""
    structure: str | None = None
    """The one structure of a calibrated model under which `closest` fails, if it holds under the rest."""
    current: Option
    """The file as written."""
    options: list[Option]
    """Those that hold, cheapest first."""
    others: list[Option]
    """Every other candidate that was looked at, cheapest first."""
    frontier: list[Option]
    """Those that no other beats in both cost and `latency_metric`, cheapest first."""
    latency_metric: str
    latency_bound: float | None
    cost_unit: Literal["cores", "an hour"]
    currency: str | None = None
    cost_basis: Literal["the usual load", "the whole load"] = "the whole load"
    """Under which load each `cost` is taken. A short spike is not what is paid for all month."""
    monthly_change: float | None = None
    """`monthly_cost` of the plan, less that of the file as written."""
    candidates: int
    per_function: bool = False
    """Whether each function's settings were chosen by themselves, so that not every combination was tried."""
    changes: list[SettingChange] = Field(default_factory=list)
    """The settings of `best` that differ from the file's."""
    patches: list[Patch]


class Difference(Record):
    metric: str
    a: float | None
    b: float | None
    difference: Estimate
    """B - A."""
    change: Estimate
    """B / A - 1."""
    significant: bool | None
    """Whether the difference's interval leaves out zero; None if it has none."""


class BarVerdict(Record):
    bar: str
    metric: str
    value: Estimate
    """The change for a bar in percent, and otherwise the difference."""
    holds: bool
    clear: bool | None
    """Whether the whole interval lies on one side of the bar."""


class ComparedPoint(Record):
    a: dict[str, JsonValue]
    b: dict[str, JsonValue]
    """The swept keys of each side."""
    pairs: int
    bottlenecks: tuple[str, str]
    metrics: dict[str, Difference]
    bars: list[BarVerdict]
    verdicts: tuple[bool | None, bool | None] = (None, None)
    """Whether A and B each hold, as `sim run` judges them; None for a side that was not judged."""
    reasons: tuple[list[str], list[str]] = ([], [])
    """Why each does not hold."""


class Comparison(Record):
    version: Literal[1] = 1
    a: str
    b: str
    holds: bool
    """Whether, at every point, B holds and so does every bar."""
    changed: dict[str, tuple[JsonValue, JsonValue]]
    """The settings in which the two differ."""
    points: list[ComparedPoint]
    notes: list[str]
    warnings: list[str]
    command: str = ""
