"""The highest open-loop rate that holds the thresholds, and what limits it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from pydantic import JsonValue

from sim.loader import apply, locate, sweep_points
from sim.loader.checks.questions import as_written
from sim.planning.capacity.assumptions import capacity_sensitivity
from sim.planning.capacity.bottlenecks import relief
from sim.planning.capacity.collapse import remedy_for_collapse
from sim.planning.capacity.confirming import Confirmed, from_above, from_below
from sim.planning.capacity.headroom import headroom
from sim.planning.capacity.open_loop import open_loop
from sim.planning.results import (
    AS_WRITTEN,
    Capacity,
    CapacityPoint,
    Collapse,
    NextLimit,
    Sensitivity,
    TriedRate,
)
from sim.planning.trials.blame import blamed, ceiling, suspects
from sim.planning.trials.bounds import (
    rare_functions,
    with_model_error,
    with_noise,
    with_rare_functions_as_seen,
)
from sim.planning.trials.heading import heading, main_metrics, require_load, standing, with_thresholds
from sim.planning.trials.rate_search import Crossing, RateSearch, StepSizes, rounded
from sim.planning.trials.timelines import thinned
from sim.planning.trials.traffic import is_heavy, resized
from sim.platforms.base import Changes
from sim.runner import Progress, Runner
from sim.runner.stats.checks import Check, checks_of
from sim.runner.stats.prediction import is_calibrated
from sim.runner.traffic.curves import run_length
from sim.runner.traffic.demand import longest_work_s
from sim.runner.traffic.warm_start import function_scaling
from sim.runner.traffic.whole_trace import with_whole_traces
from sim.runner.verdict.judge import Judge
from sim.runner.verdict.recovery import HICCUP
from sim.runner.verdict.rivals import described
from sim.runner.verdict.soak import killed_for_memory
from sim.runner.verdict.trial import Lasting, Trial
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.result import Estimate
from sim.schema.thresholds import Threshold, and_others

_ROUGH = StepSizes(step=1.6, at_a_cliff=1.06, on_a_slope=1.15)
_ROUGHER = StepSizes(step=1.6, at_a_cliff=1.3, on_a_slope=1.3)
_FINE = StepSizes(step=1.025, at_a_cliff=1.01, on_a_slope=1.03)
_FINEST = StepSizes(step=1.02, at_a_cliff=1.004, on_a_slope=1.01)
_OF_AN_INPUT = StepSizes(step=1.12, at_a_cliff=1.13, on_a_slope=1.3)

# Requests in one run.
_IN_A_PILOT = (4_000, 20_000)
_IN_A_TRIAL = (50_000, 100_000)
_CHEAP = 40_000
_AT_THE_START = 300_000
_AT_THE_HIGHEST_RATE = 12_000_000
_AT_THE_HIGHEST_RATE_IF_IT_SCALES = 300_000
"""Such a system may have no limit, and the soak at the highest rate lasts minutes."""
_RATE_THAT_REACHES_A_CAP = 20_000.0

_HIGHEST_RATE = 200_000.0
_MOST_IN_FLIGHT = 200_000
_LOWEST_RATE = 0.01
_NEARLY_CALM = 0.9
"""A remedy is tried at this part of the calm capacity, since nothing catches up at the very knee."""
_LIGHT = 0.15
_NEARBY = 0.7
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
    judge = Judge(runner, progress)
    swept = sweep_points(experiment)
    wholes = [with_whole_traces(with_thresholds(apply(experiment, each))) for each in swept]
    variants, warnings = [each for each, _ in wholes], [text for _, texts in wholes for text in texts]
    may_stop = any(is_heavy(judge, each) for each in variants)
    written = judge.confirmed(judge.measured(variants, may_stop=may_stop, timeline=True))
    searches, points = [], []
    for settings in sweep_points(experiment.model_copy(update={"sweep": axes})):
        index = swept.index(settings)
        searches.append(_Search(judge, variants[index], written[index]))
        points.append(searches[-1].answer({key: settings[key] for key in axes if len(axes[key]) > 1}))
        notes += searches[-1].notes
        warnings += searches[-1].warnings
    lowest, search = min(zip(points, searches, strict=True), key=lambda pair: pair[0].capacity.value or 0.0)
    # Like `sim run`, the verdict on the file covers every point of its sweep.
    settings, worst = max(
        zip(swept, written, strict=True), key=lambda pair: (not pair[1].holds(), pair[1].excess())
    )
    name = ", ".join(f"{key}={as_written(value)}" for key, value in settings.items()) or AS_WRITTEN
    return Capacity(
        **dict(heading(experiment, notes, warnings, search.sensitivity(lowest.capacity.value or 0.0))),
        **dict(lowest),
        points=points,
        as_written=standing(name, worst),
        timeline=thinned(worst.point.timeline),
    )


def _is_demand(text: str) -> bool:
    """A floor such as `goodput > 900` fails at low rates, so it is judged only at the capacity."""
    threshold = Threshold.parse(text)
    return not threshold.is_ceiling and threshold.metric.rpartition(".")[2] in _RISE_WITH_THE_RATE


class _Search:
    """The capacity of one point of the sweep. `written` is the verdict on that point's own load."""

    def __init__(self, judge: Judge, experiment: Experiment, written: Trial) -> None:
        self._judge = judge
        self._as_written, self._written = experiment, written
        self._demands = tuple(filter(_is_demand, experiment.thresholds))
        self._experiment = self._without_demands(experiment)
        self._load = open_loop(judge, experiment)
        self.notes = list(self._load.notes)
        self.warnings: list[str] = []

        own = self._load.rate
        length = min(run_length(self._load.at(experiment, own)), run_length(self._sized(own, _IN_A_TRIAL)))
        self._start = min(own, max(_AT_THE_START / length, 1.0))
        self._lowest = min(own, max(_LOWEST_RATE, 5 / run_length(self._sized(_LOWEST_RATE, _IN_A_TRIAL))))
        highest = min(
            _HIGHEST_RATE,
            (_AT_THE_HIGHEST_RATE if self._is_capped() else _AT_THE_HIGHEST_RATE_IF_IT_SCALES)
            / run_length(self._sized(_HIGHEST_RATE, _IN_A_TRIAL)),
            _MOST_IN_FLIGHT / max(longest_work_s(experiment), 1e-3),
        )
        self._highest = min(max(highest, 4 * own), limits.RATE)
        self._search = RateSearch(self._trial, self._lowest, self._highest)

    def answer(self, settings: dict[str, JsonValue]) -> CapacityPoint:
        confirmed = self._confirmed()
        search, lasting, found = confirmed.search, confirmed.verdicts, confirmed.crossing
        does_not_last = confirmed.is_lowered
        binding = self._unmet_demands(search.at(found.good)) if found.good else []
        if binding:
            self.notes.append(
                f"The other thresholds hold up to {found.rate:,g} a second, where {binding[0]} fails."
            )
        rate = (
            Estimate(value=0.0, low=0.0, high=0.0) if binding else self._bounds(search, found, does_not_last)
        )
        tried = search.tried | lasting.tried
        failing = found.bad if found.good else _closest(lasting.tried if does_not_last else tried)
        bottleneck, after, trial = "none", None, tried[failing or found.rate]
        if failing:
            if trial.refusal and not found.good:
                raise locate(self._experiment, trial.refusal)
            binding = binding or trial.breaches
            is_plain = found.good and trial.telling is trial and not trial.fails_for_lack_of_data
            bottleneck, after = self._limits(trial, failing) if is_plain else (blamed(trial), None)
        if found.good:
            self._remark(tried, found.good, bottleneck)
        room = headroom(self._judge, self._as_written, self._written, self._load.own_rate, rate.value or 0.0)
        if room.is_lower_bound:
            self.notes.append(
                "The load in its own shape was not tried at a higher peak, so the headroom may be more."
            )
        # Above the capacity, a rate that had no soak must not be shown to hold.
        shown = {
            at: each
            for at, each in tried.items()
            if at in lasting.tried or not does_not_last or at < found.rate
        }
        return CapacityPoint(
            settings=settings,
            holds=self._written.holds(),
            capacity=rate,
            bounded=bool(failing),
            at_least=bool(rate.value and (not failing or trial.fails_for_lack_of_data)),
            structure=described(rival[0]) if failing and (rival := trial.failing_rival) else None,
            collapse=self._collapse(confirmed.calm) if confirmed.calm else None,
            own_rate=self._load.own_rate,
            headroom=room.value,
            peak_capacity=room.peak,
            bottleneck=bottleneck,
            ceiling=ceiling(trial, bottleneck) if failing else None,
            binding=binding,
            reasons=trial.reasons,
            findings=trial.telling.point.findings,
            next=after,
            trials=[_tried(*pair) for pair in sorted(shown.items())],
            curve=self._curve(rate.value or 0.0),
        )

    def _curve(self, capacity: float) -> list[TriedRate]:
        """The pilots that are clear of the capacity and agree with it, and one at a light load."""
        pilots = self._piloted_crossing[0]
        if capacity and min(pilots.tried) > 2 * _LIGHT * capacity:
            pilots.at(rounded(max(_LIGHT * capacity, self._lowest)))
        return [
            _tried(rate, trial)
            for rate, trial in sorted(pilots.tried.items())
            if rate < capacity / _JUST_ABOVE or (rate > capacity * _JUST_ABOVE and not trial.holds())
        ]

    def sensitivity(self, capacity: float) -> list[Sensitivity]:
        def capacity_of(changed: Experiment, is_start_time: bool) -> float:
            """Pilots are biased by their shortness, so only their ratio to the file's own pilots is used."""
            if not capacity or not self._piloted_capacity:
                return 0.0
            if self._load.is_warm and is_start_time:
                return capacity
            pilots, start = (
                self._pilots(self._without_demands(changed), self._highest),
                self._piloted_capacity,
            )
            below, above = rounded(start / _OF_AN_INPUT.step), rounded(start * _OF_AN_INPUT.step)
            if pilots.at(below).holds() and (above > self._highest or not pilots.at(above).holds()):
                return capacity
            rate = pilots.crossing(above if above in pilots.tried else below, _OF_AN_INPUT).rate
            if self._lasts_less_far(capacity) and rate > start:
                return capacity
            return float(
                f"{min(rate, capacity) if self._lasts_less_far(capacity) else capacity * rate / start:.3g}"
            )

        return capacity_sensitivity(self._judge, self._as_written, self._written, capacity, capacity_of)

    def _is_capped(self) -> bool:
        """Whether the pods are fixed, or stop growing at a rate that is not too high to simulate."""
        loads = self._load.at(self._experiment, _RATE_THAT_REACHES_A_CAP).loads
        scalings = function_scaling(self._experiment, {load.name: load.rate or 0.0 for load in loads})
        return all(each.least == each.most for each in scalings.values())

    def _lasts_less_far(self, capacity: float) -> bool:
        """Whether a slow clock sets the capacity, which short pilots cannot see."""
        return capacity < 0.8 * self._piloted_capacity

    @cached_property
    def _piloted_crossing(self) -> tuple[RateSearch, Crossing]:
        pilots = self._pilots(self._experiment, self._highest)
        return pilots, self._rough_crossing(pilots)

    @property
    def _piloted_capacity(self) -> float:
        return self._piloted_crossing[1].rate

    def _confirmed(self) -> Confirmed:
        below = from_below(self._judge, self._search, *self._piloted_crossing)
        return below or from_above(self._judge, *self._crossing())

    def _collapse(self, calm: Crossing) -> Collapse:
        at_the_rate = partial(self._sized, _NEARLY_CALM * calm.rate, _IN_A_TRIAL)
        remedy = remedy_for_collapse(self._judge, self._experiment, at_the_rate)
        return Collapse(hiccup=HICCUP, calm_capacity=calm.rate, remedy=remedy)

    def _crossing(self) -> tuple[RateSearch, Crossing]:
        """Where full trials stop holding, before any soak."""
        pilots, found = self._piloted_crossing
        if found.good and not found.bad:
            return pilots, found
        if found.good:
            is_cheap = found.rate * run_length(self._sized(found.rate, _IN_A_TRIAL)) <= _CHEAP
            return self._search, self._search.crossing(found.rate, _FINEST if is_cheap else _FINE)
        found = self._search.crossing(
            _closest(pilots.tried), _ROUGH
        )  # one unlucky pilot is not the last word
        return self._search, self._search.crossing(found.rate, _FINE) if found.good else found

    def _bounds(self, search: RateSearch, found: Crossing, is_of_soaks: bool) -> Estimate:
        if is_of_soaks and found.good:
            rate = Estimate(value=found.rate, low=found.good, high=found.bad)
        else:
            rate = with_noise(search, found, self._experiment.replications)
        if is_calibrated(self._experiment):
            search = search.up_to(found.bad) if is_of_soaks and found.bad else search
            rate, warnings = with_model_error(
                self._judge, self._experiment, search, found, rate, self._rough_capacity
            )
            self.warnings += warnings
        return self._below_any_failure(rate, search.tried)

    def _rough_capacity(self, experiment: Experiment) -> float | None:
        found = self._pilots(experiment, self._highest).crossing(self._piloted_capacity, _ROUGH)
        return (found.rate or self._lowest) if found.bad else None

    def _below_any_failure(self, rate: Estimate, tried: dict[float, Trial]) -> Estimate:
        """By chance, or because pods come in whole numbers, a rate can fail where a higher one holds."""
        found = rate.value or 0.0
        failing = [at for at, each in tried.items() if _NEARBY * found < at < found and not each.holds()]
        holding = [at for at, each in tried.items() if failing and at < min(failing) and each.holds()]
        if far := [at for at, each in tried.items() if at <= _NEARBY * found and not each.holds()]:
            self.warnings.append(
                f"{max(far):,g} a second does not hold, though higher rates do: {tried[max(far)].reasons[0]}"
            )
        if not holding:
            return rate
        self.notes.append(f"{found:,g} a second holds too, but {min(failing):,g} does not.")
        lows = {name: getattr(rate, name) for name in ("value", "low", "predicted_low")}
        return rate.model_copy(update={name: low and min(low, max(holding)) for name, low in lows.items()})

    def _without_demands(self, experiment: Experiment) -> Experiment:
        ceilings = tuple(text for text in experiment.thresholds if text not in self._demands)
        return experiment.model_copy(update={"thresholds": ceilings})

    def _sized(
        self, rate: float, requests: tuple[int, int], experiment: Experiment | None = None
    ) -> Experiment:
        at_rate = self._load.at(experiment or self._experiment, rate)
        return at_rate if any("requests" in text for text in self._demands) else resized(at_rate, *requests)

    def _trial(self, rate: float) -> Trial:
        [trial] = self._judge.measured([self._sized(rate, _IN_A_TRIAL)], may_stop=True)
        return self._judge.probed(self._if_alive([with_rare_functions_as_seen(trial)]), "favourable")[0]

    def _piloted(self, experiments: Sequence[Experiment], rate: float) -> list[Trial]:
        """Trials of one or two short runs, which only show the way."""
        sized = [self._sized(rate, _IN_A_PILOT, each) for each in experiments]
        count = min(2 if rate * run_length(sized[0]) < _CHEAP else 1, self._experiment.replications)
        return self._judge.probed(self._if_alive(self._judge.measured(sized, count, may_stop=True)))

    def _if_alive(self, trials: list[Trial]) -> list[Trial]:
        """The warm-up that the search itself adds must not hide a kill for memory."""
        return list(map(_failed_by_a_kill, trials)) if self._load.is_warm else trials

    def _pilots(self, experiment: Experiment, highest: float) -> RateSearch:
        return RateSearch(lambda rate: self._piloted([experiment], rate)[0], self._lowest, highest)

    def _rough_crossing(self, pilots: RateSearch) -> Crossing:
        found = pilots.crossing(self._start, _ROUGH)
        for factor in (4, 16):
            # Cold starts weigh less among more requests, so a higher rate can hold where a low one does not.
            highest = pilots.at(max(pilots.tried))
            is_worth_it = highest.point.steady and highest.point.metric("cold_requests").value
            rate = self._start * factor
            if found.good or not is_worth_it or rate > self._highest:
                break
            if pilots.at(rate).holds():
                found = pilots.crossing(rate, _ROUGH)
        if found.good and any(rate < found.good and not each.holds() for rate, each in pilots.tried.items()):
            self.warnings.append("some rates below the capacity do not hold, as cold starts weigh more there")
        return found

    def _unmet_demands(self, trial: Trial) -> list[str]:
        return [text for text in self._demands if not checks_of(text, trial.point)[0].holds]

    def _limits(self, failing: Trial, rate: float) -> tuple[str, NextLimit | None]:
        """The first suspect whose relief lets a higher rate hold, and what binds then."""
        first, above = failing.point.bottleneck, rounded(min(_JUST_ABOVE * rate, self._highest))
        reliefs = list(self._relieved(failing))
        likeliest = next(iter(suspects(failing)), first)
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
        affordable = _AT_THE_START / run_length(self._sized(_FARTHEST_LOOK * rate, _IN_A_PILOT))
        pilots = self._pilots(relieved, min(self._highest, _FARTHEST_LOOK * rate, max(3 * rate, affordable)))
        pilots.tried[rate] = holding
        found = pilots.crossing(rate, _ROUGHER)
        if not found.bad:
            return found.rate, None
        is_a_cliff = found.rate == found.good
        return math.sqrt(found.rate * found.bad) if is_a_cliff else found.rate, pilots.at(found.bad)

    def _relieved(self, failing: Trial) -> Iterator[tuple[str, Changes, Experiment]]:
        for suspect in suspects(failing)[:_SUSPECTS]:
            if not (changes := relief(self._experiment, suspect)):
                continue
            try:
                relieved = apply(self._experiment, changes)
            except InputError:
                continue
            yield suspect, changes, relieved

    def _remark(self, tried: dict[float, Trial], rate: float, bottleneck: str) -> None:
        trial = tried[rate]
        lasts_less_far = any(each.telling is not each for each in tried.values())
        if not lasts_less_far and any(other > 1.05 * rate and each.holds() for other, each in tried.items()):
            self.warnings.append("some higher rates hold too, so chance may decide; use more replications")
        if bottleneck in ("cold-start", "warm-pool") and not self._load.is_warm:
            self.notes.append(
                "The full rate starts at once, so this is the step that can be taken from the pods at the "
                "start. For the rate that can be kept up, set load.warmStart to true."
            )
        rare = rare_functions(trial)
        if rare and any(Threshold.parse(text).scope == "function" for text in trial.experiment.thresholds):
            self.warnings.append(
                "with so few requests, one slow one can breach a threshold at a lower rate, which the "
                f"interval does not cover, for {rare[0]}{and_others(rare)}"
            )
        self.warnings += trial.judged_point().warnings
        self.notes.append(f"Near the answer each run lasts about {run_length(trial.experiment):,.0f} s.")


def _failed_by_a_kill(trial: Trial) -> Trial:
    if not trial.holds() or not (kill := killed_for_memory(trial.point)):
        return trial
    check = Check("a container runs out of memory", False, math.inf, reason=kill.message)
    return replace(trial, lasting=Lasting([check]))


def _closest(tried: dict[float, Trial]) -> float:
    """The rate that comes nearest to holding."""
    return min(tried, key=lambda rate: (tried[rate].excess(), rate))


def _next_limit(relieved: str, changes: Changes, rate: float, failing: Trial | None) -> NextLimit:
    name = next((name for name in suspects(failing) if name != relieved), relieved) if failing else "none"
    return NextLimit(bottleneck=name, capacity=float(f"{rate:.3g}"), relief=changes)


def _tried(rate: float, trial: Trial) -> TriedRate:
    return TriedRate(
        rate=rate,
        holds=trial.holds(),
        breaches=trial.breaches,
        thresholds=trial.point.thresholds,
        metrics=main_metrics(trial) | (main_metrics(trial.telling) if not trial.telling.refusal else {}),
    )
