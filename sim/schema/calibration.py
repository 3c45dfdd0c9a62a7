"""Measurements, and what a fit learned from them."""

from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from sim.schema.base import Number, PositiveCount, PositiveDuration, Settings, Share
from sim.schema.errors import SettingError

Family = Literal["throughput", "offered", "latency", "tail", "cpu", "memory", "errors", "ratios", "counts"]
"""Metrics that share one residual error."""

_Amount = Annotated[Number, Field(ge=0)]


class Score(Settings):
    """How `sim validate` judges a measurement. A figure passes if it meets any one of its limits."""

    kind: Literal["predicted", "weak", "range", "arithmetic", "input", "unexplained"] = Field(
        default="predicted", alias="class"
    )
    """The class of a `check` measurement. Only `predicted` figures count in the totals."""
    tolerance: dict[str, _Amount] = Field(default_factory=dict)
    """The largest relative error, by metric: 0.1 is 10%."""
    margin: dict[str, _Amount] = Field(default_factory=dict)
    """The largest absolute error, by metric."""
    between: dict[str, tuple[Number, Number]] = Field(default_factory=dict)
    """The range in which the simulated value must lie, by metric."""
    replica_shares: tuple[_Amount, ...] = ()
    """Recorded shares of the replicas. Sorted, each must lie within the spread of the replications."""
    misses: dict[str, str] = Field(default_factory=dict)
    """The likely cause of each known miss, by metric. Any other miss fails the validation."""
    missed_at: dict[str, _Amount] = Field(default_factory=dict)
    """The simulated value of each known miss, by metric. It fails once its error has grown by a quarter, or
    changed sign. Absent: it fails beyond half or twice the measured value."""


class Measurement(Settings):
    name: str | None = None
    """A label for tables and plots."""
    set: dict[str, JsonValue] = Field(default_factory=dict)
    """The settings under which it was taken, by dotted key."""
    use: Literal["fit", "check"] = "fit"
    """`fit` ones are fitted to; `check` ones are only ever predicted."""
    refit: bool = False
    """For a `check`: once it has been predicted, it joins the fit, so that the model rests on every test."""
    values: dict[str, Number] = Field(default_factory=dict)
    """What was measured, by metric."""
    within: dict[PositiveDuration, Share] = Field(default_factory=dict)
    """A histogram's buckets: the share of the requests that took at most each time, as in `{25ms: 0.9}`."""
    file: str | None = None
    """A load generator's report to take the values from."""
    tool: str | None = None
    """The load generator whose meaning the values have; for production, `proxy-metrics`, `sidecar-metrics`
    or `application-metrics`. Absent: that of `file`, or the simulator's own."""
    relative_to: dict[str, JsonValue] | None = None
    """The values are ratios to those of a second run, with these settings laid over `set`."""
    score: Score = Score()
    """Tolerances and known misses, for `sim validate`."""

    @property
    def is_from_production(self) -> bool:
        """Whether a component's own metrics gave it, which cover one function and nothing in front."""
        return (self.tool or "").endswith("-metrics")

    @model_validator(mode="after")
    def _not_negative(self) -> Self:
        for metric, value in self.values.items():
            if value < 0:
                raise SettingError("values", f"{metric} is negative; write what was measured")
        return self


class Tested(Settings):
    """How the load tests were run, where that differs from the system that the file describes."""

    pods: PositiveCount | None = None
    """The pods that the tested function had throughout. Absent: it starts warm, and scales as the file
    says."""
    through_proxy: bool = True
    """False if the tests went straight to the application, past the ingress, the router or activator, and
    queue-proxy's limit."""


class CalibratedValue(Settings):
    origin: Literal["measured", "fitted", "default"]
    """Whether it was read off, fitted, or assumed."""
    source: str = ""
    """Where it comes from."""
    value: JsonValue = None
    """The value that this entry vouches for; of a fitted distribution, its mean."""
    low: JsonValue = None
    """With `high`: the 90% interval of a fitted value."""
    high: JsonValue = None
    """See `low`."""
    note: str = ""
    """Why a fitted value is in doubt, if it is."""


Draws = dict[str, tuple[str | int | float, ...]]
LoadMeasure = Literal["rps", "in_flight", "rps_per_pod", "in_flight_per_pod", "rps_per_replica"]
LoadRange = dict[LoadMeasure, tuple[_Amount, _Amount]]


class Structure(Settings):
    """One explanation of what limited the tests."""

    name: str
    """A short label, such as `pod-cpu/node`."""
    description: str = ""
    """The explanation, in words."""
    weight: Share
    """How likely it is, beside the others."""
    tested: Tested | None = None
    """How it takes the tests to have been run. Absent: as the experiment assumed."""
    set: dict[str, JsonValue] = Field(default_factory=dict)
    """The settings in which the structures differ, by dotted key."""
    draws: Draws = Field(default_factory=dict)
    """Its fitted values at the slow and the fast end of what the data allows."""
    range: LoadRange = Field(default_factory=dict)
    """In a model of several functions: the loads measured of the function that it explains."""


class Calibration(Settings):
    """Written by `sim calibrate`."""

    routersim: str | None = None
    """The release that fitted it. Absent: 0.1.0, whose defaults the model then keeps."""
    values: dict[str, CalibratedValue] = Field(default_factory=dict)
    """The origin of each value, by dotted key."""
    range: LoadRange = Field(default_factory=dict)
    """The lightest and heaviest load that was measured: in all, for each pod and for each proxy replica."""
    tested: dict[str, tuple[JsonValue, ...]] = Field(default_factory=dict)
    """The values that the tests had for the settings which change costs. Any other value is an
    extrapolation."""
    knee_error: Annotated[Number, Field(ge=0, le=10)] | None = None
    """The error of the knee, as the standard deviation of a logarithm. Absent: no test reached the knee."""
    residuals: dict[Family, Annotated[Number, Field(ge=0, le=10)]] = Field(default_factory=dict)
    """The error on tests left out of the fit, as the standard deviation of a logarithm."""
    draws: Draws = Field(default_factory=dict)
    """Joint draws of the fitted values, by dotted key: the nth entries of all the lists go together."""
    structures: tuple[Structure, ...] = ()
    """The explanations that the data cannot tell apart, the model's own first. Answers hold under each."""
    next_test: str = ""
    """The test that would tell `structures` apart, or find a limit that no test has reached."""
    replaces: dict[str, JsonValue] = Field(default_factory=dict)
    """The guesses in the file that it was fitted from. A file that still has one gets the fitted value."""
    doubts: tuple[str, ...] = ()
    """Why the model cannot be trusted. Every answer that uses it repeats these."""

    @model_validator(mode="after")
    def _draws_are_joint(self) -> Self:
        for draws in (self.draws, *(structure.draws for structure in self.structures)):
            if len({len(column) for column in draws.values()}) > 1 or not all(draws.values()):
                raise SettingError(
                    "draws", "every key needs the same number of draws; run sim calibrate again"
                )
        return self
