"""The highest open-loop rate that holds the thresholds, and what limits it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import JsonValue

from sim.loader import apply, locate, sweep_points
from sim.planning.capacity.bottlenecks import relief
from sim.planning.capacity.open_loop import open_loop
from sim.planning.results import Capacity, CapacityPoint, NextLimit, TriedRate
from sim.planning.trials.bounds import with_model_error, with_noise
from sim.planning.trials.heading import heading, main_metrics, require_load
from sim.planning.trials.rate_search import Crossing, RateSearch, StepSizes, rounded
from sim.planning.trials.traffic import end_of, resized, work_seconds
from sim.planning.trials.trial import Trial, guarded
from sim.planning.trials.trial_runner import TrialRunner
from sim.platforms.base import Changes
from sim.runner import Progress, Runner
from sim.runner.stats.prediction import is_calibrated
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.result import Estimate
from sim.schema.thresholds import Threshold

_ROUGH = StepSizes(step=1.6, at_a_cliff=1.06, on_a_slope=1.15)
_ROUGHER = StepSizes(step=1.6, at_a_cliff=1.3, on_a_slope=1.3)
_FINE = StepSizes(step=1.025, at_a_cliff=1.01, on_a_slope=1.03)
_FINEST = StepSizes(step=1.02, at_a_cliff=1.004, on_a_slope=1.01)

# Requests in one run.
_IN_A_PILOT = (4_000, 20_000)
_IN_A_TRIAL = (50_000, 250_000)
_CHEAP = 40_000
_AT_THE_START = 300_000
_AT_THE_HIGHEST_RATE = 12_000_000

_HIGHEST_RATE = 200_000.0
_MOST_IN_FLIGHT = 200_000
_LOWEST_RATE = 0.01
_SUSPECTS = 3
_JUST_ABOVE, _FARTHEST_LOOK = 1.15, 7
_LEVELS = ("rate", "clients", "burst", "scale")
_RISE_WITH_THE_RATE = ("requests", "rps", "goodput")


def capacity(runner: Runner, experiment: Experiment, progress: Progress | None = None) -> Capacity:
    """One search for each point of the sweep, whose axes of load count only with their highest value."""
    require_load(experiment)
    axes, notes = dict(experiment.sweep), []
    for key, values in experiment.sweep.items():
        levels = [value for value in values if isinstance(value, int | float)]
        if key.startswith("load.") and key.rpartition(".")[2] in _LEVELS and len(levels) > 1:
            axes[key] = [max(levels)]
            notes.append(
                f"The search takes the place of the sweep of {key}; headroom is over its highest value."
            )
    trial_runner, points, warnings = TrialRunner(runner, progress), [], []
    for settings in sweep_points(experiment.model_copy(update={"sweep": axes})):
        search = _Search(trial_runner, apply(experiment, settings))
        points.append(search.answer({key: settings[key] for key in axes if len(axes[key]) > 1}))
        notes += search.notes
        warnings += search.warnings
    lowest = min(points, key=lambda point: point.capacity.value or 0.0)
    return Capacity(**dict(heading(experiment, notes, warnings)), **dict(lowest), points=points)


def _is_demand(text: str) -> bool:
    """A floor such as `goodput > 900` fails at low rates, so it is judged only at the capacity."""
    threshold = Threshold.parse(text)
    return not threshold.is_ceiling and threshold.metric.rpartition(".")[2] in _RISE_WITH_THE_RATE


class _Search:
    def __init__(self, trial_runner: TrialRunner, experiment: Experiment) -> None:
        self._trial_runner = trial_runner
        thresholds, note = guarded(experiment.thresholds)
        self._demands = tuple(filter(_is_demand, thresholds))
        ceilings = tuple(text for text in thresholds if text not in self._demands)
        self._experiment = experiment.model_copy(update={"thresholds": ceilings})
        self._load = open_loop(trial_runner, experiment)
        self.notes = [*self._load.notes, *filter(None, [note])]
        self.warnings: list[str] = []

        own = self._load.rate
        length = max(map(end_of, self._load.loads))
        self._start = min(own, max(_AT_THE_START / length, 1.0))
        self._lowest = min(own, max(_LOWEST_RATE, 5 / self._length(self._sized(_LOWEST_RATE, _IN_A_TRIAL))))
        highest = min(
            _HIGHEST_RATE,
            _AT_THE_HIGHEST_RATE / self._length(self._sized(_HIGHEST_RATE, _IN_A_TRIAL)),
            _MOST_IN_FLIGHT / max(work_seconds(experiment), 1e-3),
        )
        self._highest = min(max(highest, 4 * own), limits.RATE)
        self._search = RateSearch(self._trial, self._lowest, self._highest)

    def answer(self, settings: dict[str, JsonValue]) -> CapacityPoint:
        pilots = self._pilots(self._experiment, self._highest)
        found = self._rough_crossing(pilots)
        search = pilots
        if found.good and found.bad:
            is_cheap = found.rate * self._length(self._sized(found.rate, _IN_A_TRIAL)) <= _CHEAP
            search, found = self._search, self._search.crossing(found.rate, _FINEST if is_cheap else _FINE)
        elif not found.good:
            # One unlucky pilot must not be the last word.
            search, found = self._search, self._search.crossing(_closest(pilots), _ROUGH)
            found = search.crossing(found.rate, _FINE) if found.good else found
        if found.good and (unmet := self._unmet_demands(search.at(found.good))):
            self.notes.append(
                f"The other thresholds hold up to {found.rate:,g} a second, where {unmet[0]} fails."
            )
            binding, rate = unmet, Estimate(value=0.0, low=0.0, high=0.0)
        else:
            binding, rate = [], with_noise(search, found, self._experiment.replications)
            if is_calibrated(self._experiment):
                rate, doubts = with_model_error(self._trial_runner, self._experiment, search, found, rate)
                self.warnings += doubts
        failing = (found.bad if found.good else _closest(search)) or 0.0
        bottleneck, after = "none", None
        if failing:
            trial = search.at(failing)
            if trial.refusal and not found.good:
                raise locate(self._experiment, trial.refusal)
            binding = binding or trial.breaches
            bottleneck, after = self._limits(trial, failing) if found.good else (trial.blamed, None)
        if found.good:
            self._remark(search, found.good, bottleneck)
        own = self._load.own_rate
        return CapacityPoint(
            settings=settings,
            capacity=rate,
            bounded=bool(failing),
            own_rate=own,
            headroom=(rate.value or 0.0) / own - 1 if own else None,
            bottleneck=bottleneck,
            binding=binding,
            next=after,
            trials=[_tried(*pair) for pair in sorted(search.tried.items())],
        )

    @staticmethod
    def _length(experiment: Experiment) -> float:
        return max(map(end_of, experiment.loads))

    def _sized(
        self, rate: float, requests: tuple[int, int], experiment: Experiment | None = None
    ) -> Experiment:
        at_rate = self._load.at(experiment or self._experiment, rate)
        return at_rate if any("requests" in text for text in self._demands) else resized(at_rate, *requests)

    def _trial(self, rate: float) -> Trial:
        trials = self._trial_runner.trials([self._sized(rate, _IN_A_TRIAL)], self._experiment.replications)
        return self._trial_runner.probed(trials, "favourable")[0]

    def _piloted(self, experiments: Sequence[Experiment], rate: float) -> list[Trial]:
        """Trials of one or two short runs, which only show the way."""
        sized = [self._sized(rate, _IN_A_PILOT, each) for each in experiments]
        count = min(2 if rate * self._length(sized[0]) < _CHEAP else 1, self._experiment.replications)
        return self._trial_runner.probed(self._trial_runner.trials(sized, count), rough=True)

    def _pilots(self, experiment: Experiment, highest: float) -> RateSearch:
        return RateSearch(lambda rate: self._piloted([experiment], rate)[0], self._lowest, highest)

    def _rough_crossing(self, pilots: RateSearch) -> Crossing:
        found = pilots.crossing(self._start, _ROUGH)
        for factor in (4, 16):
            # Cold starts weigh less among more requests, so a higher rate can hold where a low one does not.
            highest = pilots.at(max(pilots.tried))
            is_worth_it = highest.sustained is None and highest.point.metric("cold_requests").value
            rate = self._start * factor
            if found.good or not is_worth_it or rate > self._highest:
                break
            if pilots.at(rate).holds():
                found = pilots.crossing(rate, _ROUGH)
        if found.good and any(rate < found.good and not each.holds() for rate, each in pilots.tried.items()):
            self.warnings.append("some rates below the capacity do not hold, as cold starts weigh more there")
        return found

    def _unmet_demands(self, trial: Trial) -> list[str]:
        demanding = trial.experiment.model_copy(update={"thresholds": self._demands})
        return replace(trial, experiment=demanding).breaches

    def _limits(self, failing: Trial, rate: float) -> tuple[str, NextLimit | None]:
        """The first suspect whose relief lets a higher rate hold, and what binds then."""
        first, above = failing.point.bottleneck, rounded(min(_JUST_ABOVE * rate, self._highest))
        reliefs = list(self._relieved(failing))
        likeliest = next(iter(failing.suspects), first)
        if not reliefs or not relief(self._experiment, likeliest):  # such as a replica that an event kills
            return likeliest, None
        unrelieved, *trials = self._piloted([self._experiment, *(each for *_, each in reliefs)], above)
        tried = list(zip(reliefs, trials, strict=True))
        for (suspect, changes, relieved), trial in tried:
            if trial.holds():
                return suspect, _next_limit(suspect, changes, *self._rough_limit(relieved, above, trial))
        for (suspect, changes, _), trial in sorted(
            tried, key=lambda pair: (pair[0][0] != first, pair[1].excess())
        ):
            if suspect == first or trial.excess() < unrelieved.excess():  # the next limit is close behind
                return suspect, _next_limit(suspect, changes, rate, trial)
        return first, None

    def _rough_limit(self, relieved: Experiment, rate: float, holding: Trial) -> tuple[float, Trial | None]:
        """Where it stops holding, and a trial past that; or how far it was seen to hold."""
        affordable = _AT_THE_START / self._length(self._sized(_FARTHEST_LOOK * rate, _IN_A_PILOT))
        pilots = self._pilots(relieved, min(self._highest, _FARTHEST_LOOK * rate, max(3 * rate, affordable)))
        pilots.tried[rate] = holding
        found = pilots.crossing(rate, _ROUGHER)
        if not found.bad:
            return found.rate, None
        is_a_cliff = found.rate == found.good
        return math.sqrt(found.rate * found.bad) if is_a_cliff else found.rate, pilots.at(found.bad)

    def _relieved(self, failing: Trial) -> Iterator[tuple[str, Changes, Experiment]]:
        for suspect in failing.suspects[:_SUSPECTS]:
            if not (changes := relief(self._experiment, suspect)):
                continue
            try:
                relieved = apply(self._experiment, changes)
            except InputError:
                continue
            yield suspect, changes, relieved

    def _remark(self, search: RateSearch, rate: float, bottleneck: str) -> None:
        trial = search.at(rate)
        if any(other > 1.05 * rate and each.holds() for other, each in search.tried.items()):
            self.warnings.append("some higher rates hold too, so chance may decide; use more replications")
        if bottleneck in ("cold-start", "warm-pool"):
            self.notes.append(
                "The full rate starts at once, so this is the step that can be taken from the pods at the "
                "start. For the rate that can be kept up, lengthen load.warmup and load.duration."
            )
        self.warnings += trial.point.warnings if trial.sustained is None else []
        if (length := self._length(trial.experiment)) != max(map(end_of, self._load.loads)):
            is_longer = length > max(map(end_of, self._load.loads))
            why = "to have enough requests" if is_longer else "which gives requests enough"
            self.notes.append(f"Near the answer each run lasts about {length:,.0f} s, {why}.")


def _closest(search: RateSearch) -> float:
    return min(search.tried, key=lambda rate: (search.tried[rate].excess(), rate))


def _next_limit(relieved: str, changes: Changes, rate: float, failing: Trial | None) -> NextLimit:
    suspects = failing.suspects if failing else []
    name = next((name for name in suspects if name != relieved), relieved) if failing else "none"
    return NextLimit(bottleneck=name, capacity=float(f"{rate:.3g}"), relief=changes)


def _tried(rate: float, trial: Trial) -> TriedRate:
    return TriedRate(
        rate=rate,
        holds=trial.holds(),
        breaches=trial.breaches,
        thresholds=trial.point.thresholds,
        metrics=main_metrics(trial),
    )
