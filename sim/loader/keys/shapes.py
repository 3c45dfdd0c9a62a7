"""The schema as a tree of keys, for walking data before it is validated."""

from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, cast, get_args, get_origin

from pydantic import BaseModel

from sim.schema.base import Settings
from sim.schema.distribution import Distribution
from sim.schema.experiment import Experiment

NAMED = ("function", "load")
"""The lists whose entries merge by name."""


@dataclass(frozen=True)
class Shape:
    """What the schema expects at one key."""

    kind: Literal["section", "mapping", "list", "text", "value"]
    """A section has fixed keys, and a mapping has keys of the user's choosing."""
    section: type[BaseModel] | None = None
    item: "Shape | None" = None

    @property
    def is_distribution(self) -> bool:
        return self.section is not None and issubclass(self.section, Distribution)

    @property
    def keys(self) -> dict[str, "Shape"]:
        return _keys(self.section) if self.section else {}

    def spelling(self, key: str) -> str:
        """The one spelling of a key that has several."""
        canonical = getattr(self.section, "canonical_key", None)
        return str(canonical(key)) if canonical else key

    def below(self, step: str | int) -> "Shape":
        return self.item or self.keys.get(str(step), VALUE)


VALUE = Shape("value")
ROOT = Shape("section", Experiment)


@cache
def attributes(section: type[BaseModel]) -> dict[str, str]:
    """The name of the attribute that holds each key."""
    return cast(type[Settings], section).attributes()


@cache
def _keys(section: type[BaseModel]) -> dict[str, Shape]:
    return {key: _shape(section.model_fields[name].annotation) for key, name in attributes(section).items()}


def _shape(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _shape(arguments[0])
    if origin in (Union, UnionType):
        choices = [choice for choice in arguments if choice is not NoneType]
        return _shape(choices[0]) if len(choices) == 1 else VALUE
    if origin is dict:
        return Shape("mapping", item=_shape(arguments[1]))
    if origin in (list, tuple):
        return Shape("list", item=_shape(arguments[0]) if origin is list or ... in arguments else VALUE)
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return Shape("section", annotation)
    return Shape("text") if annotation is str else VALUE


def shape_at(steps: tuple[str | int, ...]) -> Shape:
    shape = ROOT
    for step in steps:
        shape = shape.below(step)
    return shape
