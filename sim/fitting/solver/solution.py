"""What either way of fitting finds: the keys that a file names, or a search for the structure."""

from dataclasses import dataclass, field

import numpy as np
from pydantic import JsonValue

from sim.fitting.observations.figures import Figure
from sim.fitting.observations.load_tests import LoadTest
from sim.fitting.solver.parameters import Array, Space
from sim.schema.calibration import CalibratedValue, Draws, Structure
from sim.schema.experiment import Experiment

DRAWS = 24
_ENDS = ((0.93, 0.97), (0.03, 0.07))
"""The slow and the fast end of a 90% interval, as bands of the posterior."""


@dataclass(frozen=True)
class NextTest:
    description: str
    like: str
    """The measurement to start from."""
    settings: dict[str, JsonValue]
    """What to change in it."""
    metrics: list[str]
    """What to record, the most telling first."""
    key: str
    """The setting that it would tell most about."""
    narrowing: float | None = None
    """The part of that setting's interval that it should remove; None if it settles a tie of structures."""
    command: str = ""

    @property
    def in_words(self) -> str:
        return f"{self.description}: {self.command}" if self.command else self.description


@dataclass(frozen=True)
class TriedStructure:
    name: str
    description: str
    bottleneck: str
    held_out_error: float
    """The median relative error of the figures, each with its test left out of the fit."""
    weight: float
    kept: bool
    settings: dict[str, JsonValue]


@dataclass(frozen=True)
class Solution:
    experiment: Experiment
    """With the fitted values in place."""
    values: dict[str, CalibratedValue]
    draws: Draws
    figures: list[Figure]
    errors: Array
    """log(simulated / recorded) of each figure."""
    held_out_errors: Array
    """The same, with the figure's test left out of the fit."""
    tests: list[LoadTest]
    """As they are taken to have been run."""
    warnings: list[str]
    next_test: NextTest | None = None
    kept: tuple[Structure, ...] = ()
    tried: list[TriedStructure] = field(default_factory=list)


def fitted_values(space: Space, values: Array, draws: Array, source: str) -> dict[str, CalibratedValue]:
    """Each parameter with its 90% interval."""
    low, high = np.quantile(draws, [0.05, 0.95], axis=0, method="nearest")
    ends = zip(
        space.parameters, values.tolist(), np.minimum(low, values), np.maximum(high, values), strict=True
    )
    return {
        each.key: CalibratedValue(
            origin="fitted", source=source, value=each.text(value), low=each.text(least), high=each.text(most)
        )
        for each, value, least, most in ends
    }


def kept_draws(space: Space, draws: Array, slows: Array, count: int = DRAWS) -> Draws:
    """The slow and the fast end first, then draws of which the first few have the spread of them all.

    `slows` marks the parameters that make the system slower as they rise.
    """
    standard = (draws - draws.mean(axis=0)) / np.maximum(draws.std(axis=0), 1e-300)
    order = np.argsort(standard @ slows, kind="stable")
    ends = [draws[order[int(low * len(order)) : int(high * len(order))]].mean(axis=0) for low, high in _ENDS]
    rows = np.vstack([*ends, *draws[_representative(standard, count - len(ends))]])
    return {
        each.key: tuple(map(each.text, column.tolist()))
        for each, column in zip(space.parameters, rows.T, strict=True)
    }


def _representative(standard: Array, count: int) -> list[int]:
    """Greedily matches the first and second moments of the standardised draws."""
    strengths, directions = np.linalg.eigh(standard.T @ standard / len(standard))
    white = standard @ directions / np.sqrt(np.maximum(strengths, 1e-6))
    features = np.hstack([white, np.einsum("di,dj->dij", white, white).reshape(len(standard), -1)])
    features -= features.mean(axis=0)
    total, chosen = np.zeros(features.shape[1]), list[int]()
    for _ in range(count):
        distances = np.sum((total + features) ** 2, axis=1)
        distances[chosen] = np.inf
        chosen.append(int(np.argmin(distances)))
        total += features[chosen[-1]]
    return chosen
