"""A candidate explanation of load tests: some settings, and the costs to fit with their priors."""

import math
from dataclasses import dataclass, field

from sim.fitting.solver.parameters import Parameter
from sim.platforms.base import Changes
from sim.runner.stats.fitted import Unit

VAGUE = 1.5
"""The spread of a prior that says next to nothing."""
_REACH = 4.0
"""The bounds of a parameter, in standard deviations of its prior."""


@dataclass(frozen=True)
class Prior:
    """A lognormal belief about one cost, and where the search for it starts."""

    key: str
    median: float
    spread: float
    """The standard deviation of the logarithm."""
    start: float | None = None
    most: float = math.inf
    """What the operational laws allow."""
    unit: Unit = "duration"
    is_speed: bool = False
    """Whether the knee moves with it, so that it drifts as the machine's speed does."""

    def parameter(self) -> Parameter:
        start = min(self.start or self.median, self.most)
        low = min(self.median * math.exp(-_REACH * self.spread), start / 4)
        high = min(max(self.median * math.exp(_REACH * self.spread), 4 * start), self.most)
        return Parameter(self.key, self.unit, max(low, 1e-8), high, start)


@dataclass(frozen=True)
class Part:
    """Settings, with the costs to fit among them. Parts add up to a structure."""

    settings: Changes = field(default_factory=dict)
    priors: tuple[Prior, ...] = ()

    def __add__(self, other: "Part") -> "Part":
        replaced = {prior.key for prior in other.priors}
        kept = (prior for prior in self.priors if prior.key not in replaced)
        return Part(self.settings | other.settings, (*kept, *other.priors))


@dataclass(frozen=True)
class Candidate:
    name: str
    description: str
    """Completes the sentence "The limit is ..."."""
    bottlenecks: tuple[str, ...]
    """What the heaviest test must wait for if this is the explanation; empty for anything."""
    plausibility: float
    """How often this is the limit of a real system, before any test."""
    part: Part
