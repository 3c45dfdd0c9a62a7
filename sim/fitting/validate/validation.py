"""Scores calibrated models against recorded results."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import Literal

from pydantic import JsonValue

from sim.fitting.observations.comparison import Compared, compare
from sim.fitting.observations.figures import Figure
from sim.fitting.validate.scalability import Scalability, baselines, clients_of
from sim.fitting.validate.studies import Study
from sim.loader import apply, warnings_of
from sim.runner import Progress, Run, Runner
from sim.schema.calibration import Measurement
from sim.schema.experiment import Experiment

Verdict = Literal["pass", "known miss", "miss", "fitted"]

QUANTITIES = {
    "throughput": ("rps", "goodput"),
    "mean latency": ("mean_ms",),
    "median latency": ("p50_ms",),
    "p95": ("p95_ms",),
    "p99": ("p99_ms",),
    "proxy CPU": ("proxy_cpu_cores",),
}
"""What the totals are broken down by."""

_SHARE = "replica_share"
_LENGTHS = ("load.duration", "load.warmup", "load.requests")
_UNSTATED = {"throughput": 0.1, "offered": 0.1, "latency": 0.15}
_UNSTATED_OTHERWISE = 0.25
_GROWTH_OF_A_MISS = 0.25
_FACTOR_OF_AN_UNSIZED_MISS = 2


def class_of(measurement: Measurement, experiment: Experiment) -> str:
    """A check is `weak`, whatever its file says, if its run also gave figures to the fit."""
    if measurement.use == "fit":
        return "fit"
    fitted = (each for each in experiment.measurements if each.use == "fit")
    shares_a_run = any(_run_of(each) == _run_of(measurement) for each in fitted)
    return "weak" if shares_a_run and measurement.score.kind == "predicted" else measurement.score.kind


def _run_of(measurement: Measurement) -> object:
    """A study may simulate part of a run for one figure, and all of it for another."""
    settings = {key: value for key, value in measurement.set.items() if key not in _LENGTHS}
    return settings, measurement.relative_to


@dataclass(frozen=True)
class Scored:
    compared: Compared
    allowed: tuple[float, float] | None
    """Where the simulated value passes; None for a fitted figure with no tolerance."""
    kind: str
    """Its class."""
    law: Scalability | None = None
    file: str = ""
    missed_at: float | None = None
    """The simulated value at which a known miss was accepted."""
    reason: str = ""
    """The likely cause of a known miss."""

    @property
    def figure(self) -> Figure:
        return self.compared.figure

    @property
    def name(self) -> str:
        return f"{self.figure.metric} of {self.figure.label}"

    @property
    def excused(self) -> tuple[float, float]:
        """The simulated values that a known miss's cause accounts for."""
        recorded, accepted = self.figure.recorded, self.missed_at
        if accepted is None:
            return recorded / _FACTOR_OF_AN_UNSIZED_MISS, recorded * _FACTOR_OF_AN_UNSIZED_MISS
        error = accepted - recorded  # near -100%, a quarter more of it would allow any value down to 0
        furthest = accepted + math.copysign(_GROWTH_OF_A_MISS * min(abs(error), accepted), error)
        return min(recorded, furthest), max(recorded, furthest)

    @property
    def verdict(self) -> Verdict:
        simulated = self.compared.simulated
        if self.allowed is None:
            return "fitted"
        if simulated is not None and self.allowed[0] <= simulated <= self.allowed[1]:
            return "pass"
        low, high = self.excused
        return "known miss" if self.reason and simulated is not None and low <= simulated <= high else "miss"

    @property
    def baseline(self) -> float | None:
        """The rate by the Universal Scalability Law."""
        clients = clients_of(self.figure)
        return float(self.law.rate(clients)) if self.law and clients else None

    @property
    def quantity(self) -> str:
        """An open loop's rate that was simply served in full would flatter the totals, so it is `other`."""
        metric = self.figure.metric.rpartition(".")[2].removeprefix("ok_")
        named = (name for name, metrics in QUANTITIES.items() if metric in metrics)
        return "other" if self.figure.family == "offered" else next(named, "other")


@dataclass(frozen=True)
class Validated:
    study: Study
    experiments: list[Experiment]
    figures: list[Scored]

    def warnings(self) -> Iterator[str]:
        for experiment in self.experiments if not self.study.is_bundled else ():
            yield from warnings_of(experiment)
            if not (experiment.calibration and experiment.calibration.draws):
                yield (
                    f"{experiment.name} is scored on a model that is not calibrated; run sim calibrate, "
                    "and pass its model with --set model=MODEL"
                )
        for each in former_misses([self]):
            yield f"{each.name} now passes; take it out of `misses`"


