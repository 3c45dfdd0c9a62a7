"""The tests that a candidate goes through, each dearer than the last: screen, price, verdict and safety."""

import math
from collections.abc import Iterator, Sequence

from sim.planning.plan import cost
from sim.planning.plan.candidates import Candidate
from sim.planning.plan.pricing import Bill, bills, is_priced_at_usual_load
from sim.planning.results import under_condition
from sim.planning.trials.bounds import knee_error
from sim.planning.trials.traffic import happens_once, is_fixed_size, is_heavy, requests_in_a_run
from sim.runner.stats.checks import Check
from sim.runner.stats.prediction import is_calibrated
from sim.runner.traffic.curves import multiplied
from sim.runner.verdict.judge import Judge
from sim.runner.verdict.recovery import RECOVERS
from sim.runner.verdict.trial import Trial, reasons_of
from sim.schema.experiment import Experiment

_SCATTER_OF_A_STATE = 1.5
_MOST_FRESH_SEEDS, _FEWEST_SEEDS = 10, 4
_REQUESTS_ON_FRESH_SEEDS = 2_000_000


def tolerance(experiment: Experiment) -> float:
    """By what factor one run of a safe set-up may pass a bound.

    An occasion happens once, so each run of it must hold. Runs of a steady state differ only for being short.
    """
    return 1.0 if happens_once(experiment) else _SCATTER_OF_A_STATE


