"""What a user should know before trusting a fit."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from sim.fitting.observations.figures import Figure
from sim.fitting.solver.parameters import Array, Space
from sim.fitting.solver.refinement import Refined
from sim.runner.stats.residuals import SCALES

_ON_BOUND = 0.01
_LOOSE = 2.0
"""An interval whose ends differ by more than this factor does not pin a value down."""
_NOTICEABLE = 1.2
_TIED = 0.9
_POOR = 3.0
_MOST_LISTED = 3
_ADVICE = "widen the bound, or look for a setting that is wrong"


def notes(space: Space, values: Array, draws: Array) -> list[list[str]]:
    """For each parameter, why it is in doubt."""
    low, high = np.quantile(draws, [0.05, 0.95], axis=0, method="nearest")
    low, high = np.minimum(low, values), np.maximum(high, values)
    factors = np.exp(space.log(high) - space.log(low))
    place = (space.log(values) - space.log(space.low)) / space.width
    found: list[list[str]] = [[] for _ in values]
    tied = list(_tied(draws, factors))
    for index, parameter in enumerate(space.parameters):
        partners = [space.parameters[sum(pair) - index].key for pair in tied if index in pair]
        is_open = np.log(factors[index]) > 0.7 * space.width[index]
        if partners:
            found[index].append(
                f"the data cannot tell it apart from {' and '.join(partners)}: "
                "a change in one is made up by the other"
            )
        elif is_open or factors[index] > _LOOSE:
            ends = f"{parameter.text(low[index])} to {parameter.text(high[index])}"
            found[index].append(f"the data cannot pin it down: anything from {ends} fits")
        if not is_open and place[index] > 1 - _ON_BOUND:
            found[index].append(f"it sits on its upper bound, {parameter.text(parameter.high)}; {_ADVICE}")
        elif not is_open and place[index] < _ON_BOUND:
            advice = _ADVICE if parameter.low else "the data has no use for it"
            found[index].append(f"it sits on its lower bound, {parameter.text(parameter.low)}; {advice}")
    return found


def _tied(draws: Array, factors: Array) -> Iterator[tuple[int, int]]:
    """Pairs that would be known far better if the other were. Partial correlation finds trios too."""
    varying = np.flatnonzero(np.ptp(draws, axis=0) > 0)
    if len(varying) < 2:
        return
    inverse = np.linalg.inv(np.corrcoef(draws[:, varying].T) + 1e-6 * np.eye(len(varying)))
    for (a, first), (b, second) in combinations(enumerate(varying), 2):
        partial = abs(inverse[a, b]) / np.sqrt(inverse[a, a] * inverse[b, b])
        if partial > _TIED and max(factors[first], factors[second]) > _NOTICEABLE:
            yield int(first), int(second)


def misfits(figures: Sequence[Figure], refined: Refined) -> Iterator[str]:
    """Signs that the model, and not only its values, is wrong."""
    discrepancy = refined.discrepancy
    if not refined.settled:
        yield "the search had not settled when it stopped; narrow the bounds, or fit fewer keys"
    telling = sum(each.is_telling for each in figures)
    if telling <= len(refined.values):
        yield (
            "there are no more figures than fitted keys, so a close fit proves nothing and the residual "
            "error is assumed; add measurements"
        )
    poor = [
        f"{family} (about {size:.0%})"
        for family, size in discrepancy.residuals().items()
        if size > max(0.1, _POOR * SCALES[family].typical)
    ]
    if poor:
        yield (
            f"the model fits poorly in {', '.join(poor)}; check the stated settings, such as cores, pods "
            "and workers, or fit more keys"
        )
    odd = [
        f"{each.metric} of {each.label}"
        for each, out in zip(figures, discrepancy.outliers, strict=True)
        if out
    ]
    if odd:
        more = f" and {len(odd) - _MOST_LISTED} more" if len(odd) > _MOST_LISTED else ""
        yield f"far from the fit, and so given little weight: {'; '.join(odd[:_MOST_LISTED])}{more}"
