"""Which further load test would narrow the fitted values most."""

from collections.abc import Iterator

import numpy as np
from pydantic import JsonValue

from sim.fitting.observations.figures import Figures
from sim.fitting.solver.objective import MISSING, Objective
from sim.fitting.solver.parameters import Array
from sim.fitting.solver.refinement import Refined, room
from sim.fitting.solver.solution import NextTest
from sim.loader import apply
from sim.runner.stats.residuals import SCALES
from sim.schema.calibration import Measurement
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

_RECORDED = ("goodput", "p50_ms", "p99_ms", "proxy_cpu_cores")
_MOST_AXES = 4
_REACH = 2.0
_REPLICATIONS = 2
_Settings = dict[str, JsonValue]


def next_test(objective: Objective, refined: Refined, draws: Array) -> NextTest | None:
    """Simulates some variations on the heaviest measurement, and takes the one that tells most."""
    space, values = objective.space, refined.values
    loads = objective.loads(values)
    heaviest = max(objective.figures.all, key=lambda figure: loads[figure.setup]["rps"])
    base = objective.figures.setups[heaviest.setup]
    metrics = [
        *_RECORDED,
        *(["proxy_memory_mib"] if any(".memory." in p.key for p in space.parameters) else []),
    ]
    options = [
        (description, changes)
        for description, changes in _variations(objective.variants(values)[heaviest.setup])
        if _is_valid(objective.experiment, base | changes)
    ]
    scale = values + space.offset + draws.std(axis=0)
    variances, directions = np.linalg.eigh(np.atleast_2d(np.cov((draws / scale).T)))
    axes = (directions * np.sqrt(np.maximum(variances, 0))).T[::-1][:_MOST_AXES] * scale
    if not options or not axes.any():
        return None
    planned = [Measurement(set=base | changes, values=dict.fromkeys(metrics, 1)) for _, changes in options]
    figures = Figures(objective.experiment, planned)
    trial = Objective(objective.experiment, space, figures, objective.runner, objective.counter)
    reaches = [[max(0.25, room(space, values, sign * _REACH * axis)) for sign in (1, -1)] for axis in axes]
    ends = [
        space.snap(values + sign * part * _REACH * axis)
        for axis, parts in zip(axes, reaches, strict=True)
        for sign, part in zip((1, -1), parts, strict=True)
    ]
    errors = trial.errors(ends, _REPLICATIONS)
    residuals = refined.discrepancy.residuals()
    sizes = np.array([residuals.get(each.family, SCALES[each.family].typical) for each in figures.all])
    noise = errors.var(axis=1, ddof=1).mean(axis=0)
    changes = errors[0::2] - errors[1::2]
    # Only what both replications agree on counts, so that noise does not pass for an effect.
    agreed = np.sign(changes[:, 0]) * np.sqrt(np.maximum(changes[:, 0] * changes[:, 1], 0))
    agreed *= np.all(errors != MISSING, axis=(0, 1))
    effects = agreed / (_REACH * np.sum(reaches, axis=1))[:, None] / np.sqrt(sizes**2 + noise)
    before = draws.var(axis=0)

    def remaining(effect: Array) -> Array:
        learned = np.eye(len(axes)) - np.linalg.inv(np.eye(len(axes)) + effect @ effect.T)
        return np.asarray(np.maximum(before - np.diag(axes.T @ learned @ axes), 0))

    by_option = np.split(effects, len(options), axis=1)
    gains = [(np.sqrt(before) - np.sqrt(remaining(effect))) / scale for effect in by_option]
    best = int(np.argmax(np.sum(gains, axis=1)))
    index = int(np.argmax(gains[best]))
    if gains[best][index] <= 0:
        return None
    order = np.argsort([remaining(column[:, None])[index] for column in by_option[best].T], kind="stable")
    description, settings = options[best]
    narrowing = float(gains[best][index] * scale[index] / np.sqrt(before[index]))
    telling = [metrics[each] for each in order]
    return NextTest(description, heaviest.label, settings, telling, space.parameters[index].key, narrowing)


def _is_valid(experiment: Experiment, settings: _Settings) -> bool:
    try:
        apply(experiment, settings)
    except InputError:
        return False
    return True


def _variations(experiment: Experiment) -> Iterator[tuple[str, _Settings]]:
    def scaled(factor: float) -> _Settings:
        settings: _Settings = {}
        for load in experiment.loads:
            prefix = f"load.{load.name}" if len(experiment.loads) > 1 else "load"
            for index, stage in enumerate(load.stages):
                settings[f"{prefix}.stages.{index}.target"] = round(stage.target * factor)
            if load.trace:
                settings[f"{prefix}.trace.scale"] = load.trace.scale * factor
            elif level := getattr(load, load.kind):
                settings[f"{prefix}.{load.kind}"] = max(1, round(level * factor))
        return settings

    yield "the same load again", {}
    yield "twice the load", scaled(2)
    yield "four times the load", scaled(4)
    yield "a tenth of the load", scaled(0.1)
    if not experiment.proxy.transport.disable_keep_alives:
        yield "the proxy's keep-alives off", {"proxy.transport.disableKeepAlives": True}
    if all(function.workers is None for function in experiment.functions):
        yield "one worker in each pod", {"function.workers": 1}
