"""A calibrated experiment under its model's rival structures, and at draws of its fitted values."""

import math
from collections.abc import Iterator
from contextlib import suppress

from pydantic import JsonValue

from sim.loader import apply, setting
from sim.runner.stats.fitted import as_number, unit_of, with_values
from sim.schema.calibration import Calibration, Draws, Structure
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

UNSEEN_LIMIT = "unseen-limit"
"""The structure of a model whose tests never reached a limit: its capacity is known only from below."""
_FEWEST_DRAWS, _MOST_DRAWS = 4, 12


def rival_variants(experiment: Experiment) -> list[tuple[Structure, Experiment]]:
    """The experiment under each other structure that the model keeps. Keys that it overrides stay as they
    are."""
    structures = experiment.calibration.structures if experiment.calibration else ()
    found = []
    for rival in structures[1:]:
        changes = {
            target: value
            for key, value in rival.set.items()
            for target in _spellings(experiment, key)
            if value != structures[0].set.get(key) == _value(experiment, target)
        }
        with suppress(InputError):
            if changes:
                found.append((rival, apply(experiment, changes)))
    return found


def drawn_variants(experiment: Experiment) -> list[Experiment]:
    """The experiment at joint draws of its fitted values, and at both ends of each rival structure.

    There is a draw for each replication, from 4 to 12. The nth variant is to be run as replication n.
    """
    calibration = experiment.calibration
    if calibration is None:
        return []
    columns = {
        target: column
        for key, column in calibration.draws.items()
        for target in still_fitted(experiment, calibration, key)
    }
    variants = _at_draws(experiment, columns, min(max(experiment.replications, _FEWEST_DRAWS), _MOST_DRAWS))
    for rival, variant in rival_variants(experiment):
        ends = {
            target: column
            for key, column in rival.draws.items()
            for target in _spellings(experiment, key)
            if _value(variant, target) != _value(experiment, target)
        }
        variants += _at_draws(variant, ends, 2) or [variant]
    return variants


def _at_draws(experiment: Experiment, columns: Draws, count: int) -> list[Experiment]:
    variants: list[Experiment] = []
    for row in zip(*columns.values(), strict=True):
        with suppress(InputError):  # such as idle CPU above a limit that the experiment has lowered
            variants.append(with_values(experiment, dict(zip(columns, row, strict=True))))
        if len(variants) == count:
            break
    return variants


def _value(experiment: Experiment, key: str) -> JsonValue:
    try:
        return setting(experiment, key)
    except InputError:
        return None


def _spellings(experiment: Experiment, key: str) -> list[str]:
    """A model's key for all functions, as one key for each of the experiment's."""
    section, _, rest = key.partition(".")
    names = [function.name for function in experiment.functions]
    if section != "function" or len(names) == 1 or rest.partition(".")[0] in names:
        return [key]
    return [f"function.{name}.{rest}" for name in names]


def still_fitted(experiment: Experiment, calibration: Calibration, key: str) -> Iterator[str]:
    """The spellings of `key`, one for each function that it covers, that still hold the fitted value."""
    entry = calibration.values.get(key)
    for target in _spellings(experiment, key):
        current = _value(experiment, target)
        if (unit := unit_of(current)) is None:
            continue
        with suppress(ValueError, TypeError):
            fitted = as_number(entry.value, unit) if entry and entry.value is not None else None
            if fitted is None or math.isclose(as_number(current, unit), fitted, rel_tol=2e-3):
                yield target
