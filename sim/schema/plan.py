"""What `sim plan` may change, what the answer must withstand, and what things cost."""

from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from sim.schema.base import Count, Number, Settings
from sim.schema.errors import SettingError
from sim.schema.thresholds import ThresholdText


class Stress(Settings):
    """A harder day, on which a set-up must hold too."""

    name: str | None = Field(default=None, min_length=1)
    """A label. Absent: made from what it changes."""
    load_factor: Number = Field(default=1.0, gt=0, le=1000)
    """Multiplies the rate, clients, stages, trace or burst of every measured load."""
    replicas_lost: Count = 0
    """Proxy replicas that are missing for the whole run."""
    deploy: Annotated[str, Field(min_length=1)] | Literal[True] | None = None
    """Deploy a new revision of the function of this name, or with `true` of every function, while the load
    stays at its peak."""
    set: dict[str, JsonValue] = Field(default_factory=dict)
    """Any other change, by dotted key, such as a slower function or `events`."""
    thresholds: tuple[ThresholdText, ...] = ()
    """What must hold under this stress. Absent: the experiment's thresholds."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.load_factor == 1 and not (self.replicas_lost or self.deploy or self.set):
            raise ValueError(
                "this stress changes nothing; write loadFactor: 2, replicasLost: 1, deploy: true or set"
            )
        return self


class Prices(Settings):
    """What each resource costs. A plan pays for what a set-up reserves, or uses beyond that."""

    cpu: Number = Field(ge=0, le=1e12)
    """The price of one core for an hour."""
    memory: Number = Field(default=0.0, ge=0, le=1e12)
    """The price of one GiB for an hour."""
    gpu: Number | None = Field(default=None, ge=0, le=1e12)
    """The price of one GPU for an hour. Needed if a function has a `gpu`."""
    currency: str | None = Field(default=None, min_length=1, max_length=20)
    """A label for the costs, such as USD."""

    @model_validator(mode="after")
    def _not_free(self) -> Self:
        if not (self.cpu or self.memory or self.gpu):
            raise SettingError("cpu", "with every price at 0 every set-up is free; raise one")
        return self


class Plan(Settings):
    vary: dict[str, list[JsonValue]]
    """The values to try for each dotted key. Of set-ups that cost the same, the one listed first wins.
    With `*` for the name, as in `function.*.pods`, each function gets a value of its own."""
    stresses: tuple[Stress, ...] = Field(default=(), max_length=100)
    """Each is tried on its own, as in `[{loadFactor: 2}, {replicasLost: 1}]`."""
    prices: Prices | None = None
    """Absent: cost is counted in cores, with 8 GiB of memory as one core, and a GPU as 50."""
