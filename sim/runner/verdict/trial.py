"""One experiment, simulated and judged."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sim.runner.stats.checks import Check, Side, checks_of, rough_duration
from sim.runner.stats.structures import UNSEEN_LIMIT
from sim.runner.stats.summary import NOT_STEADY, single_run
from sim.runner.traffic.curves import run_length
from sim.runner.traffic.periods import Period
from sim.runner.verdict.growth import GROWING, Growth, Queue
from sim.runner.verdict.lost_work import added_thresholds, lost_work
from sim.runner.verdict.recovery import RECOVERS
from sim.runner.verdict.rivals import BEYOND_THE_DATA, checks_of_range, open_question, under
from sim.runner.verdict.soak import SETTLING, Soak
from sim.schema.calibration import Structure
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.outcome import Outcome
from sim.schema.result import Offender, Point, Verdict
from sim.schema.thresholds import EACH, Threshold, and_others, describe_breach


@dataclass(frozen=True)
class Lasting:
    """What a soak showed. With no `soak`, no slow clock could change the result, or none can be outlasted."""

    checks: Sequence[Check] = ()
    soak: Soak | None = None
    trial: "Trial | None" = None


@dataclass(frozen=True)
class Recovery:
    """What a hiccup showed. With no `trial`, none was needed."""

    checks: Sequence[Check] = ()
    trial: "Trial | None" = None


@dataclass(frozen=True, eq=False)
class Trial:
    """What is known so far. `holds` is the verdict once `Judge.confirmed` has had the trial."""

    experiment: Experiment
    point: Point
    outcomes: Sequence[Outcome] = ()
    growth: Sequence[Growth] | None = None
    """The queues that probes saturated; None before the test for growth."""
    lasting: Lasting | None = None
    recovery: Recovery | None = None
    rivals: Sequence[tuple[Structure, "Trial"]] = ()
    """The same experiment under each other structure that a calibrated model keeps."""
    room_in_every_draw: float | None = None
    """The least `room` at any draw of a calibrated model's values, if one of them is near saturation."""
    refusal: InputError | None = None
    """Why the experiment could not be simulated, such as too many requests in flight. It then fails."""
    draws: Sequence[tuple[Experiment, Outcome | InputError]] = ()
    """One run at each of some draws of a calibrated model's values."""
    parts: Sequence[tuple[Period, "Trial"]] = ()
    """For a long trace, the trial of each period. `outcomes` are then those of the worst."""
    _checks: dict[Side, list[Check]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def refused(cls, experiment: Experiment, refusal: InputError) -> "Trial":
        return cls(experiment, Point(settings={}, metrics={}), refusal=refusal)

    @property
    def replications(self) -> int:
        return len(self.outcomes)

    @property
    def window(self) -> float:
        """The measured seconds of one run."""
        return sum(each.window_s[1] - each.window_s[0] for each in self.outcomes) / (self.replications or 1)

    @cached_property
    def added(self) -> list[str]:
        return added_thresholds(self.experiment)

    def checks(self, side: Side = "mean") -> list[Check]:
        if self.refusal:
            return [Check(self.refusal.problem, False, math.inf, reason=self.refusal.problem)]
        if any(each.stopped_early for each in self.outcomes):
            side = "mean"  # it fails, and the interval of a part of a run says nothing
        if side not in self._checks:
            self._checks[side] = [
                *self._of_point(self.point, side),
                *checks_of_range(self.experiment, self.point),
                *self.checks_beyond_the_run(side),
            ]
        return self._checks[side]

    def breaches_in_single_runs(self, tolerance: float) -> Iterator[Check]:
        """Where one replication by itself breaches a threshold, or loses work, by that factor or more."""
        for period, part in self.parts:
            yield from part.breaches_in_single_runs(tolerance) if period.weight is None else ()
        for outcome in () if self.parts else self.outcomes:
            for check in self._of_point(single_run(outcome), "mean"):
                is_far = check.excess >= tolerance - 1 or outcome.stopped_early
                yield from [check] if not check.holds and check.value is not None and is_far else ()

    def has_a_breaching_run(self, tolerance: float) -> bool:
        return bool(self.refusal or next(self.breaches_in_single_runs(tolerance), None))

    def _of_point(self, point: Point, side: Side) -> list[Check]:
        stated = [check for text in self.experiment.thresholds for check in checks_of(text, point, side)]
        return stated + lost_work(self.experiment, self.added, point, side)

    def checks_beyond_the_run(self, side: Side) -> list[Check]:
        """The checks that soaks, probes, hiccups and rival structures gave."""
        checks = [check for step in (self.lasting, self.recovery) if step for check in step.checks]
        checks += [
            under(structure, check) for structure, rival in self.rivals for check in rival.checks(side)
        ]
        checks += [each.check(self.experiment, each.room * self._doubt(side)) for each in self._growths]
        checks += [check for _, part in self.parts for check in part.checks_beyond_the_run(side)]
        if side == "unfavourable" and (room := self.room_in_every_draw) is not None:
            checks.append(Check(GROWING, room >= 1, 1 / room - 1 if room else math.inf))
        return checks

    @property
    def _growths(self) -> list[Growth]:
        """Where a shared limit makes every queue grow, it is told once."""
        found = list(self.growth or ())
        is_overall = any(each.queue == Queue() and each.room < 1 for each in found)
        return [each for each in found if not (is_overall and each.queue.is_shared and each.queue != Queue())]

    @staticmethod
    def _doubt(side: Side) -> float:
        """A probe knows the point of saturation within about this factor."""
        return {"mean": 1.0, "unfavourable": 0.995, "favourable": 1.005}[side]

    def room(self, side: Side = "mean") -> float | None:
        """The factor on the load up to which no queue grows, if a probe found that limit."""
        growing = [each for each in self.checks(side) if each.text.startswith(GROWING)]
        return min((1 / (1 + each.excess) for each in growing), default=None)

    def holds(self, side: Side = "mean") -> bool:
        return all(check.holds for check in self.checks(side))

    def excess(self, side: Side = "mean") -> float:
        return max((check.excess for check in self.checks(side)), default=-1.0)

    @property
    def failed(self) -> list[Check]:
        """The worst first."""
        return sorted((check for check in self.checks() if not check.holds), key=lambda check: -check.excess)

    @property
    def breaches(self) -> list[str]:
        """The conditions that fail, the worst first."""
        return list(dict.fromkeys(check.text for check in self.failed))

    @property
    def reasons(self) -> list[str]:
        """Why the trial fails, in words, the worst first."""
        windows = [each for each in self.point.thresholds if each.threshold.lstrip().startswith("window.")]
        told = {each.threshold: each.described for each in windows}
        return reasons_of([replace(each, reason=told.get(each.text, each.reason)) for each in self.failed])

    @property
    def telling(self) -> "Trial":
        """The trial whose runs show why this one fails: a failed soak, hiccup or rival, or else this one."""
        for each in (self, *(part for _, part in self.parts)):
            for step in (each.lasting, each.recovery):
                if step and step.trial and not all(check.holds for check in step.checks):
                    return step.trial
        return failing[1].telling if (failing := self.failing_rival) else self

    @property
    def failing_rival(self) -> "tuple[Structure, Trial] | None":
        """The rival structure under which it fails worst."""
        failing = [pair for pair in self.rivals if not pair[1].holds()]
        return max(failing, key=lambda pair: pair[1].excess(), default=None)

    @property
    def fails_for_lack_of_data(self) -> bool:
        """Whether it fails only by a limit that the model assumes, because its data reached none."""
        unseen = [
            text.endswith(f" under {UNSEEN_LIMIT}") or text == BEYOND_THE_DATA for text in self.breaches
        ]
        return bool(unseen) and all(unseen)

    @property
    def worst_period(self) -> "Trial":
        """The trial of the period that comes nearest to a breach, or itself if the load has no periods."""
        return next((part for _, part in self.parts if part.outcomes is self.outcomes), self)

    def judged_point(self) -> Point:
        """The point with its guards, so that `Point.holds` is this trial's verdict."""
        point = self.point
        by_text: dict[str, list[Check]] = {}
        for check in self.checks():
            if check.text not in self.experiment.thresholds:
                by_text.setdefault(check.text, []).append(check)
        guards = [_guard(checks) for checks in by_text.values() if any(map(_is_worth_listing, checks))]
        steady, warnings = point.steady, [*point.warnings, *open_question(self.experiment)]
        busiest = self.parts[0][1] if self.parts else self
        if busiest.growth is not None:
            steady = not any(text.startswith(GROWING) for text in self.breaches)
            warnings = [text for text in warnings if text != NOT_STEADY]
            guards += [Verdict(threshold="no queue keeps growing", value=None, holds=True)] if steady else []
        if busiest.recovery and busiest.recovery.checks and self.telling is self:
            guards.append(Verdict(threshold=RECOVERS, value=None, holds=True))
        if busiest.lasting and (soak := busiest.lasting.soak) and self.telling is self:
            length = rough_duration(run_length(soak.experiment))
            guards.append(Verdict(threshold=f"it lasts for {length}", value=None, holds=True))
            if soak.needed_s:
                warnings.append(
                    f"the result was confirmed for only {length}, where {soak.clock.name} calls for "
                    f"{rough_duration(soak.needed_s)}; lengthen the load to see past that"
                )
        return point.model_copy(update={"guards": guards, "steady": steady, "warnings": warnings})


def soak_checks(soak: Soak, soaked: Trial, added: Sequence[str]) -> list[Check]:
    """The checks of a soak: after the clocks have run out, and for the whole run, also while they do."""
    if soaked.refusal:
        reason = "once the load has lasted, requests pile up until they are too many to simulate"
        return [Check(GROWING, False, math.inf, reason=reason)]
    stated, point = soaked.experiment.thresholds, soaked.point
    found = [(check, text) for text in stated for check in checks_of(text, point)]
    found += [(check, check.text) for check in lost_work(soaked.experiment, added, point, "mean")]
    for text in (*stated, *added):
        if Threshold.parse(text).scope is None:
            [check] = checks_of(f"phase.{SETTLING}.{text.strip()}", point)
            found.append((replace(check, owner=None), text))
    known = sorted((pair for pair in found if pair[0].value is not None), key=lambda pair: -pair[0].excess)
    return [soak.labelled(check, text, is_worst=text == known[0][1]) for check, text in known]


def _is_worth_listing(check: Check) -> bool:
    """Of the probes and the soak, a result lists only what fails."""
    return not check.holds or not check.reason


def reasons_of(failed: Sequence[Check]) -> list[str]:
    """Failed checks in words, the worst first. Many functions that fail alike get one sentence."""
    by_text: dict[str, list[Check]] = {}
    for check in sorted(failed, key=lambda check: -check.excess):
        by_text.setdefault(check.text, []).append(check)
    return [_reason(checks) for checks in by_text.values()]


def _reason(checks: Sequence[Check]) -> str:
    worst = checks[0]
    named = list(
        dict.fromkeys(check.owner[1] for check in checks if check.owner and f".{EACH}." in check.text)
    )
    return (
        worst.reason + and_others(named) if worst.reason else describe_breach(worst.text, worst.value, named)
    )


def _guard(checks: Sequence[Check]) -> Verdict:
    ranked = sorted(checks, key=lambda check: (check.holds, -check.excess))
    failed = [check for check in ranked if not check.holds]
    worst = [
        Offender(name=check.owner[1], value=check.value, holds=False)
        for check in failed
        if check.owner and check.value is not None and f".{EACH}." in check.text
    ]
    reason = _reason(failed) if failed else ""
    return Verdict(
        threshold=ranked[0].text, value=ranked[0].value, holds=not failed, worst=worst, reason=reason
    )
