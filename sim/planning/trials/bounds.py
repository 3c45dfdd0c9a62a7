"""How well a capacity is known: from simulation noise, and from a calibrated model's errors."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from sim.planning.trials.rate_search import Crossing, RateSearch, StepSizes
from sim.runner.stats import prediction
from sim.runner.stats.intervals import Z90
from sim.runner.verdict.judge import Judge
from sim.runner.verdict.rivals import rivals_of
from sim.runner.verdict.trial import Trial
from sim.schema.calibration import Calibration
from sim.schema.experiment import Experiment
from sim.schema.result import Estimate

_OF_NOISE = StepSizes(step=1.025, at_a_cliff=1.03, on_a_slope=1.06)
_OF_THE_MODEL = StepSizes(step=1.1, at_a_cliff=1.05, on_a_slope=1.12)
_CLOSE_ENOUGH_TO_MIRROR = 0.9
_RARELY_CALLED = 1000
"""Fewer requests in a run than this give no p99."""


def knee_error(experiment: Experiment) -> float:
    """The logarithm of the factor by which a calibrated model may misplace the knee, nine times in ten.

    It is the model's error in throughput, which no interval on latency shows.
    """
    return Z90 * prediction.knee_error(experiment.calibration or Calibration())


def rare_functions(trial: Trial) -> list[str]:
    """Those of several that are called, but too seldom for their figures to be known."""
    calls = {name: each["requests"].value or 0 for name, each in trial.point.functions.items()}
    return [name for name, count in calls.items() if len(calls) > 1 and 0 < count < _RARELY_CALLED]


def with_rare_functions_as_seen(trial: Trial) -> Trial:
    """Gives a rarely called function, in place of an interval, the range of its replications.

    Its few requests meet a cold start or do not, so that its interval would pass a bound at any rate.
    """
    functions = dict(trial.point.functions)
    for name in rare_functions(trial):
        runs = [each.scopes["function"][name] for each in trial.outcomes]
        functions[name] = {
            metric: _within(estimate, [run.get(metric) for run in runs])
            for metric, estimate in functions[name].items()
        }
    return replace(trial, point=trial.point.model_copy(update={"functions": functions}))


def _within(estimate: Estimate, values: Sequence[float | None]) -> Estimate:
    known = [value for value in values if value is not None]
    return estimate.model_copy(update={"low": min(known), "high": max(known)}) if known[1:] else estimate


def _low_end(search: RateSearch, found: Crossing, steps: StepSizes) -> float:
    """Where the unfavourable end of some metric's interval crosses its threshold."""
    return min(search.crossing(found.good or 0.0, steps, "unfavourable").rate, found.rate)


def _high_end(search: RateSearch, found: Crossing, steps: StepSizes) -> float | None:
    high = search.crossing(found.good or 0.0, steps, "favourable")
    upper = high.bad if high.bad is None or high.rate == high.good else high.rate
    return upper and max(upper, found.rate)


def with_noise(search: RateSearch, found: Crossing, replications: int) -> Estimate:
    """The capacity, with its interval from simulation noise."""
    if not found.good:
        return Estimate(value=0.0, low=0.0, high=0.0)
    if not found.bad:
        return Estimate(value=found.rate, low=found.rate)
    if replications == 1:
        return Estimate(value=found.rate)
    low, high = _low_end(search, found, _OF_NOISE), _high_end(search, found, _OF_NOISE)
    return Estimate(value=found.rate, low=low, high=high)


def with_model_error(
    judge: Judge,
    experiment: Experiment,
    search: RateSearch,
    found: Crossing,
    rate: Estimate,
    rough_capacity: Callable[[Experiment], float | None],
) -> tuple[Estimate, list[str]]:
    """Adds the predicted interval, and returns the model's warnings at the capacity.

    The interval spans every structure that the model keeps. `rough_capacity` gives None if nothing binds.
    """
    if not (experiment.calibration and found.good and found.bad):
        return rate, []
    predicted = search.through(lambda trial: judge.probed_at_each_draw(judge.predicted([trial]))[0])
    low, shift = _low_end(predicted.up_to(found.bad), found, _OF_THE_MODEL), knee_error(experiment)
    high: float | None
    if search.at(found.bad).fails_for_lack_of_data:
        high = None
    elif rivals := rivals_of(experiment):
        alone = [experiment.model_copy(update={"calibration": None}), *(each for _, each in rivals)]
        rates = [each or math.inf for each in map(rough_capacity, alone)]
        high = None if math.inf in rates else max(found.rate, *rates)
    elif low >= _CLOSE_ENOUGH_TO_MIRROR * found.rate:  # overloaded runs are slow, and would add little
        high = found.rate**2 / low
    else:
        high = _high_end(predicted, found, _OF_THE_MODEL)

    def widened(end: float, sign: int, by: float) -> float:
        moved = found.rate * math.exp(sign * math.hypot(math.log(end / found.rate), by)) if end else 0.0
        return float(f"{moved:.4g}")

    update = {
        "predicted_low": widened(min(low, found.rate if rate.low is None else rate.low), -1, shift),
        "predicted_high": high and widened(max(high, rate.high or high), 1, shift),
    }
    return rate.model_copy(update=update), predicted.at(found.good).point.warnings
