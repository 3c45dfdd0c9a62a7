"""Functions that call other functions."""

from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter

from pydantic import Field, model_validator

from sim.schema.base import PositiveDuration, Settings
from sim.schema.load import Retries


class Call(Settings):
    """A call to another function, through the platform. A bare name means `{function: name}`."""

    function: str = Field(min_length=1)
    """The function that is called."""
    timeout: PositiveDuration | None = None
    """The caller hangs up on an attempt after this. Absent: never."""
    retries: Retries = Retries()
    """The caller's own retries. When the last attempt fails, the caller answers 500."""

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, value: object) -> object:
        is_name = isinstance(value, str | int) and not isinstance(value, bool)
        return {"function": str(value)} if is_name else value


def callees_first(callees: Mapping[str, Iterable[str]]) -> list[str]:
    """The functions, each after all that it calls. Raises graphlib.CycleError if there is no such order."""
    return list(TopologicalSorter(callees).static_order())
