"""The runs of one command, each simulated only once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from sim.control.metering.early_stop import STOPPING_METRICS, StopRule
from sim.runner.execution.runs import Progress, Run, Runner
from sim.runner.traffic.curves import Curve, is_open_loop
from sim.runner.verdict.lost_work import added_thresholds
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.outcome import Outcome
from sim.schema.thresholds import Threshold

Found = Outcome | InputError


class Simulations:
    def __init__(self, runner: Runner, progress: Progress | None) -> None:
        self._runner = runner
        self._progress = progress
        self._done = 0
        self._kept: dict[tuple[int, int, bool, StopRule | None], Found] = {}
        self._alive: dict[int, Experiment] = {}
        """Keeps each `id` in `_kept` from being given to another experiment."""

    def forget(self) -> None:
        self._kept.clear()
        self._alive.clear()

    def outcomes(
        self, groups: Sequence[Sequence[Run]], on_refusal: Callable[[int, InputError], None] | None = None
    ) -> list[list[Found]]:
        """In the shape of `groups`. `on_refusal` hears at once of a group with a run that is refused."""
        missing = {
            _key(run): (index, run)
            for index, group in enumerate(groups)
            for run in group
            if self._known(run) is None
        }
        new = list(missing.values())
        for place, found in self._runner.as_finished([run for _, run in new], self._report) if new else ():
            index, run = new[place]
            if isinstance(found, Outcome):
                run = run if found.stopped_early else replace(run, stop=None)
                found = replace(found, latencies={})
            elif on_refusal:
                on_refusal(index, found)
            self._kept[_key(run)] = found
            self._alive[id(run.experiment)] = run.experiment
        self._done += len(new)
        return [[known for run in group if (known := self._known(run)) is not None] for group in groups]

    def _known(self, run: Run) -> Found | None:
        """A run that went to its end serves whatever the rule to stop, and with a timeline, one without."""
        experiment, replication, timeline, _ = key = _key(run)
        keys = [(experiment, replication, timeline, None), (experiment, replication, True, None), key]
        return next((self._kept[each] for each in keys if each in self._kept), None)

    def _report(self, done: int, total: int) -> None:
        if self._progress:
            self._progress(self._done + done, self._done + total)


def _key(run: Run) -> tuple[int, int, bool, StopRule | None]:
    return id(run.experiment), run.replication, run.timeline, run.stop


def stop_rule(experiment: Experiment, tolerance: float, counts_waiting: bool = False) -> StopRule | None:
    """Stops a run that is sure to pass `tolerance` times a ceiling; None for a load of unknown size."""
    measured = [load for load in experiment.loads if load.measured]
    ceilings = tuple(
        (each.metric, tolerance * each.bound)
        for each in map(Threshold.parse, (*experiment.thresholds, *added_thresholds(experiment)))
        if each.metric in STOPPING_METRICS and each.comparison in ("<", "<=")
    )
    if not ceilings or not all(is_open_loop(load) and not load.requests for load in measured):
        return None
    expected = sum(Curve.of(load).area(load.start + load.warmup) for load in measured)
    return StopRule(ceilings, expected + 6 * math.sqrt(expected) + 10 * len(measured), counts_waiting)
