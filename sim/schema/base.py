"""What every section of a file has in common."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from sim.schema.units import Duration


class Settings(BaseModel):
    """A frozen section. Keys are camelCase in files; an attribute's docstring is its documentation."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=to_camel,
        serialize_by_alias=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @classmethod
    def attributes(cls) -> dict[str, str]:
        """The name of the attribute that holds each key."""
        if not cls.__pydantic_complete__:
            cls.model_rebuild()  # a deferred class has no aliases yet
        return {field.alias or name: name for name, field in cls.model_fields.items()}

    def with_defaults(self, **values: Any) -> Self:
        """A copy with these values for the attributes that no file has set. They still count as not set."""
        return self.with_parts(**{name: values[name] for name in values.keys() - self.model_fields_set})

    def with_parts(self, **values: Any) -> Self:
        """A copy with these values, which changes nothing about what counts as set."""
        if all(
            getattr(self, name) is value or getattr(self, name) == value for name, value in values.items()
        ):
            return self
        copy = self.model_copy()
        copy.__dict__.update(values)
        return copy


DERIVED: dict[str, Any] = {"derived": True}
"""Marks a field whose default follows from other settings, in `derived_defaults.py`."""


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"{str(value).lower()} is not a number; write a number")
    return value


def _above_zero(seconds: float) -> float:
    if seconds <= 0:
        raise ValueError("this cannot be zero; write a duration such as 1s, or leave the key out")
    return seconds


def _protocol(value: object) -> object:
    name = value.lower() if isinstance(value, str) else value
    return "h2c" if name in ("h2", "http2", "grpc") else name


_INT32 = 2**31  # bounded with `lt`, which leaves `le` to each field

Integer = Annotated[int, Field(ge=-_INT32, lt=_INT32), BeforeValidator(_not_boolean)]
Count = Annotated[int, Field(ge=0, lt=_INT32), BeforeValidator(_not_boolean)]
PositiveCount = Annotated[int, Field(ge=1, lt=_INT32), BeforeValidator(_not_boolean)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_not_boolean)]
Protocol = Annotated[Literal["http1", "h2c"], BeforeValidator(_protocol)]
PositiveDuration = Annotated[Duration, AfterValidator(_above_zero)]
