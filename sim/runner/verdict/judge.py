"""Simulates experiments and judges them, many at a time, so that every core has work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from sim.runner.execution.runs import Progress, Run, Runner
from sim.runner.stats.checks import Side
from sim.runner.stats.prediction import is_calibrated, with_predictions
from sim.runner.stats.structures import drawn_variants
from sim.runner.stats.summary import summarize
from sim.runner.traffic.levels import levels_of
from sim.runner.traffic.periods import Period, during, has_periods, loads_during, periods_of
from sim.runner.traffic.warm_start import warmed
from sim.runner.verdict import growth
from sim.runner.verdict.recovery import hiccup_for
from sim.runner.verdict.rivals import rivals_of
from sim.runner.verdict.simulations import Found, Simulations, stop_rule
from sim.runner.verdict.soak import soak_for
from sim.runner.verdict.trial import Lasting, Recovery, Trial, soak_checks
from sim.runner.verdict.whole_load import combined
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.load import Load
from sim.schema.outcome import Outcome
from sim.schema.thresholds import Threshold, is_mean, is_total
from sim.simulation import Process

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Replay:
    """What is simulated for an experiment, or for one period of it."""

    experiment: Experiment
    period: Period | None = None


class _ByIdentity(Generic[_Value]):
    """Works a value out once for each experiment, and holds the experiment so that its id stays its own."""

    def __init__(self, work_out: Callable[[Experiment], _Value]) -> None:
        self._work_out = work_out
        self._known: dict[int, tuple[Experiment, _Value]] = {}

    def __call__(self, experiment: Experiment) -> _Value:
        if id(experiment) not in self._known:
            self._known[id(experiment)] = experiment, self._work_out(experiment)
        return self._known[id(experiment)][1]

    def clear(self) -> None:
        self._known.clear()


class Judge:
    """`confirmed(measured(experiments))` gives their verdicts. Searches also take the steps one by one."""

    def __init__(
        self, runner: Runner, progress: Progress | None = None, processes: Sequence[Process] = ()
    ) -> None:
        self._simulations = Simulations(runner, progress)
        self._processes = tuple(processes)
        self._replays: dict[int, tuple[Experiment, list[Replay]]] = {}
        self._draws = _ByIdentity(lambda each: drawn_variants(each) if is_calibrated(each) else [])
        self._periods: dict[object, tuple[Experiment, list[tuple[Period, list[Load]]]]] = {}
        self._hiccups = _ByIdentity(hiccup_for)
        self._of_periods: set[int] = set()
        unwarmed = self._unwarmed = dict[int, Experiment]()
        # Each rival gets a warm start of its own, since it may need more pods.
        self._rivals = _ByIdentity(lambda each: rivals_of(unwarmed.get(id(each), each)))

    def forget(self) -> None:
        """Frees the outcomes that are kept."""
        self._simulations.forget()
        self._replays.clear()
        self._draws.clear()
        self._hiccups.clear()
        self._of_periods.clear()
        self._unwarmed.clear()
        self._rivals.clear()

    def replays(self, experiment: Experiment) -> list[Replay]:
        """The experiment from a warm start where its load asks for one; or else each of its periods."""
        if id(experiment) not in self._replays:
            found = [
                Replay(warmed(during(experiment, period, loads)), period)
                for period, loads in self._periods_of(experiment)
            ]
            self._of_periods |= {id(each.experiment) for each in found}
            found = found or [Replay(warmed(experiment))]
            self._unwarmed[id(found[0].experiment)] = experiment
            self._replays[id(experiment)] = experiment, found
        return self._replays[id(experiment)][1]

    def _periods_of(self, experiment: Experiment) -> list[tuple[Period, list[Load]]]:
        """Each with its loads. The candidates of a search share their loads, and so their periods."""
        is_timed = bool(experiment.events or experiment.phases)
        key = tuple(map(id, experiment.loads)), experiment.thresholds, is_timed
        if key not in self._periods:
            periods = periods_of(experiment) if has_periods(experiment) else []
            self._periods[key] = experiment, [(each, loads_during(experiment, each)) for each in periods]
        return self._periods[key][1]

    def measured(
        self,
        experiments: Sequence[Experiment],
        count: int | None = None,
        *,
        first: int = 0,
        may_stop: bool = False,
        totals: bool = False,
        timeline: bool = False,
        on_refusal: Callable[[int, InputError], None] | None = None,
    ) -> list[Trial]:
        """Each on `count` replications from `first`, or its own number, against its thresholds and lost work.

        `may_stop` ends a run once the mean over all replications is sure to breach. `totals` also runs the
        typical periods of a long trace. `timeline` keeps that of the first replication.
        """

        def runs_of(replay: Replay) -> list[Run]:
            runs = count or replay.experiment.replications
            stop = stop_rule(replay.experiment, max(runs, 2)) if may_stop else None
            return [
                Run(replay.experiment, n, timeline and not n, self._processes, stop)
                for n in range(first, first + runs)
            ]

        needed = [self._needed(each, totals) for each in experiments]
        # If the busiest period of a trace is sure to breach, the others cannot change the verdict.
        busiest = [runs_of(own[0]) if may_stop and own[1:] else [] for own in needed]
        for own, found in zip(needed, self._simulations.outcomes(busiest), strict=True):
            if any(isinstance(each, Outcome) and each.stopped_early for each in found):
                del own[1:]
        slots = [(index, replay) for index, own in enumerate(needed) for replay in own]
        groups = [runs_of(replay) for _, replay in slots]
        refuse = on_refusal and (lambda slot, error: on_refusal(slots[slot][0], error))
        parts: list[list[tuple[Period | None, Trial]]] = [[] for _ in experiments]
        for (index, replay), found in zip(slots, self._simulations.outcomes(groups, refuse), strict=True):
            parts[index].append((replay.period, _trial(replay.experiment, found)))
        return [
            combined(experiment, [(period, trial) for period, trial in own if period])
            if own[0][0]
            else own[0][1]
            for experiment, own in zip(experiments, parts, strict=True)
        ]

    def _needed(self, experiment: Experiment, totals: bool) -> list[Replay]:
        metrics = [Threshold.parse(text).metric for text in experiment.thresholds]
        totals |= any(is_total(metric) or is_mean(metric) for metric in metrics)
        return [
            each
            for each in self.replays(experiment)
            if totals or not each.period or each.period.weight is None
        ]

    def first_breaches(
        self, experiments: Sequence[Experiment], replications: range, tolerances: Sequence[float]
    ) -> list[Trial | None]:
        """For each experiment, one run that passes a bound by the factor given; None if none does.

        It stops at the first such run, and stops that run as soon as its breach is certain.
        """
        found: list[Trial | None] = [None] * len(experiments)
        queues = [
            [(replay.experiment, n) for n in replications for replay in self._needed(each, totals=False)]
            for each in experiments
        ]
        while open_cases := [index for index, queue in enumerate(queues) if queue and found[index] is None]:
            at_once = 1 if len(open_cases) > 1 else 2
            steps = [(index, *queues[index].pop(0)) for index in open_cases for _ in queues[index][:at_once]]
            runs = [
                [Run(each, n, False, self._processes, stop_rule(each, tolerances[i], counts_waiting=True))]
                for i, each, n in steps
            ]
            for (index, each, _), outcomes in zip(steps, self._simulations.outcomes(runs), strict=True):
                trial = _trial(each, outcomes)
                if found[index] is None and trial.has_a_breaching_run(tolerances[index]):
                    found[index] = trial
        return found

    def confirmed(self, trials: Sequence[Trial], side: Side = "mean") -> list[Trial]:
        """The same trials; those that hold on that side are also put to every further test."""
        return self.disturbed(self.soaked(trials, side), side)

    def probed(self, trials: Sequence[Trial], side: Side = "mean") -> list[Trial]:
        """The same trials; those that hold on that side, but with long queues, are tested for growth."""
        return self._under_each_structure(trials, side, lambda own: _in_parts(own, side, self._probed))

    def soaked(self, trials: Sequence[Trial], side: Side = "mean") -> list[Trial]:
        """As `probed`; those that still hold go on until the slow clocks have run out."""
        soaked = self._under_each_structure(
            self.probed(trials, side), side, lambda own: _in_parts(own, side, self._soaked, first_only=True)
        )
        return self.probed(soaked, side)

    def disturbed(self, trials: Sequence[Trial], side: Side = "mean") -> list[Trial]:
        """The same trials; those that hold on that side must also recover from a hiccup."""
        return self._under_each_structure(
            trials, side, lambda own: _in_parts(own, side, self._disturbed, first_only=True)
        )

    def recovers(self, experiment: Experiment) -> bool:
        """Whether it recovers from a hiccup, whatever its thresholds say."""
        [trial] = self._disturbed(self.measured([experiment], 1))
        return not trial.refusal and all(check.holds for check in trial.checks_beyond_the_run("mean"))

    def _under_each_structure(
        self, trials: Sequence[Trial], side: Side, step: Callable[[Sequence[Trial]], list[Trial]]
    ) -> list[Trial]:
        """Applies a step to the trials, and for those that then hold, to the trials of their rivals."""
        done = step(trials)
        for index, trial in enumerate(done):
            if (rivals := self._rivals(trial.experiment)) and trial.holds(side):
                measured = [each for _, each in trial.rivals] or self.measured(
                    [each for _, each in rivals], trial.replications, may_stop=True
                )
                structures = [structure for structure, _ in rivals]
                done[index] = replace(trial, rivals=list(zip(structures, step(measured), strict=True)))
        return done

    def predicted(self, trials: Sequence[Trial]) -> list[Trial]:
        """The same trials, with intervals that include a calibrated model's parameter and residual error."""
        return _in_parts(trials, None, self._predicted)

    def probed_at_each_draw(self, trials: Sequence[Trial]) -> list[Trial]:
        """The same predicted trials, whose unfavourable side now fails if a queue grows at any draw."""
        return _in_parts(trials, "unfavourable", self._probed_at_each_draw, first_only=True)

    def _soaked(self, trials: Sequence[Trial]) -> list[Trial]:
        planned = [
            (None, [])
            if each.lasting
            else soak_for(
                each.experiment,
                levels_of(each.experiment),
                each.point,
                id(each.experiment) in self._of_periods,
            )
            for each in trials
        ]
        groups = [
            [
                Run(soak.experiment, n, False, self._processes, stop_rule(soak.experiment, soak.replications))
                for n in range(soak.replications)
            ]
            if soak
            else []
            for soak, _ in planned
        ]
        done = []
        for trial, (soak, checks), found in zip(
            trials, planned, self._simulations.outcomes(groups), strict=True
        ):
            if soak:
                soaked = _trial(soak.experiment, found)
                lasting = Lasting(soak_checks(soak, soaked, trial.added), soak, soaked)
                # Queues that only the soak has shown are still to be probed.
                is_new = not trial.growth and soaked.outcomes and _long_queues(soaked)
                done.append(replace(trial, lasting=lasting, growth=None if is_new else trial.growth))
            else:
                done.append(replace(trial, lasting=trial.lasting or Lasting(checks)))
        return done

    def _disturbed(self, trials: Sequence[Trial]) -> list[Trial]:
        hiccups = [None if each.recovery else self._hiccups(each.experiment) for each in trials]
        groups = [
            [Run(each.experiment, n, False, self._processes) for n in range(each.replications)]
            if each
            else []
            for each in hiccups
        ]
        return [
            replace(trial, recovery=Recovery([hiccup.check(found)], _trial(hiccup.experiment, found)))
            if hiccup
            else trial
            for trial, hiccup, found in zip(trials, hiccups, self._simulations.outcomes(groups), strict=True)
        ]

    def _probed(self, trials: Sequence[Trial]) -> list[Trial]:
        found = [list(each.growth or ()) for each in trials]
        soaked = [(each.lasting and each.lasting.trial) or each for each in trials]
        open_queues = [
            [] if each.growth is not None else _long_queues(by)
            for each, by in zip(trials, soaked, strict=True)
        ]
        for requests in (growth.SHORT_PROBE, growth.LONG_PROBE):
            probes = [
                (index, probe)
                for index, (trial, queues) in enumerate(zip(trials, open_queues, strict=True))
                if queues
                for probe in growth.probes(
                    trial.experiment, levels_of(trial.experiment), soaked[index].outcomes, queues, requests
                )
            ]
            runs = [[Run(probe.experiment, processes=self._processes)] for _, probe in probes]
            open_queues = [[] for _ in trials]
            for (index, probe), [outcome] in zip(probes, self._simulations.outcomes(runs), strict=True):
                saturated, undecided = growth.read_probe(
                    trials[index].experiment, trials[index].outcomes, probe, outcome
                )
                found[index] += saturated
                open_queues[index] += undecided
        return [replace(trial, growth=growths) for trial, growths in zip(trials, found, strict=True)]

    def _predicted(self, trials: Sequence[Trial]) -> list[Trial]:
        variants = [self._draws(each.experiment) for each in trials]
        groups = [[Run(each, n, False, self._processes) for n, each in enumerate(own)] for own in variants]
        done = []
        for trial, own, found in zip(trials, variants, self._simulations.outcomes(groups), strict=True):
            drawn = [each for each in found if isinstance(each, Outcome)]
            point = with_predictions(trial.experiment, trial.point, trial.outcomes, drawn)
            done.append(replace(trial, point=point, draws=list(zip(own, found, strict=True))))
        return done

    def _probed_at_each_draw(self, trials: Sequence[Trial]) -> list[Trial]:
        done = []
        for trial in trials:
            drawn = [_trial(variant, [found]) for variant, found in trial.draws]
            draws = _in_parts(drawn, "favourable", self._probed)
            rooms = [0.0 if each.refusal else each.room() for each in draws]
            done.append(
                replace(trial, room_in_every_draw=min((r for r in rooms if r is not None), default=None))
            )
        return done


