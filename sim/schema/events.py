"""Things that happen at a set time, and named parts of a run."""

from typing import Literal, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from sim.schema import limits
from sim.schema.base import Count, Number, PositiveCount, PositiveDuration, Settings
from sim.schema.errors import SettingError
from sim.schema.units import Duration

Target = Literal["proxy", "pods", "executor", "ingress"]

_OPTIONS = {
    "restart": (),
    "stop": ("count", "replace"),
    "kill": ("count", "replace", "silent"),
    "stall": ("count", "duration"),
    "slow": ("count", "duration", "factor"),
    "scale": ("to",),
    "deploy": ("set", "percent"),
    "traffic": ("percent",),
    "disconnect": ("count",),
}
_REQUIRED = {"stall": "duration", "slow": "factor", "scale": "to", "traffic": "percent"}


class Event(Settings):
    """One action on `proxy`, `pods`, `ingress` or Fission's `executor`, such as `{at: 60s, kill: proxy}`."""

    at: Duration
    """When it happens."""
    restart: Target | None = None
    """A rolling restart."""
    stop: Target | None = None
    """Delete pods gracefully."""
    kill: Target | None = None
    """Kill processes, losing what they hold."""
    stall: Target | None = None
    """Freeze processes for `duration`."""
    slow: Literal["proxy", "pods", "ingress"] | None = None
    """Make work take `factor` times as long, for `duration` or for good."""
    scale: Literal["proxy", "pods", "ingress"] | None = None
    """Set the replica count `to` a number."""
    deploy: str | Literal[True] | None = None
    """Deploy a new revision of the function of this name, or with `true` of every function."""
    traffic: str | Literal[True] | None = None
    """Knative only: give the latest revision of this function, or of all, `percent` of the traffic."""
    set: dict[str, JsonValue] = Field(default_factory=dict)
    """How the new revision differs from the one before it, by dotted key, such as `function.serviceTime`."""
    percent: Count | None = Field(default=None, le=100)
    """Knative only: the latest revision's share. The rest stays with the last one that had it all. Absent:
    the share that the latest revision has now."""
    disconnect: Literal["pods"] | None = None
    """Reset connections to pods that are in use, failing every request on them."""
    function: str | None = None
    """Whose pods. Absent: every function's."""
    count: PositiveCount | None = None
    """How many, oldest first. Absent: one for stop, kill and disconnect, all for stall and slow."""
    duration: PositiveDuration | None = None
    """How long a stall or slowdown lasts."""
    factor: Number | None = Field(default=None, ge=0.001, le=1e6)
    """How many times as long work takes."""
    to: Count | None = Field(default=None, le=limits.PODS)
    """The new replica count."""
    replace: bool = True
    """Whether a stopped or killed pod comes back."""
    silent: bool = False
    """The pod vanishes, as with a lost node: no reset reaches its callers, who wait for a timeout."""
    every: PositiveDuration | None = None
    """Repeat at this interval."""

    @field_validator("deploy", "traffic", mode="before")
    @classmethod
    def _name_or_all(cls, value: object) -> object:
        if value is None or value is True:
            return value
        if isinstance(value, bool) or not isinstance(value, str | int) or value == "":
            raise ValueError("write the name of a function, or true for every function")
        return str(value)

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        if sum(getattr(self, action) is not None for action in _OPTIONS) != 1:
            raise ValueError(f"write exactly one of {', '.join(_OPTIONS)}, as in {{at: 60s, kill: proxy}}")
        for option in ("count", "duration", "factor", "to", "replace", "silent", "set", "percent"):
            default = type(self).model_fields[option].get_default(call_default_factory=True)
            changed = getattr(self, option) != default
            if changed and option not in _OPTIONS[self.action]:
                raise SettingError(option, f"{self.action} takes no {option}; remove it")
        if (needed := _REQUIRED.get(self.action)) and getattr(self, needed) is None:
            raise SettingError(self.action, f"{self.action} needs `{needed}`; add it")
        if self.function is not None and self.is_rollout:
            raise SettingError("function", f"name the function as in {self.action}: {self.function}")
        if self.every is not None and self.is_rollout:
            raise SettingError("every", f"{self.action} cannot repeat; write one event for each time")
        if self.function is not None and self.target != "pods":
            raise SettingError("function", "only an action on pods names a function; remove it")
        if self.silent and self.target != "pods":
            raise SettingError("silent", "only pods can vanish silently; remove it")
        if self.target in ("proxy", "ingress") and (self.to or 0) > limits.REPLICAS:
            raise SettingError("to", f"write at most {limits.REPLICAS:,} replicas")
        if self.every is not None and self.every < 0.01:
            raise SettingError("every", "write at least 10ms")
        return self

    @property
    def action(self) -> str:
        return next(action for action in _OPTIONS if getattr(self, action) is not None)

    @property
    def target(self) -> str:
        return "pods" if self.is_rollout else str(getattr(self, self.action))

    @property
    def is_rollout(self) -> bool:
        return bool(self.deploy or self.traffic)

    @property
    def subject(self) -> str | None:
        """The name of the function that it acts on; None for all of them."""
        name = self.deploy or self.traffic or self.function
        return name if isinstance(name, str) else None


class Phase(Settings):
    name: str = Field(min_length=1)
    """Its label. The sizing recipe takes requests from a phase named `steady`, if there is one."""
    start: Duration | None = None
    """Absent: when the phase before it ends, or 0s."""
    duration: PositiveDuration
    """How long it lasts."""
