"""The dotted keys under `sweep`, `measurements`, `fit` and `plan`, checked before anything runs."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence

from pydantic import JsonValue

from sim.loader.keys.dotted import parse_key
from sim.loader.merge.draft import names_of
from sim.loader.merge.overrides import apply, sweep_points
from sim.loader.merge.provenance import Override, Provenance, provenance_of
from sim.loader.merge.validation import ConflictError
from sim.loader.yaml.document import Steps
from sim.loader.yaml.sources import Place
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

_ABOUT_ALL_POINTS = ("sweep", "measurements", "fit", "plan", "calibration", "version", "name", "description")


def _tables(experiment: Experiment) -> dict[Steps, Mapping[str, Sequence[JsonValue]]]:
    return {
        ("sweep",): experiment.sweep,
        ("fit",): experiment.fit,
        ("plan", "vary"): experiment.plan.vary if experiment.plan else {},
    }


def declared(experiment: Experiment, provenance: Provenance, places: Sequence[Place]) -> list[Override]:
    """Every dotted key and value that the file lists. `places` are those of its measurements."""
    found = [
        Override(key, value, provenance.place((*steps, key, index)))
        for steps, table in _tables(experiment).items()
        for key, values in table.items()
        for index, value in enumerate(values)
    ]
    for measurement, place in zip(experiment.measurements, places, strict=True):
        found += [Override(key, value, place.at("set", key)) for key, value in measurement.set.items()]
    return found


def variants(experiment: Experiment) -> Iterator[Experiment]:
    """The experiment at each point and measurement.

    Raises InputError at the line of the first one that is not valid.
    """
    _check_keys(experiment)
    _check_counts(experiment)
    for settings in sweep_points(experiment):
        yield _applied(experiment, settings, "the sweep")
    for measurement in experiment.measurements:
        yield _applied(experiment, measurement.set, "a measurement")


def searched(experiment: Experiment) -> Iterator[Experiment]:
    """The experiment with each value that a plan may try, and at each bound of a fit. Raises likewise."""
    for steps, table in _tables(experiment).items():
        for key in table if steps != ("sweep",) else ():
            if not table[key]:
                raise provenance_of(experiment).error((*steps, key), "this is empty; write the values to try")
            yield from _one_at_a_time(experiment, table, key)


def _check_counts(experiment: Experiment) -> None:
    """Counts first, since checking each of ten thousand points takes seconds."""
    provenance, sweep = provenance_of(experiment), experiment.sweep
    points = math.prod(map(len, sweep.values()))
    if points > limits.SWEEP_POINTS:
        problem = f"this makes {points:,} points; shorten the lists to make at most {limits.SWEEP_POINTS:,}"
        raise provenance.error(("sweep",), problem)
    counts = [count for count in sweep.get("replications", [experiment.replications]) if type(count) is int]
    runs = points * sum(counts) // max(len(counts), 1)
    if runs > limits.RUNS:
        problem = f"this makes {runs:,} runs; use fewer points or replications, for at most {limits.RUNS:,}"
        raise provenance.error(("replications",), problem)
    vary = _tables(experiment)["plan", "vary"]
    # A plan chooses for each function by itself, so those lists do not multiply.
    own = tuple(f"function.{function.name}." for function in experiment.functions)
    cases = points * math.prod(len(values) for key, values in vary.items() if not key.startswith(own))
    if cases > limits.RUNS or sum(map(len, vary.values())) > limits.SWEEP_POINTS:
        problem = f"this makes {cases:,} cases; shorten the lists to make at most {limits.SWEEP_POINTS:,}"
        raise provenance.error(("plan", "vary"), problem)


def _check_keys(experiment: Experiment) -> None:
    provenance, names = provenance_of(experiment), names_of(experiment)
    for steps, table in _tables(experiment).items():
        spelt: dict[Steps, str] = {}
        for key in table:
            place = provenance.place((*steps, key))
            try:
                parsed = parse_key(key, names)
            except InputError as error:
                if "model" in table or any(section in table for section in names):
                    continue  # its name may come with another value; the points themselves are checked
                raise place.error(error.problem, key) from None
            if parsed[0] in _ABOUT_ALL_POINTS:
                raise place.error(f"{parsed[0]} is the same for all points; remove it from {steps[0]}", key)
            if spelt.setdefault(parsed, key) != key:
                raise place.error(f"this is the same key as {spelt[parsed]}; keep one of them", key)


def as_written(value: JsonValue) -> str:
    """As it would be written after `--set`."""
    return value if isinstance(value, str) else json.dumps(value)


def _applied(experiment: Experiment, settings: Mapping[str, JsonValue], who: str) -> Experiment:
    try:
        return apply(experiment, settings)
    except InputError as error:
        raise (error if error.key in settings else at_settings(error, settings, who)) from None


def at_settings(error: InputError, settings: Mapping[str, JsonValue], who: str) -> InputError:
    """The same error, saying at which point it arose."""
    described = ", ".join(f"{key}={as_written(value)}" for key, value in settings.items())
    problem = f"{error.problem} (when {who} sets {described[:200]})"
    return InputError(problem, error.file, error.line, error.key) if settings else error


def _one_at_a_time(
    experiment: Experiment, table: Mapping[str, Sequence[JsonValue]], key: str
) -> Iterator[Experiment]:
    """A search may skip combinations that conflict, so a conflict is an error only if it is the rule."""
    contexts = [{other: values[end] for other, values in table.items() if values} for end in (0, -1)]
    conflicts = []
    for value in table[key]:
        try:
            yield apply(experiment, {key: value})
        except ConflictError as conflict:
            conflicts.append(conflict)
    if len(conflicts) < len(table[key]):
        return
    for context in contexts:
        for value in table[key]:
            try:
                yield apply(experiment, context | {key: value})
                return
            except InputError:
                continue
    raise conflicts[0]
