"""Simulates the measurements at trial values, on common random numbers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sim.fitting.observations.figures import Figures
from sim.fitting.solver.parameters import Array, Space
from sim.loader import apply, locate
from sim.runner import Progress, Run, Runner
from sim.runner.execution.effort import expected_seconds
from sim.runner.stats.extrapolation import load_of
from sim.runner.stats.fitted import with_values
from sim.schema.calibration import LoadMeasure
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.outcome import Outcome

MISSING = 5.0
"""The error of a figure that a run could not give, such as the latency of no success: a factor of 150."""


class RunCounter:
    """Counts runs for a progress bar whose total can only be guessed."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._expected = 0
        self.done = 0

    def expect(self, runs: int) -> None:
        self._expected = self.done + runs

    def step(self, waiting: int) -> None:
        self.done += 1
        self._expected = max(self._expected, self.done + waiting)
        if self._progress:
            self._progress(self.done, self._expected)


class Objective:
    """Replication n has the same random numbers at all values, so a difference is mostly their effect."""

    def __init__(
        self, experiment: Experiment, space: Space, figures: Figures, runner: Runner, counter: RunCounter
    ) -> None:
        self.experiment = experiment
        self.space = space
        self.figures = figures
        self.runner = runner
        self.counter = counter
        self.refusal: InputError | None = None
        """Why the last run that could not be simulated was refused."""
        self._floors = np.array([figure.floor for figure in figures.all])
        self._recorded = np.log(np.array([figure.recorded for figure in figures.all]) + self._floors)
        self._errors: dict[tuple[bytes, int], Array] = {}
        self._first_runs: dict[bytes, list[Outcome]] = {}

    def variants(self, values: Array) -> dict[int, Experiment]:
        """By set-up, leaving out those that these values make invalid."""
        found = {}
        try:
            system = with_values(self.experiment, self.space.settings(values))
            for index, settings in enumerate(self.figures.setups):
                found[index] = apply(system, settings)
        except InputError as refusal:
            self.refusal = refusal
        return found

    def seconds(self, values: Array) -> float:
        """A guess at the CPU time of one replication."""
        return sum(map(expected_seconds, self.variants(values).values()))

    def errors(self, points: Sequence[Array], replications: int = 1) -> Array:
        """log(simulated / recorded), by point, replication and figure."""
        wanted = {
            (point.tobytes(), n): point
            for point in points
            for n in range(replications)
            if (point.tobytes(), n) not in self._errors
        }
        variants = {
            name: self.variants(point) for name, point in {k[0]: p for k, p in wanted.items()}.items()
        }
        slots = [(key, setup) for key in wanted for setup in variants[key[0]]]
        runs = [Run(variants[name][setup], n) for (name, n), setup in slots]
        outcomes: dict[tuple[bytes, int], dict[int, Outcome]] = {key: {} for key in wanted}
        for count, (index, outcome) in enumerate(self.runner.as_finished(runs), 1):
            key, setup = slots[index]
            if isinstance(outcome, InputError):
                self.refusal = outcome
            else:
                outcomes[key][setup] = outcome
            self.counter.step(len(runs) - count)
        for key, found in outcomes.items():
            simulated = np.array(self.figures.simulated(found), dtype=float)
            self._errors[key] = np.nan_to_num(np.log(simulated + self._floors) - self._recorded, nan=MISSING)
            if not key[1]:
                self._first_runs[key[0]] = [replace(found[setup], latencies={}) for setup in sorted(found)]
        return np.array([[self._errors[p.tobytes(), n] for n in range(replications)] for p in points])

    def simulated(self, values: Array, replications: int) -> list[float | None]:
        """Each figure's mean over the replications that gave it."""
        errors = self.errors([values], replications)[0]
        found = np.maximum(np.exp(errors + self._recorded) - self._floors, 0).round(12)
        given = errors != MISSING
        return [float(f[g].mean()) if g.any() else None for f, g in zip(found.T, given.T, strict=True)]

    def first_runs(self, values: Array) -> list[Outcome]:
        """The first replication of each set-up that can be simulated at these values."""
        self.errors([values])
        return self._first_runs[values.tobytes()]

    def loads(self, values: Array) -> list[dict[LoadMeasure, float]]:
        """How heavy each set-up's load is at these values."""
        return [load_of([outcome]) for outcome in self.first_runs(values)]

    def check_simulated(self, values: Array) -> None:
        """Raises InputError if even these values leave a test, or every figure, with nothing to compare."""
        if self.refusal and len(self.first_runs(values)) < len(self.figures.setups):
            raise self.refusal
        if np.all(self.errors([values]) == MISSING):
            figure = self.figures.all[0]
            problem = (
                f"the simulation gives no {figure.metric} for {figure.label}; check its name and its load"
            )
            raise locate(self.experiment, InputError(problem, key="measurements"))