@dataclass(frozen=True)
class Total:
    """Of some predicted figures."""

    figures: int
    passed: int
    median_error: float | None
    worst_error: float | None
    intervals: int
    held: int
    median_width: float | None
    """Of the intervals, as their high end over their low one."""

    @classmethod
    def of(cls, figures: Sequence[Scored]) -> "Total":
        compared = [each.compared for each in figures]
        errors = [abs(each.error) for each in compared if each.error is not None]
        held = [each.held for each in compared if each.held is not None]
        passed = sum(each.verdict == "pass" for each in figures)
        widths = [
            each.interval[1] / each.interval[0] for each in compared if each.interval and each.interval[0]
        ]
        width = median(widths) if widths else None
        typical = median(errors) if errors else None
        return cls(len(figures), passed, typical, max(errors, default=None), len(held), sum(held), width)


def totals(results: Sequence[Validated]) -> dict[str, dict[str, Total]]:
    """Over `predicted` figures only: by group, then by quantity and for `all`."""
    found = {}
    for group in dict.fromkeys(result.study.group for result in results):
        figures = [f for r in results if r.study.group == group for f in r.figures if f.kind == "predicted"]
        parts = {name: [f for f in figures if f.quantity == name] for name in (*QUANTITIES, "other")}
        if figures:
            found[group] = {name: Total.of(part) for name, part in (parts | {"all": figures}).items() if part}
    return found


def new_misses(results: Sequence[Validated]) -> list[Scored]:
    return [figure for result in results for figure in result.figures if figure.verdict == "miss"]


def former_misses(results: Sequence[Validated]) -> list[Scored]:
    """Those that are listed as known misses, but pass."""
    return [each for result in results for each in result.figures if each.reason and each.verdict == "pass"]


def validate(
    studies: Sequence[Study],
    runner: Runner,
    settings: Sequence[tuple[str, JsonValue]] = (),
    progress: Progress | None = None,
) -> list[Validated]:
    """Nothing is fitted: each study runs on the model that was written from it. `progress` counts files."""
    loaded = [study.experiments(settings) for study in studies]
    results, done = [], 0
    for study, experiments in zip(studies, loaded, strict=True):
        figures: list[Scored] = []
        for file, experiment in zip(study.files, experiments, strict=True):
            accepted = study.accepted_misses(file)
            for each in _score(experiment, runner):
                score, metric = each.figure.measurement.score, each.figure.metric
                missed_at = accepted.get(each.name, score.missed_at.get(metric))
                reason = score.misses.get(metric, study.cause_of(each.name) if each.name in accepted else "")
                figures.append(replace(each, file=file.stem, missed_at=missed_at, reason=reason))
            done += 1
            if progress:
                progress(done, sum(map(len, loaded)))
        results.append(Validated(study, experiments, figures))
    return results


def _score(experiment: Experiment, runner: Runner) -> Iterator[Scored]:
    compared = compare(
        experiment, runner, bounded=lambda each: class_of(each, experiment) in ("predicted", "weak")
    )
    laws = baselines([each.figure for each in compared])
    for index, each in enumerate(compared):
        yield Scored(
            each, _allowed(each.figure), class_of(each.figure.measurement, experiment), laws.get(index)
        )
    for figure in {each.figure.number: each.figure for each in compared}.values():
        if figure.measurement.score.replica_shares:
            yield from _shares(experiment, figure, runner)


def _allowed(figure: Figure) -> tuple[float, float] | None:
    score, metric, recorded = figure.measurement.score, figure.metric, figure.recorded
    reaches = [score.tolerance[metric] * recorded] if metric in score.tolerance else []
    reaches += [score.margin[metric]] if metric in score.margin else []
    if not reaches and metric not in score.between:
        if figure.measurement.use == "fit":
            return None
        reaches = [_UNSTATED.get(figure.family, _UNSTATED_OTHERWISE) * (recorded + figure.floor)]
    ends = [
        *score.between.get(metric, ()),
        *(recorded + sign * reach for reach in reaches for sign in (-1, 1)),
    ]
    return max(min(ends), 0), max(ends)


def _shares(experiment: Experiment, figure: Figure, runner: Runner) -> Iterator[Scored]:
    """A recorded split is one random draw, so it passes if it lies within the simulated ones."""
    variant = apply(experiment, figure.measurement.set)
    outcomes = runner.outcomes([Run(variant, n) for n in range(variant.replications)])
    runs = [sorted(outcome.replica_shares, reverse=True) for outcome in outcomes]
    for rank, recorded in enumerate(sorted(figure.measurement.score.replica_shares, reverse=True)):
        shares = [run[rank] if rank < len(run) else 0.0 for run in runs]
        share = replace(figure, metric=f"{_SHARE}_{rank + 1}", recorded=recorded, family="ratios")
        mean, low, high = fmean(shares), min(shares), max(shares)
        # As bounds on the mean: how far the whole spread could slide and still hold the recorded share.
        allowed = max(recorded - (high - mean), 0), recorded + (mean - low)
        yield Scored(
            Compared(share, mean, (low, high), False), allowed, class_of(figure.measurement, experiment)
        )
