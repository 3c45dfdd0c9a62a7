"""Spends runs on the candidates that can still win.

Nothing here looks at the clock or at the number of workers, so the same file always gets the same runs.
"""

import math
from collections.abc import Iterator, Sequence

from sim.planning.plan.candidates import Candidate
from sim.planning.trials.bounds import knee_error
from sim.planning.trials.traffic import is_fixed_size, multiplied
from sim.planning.trials.trial import Trial
from sim.planning.trials.trial_runner import TrialRunner
from sim.runner.stats.prediction import is_calibrated
from sim.schema.experiment import Experiment
from sim.schema.thresholds import Threshold

SMALL_GRID = 32
"""Up to this many candidates, each gets every replication under every condition."""

_SCREENED_AT_ONCE = 256
_FINISHED_AT_ONCE = 4
_OPTIONS_WANTED = 5
_MOST_TRIED_FOR_CAUTION = 12
_CLOSEST = 3
_COST_NOISE = 1.15


class Selection:
    def __init__(self, trial_runner: TrialRunner, candidates: Sequence[Candidate], replications: int) -> None:
        self._trial_runner = trial_runner
        self._replications = replications
        self._all = candidates
        self.best: Candidate | None = None
        self.cautious: Candidate | None = None
        self._confirmed: set[Candidate] = set()

    @property
    def holding(self) -> list[Candidate]:
        return sorted((each for each in self._all if each.status == "holds"), key=lambda each: each.rank)

    def run(self) -> None:
        for candidate in self._all:
            candidate.settle_what_needs_no_run()
        valid = [candidate for candidate in self._all if candidate.status != "invalid"]
        if len(valid) <= SMALL_GRID:
            self.finish(valid)
            self._choose()
            return
        valid.sort(key=lambda candidate: candidate.least_cost)
        for start in range(0, len(valid), _SCREENED_AT_ONCE):
            dearest = self.cautious or self.best
            ceiling = dearest.cost if dearest else math.inf
            wave = valid[start : start + _SCREENED_AT_ONCE]
            self._try([each for each in wave if each.least_cost <= ceiling], 1, stressed=False)
            for batch in self._promising():
                self._race(batch)
                self._choose()
        if not self.best:
            near = sorted((each for each in valid if each.trials), key=lambda each: each.excess)
            self.finish([each for each in near if each.status == "dropped"][:_CLOSEST])
            self._choose()

    def finish(self, candidates: Sequence[Candidate]) -> None:
        """Every replication under every condition."""
        self._try(candidates, self._replications, probe=True)
        for candidate in candidates:
            candidate.status = "holds" if candidate.holds else "fails"
            if candidate.holds and self._has_intervals(candidate):
                predicted = self._trial_runner.predicted(list(candidate.trials.values()))
                candidate.trials = dict(zip(candidate.trials, predicted, strict=True))
                is_safe = all(trial.holds("unfavourable") for trial in predicted)
                candidate.holds_at_bound = is_safe and self._is_clear_of_the_knee(predicted)

    def _is_clear_of_the_knee(self, trials: Sequence[Trial]) -> bool:
        """Whether they hold under as much more load as a calibrated model may be wrong by."""
        calibrated = [trial.experiment for trial in trials if is_calibrated(trial.experiment)]
        harder = [multiplied(each, math.exp(knee_error(each))) for each in calibrated]
        found = self._trial_runner.trials(harder, min(self._replications, 2))
        return all(trial.holds() for trial in self._trial_runner.probed(found, rough=True))

    def _has_intervals(self, candidate: Candidate) -> bool:
        return self._replications > 1 or is_calibrated(candidate.base)

    def _try(
        self, candidates: Sequence[Candidate], count: int, stressed: bool = True, probe: bool = False
    ) -> None:
        slots = [
            (candidate, index, variant)
            for candidate in candidates
            for index, variant in enumerate(candidate.variants)
            if isinstance(variant, Experiment) and (stressed or not candidate.conditions[index].stress)
        ]
        trials = self._trial_runner.trials([variant for _, _, variant in slots], count)
        for (candidate, index, _), trial in zip(
            slots, self._trial_runner.probed(trials) if probe else trials, strict=True
        ):
            candidate.trials[index] = trial

    def _survivors(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        for candidate in candidates:
            if any(_is_hopeless(trial, self._replications) for trial in candidate.trials.values()):
                candidate.status = "dropped"
        return [candidate for candidate in candidates if candidate.status == "dearer"]

    def _race(self, batch: Sequence[Candidate]) -> None:
        for count in range(1, min(self._replications, 3)):
            self._try(batch, count)
            batch = self._survivors(batch)
        self.finish(batch)

    def _promising(self) -> Iterator[list[Candidate]]:
        """The cheapest screened candidates, a few at a time, until the rest could change nothing."""
        screened = [each for each in self._all if each.status == "dearer" and each.unstressed]
        self._survivors([each for each in self._all if each.status == "dearer" and each.trials])
        waiting = sorted((each for each in screened if each.status == "dearer"), key=lambda each: each.rank)
        while waiting:
            seeks_caution = not self.cautious and self._has_intervals(waiting[0])
            wanted = _MOST_TRIED_FOR_CAUTION if seeks_caution else _OPTIONS_WANTED
            if self.best and len(self.holding) >= wanted:
                waiting = [each for each in waiting if _may_beat(each, self.best)]
            batch, waiting = waiting[:_FINISHED_AT_ONCE], waiting[_FINISHED_AT_ONCE:]
            yield batch

    def _choose(self) -> None:
        self.best = next(filter(self._is_confirmed, self.holding), None)
        careful = (each for each in self.holding if each.holds_at_bound)
        self.cautious = next(filter(self._is_confirmed, careful), None)

    def _is_confirmed(self, candidate: Candidate) -> bool:
        """The cheapest of many to pass may only have been lucky, so it runs again on fresh seeds."""
        if candidate not in self._confirmed:
            experiments = [trial.experiment for _, trial in sorted(candidate.trials.items())]
            fresh = self._trial_runner.trials(experiments, self._replications, first=self._replications)
            if failed := {index: trial for index, trial in enumerate(fresh) if not trial.holds()}:
                candidate.trials |= failed
                candidate.status, candidate.holds_at_bound = "unconfirmed", None
                return False
            self._confirmed.add(candidate)
        return True


def _may_beat(candidate: Candidate, best: Candidate) -> bool:
    """Where pods come and go, one run gives only a rough cost."""
    if all(is_fixed_size(trial.experiment) for trial in candidate.unstressed):
        return candidate.rank < best.rank
    return candidate.cost < _COST_NOISE * best.cost


def _is_hopeless(trial: Trial, replications: int) -> bool:
    """After one run, if the rest could not bring the mean back; after two, if the whole interval fails."""
    if trial.refusal or trial.sustained or trial.replications > 1:
        return not trial.holds("favourable")
    return any(
        replications - 1 < check.excess or Threshold.parse(check.text).bound == 0
        for check in trial.checks()
        if not check.holds and check.excess < math.inf
    )
