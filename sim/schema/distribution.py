"""A duration that can vary."""

import math
from statistics import NormalDist, fmean
from typing import Any, Self

from pydantic import (
    Field,
    GetJsonSchemaHandler,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from sim.schema.base import Number, PositiveDuration, Settings
from sim.schema.errors import SettingError
from sim.schema.units import Duration, format_duration, parse_duration

_Z99 = NormalDist().inv_cdf(0.99)
_Z_OF_A_MILLION = NormalDist().inv_cdf(1 - 1e-6)
_WIDEST_SIGMA = 5


class Lognormal(Settings):
    mean: PositiveDuration
    """The arithmetic mean."""
    sigma: Number = Field(ge=0, le=_WIDEST_SIGMA)
    """The standard deviation of the logarithm."""


class Distribution(Settings):
    """`20ms`, `{exponential: 20ms}`, `{lognormal: {mean: 40ms, sigma: 0.25}}`, `{p50: 9ms, p99: 80ms}`,
    `{uniform: [1s, 3s]}` or `{samples: file.csv}`."""

    constant: Duration | None = None
    """Always this long; the same as the bare duration."""
    exponential: Duration | None = None
    """Exponential with this mean."""
    lognormal: Lognormal | None = None
    """Lognormal, by its mean and spread."""
    p50: PositiveDuration | None = Field(default=None, alias="p50")
    """With `p99`: the lognormal through these two percentiles."""
    p99: PositiveDuration | None = Field(default=None, alias="p99")
    """See `p50`."""
    uniform: tuple[Duration, Duration] | None = None
    """Uniform between these two."""
    samples: tuple[Duration, ...] | None = Field(default=None, min_length=1)
    """Drawn from these: a list, or the path of a file that holds them."""

    @model_validator(mode="before")
    @classmethod
    def _bare_duration(cls, value: object) -> object:
        if isinstance(value, dict | Distribution):
            return value
        parse_duration(value)  # so that the error names the user's key, not `constant`
        return {"constant": value}

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if (self.p50 is None) != (self.p99 is None):
            raise ValueError("percentiles come as a pair; write {p50: 9ms, p99: 80ms}")
        shapes = (self.constant, self.exponential, self.lognormal, self.p50, self.uniform, self.samples)
        if sum(shape is not None for shape in shapes) != 1:
            raise ValueError(
                "write exactly one of: 20ms, exponential, lognormal, p50 with p99, uniform, samples"
            )
        if self.p50 and self.p99 and not 0 <= math.log(self.p99 / self.p50) <= _WIDEST_SIGMA * _Z99:
            raise SettingError("p99", "write a p99 from p50 up to 100,000 times p50")
        if self.uniform and self.uniform[0] > self.uniform[1]:
            raise SettingError("uniform", "write the shorter duration first")
        return self

    @model_serializer(mode="wrap")
    def _as_written(self, dump: SerializerFunctionWrapHandler) -> Any:
        if self.constant is not None:
            return format_duration(self.constant)
        return {key: value for key, value in dump(self).items() if value is not None}

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        schema = handler(core_schema)
        handler.resolve_ref_schema(schema)["type"] = ["string", "number", "object"]
        return schema

    @property
    def log_moments(self) -> tuple[float, float] | None:
        """The mean and standard deviation of the logarithm, for the two lognormal forms."""
        if self.lognormal:
            return math.log(self.lognormal.mean) - self.lognormal.sigma**2 / 2, self.lognormal.sigma
        if self.p50 and self.p99:
            return math.log(self.p50), math.log(self.p99 / self.p50) / _Z99
        return None

    @property
    def mean(self) -> float:
        """In seconds."""
        if moments := self.log_moments:
            return math.exp(moments[0] + moments[1] ** 2 / 2)
        if values := self.uniform or self.samples:
            return fmean(values)
        return self.constant or self.exponential or 0.0

    @property
    def longest(self) -> float:
        """In seconds: the duration that about one draw in a million exceeds."""
        if moments := self.log_moments:
            return math.exp(moments[0] + _Z_OF_A_MILLION * moments[1])
        if values := self.uniform or self.samples:
            return max(values)
        return self.constant or math.log(1e6) * (self.exponential or 0.0)


def fixed(duration: str) -> Distribution:
    return Distribution.model_validate(duration)


INSTANT = fixed("0s")
