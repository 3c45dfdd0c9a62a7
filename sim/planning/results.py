"""What `sim capacity`, `sim plan` and `sim compare` find: the documents that `--json` prints."""

from typing import Literal

from pydantic import Field, JsonValue

from sim.schema.result import Estimate, Input, ModelUsed, Record, Verdict


class Answer(Record):
    version: Literal[1] = 1
    name: str
    engine: Literal["compiled", "interpreted"]
    routersim: str
    seed: int
    replications: int
    model: ModelUsed | None = None
    thresholds: list[str]
    """The file's, and any that the search added."""
    inputs: list[Input] = Field(default_factory=list)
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


class CapacityPoint(Record):
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    """The swept keys."""
    capacity: Estimate
    """Requests a second; 0 if no rate holds. `low` and `predicted_low` hold at the unfavourable bound."""
    bounded: bool = True
    """False if nothing bound, so that `capacity` is only the highest rate tried."""
    own_rate: float | None
    """The rate of the file's own load, at its peak."""
    headroom: float | None
    """capacity / own_rate - 1."""
    bottleneck: str
    binding: list[str]
    """What breaks just above the capacity, or at the rate that came closest if none holds."""
    next: NextLimit | None = None
    trials: list["TriedRate"] = Field(default_factory=list)


class TriedRate(Record):
    rate: float
    holds: bool
    breaches: list[str]
    thresholds: list[Verdict]
    metrics: dict[str, Estimate]


class Capacity(Answer, CapacityPoint):
    """With a sweep, the fields of the point with the lowest capacity."""

    points: list[CapacityPoint]


AS_WRITTEN = "as written"


def under_condition(breach: str, condition: str) -> str:
    return breach if condition == AS_WRITTEN else f"{breach} ({condition})"


class Standing(Record):
    """How a set-up does under one condition: the load as written, a point of the sweep, or a stress."""

    name: str
    holds: bool
    breaches: list[str]
    thresholds: list[Verdict]
    bottleneck: str
    metrics: dict[str, Estimate]


class Reserved(Record):
    """Means over the measured time."""

    cpu_cores: float
    memory_gib: float
    cost: float


Status = Literal["holds", "fails", "unconfirmed", "dropped", "dearer", "invalid"]


class Option(Record):
    settings: dict[str, JsonValue]
    status: Status
    """`unconfirmed` held, but not on fresh seeds. `dropped` failed in its first runs, and `dearer` cost
    too much to be worth the rest of them. `invalid` cannot be simulated."""
    holds: bool
    holds_at_bound: bool | None = None
    """Whether it also holds at the unfavourable bound; None if that is not known."""
    cost: float | None = None
    reserved: dict[str, Reserved] = Field(default_factory=dict)
    """By part: `proxy`, `pods`, `sidecars`, `warm pool`."""
    replications: int = 0
    metrics: dict[str, Estimate] = Field(default_factory=dict)
    """Under the load as written; with a sweep, at the point that comes nearest to a breach."""
    bottleneck: str = "none"
    """Under the condition that comes nearest to a breach, or goes furthest past one."""
    breaches: list[str] = Field(default_factory=list)
    conditions: list[Standing] = Field(default_factory=list)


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
    cautious: Option | None
    """The cheapest set-up that holds at the unfavourable bound too."""
    closest: Option | None
    """If none holds, the one that comes nearest."""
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
    candidates: int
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


class Comparison(Record):
    version: Literal[1] = 1
    a: str
    b: str
    holds: bool
    """Whether every bar holds at every point."""
    changed: dict[str, tuple[JsonValue, JsonValue]]
    """The settings in which the two differ."""
    points: list[ComparedPoint]
    notes: list[str]
    warnings: list[str]
    command: str = ""
