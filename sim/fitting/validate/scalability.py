"""Gunther's Universal Scalability Law: what a three-parameter curve predicts with no simulator at all."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from sim.fitting.observations.figures import Figure
from sim.fitting.solver.parameters import Array

CLIENTS = "load.clients"
_FEWEST_POINTS = 3


@dataclass(frozen=True)
class Scalability:
    alone: float
    """The rate of one client."""
    contention: float
    coherence: float

    def rate(self, clients: Array | float) -> Array:
        slowdown = 1 + self.contention * (clients - 1) + self.coherence * clients * (clients - 1)
        return np.asarray(self.alone * clients / slowdown)

    @classmethod
    def through(cls, clients: Array, rates: Array) -> "Scalability":
        """By least squares on the rates, with no coefficient below zero."""
        scale = np.array([np.max(rates / clients), 1 / clients.max(), 1 / clients.max() ** 2])

        def errors(scaled: Array) -> Array:
            return np.asarray((cls(*(scaled * scale)).rate(clients) - rates) / rates.max())

        found = least_squares(errors, [1, 0.1, 0.1], bounds=(0, np.inf))
        return cls(*(found.x * scale).tolist())


def clients_of(figure: Figure) -> float | None:
    """Of a figure that is a closed loop's rate."""
    clients = figure.measurement.set.get(CLIENTS)
    is_rate = figure.metric in ("rps", "goodput") and figure.baseline is None and figure.recorded > 0
    return float(clients) if is_rate and isinstance(clients, int) and clients else None


def baselines(figures: Sequence[Figure]) -> dict[int, Scalability]:
    """By a figure's index: the law through the `fit` rates that differ from it only in their clients."""
    curves: dict[str, dict[int, float]] = defaultdict(dict)
    for index, figure in enumerate(figures):
        if clients := clients_of(figure):
            others = {key: value for key, value in figure.measurement.set.items() if key != CLIENTS}
            curves[json.dumps([figure.metric, others], sort_keys=True)][index] = clients
    found: dict[int, Scalability] = {}
    for curve in curves.values():
        fitted = [(x, figures[i].recorded) for i, x in curve.items() if figures[i].measurement.use == "fit"]
        if len({clients for clients, _ in fitted}) >= _FEWEST_POINTS:
            found |= dict.fromkeys(curve, Scalability.through(*np.array(fitted).T))
    return found
