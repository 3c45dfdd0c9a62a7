"""One set-up of a plan, and what is known of it so far."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import JsonValue

from sim.planning.plan import cost, patches
from sim.planning.plan.conditions import Condition, NoReplicaLeftError
from sim.planning.results import Option, Standing, Status, under_condition
from sim.planning.trials.heading import main_metrics
from sim.planning.trials.trial import Trial
from sim.planning.trials.trial_runner import refused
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
                self.trials[index] = refused(self.base, variant)
                if not isinstance(variant, NoReplicaLeftError):
                    self.status = "invalid"

    @property
    def unstressed(self) -> list[Trial]:
        found = [trial for index, trial in sorted(self.trials.items()) if not self.conditions[index].stress]
        return [trial for trial in found if not trial.refusal]

    @property
    def cost(self) -> float:
        return cost.total(cost.reserved(self.unstressed)) if self.unstressed else math.inf

    @property
    def least_cost(self) -> float:
        variants = [self.variants[i] for i, condition in enumerate(self.conditions) if not condition.stress]
        return min(0.0 if isinstance(each, InputError) else cost.least_cost(each) for each in variants)

    @property
    def rank(self) -> tuple[float, tuple[float, float], int]:
        """Cheapest first; then the one that can take the least CPU; then in the order of the file."""
        usable = cost.usable_cores(self.unstressed[0].experiment) if self.unstressed else (0.0, 0.0)
        return self.cost, usable, self.index

    @property
    def excess(self) -> float:
        return max((trial.excess() for trial in self.trials.values()), default=math.inf)

    @property
    def holds(self) -> bool:
        """As far as it has been tried."""
        return all(trial.holds() for trial in self.trials.values())

    def option(self) -> Option:
        named = [(self.conditions[index].name, trial) for index, trial in sorted(self.trials.items())]
        unstressed = self.unstressed
        nearest = max((trial for _, trial in named), key=Trial.excess)
        return Option(
            settings=dict(self.settings),
            status=self.status,
            holds=self.status == "holds",
            holds_at_bound=self.holds_at_bound,
            cost=self.cost if unstressed else None,
            reserved=cost.reserved(unstressed),
            replications=max(trial.replications for _, trial in named),
            metrics=main_metrics(max(unstressed, key=Trial.excess)) if unstressed else {},
            bottleneck=_bottleneck(nearest),
            breaches=[
                under_condition(breach, name)
                for name, trial in sorted(named, key=lambda pair: -pair[1].excess())
                for breach in trial.breaches
            ],
            conditions=[
                Standing(
                    name=name,
                    holds=trial.holds(),
                    breaches=trial.breaches,
                    thresholds=trial.point.thresholds,
                    bottleneck=_bottleneck(trial),
                    metrics=main_metrics(trial),
                )
                for name, trial in named
            ],
        )


def _bottleneck(trial: Trial) -> str:
    return "proxy-down" if isinstance(trial.refusal, NoReplicaLeftError) else trial.blamed