class Examiner:
    def __init__(self, judge: Judge, experiment: Experiment) -> None:
        self.judge = judge
        self._base = experiment
        self._replications = experiment.replications
        self._largest_requests: dict[str, float] = {}
        self._harder: dict[tuple[Candidate, int], Trial] = {}
        self.culprits: list[Check] = []
        """The checks behind the last doubt."""

    def seeds(self, experiment: Experiment) -> int:
        """The replications of a winner: its own, and at least as many fresh ones."""
        affordable = _REQUESTS_ON_FRESH_SEEDS // requests_in_a_run(self.judge, experiment)
        fresh = min(int(affordable), _MOST_FRESH_SEEDS) if happens_once(experiment) else 0
        return max(self._replications + max(self._replications, fresh), _FEWEST_SEEDS)

    def see_requests(self, rivals: Sequence[Candidate]) -> None:
        """Notes the largest request that the file or any candidate gives each container."""
        for experiment in (
            self._base,
            *(each for rival in rivals for each in rival.unstressed_experiments[:1]),
        ):
            for key, amount in cost.requests_of(experiment).items():
                self._largest_requests[key] = max(amount, self._largest_requests.get(key, 0.0))

    def screen(self, candidates: Sequence[Candidate], replications: range) -> list[Candidate]:
        """Those with no breaching run among these replications. The rest cannot be safe, and are dropped."""
        alive = [each for each in candidates if each.holds]
        for candidate in candidates:
            candidate.status = candidate.status if candidate.holds else "fails"
        # The stresses come last in the list, and are the likeliest to breach.
        for index in reversed(range(len(alive[0].conditions) if alive else 0)):
            experiments = [each.experiments[index] for each in alive]
            breaches = self.judge.first_breaches(experiments, replications, list(map(tolerance, experiments)))
            for candidate, breach in zip(alive, breaches, strict=True):
                if breach:
                    candidate.trials[index], candidate.status = breach, "dropped"
            alive = [each for each in alive if each.status != "dropped"]
        self._measure(alive, replications.stop)
        return alive

    def survives_a_hiccup(self, candidate: Candidate) -> bool:
        """Drops a screened candidate that does not. That part of a verdict needs no further replication."""
        for index, trial in candidate.trials.items():
            [disturbed] = self.judge.disturbed([trial])
            if RECOVERS in disturbed.breaches:
                candidate.trials[index], candidate.status = disturbed, "dropped"
                return False
        return True

    def price(self, candidates: Sequence[Candidate]) -> None:
        unpriced = [each for each in candidates if not each.bill and each.unstressed_experiments]
        found = bills(self.judge, [each.unstressed_experiments for each in unpriced])
        for candidate, bill in zip(unpriced, found, strict=True):
            candidate.bill = bill

    def price_under_load(self, candidates: Sequence[Candidate]) -> None:
        """Only a bill at the usual load leaves out what the load itself costs."""
        for candidate in candidates:
            experiments = candidate.unstressed_experiments
            if experiments and all(
                is_priced_at_usual_load(each) and happens_once(each) for each in experiments
            ):
                trials = self.judge.measured(experiments, 1)
                if not any(each.refusal for each in trials):
                    candidate.cost_under_load = cost.cost_of([(1.0, each) for each in trials]).total

    def price_roughly(self, candidates: Sequence[Candidate]) -> None:
        """Gives candidates that were dropped a cost from the run that they had, where that is comparable."""
        for candidate in candidates:
            trials = [each for each in candidate.trials.values() if not each.refusal]
            is_comparable = all(
                is_fixed_size(each) or not happens_once(each) for each in candidate.unstressed_experiments
            )
            if not candidate.bill and candidate.unstressed and trials and is_comparable:
                candidate.bill = Bill(cost.cost_of([(1.0, each) for each in candidate.unstressed]), {})

    def _measure(self, candidates: Sequence[Candidate], count: int | None, confirm: bool = False) -> None:
        slots = [(candidate, *pair) for candidate in candidates for pair in candidate.experiments.items()]
        experiments = [experiment for _, _, experiment in slots]
        may_stop = any(is_heavy(self.judge, each) for each in experiments[:1])
        trials = self.judge.measured(experiments, count, may_stop=may_stop)
        for (candidate, index, _), trial in zip(
            slots, self.judge.confirmed(trials) if confirm else trials, strict=True
        ):
            candidate.trials[index] = trial

    def give_verdicts(self, candidates: Sequence[Candidate]) -> None:
        """The verdict of `sim run`, under every condition."""
        self._measure(candidates, None, confirm=True)
        for candidate in candidates:
            candidate.status = "holds" if candidate.holds else "fails"
            if candidate.holds:
                self._record(candidate, next(self._doubts_without_a_run(candidate), None), is_final=False)

    def is_safe(self, candidate: Candidate) -> bool:
        """Whether a candidate that holds also does so on fresh seeds and at the unfavourable bound."""
        if candidate.status == "holds" and candidate.holds_at_bound is None:
            self._record(candidate, next(self._doubts(candidate), None), is_final=True)
        return bool(candidate.holds_at_bound)

    def _record(self, candidate: Candidate, doubt: str | None, is_final: bool) -> None:
        if doubt or is_final:
            candidate.holds_at_bound, candidate.doubt = not doubt, doubt or ""

    def _doubt(self, candidate: Candidate, index: int, where: str, checks: Sequence[Check]) -> Iterator[str]:
        if failed := [check for check in checks if not check.holds]:
            self.culprits = failed
            yield under_condition(f"{where}, {reasons_of(failed)[0]}", candidate.conditions[index].name)

    def _doubts_without_a_run(self, candidate: Candidate) -> Iterator[str]:
        for trial in candidate.unstressed:
            for container, resource in cost.underrequested(trial.worst_period):
                largest = self._largest_requests.get(f"{container.key}.{resource}", 0.0)
                if container.requested[resource] < largest:
                    candidate.is_underrequested = True
                    owner = ("function", container.function) if container.function else None
                    self.culprits = [Check("request", False, 0.0, owner=owner)]
                    yield f"{cost.shortfall_text(container, resource)}, which a busy node would not give it"
        for index, trial in candidate.trials.items():
            breaches = list(trial.breaches_in_single_runs(tolerance(trial.experiment)))
            yield from self._doubt(candidate, index, "in one of its runs", breaches)

    def _doubts(self, candidate: Candidate) -> Iterator[str]:
        """The cheapest of many to pass may only have been lucky, so it runs again on fresh seeds."""
        judge, own, experiments = self.judge, self._replications, candidate.experiments
        yield from self.doubts_under_more_load(candidate)
        for index, experiment in experiments.items():
            [fresh] = judge.measured([experiment], own, first=own)
            if not fresh.holds():
                candidate.trials[index], candidate.status = fresh, "unconfirmed"
                yield from self._doubt(candidate, index, "on fresh seeds", fresh.checks())
        for index, experiment in experiments.items():
            [pooled] = judge.measured([experiment], self.seeds(experiment))
            breaches = list(pooled.breaches_in_single_runs(tolerance(experiment)))
            yield from self._doubt(candidate, index, f"in one of {pooled.replications} runs", breaches)
            [pooled] = judge.probed_at_each_draw(judge.predicted([pooled]))
            checks = [
                *pooled.checks("unfavourable"),
                *candidate.trials[index].checks_beyond_the_run("unfavourable"),
            ]
            yield from self._doubt(candidate, index, "at the worse end of its interval", checks)

    def doubts_under_more_load(self, candidate: Candidate) -> Iterator[str]:
        """A calibrated model may misplace the knee, so a set-up must carry that much more."""
        for index, experiment in candidate.experiments.items() if is_calibrated(self._base) else ():
            factor = math.exp(knee_error(experiment))
            if (candidate, index) not in self._harder:
                trials = self.judge.measured(
                    [multiplied(experiment, factor)], min(self._replications, 2), may_stop=True
                )
                self._harder[candidate, index] = self.judge.probed(trials)[0]
            where = f"under {factor - 1:.0%} more load, by which the model may be wrong"
            yield from self._doubt(candidate, index, where, self._harder[candidate, index].checks())
