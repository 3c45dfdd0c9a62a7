"""Whether a system recovers from an ordinary hiccup.

Some overloads feed themselves: dials that time out, retries, and work for callers who have left. A calm run
survives at rates where one short pause starts such a collapse, and every real process pauses now and then.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sim.runner.stats.checks import Check
from sim.runner.traffic.curves import is_open_loop
from sim.runner.traffic.demand import longest_work_s
from sim.runner.traffic.extension import extended, held_from
from sim.runner.traffic.levels import levels_of
from sim.runner.verdict.growth import Queue
from sim.runner.verdict.lost_work import expects_losses
from sim.schema.errors import InputError
from sim.schema.events import Event
from sim.schema.experiment import Experiment
from sim.schema.outcome import Outcome

HICCUP = "a 200 ms pause of one proxy replica"
RECOVERS = f"it recovers from {HICCUP}"

_PAUSE_S, _TO_RECOVER_S, _WATCHED_S = 0.2, 5.0, 5.0
_FEWEST_HELD_UP = 20
"""A pause that holds up fewer requests than this is no more than the load's own unevenness."""
_MOST_UNSERVED = 0.05
_REQUESTS_WANTED, _MOST_RUNS = 200_000, 3


@dataclass(frozen=True)
class Hiccup:
    """The run as written, then the pause at the lasting level. Only a time well after the pause counts."""

    experiment: Experiment
    replications: int

    def check(self, found: Sequence[Outcome | InputError]) -> Check:
        """A backlog that drains, however slowly, is no collapse: the system then serves all that arrives."""
        unserved = max(1.0 if isinstance(each, InputError) else _unserved(each) for each in found)
        reason = (
            f"it does not recover from {HICCUP}: {_TO_RECOVER_S:g} s later, "
            f"it still serves only {1 - unserved:.0%} of what arrives"
        )
        return Check(RECOVERS, not unserved, 1 + unserved if unserved else -1.0, reason=reason)


def hiccup_for(experiment: Experiment) -> Hiccup | None:
    """None if too few requests pass the proxy for a pause to matter, or the file expects to lose many."""
    levels = levels_of(experiment)
    loads = [
        load for load in experiment.loads if load.name in levels and load.measured and is_open_loop(load)
    ]
    rate = sum(levels[load.name].lasting for load in loads if not load.direct)
    if rate * _PAUSE_S < _FEWEST_HELD_UP:
        return None
    if any(expects_losses(experiment.thresholds, load, load.function) for load in loads):
        return None
    pause = max(held_from(experiment, levels), *(each.leaves_at for each in levels.values()))
    begin = pause + _PAUSE_S + _TO_RECOVER_S + longest_work_s(experiment)
    longer = extended(experiment, levels, (begin, begin + _WATCHED_S))
    update = {
        "loads": tuple(load.model_copy(update={"graceful_stop": 0.0}) for load in longer.loads),
        "events": (
            *longer.events,
            Event.model_construct(at=pause, stall="proxy", count=1, duration=_PAUSE_S),
        ),
        "thresholds": (),
    }
    replications = min(math.ceil(_REQUESTS_WANTED / (rate * begin)), _MOST_RUNS)
    return Hiccup(longer.model_copy(update=update), replications)


def _unserved(outcome: Outcome) -> float:
    """The part of the arrivals by which successes fall short; 0 if chance could explain it."""
    arrived, succeeded, in_flight = (
        Queue().counts(outcome, name) for name in ("arrived", "succeeded", "in_flight")
    )
    count = float(arrived[-1] - arrived[0])
    missing = count - float(succeeded[-1] - succeeded[0])
    by_chance = 4 * math.sqrt(min(count, float(in_flight[0] + in_flight[-1])))
    return missing / count if missing > _MOST_UNSERVED * count + by_chance else 0.0
