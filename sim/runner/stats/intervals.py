"""Means over replications, with their intervals."""

import math
from collections.abc import Iterable
from functools import cache
from statistics import NormalDist

from sim.schema.result import Estimate

_CONFIDENCE = 0.9
Z90 = NormalDist().inv_cdf(0.95)
"""Standard deviations in half of a 90% interval."""


def _central_mass(angle: float, degrees: int) -> float:
    """Student's P(|T| < t), for angle = atan(t / sqrt(degrees)): Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    odd = degrees % 2
    total, term = 0.0, math.cos(angle) if odd else 1.0
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


@cache
def t_factor(degrees: int) -> float:
    """Standard errors in half of a 90% interval. Importing scipy for it would take longer than most runs."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _central_mass(middle, degrees) < _CONFIDENCE else (low, middle)
    return math.sqrt(degrees) * math.tan(low)


def estimate(values: Iterable[float | None], floor: float = 0.0, ceiling: float = math.inf) -> Estimate:
    """Of the values that are not None; one alone has no interval. The bounds stay within what is possible."""
    known = [value for value in values if value is not None and math.isfinite(value)]
    if len(known) < 2:
        return Estimate(value=known[0] if known else None)
    if min(known) == max(known):  # exactly, so that a threshold such as `== 0.1` can hold
        return Estimate(value=known[0], low=known[0], high=known[0])
    mean = math.fsum(known) / len(known)
    variance = math.fsum((value - mean) ** 2 for value in known) / (len(known) - 1)
    half = t_factor(len(known) - 1) * math.sqrt(variance / len(known))
    return Estimate(
        value=mean, low=max(mean - half, min(floor, mean)), high=min(mean + half, max(ceiling, mean))
    )
