"""One set-up of a plan, and what is known of it so far."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import JsonValue

from sim.planning.plan import cost, patches
from sim.planning.plan.conditions import Condition, NoReplicaLeftError
from sim.planning.plan.pricing import Bill, least_cost
from sim.planning.results import Option, Standing, Status, under_condition
from sim.planning.trials.heading import main_metrics, standing
from sim.runner.verdict.trial import Trial
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment


@dataclass(eq=False)
class Candidate:
    index: int
    settings: Mapping[str, JsonValue]
    base: Experiment
    conditions: Sequence[Condition]
    status: Status = "dearer"
    holds_at_bound: bool | None = None
    doubt: str = ""
    """Why it does not hold at the unfavourable bound."""
    is_underrequested: bool = False
    bill: Bill | None = None
    cost_under_load: float = 0.0
    """The mean cost of the first run of the load as written, which decides between equal bills."""
    trials: dict[int, Trial] = field(default_factory=dict)
    """The latest, by the index of the condition."""

    def __post_init__(self) -> None:
        self.settings = patches.with_implied(self.base, self.settings)

    @cached_property
    def variants(self) -> list[Experiment | InputError]:
        """Under each condition."""
        found: list[Experiment | InputError] = []
        for condition in self.conditions:
            try:
                variant = condition.imposed(self.base, self.settings)
                if not found:  # the first condition has no stress
                    patches.check_deployable(self.base, variant, self.settings)
                found.append(variant)
            except InputError as error:
                found.append(error)
        return found

    def settle_what_needs_no_run(self) -> None:
        for index, variant in enumerate(self.variants):
            if isinstance(variant, InputError):
                self.trials[index] = Trial.refused(self.base, variant)
                if not isinstance(variant, NoReplicaLeftError):
                    self.status = "invalid"

    @property
    def experiments(self) -> dict[int, Experiment]:
        """Those that can be simulated, by the index of the condition."""
        return {index: each for index, each in enumerate(self.variants) if isinstance(each, Experiment)}

    @property
    def unstressed_experiments(self) -> list[Experiment]:
        return [each for index, each in self.experiments.items() if not self.conditions[index].stress]

    @property
    def unstressed(self) -> list[Trial]:
        found = [trial for index, trial in sorted(self.trials.items()) if not self.conditions[index].stress]
        return [trial for trial in found if not trial.refusal]

    @cached_property
    def least_cost(self) -> float:
        return min(map(least_cost, self.unstressed_experiments), default=math.inf)

    @property
    def cost(self) -> float:
        """Its bill, or until that is known, the least that it can be."""
        return self.bill.cost.total if self.bill else self.least_cost

    @cached_property
    def _usable_cores(self) -> tuple[float, float]:
        return next(map(cost.usable_cores, self.unstressed_experiments), (0.0, 0.0))

    @property
    def rank(self) -> tuple[float, float, tuple[float, float], int]:
        """Cheapest first; then the cheapest under the load; then the least usable CPU; then the file's order.

        What is not yet known counts as its least, so a rank only ever rises.
        """
        return self.cost, self.cost_under_load, self._usable_cores, self.index

    @property
    def nearest(self) -> int:
        """The index of the condition that comes nearest to a breach, or goes furthest past one."""
        return max(sorted(self.trials), key=lambda index: self.trials[index].excess())

    @property
    def excess(self) -> float:
        return max((trial.excess() for trial in self.trials.values()), default=math.inf)

    @property
    def was_stopped_early(self) -> bool:
        return any(each.stopped_early for trial in self.trials.values() for each in trial.outcomes)

    @property
    def holds(self) -> bool:
        """As far as it has been tried."""
        return all(trial.holds() for trial in self.trials.values())

    def option(self) -> Option:
        named = [(self.conditions[index].name, trial) for index, trial in sorted(self.trials.items())]
        unstressed = self.unstressed
        standings = {name: _standing(name, trial) for name, trial in named}
        return Option(
            settings=dict(self.settings),
            status=self.status,
            holds=self.status == "holds",
            holds_at_bound=self.holds_at_bound,
            doubt=self.doubt,
            cost=self.bill.cost.total if self.bill else None,
            reserved=self.bill.cost.parts if self.bill else {},
            replications=max(trial.replications for _, trial in named),
            metrics=main_metrics(max(unstressed, key=Trial.excess)) if unstressed else {},
            bottleneck=standings[self.conditions[self.nearest].name].bottleneck,
            breaches=[
                under_condition(breach, name)
                for name, trial in sorted(named, key=lambda pair: -pair[1].excess())
                for breach in trial.breaches
            ],
            conditions=list(standings.values()),
        )


def _standing(name: str, trial: Trial) -> Standing:
    found = standing(name, trial)
    is_down = isinstance(trial.refusal, NoReplicaLeftError)
    return found.model_copy(update={"bottleneck": "proxy-down"}) if is_down else found
