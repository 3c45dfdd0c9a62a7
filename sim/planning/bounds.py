"""How well a capacity is known: from simulation noise, and from a calibrated model's errors."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from sim.planning.bench import Bench
from sim.planning.crossing import Crossing, Ladder, Pace
from sim.planning.trials import GROWING, Side
from sim.runner.residuals import SCALES
from sim.schema.experiment import Experiment
from sim.schema.result import Estimate

# For the low end and the high one. Only the low one is acted on, and overloaded runs are slow.
_OF_NOISE = 2 * [Pace(step=1.025, at_a_cliff=1.03, on_a_slope=1.06)]
_OF_THE_MODEL = [Pace(1.1, at_a_cliff=1.05, on_a_slope=1.12), Pace(1.1, at_a_cliff=1.11, on_a_slope=1.22)]
_Z90 = NormalDist().inv_cdf(0.95)
_SIDES: tuple[Side, Side] = ("unfavourable", "favourable")


def knee_error(experiment: Experiment) -> float:
    """The logarithm of the factor by which a calibrated model may misplace the knee, nine times in ten.

    It is the model's error in throughput, which no interval on latency shows.
    """
    residuals = experiment.calibration.residuals if experiment.calibration else {}
    return _Z90 * residuals.get("throughput", SCALES["throughput"].unmeasured)


def _ends(ladder: Ladder, found: Crossing, paces: Sequence[Pace]) -> tuple[float, float | None]:
    """Where the unfavourable, and the favourable, end of each interval crosses its threshold."""
    low, high = (
        ladder.crossing(found.good or 0.0, pace, side) for pace, side in zip(paces, _SIDES, strict=True)
    )
    upper = high.bad if high.bad is None or high.rate == high.good else high.rate
    return min(low.rate, found.rate), upper and max(upper, found.rate)


def with_noise(ladder: Ladder, found: Crossing, replications: int) -> Estimate:
    if not found.good:
        return Estimate(value=0.0, low=0.0, high=0.0)
    if not found.bad:
        return Estimate(value=found.rate, low=found.rate)
    low, high = _ends(ladder, found, _OF_NOISE) if replications > 1 else (None, None)
    return Estimate(value=found.rate, low=low, high=high)


def with_model_error(
    bench: Bench, experiment: Experiment, ladder: Ladder, found: Crossing, rate: Estimate
) -> tuple[Estimate, list[str]]:
    """Adds the predicted interval, and returns the model's warnings at the capacity."""
    if not (experiment.calibration and found.good and found.bad):
        return rate, []
    predicted = ladder.through(lambda trial: bench.predicted([trial])[0])
    low, high = _ends(predicted, found, _OF_THE_MODEL)
    shift = knee_error(experiment)
    has_shifted = GROWING in predicted.at(found.bad).breaches

    def widened(end: float, sign: int, by: float) -> float:
        moved = found.rate * math.exp(sign * math.hypot(math.log(end / found.rate), by)) if end else 0.0
        return float(f"{moved:.4g}")

    update = {
        "predicted_low": widened(min(low, found.rate if rate.low is None else rate.low), -1, shift),
        "predicted_high": high and widened(max(high, rate.high or high), 1, 0.0 if has_shifted else shift),
    }
    return rate.model_copy(update=update), predicted.at(found.good).point.warnings
