"""Fills in measurements from the load-test reports that they name."""

from collections.abc import Iterator
from typing import Any

from sim.importers.reports import read_runs
from sim.loader.provenance import Provenance
from sim.loader.sources import Place
from sim.schema.calibration import Measurement
from sim.schema.experiment import Experiment
from sim.schema.load import KINDS
from sim.schema.thresholds import split_metric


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
                split_metric(metric)
            except ValueError as error:
                raise place.at("values", metric).error(str(error), f"{key}.values") from None
        if measurement.file is None:
            if not measurement.values:
                raise place.error("this holds no figures; add values, or the file of a report", key)
            yield measurement, place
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
                "set": _not_displaced(run.settings(), measurement) | measurement.set,
                "values": run.values() | measurement.values,
                "tool": measurement.tool or run.tool,
                "file": None,
            }
            yield measurement.model_copy(update=filled), place


def _not_displaced(stated: dict[str, Any], measurement: Measurement) -> dict[str, Any]:
    """What the report says of its load, less its kind if the measurement gives one itself."""

    def gives_a_kind(key: str) -> bool:
        return key.startswith("load.") and key.rpartition(".")[2] in KINDS

    if not any(map(gives_a_kind, measurement.set)):
        return stated
    return {key: value for key, value in stated.items() if not gives_a_kind(key)}
