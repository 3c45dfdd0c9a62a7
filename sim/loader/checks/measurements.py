"""Fills in measurements from the load-test reports that they name."""

from collections.abc import Iterator

from pydantic import JsonValue

from sim.importers.prometheus.observed import read_observed
from sim.importers.reports import read_runs
from sim.importers.reports.run import Run
from sim.loader.merge.origins import origin
from sim.loader.merge.overrides import setting
from sim.loader.merge.provenance import Provenance, provenance_of
from sim.loader.yaml.sources import Place
from sim.schema.calibration import Measurement
from sim.schema.experiment import Experiment
from sim.schema.load import KINDS
from sim.schema.thresholds import EACH, split_metric
from sim.schema.units import parse_duration

_LENGTHS = ("load.duration", "load.requests", "load.stages")


def read_measurements(
    experiment: Experiment, provenance: Provenance, warnings: list[str]
) -> Iterator[tuple[Measurement, Place]]:
    """Each measurement with its values, and where it is written. A file of several runs gives several.

    What is doubtful in a report is added to `warnings`.
    """
    for index, measurement in enumerate(experiment.measurements):
        key = f"measurements.{index}"
        place = provenance.place(("measurements", index))
        for metric in measurement.values:
            try:
                scope, name, bare = split_metric(metric)
                if scope == "window" or name == EACH:
                    raise ValueError(f"only a threshold can have this form; write {bare}")
            except ValueError as error:
                raise place.at("values", metric).error(str(error), f"{key}.values") from None
        if measurement.file is None:
            if not measurement.values:
                raise place.error("this holds no figures; add values, or the file of a report", key)
            yield _alone(measurement, experiment), place
            continue
        named_at = provenance.place(("measurements", index, "file"))
        path = named_at.source.path(measurement.file)
        with named_at.blamed(f"{key}.file"):
            runs = read_runs(path)
        for number, run in enumerate(runs, 1):
            warnings += [f"{path}: {warning}" for warning in run.warnings]
            name = measurement.name or path.name
            filled = {
                "name": f"{name} #{number}" if len(runs) > 1 else name,
                "set": _as_tested(run, measurement, experiment) | measurement.set,
                "values": run.values() | measurement.values,
                "tool": measurement.tool or run.convention,
                "file": None,
            }
            yield measurement.model_copy(update=filled), place


def _alone(measurement: Measurement, experiment: Experiment) -> Measurement:
    """One function's metrics are repeated without the loads that their measurement does not name."""
    loads = [f"load.{load.name}" for load in experiment.loads]
    others = [load for load in loads if not any(key.startswith(f"{load}.") for key in measurement.set)]
    if not measurement.is_from_production or len(others) == len(loads):
        return measurement
    return measurement.model_copy(update={"set": dict.fromkeys(others) | measurement.set})


def observed_series(experiment: Experiment) -> dict[str, list[float | None]]:
    """The columns of the file that `observed` names; none without one."""
    if experiment.observed is None:
        return {}
    place = provenance_of(experiment).place(("observed",))
    with place.blamed("observed"):
        return read_observed(place.source.path(experiment.observed))


def _as_tested(run: Run, measurement: Measurement, experiment: Experiment) -> dict[str, JsonValue]:
    """The settings that turn the experiment's load into the one that the report describes."""

    def gives_a_kind(key: str) -> bool:
        return key.startswith("load.") and key.rpartition(".")[2] in KINDS

    stated = run.settings()
    if any(map(gives_a_kind, measurement.set)):
        stated = {key: value for key, value in stated.items() if not gives_a_kind(key)}
    for key in run.assumed.keys() & stated.keys():  # the user knows better than a guess
        if not gives_a_kind(key) and origin(experiment, key).origin == "set":
            del stated[key]
    if stated.keys() & set(_LENGTHS):
        stated |= {key: None for key in _LENGTHS if key not in stated and setting(experiment, key)}
        length = parse_duration(stated.get("load.duration") or 0)
        if any(load.warmup >= length for load in experiment.loads if load.warmup):
            stated.setdefault("load.warmup", None)
    return stated
