"""A whole fit: from an experiment to calibrated values, their intervals and their doubts."""

from dataclasses import dataclass

import numpy as np

from sim.fitting.observations.contradictions import contradictions
from sim.fitting.observations.figures import Figures, worth_fitting
from sim.fitting.solver import diagnostics as doubts
from sim.fitting.solver.advice import NextTest, next_test
from sim.fitting.solver.choice import sensible_keys
from sim.fitting.solver.objective import MISSING, Objective, RunCounter
from sim.fitting.solver.parameters import Array, Bounds, space_of
from sim.fitting.solver.posterior import posterior, representative
from sim.fitting.solver.refinement import Effort, Refined, below_any_knee, refine
from sim.fitting.solver.search import search
from sim.loader import apply, locate, origin
from sim.runner import Progress, Runner
from sim.runner.stats.fitted import with_values
from sim.runner.stats.prediction import still_fitted
from sim.schema.calibration import CalibratedValue, Calibration
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

_DRAWS = 24
_MOST_FIGURES = 1500


@dataclass(frozen=True)
class Fit:
    experiment: Experiment
    """With the fitted values in place, and its `calibration` describing them."""
    values: dict[str, CalibratedValue]
    """By fitted key."""
    chosen: Bounds
    """The keys and bounds that were chosen, if the file named none."""
    warnings: list[str]
    next_test: NextTest | None
    runs: int


def fit(experiment: Experiment, runner: Runner, progress: Progress | None = None, advise: bool = True) -> Fit:
    """Fits the `fit` keys to the `fit` measurements; the `check` ones play no part. Raises InputError."""
    figures = _figures(experiment)
    chosen = {} if experiment.fit else sensible_keys(experiment, figures.all)
    space = space_of(experiment, experiment.fit or chosen)
    effort = Effort.of(experiment.replications)
    size = len(space.start)
    planned = 20 + 8 * size + 2 * effort.centre + (4 if advise else 2) * size * effort.probe
    counter = RunCounter(progress, planned * len(figures.setups))
    objective = Objective(experiment, space, figures, runner, counter)
    rough = search(objective)
    _check_simulated(objective, rough.values)
    refined = refine(objective, rough, effort)
    widest = below_any_knee(objective, refined, effort)
    draws = posterior(objective, widest, effort)

    source = f"fitted to {experiment.name}"
    low, high = np.quantile(draws, [0.05, 0.95], axis=0, method="nearest")
    low, high = np.minimum(low, refined.values), np.maximum(high, refined.values)
    notes = doubts.notes(space, refined.values, draws, low, high)
    values = {
        each.key: CalibratedValue(
            origin="fitted",
            source=source,
            value=each.text(value),
            low=each.text(low[index]),
            high=each.text(high[index]),
            note="; ".join(notes[index]),
        )
        for index, (each, value) in enumerate(zip(space.parameters, refined.values.tolist(), strict=True))
    }
    fitted = with_values(experiment, space.settings(refined.values))
    calibration = _calibration(objective, refined, draws, values, fitted)
    warnings = [f"{key}: {entry.note}" for key, entry in values.items() if entry.note]
    warnings += [*contradictions(experiment, figures), *doubts.misfits(figures.all, refined)]
    advice = next_test(objective, widest, draws) if advise else None
    fitted = fitted.model_copy(update={"calibration": calibration})
    return Fit(fitted, values, chosen, warnings + _lost_keys(experiment, chosen), advice, counter.done)


def _figures(experiment: Experiment) -> Figures:
    def refuse(problem: str, key: str = "measurements") -> InputError:
        return locate(experiment, InputError(problem, key=key))

    used = [worth_fitting(each) for each in experiment.measurements if each.use == "fit"]
    if not experiment.measurements:
        raise refuse(
            "there is nothing to fit to; add a measurement such as "
            "{set: {load.clients: 10}, values: {rps: 240, p50_ms: 40}}, or {file: hey.txt}"
        )
    if not used:
        raise refuse("every measurement is a check; write `use: fit` in at least one")
    if not all(apply(experiment, each.set).loads for each in used):
        raise refuse(
            "a measurement has no load; add one such as `load: {clients: 10, duration: 30s}`", "load"
        )
    figures = Figures(experiment, used)
    if len(figures.all) > _MOST_FIGURES:
        raise refuse(f"these hold {len(figures.all):,} figures; fit to at most {_MOST_FIGURES:,}")
    return figures


def _check_simulated(objective: Objective, values: Array) -> None:
    """Even the best values found may leave a figure with nothing to compare it with."""
    errors = objective.errors([values])[0, 0]
    if objective.refusal and len(objective.loads(values)) < len(objective.figures.setups):
        raise objective.refusal
    if np.all(errors == MISSING):
        figure = objective.figures.all[0]
        problem = f"the simulation gives no {figure.metric} for {figure.label}; check its name and its load"
        raise locate(objective.experiment, InputError(problem, key="measurements"))


def _calibration(
    objective: Objective,
    refined: Refined,
    draws: Array,
    values: dict[str, CalibratedValue],
    fitted: Experiment,
) -> Calibration:
    kept = representative(draws, _DRAWS)
    columns = {
        each.key: tuple(map(each.text, column.tolist()))
        for each, column in zip(objective.space.parameters, kept.T, strict=True)
    }
    # What an earlier fit found for other keys still stands, and is as uncertain as it was.
    earlier = objective.experiment.calibration or Calibration()
    for key, column in earlier.draws.items():
        is_refitted = any(f"{a}.".startswith(f"{b}.") for new in values for a, b in ((key, new), (new, key)))
        if not is_refitted and key in earlier.values and any(still_fitted(fitted, earlier, key)):
            columns[key] = tuple(column[(_DRAWS - 1 - row) % len(column)] for row in range(_DRAWS))
            values = values | {key: earlier.values[key]}
    loads = objective.loads(refined.values)
    return Calibration.model_validate(
        {
            "values": values,
            "range": {
                name: [float(f"{end(load[name] for load in loads):.3g}") for end in (min, max)]
                for name in loads[0]
            },
            "residuals": refined.discrepancy.residuals(),
            "draws": columns,
        }
    )


def _lost_keys(experiment: Experiment, chosen: Bounds) -> list[str]:
    """A file's own value beats the model's unless the file lists the key under `fit`."""
    if not any(origin(experiment, key).origin == "set" for key in chosen):
        return []
    listed = ", ".join(f"{key}: [{low}, {high}]" for key, (low, high) in chosen.items())
    return [f"this file's own values would override the model's; to prevent that, add fit: {{{listed}}}"]
