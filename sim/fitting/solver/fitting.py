"""Fits the keys that a file names, between their bounds."""

from collections.abc import Sequence

import numpy as np

from sim.fitting.observations.figures import Figures
from sim.fitting.observations.load_tests import LoadTest
from sim.fitting.solver import diagnostics
from sim.fitting.solver.advice import next_test
from sim.fitting.solver.objective import Objective, RunCounter
from sim.fitting.solver.parameters import Bounds, space_of
from sim.fitting.solver.posterior import posterior
from sim.fitting.solver.refinement import Effort, below_any_knee, refine
from sim.fitting.solver.search import search
from sim.fitting.solver.solution import Solution, fitted_values, kept_draws
from sim.runner import Runner
from sim.runner.stats.fitted import with_values
from sim.schema.experiment import Experiment


def fit_keys(
    experiment: Experiment,
    bounds: Bounds,
    tests: Sequence[LoadTest],
    runner: Runner,
    counter: RunCounter,
    advise: bool,
) -> Solution:
    """Raises InputError for a key that cannot be fitted, or a figure that cannot be simulated."""
    figures = Figures(experiment, [test.measurement for test in tests])
    space, effort = space_of(experiment, bounds), Effort.of(experiment.replications)
    size = len(space.start)
    counter.expect((20 + 8 * size + 2 * effort.centre + 4 * size * effort.probe) * len(figures.setups))
    objective = Objective(experiment, space, figures, runner, counter)

    rough = search(objective)
    objective.check_simulated(rough.values)
    refined = refine(objective, rough, effort)
    widest = below_any_knee(objective, refined, effort)
    draws = posterior(objective, widest, effort)

    values = fitted_values(space, refined.values, draws, f"fitted to {experiment.name}")
    notes = diagnostics.notes(space, refined.values, draws)
    values = {
        key: entry.model_copy(update={"note": "; ".join(own)})
        for (key, entry), own in zip(values.items(), notes, strict=True)
    }
    slows = np.array(
        [-1.0 if each.unit == "whole" else float(each.unit != "number") for each in space.parameters]
    )
    return Solution(
        experiment=with_values(experiment, space.settings(refined.values)),
        values=values,
        draws=kept_draws(space, draws, slows),
        figures=figures.all,
        errors=refined.discrepancy.mean,
        held_out_errors=refined.discrepancy.held_out(figures.all),
        tests=list(tests),
        warnings=[
            *(f"{key}: {entry.note}" for key, entry in values.items() if entry.note),
            *diagnostics.misfits(figures.all, refined),
        ],
        next_test=next_test(objective, widest, draws) if advise else None,
    )
