"""A fit as a model file: the system alone, with nothing that points back at the experiment's folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from sim.fitting.calibration import Fit
from sim.fitting.solver.parameters import SYSTEM
from sim.importers.yaml_text import Commented, block
from sim.loader import bundled_files, inputs
from sim.loader.keys.dotted import EVERY, overlap, parse_key
from sim.loader.keys.shapes import shape_at
from sim.loader.merge.assignments import PRESENT
from sim.loader.merge.draft import names_of
from sim.loader.merge.overrides import value_at
from sim.loader.merge.provenance import provenance_of
from sim.loader.yaml.document import Steps
from sim.schema.calibration import CalibratedValue, Calibration
from sim.schema.experiment import Experiment
from sim.version import VERSION

_COSTS = (
    ("proxy", "cpu"),
    ("proxy", "memory"),
    ("proxy", "transport", "dialTime"),
    ("fission", "router", "rpc", "cpu"),
    ("fission", "executor", "cpu"),
)
"""A release model's defaults for these may improve, and a calibrated model must not move with them."""


def model_text(fit: Fit, description: str = "") -> str:
    """Its parent is the nearest bundled model; whatever the user's own files add is written out."""
    experiment = fit.experiment
    shipped = {path.resolve(): name for name, path in bundled_files("models").items()}
    chain = provenance_of(experiment).chain
    paths = [Path(source.name or "").resolve() for source in chain]
    depth = next((index for index, path in enumerate(paths) if path not in shipped), len(paths))
    calibration = experiment.calibration or Calibration()
    document: dict[str, Any] = {
        "version": 1,
        "description": description or f"Calibrated on the measurements of {experiment.name}",
        **({"model": shipped[paths[depth - 1]]} if depth else {}),
        **_system(experiment, depth),
        "calibration": {
            "routersim": VERSION,
            "range": Commented(dict(calibration.range), "the lightest and heaviest load of the fit"),
            "residuals": Commented(dict(calibration.residuals), "error on tests left out: 0.05 is about 5%"),
            **{key: value for key, value in _notes(calibration).items() if value},
            "values": {
                key: Commented(entry.model_dump(mode="json", exclude_defaults=True))
                for key, entry in _origins(experiment, calibration).items()
            },
            "draws": dict(calibration.draws),
        },
    }
    lines = ["# Written by `sim calibrate`. To change a fitted value, calibrate again.", *block(document)]
    return "".join(f"{line}\n" for line in lines)


def _notes(calibration: Calibration) -> dict[str, Any]:
    written = calibration.model_dump(mode="json")
    structures = [
        {
            key: {name: Commented(item) for name, item in value.items()} if isinstance(value, dict) else value
            for key, value in each.items()
            if value not in ({}, None)
        }
        for each in written["structures"]
    ]
    return {
        "kneeError": written["kneeError"],
        "doubts": written["doubts"],
        "structures": structures,
        "nextTest": written["nextTest"] if structures[1:] else "",
        "tested": written["tested"],
        "replaces": {key: Commented(value) for key, value in written["replaces"].items()},
    }


def _origins(experiment: Experiment, calibration: Calibration) -> dict[str, CalibratedValue]:
    entries, names = dict(calibration.values), names_of(experiment)
    fitted = [parse_key(key, names) for key in entries]  # a lone function's keys may omit its name
    for each in inputs(experiment.model_copy(update={"sweep": {}})):
        is_fitted = any(overlap(parse_key(each.key, names), steps) for steps in fitted)
        if each.key.partition(".")[0] in SYSTEM[1:] and not is_fitted:
            if each.origin == "set":
                entries[each.key] = CalibratedValue(origin="measured", source=f"stated in {experiment.name}")
            else:
                entries[each.key] = CalibratedValue(origin=each.origin, source=each.source)
    return entries


def _written(experiment: Experiment, inherited: int) -> Iterator[tuple[Steps, JsonValue]]:
    """Each key of the system that the first `inherited` models do not settle, with its final value."""
    provenance = provenance_of(experiment)
    names = names_of(experiment)["function"]
    for item in provenance.history:
        steps = item.steps
        is_cost = item.value is not PRESENT and any(steps[: len(cost)] == cost for cost in _COSTS)
        if steps[0] not in SYSTEM or (item.place.source in provenance.chain[:inherited] and not is_cost):
            continue
        whole = (
            n for n in range(2, len(steps)) if shape_at(steps[:n]).is_distribution or _is_list(steps[:n])
        )
        steps = steps[: next(whole, len(steps))]
        if steps == ("function",):
            continue
        for name in names if steps[:2] == ("function", EVERY) and names else [None]:
            each = steps if name is None else (steps[0], name, *steps[2:])
            value = value_at(experiment, each)
            if each[0] == "function" and len(each) == 2 and value is None:
                continue
            is_section = isinstance(value, dict) and not shape_at(each).is_distribution
            yield (
                each,
                {}
                if is_section
                else None
                if item.value is None and provenance.winner(each) is item
                else value,
            )


def _is_list(steps: Steps) -> bool:
    return shape_at(steps).kind in ("list", "value")


def _system(experiment: Experiment, inherited: int) -> dict[str, Any]:
    tree: dict[Any, Any] = {}
    for steps, value in _written(experiment, inherited):
        node = tree
        for step in steps[:-1]:
            if not isinstance(node, dict):
                break
            node = node.setdefault(step, {})
        if isinstance(node, dict) and (value != {} or steps[-1] not in node):
            node[steps[-1]] = Commented(value) if value else value
    functions = tree.pop("function", {})
    if names := names_of(experiment)["function"]:
        tree["function"] = [{"name": name} | functions.get(name, {}) for name in names]
    elif functions.get(EVERY):
        tree["function"] = functions[EVERY]
    return {section: tree[section] for section in SYSTEM if section in tree}
