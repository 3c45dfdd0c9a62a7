"""Simulates the trials of a search."""

from collections.abc import Sequence
from dataclasses import replace

from sim.planning.trials import growth
from sim.planning.trials.trial import Side, Trial
from sim.runner import Progress, Run, Runner, summarize
from sim.runner.stats.prediction import is_calibrated, with_predictions
from sim.runner.stats.structures import drawn_variants
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.outcome import Outcome
from sim.schema.result import Estimate, Point


class TrialRunner:
    """Simulates trials in batches, and each replication of an experiment only once."""

    def __init__(self, runner: Runner, progress: Progress | None = None) -> None:
        self._runner = runner
        self._progress = progress
        self._done = 0
        self._kept: dict[tuple[int, int], Outcome | InputError] = {}
        self._alive: dict[int, Experiment] = {}
        """Keeps each `id` in `_kept` from being given to another experiment."""

    def trials(self, experiments: Sequence[Experiment], count: int, first: int = 0) -> list[Trial]:
        """Each on `count` replications from `first`. A slow growth of queues takes `probed` to be seen."""
        groups = [[Run(each, n) for n in range(first, first + count)] for each in experiments]
        return [_trial(*pair) for pair in zip(experiments, self._outcomes(groups), strict=True)]

    def probed(self, trials: Sequence[Trial], side: Side = "mean", rough: bool = False) -> list[Trial]:
        """The same trials; those that hold on that side, but with long queues, are tested for growth."""

        def needs_probe(trial: Trial) -> bool:
            is_open = trial.sustained is None and trial.holds(side)
            is_constant = growth.constant_rate(trial.experiment) > 0
            return is_open and is_constant and growth.is_doubtful(trial.point, trial.window)

        groups = [growth.probes(each.experiment, rough) if needs_probe(each) else [] for each in trials]
        return [_with_probes(*pair) for pair in zip(trials, self._outcomes(groups), strict=True)]

    def predicted(self, trials: Sequence[Trial]) -> list[Trial]:
        """The same trials, with intervals that include a calibrated model's parameter and residual error."""
        return [self._predicted(each) if is_calibrated(each.experiment) else each for each in trials]

    def _predicted(self, trial: Trial) -> Trial:
        experiment = trial.experiment
        draws = [Run(variant, n) for n, variant in enumerate(drawn_variants(experiment))]
        own, drawn = self._outcomes([[Run(experiment, n) for n in range(trial.replications)], draws])
        if trial.refusal or _split(drawn)[1]:
            return replace(trial, steady_in_every_draw=0.0)
        point = with_predictions(experiment, trial.point, _split(own)[0], _split(drawn)[0])
        trial = replace(trial, point=point, sustained=_as_uncertain(trial.sustained, point.metric("goodput")))
        if not trial.holds("unfavourable"):
            return trial
        singles = [_trial(run.experiment, [outcome]) for run, outcome in zip(draws, drawn, strict=True)]
        limits = [each.highest_steady_rate() for each in self.probed(singles, rough=True)]
        return replace(trial, steady_in_every_draw=min(filter(None, limits), default=None))

    def _outcomes(self, groups: Sequence[Sequence[Run]]) -> list[list[Outcome | InputError]]:
        def key(run: Run) -> tuple[int, int]:
            return id(run.experiment), run.replication

        def report(done: int, total: int) -> None:
            if self._progress:
                self._progress(self._done + done, self._done + total)

        new = list(
            {key(run): run for group in groups for run in group if key(run) not in self._kept}.values()
        )
        for index, outcome in self._runner.as_finished(new, report) if new else ():
            lean = replace(outcome, latencies={}) if isinstance(outcome, Outcome) else outcome
            self._kept[key(new[index])] = lean
            self._alive[id(new[index].experiment)] = new[index].experiment
        self._done += len(new)
        return [[self._kept[key(run)] for run in group] for group in groups]


def _as_uncertain(sustained: Estimate | None, goodput: Estimate) -> Estimate | None:
    """At saturation, what can be sustained is known as well as the goodput is."""
    if not (sustained and sustained.value and goodput.value):
        return sustained
    ends = {"predicted_low": goodput.predicted_low, "predicted_high": goodput.predicted_high}
    scale = sustained.value / goodput.value
    return sustained.model_copy(update={name: end and end * scale for name, end in ends.items()})


def refused(experiment: Experiment, refusal: InputError) -> Trial:
    return Trial(experiment, Point(settings={}, metrics={}), 0, refusal=refusal)


def _split(found: Sequence[Outcome | InputError]) -> tuple[list[Outcome], InputError | None]:
    refusal = next((each for each in found if isinstance(each, InputError)), None)
    return [each for each in found if isinstance(each, Outcome)], refusal


def _trial(experiment: Experiment, found: Sequence[Outcome | InputError]) -> Trial:
    outcomes, refusal = _split(found)
    if refusal:
        return refused(experiment, refusal)
    point = summarize(experiment, {}, outcomes)
    window = sum(each.window_s[1] - each.window_s[0] for each in outcomes) / len(outcomes)
    is_swamped = growth.is_swamped(experiment, point, window)
    return Trial(experiment, point, len(outcomes), window, point.metric("rps") if is_swamped else None)


def _with_probes(trial: Trial, found: Sequence[Outcome | InputError]) -> Trial:
    outcomes, refusal = _split(found)
    if refusal:  # the probe's queue outgrew what can be simulated
        return replace(trial, sustained=trial.point.metric("rps"))
    return replace(trial, sustained=growth.sustained(trial.point, outcomes)) if outcomes else trial