def _in_parts(
    trials: Sequence[Trial],
    side: Side | None,
    step: Callable[[list[Trial]], list[Trial]],
    first_only: bool = False,
) -> list[Trial]:
    """Applies a step to each trial that holds on that side, or to its judged periods, or to the busiest."""
    slots: list[tuple[int, int | None]] = []
    for index, trial in enumerate(trials):
        if not trial.refusal and (side is None or trial.holds(side)):
            judged = [place for place, (period, _) in enumerate(trial.parts) if period.weight is None]
            slots += [(index, place) for place in judged[: 1 if first_only else None]] or [(index, None)]
    stepped = step(
        [trials[index] if place is None else trials[index].parts[place][1] for index, place in slots]
    )
    done, parts = (
        list(trials),
        {index: list(trials[index].parts) for index, place in slots if place is not None},
    )
    for (index, place), trial in zip(slots, stepped, strict=True):
        if place is None:
            done[index] = trial
        else:
            parts[index][place] = parts[index][place][0], trial
    for index, own in parts.items():
        done[index] = replace(combined(trials[index].experiment, own), rivals=trials[index].rivals)
    return done


def _long_queues(trial: Trial) -> list[growth.Queue]:
    return growth.long_queues(trial.experiment, levels_of(trial.experiment), trial.outcomes)


def _trial(experiment: Experiment, found: Sequence[Found]) -> Trial:
    if refusal := next((each for each in found if isinstance(each, InputError)), None):
        return Trial.refused(experiment, refusal)
    outcomes = [each for each in found if isinstance(each, Outcome)]
    return Trial(experiment, summarize(experiment, {}, outcomes), outcomes)
