"""Finds models and experiments by name or by path, and follows a model to its parents."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from sim.bundled import bundled
from sim.loader.keys.dotted import nearest
from sim.loader.yaml.sources import Place, SourceFile, read_source
from sim.schema import limits
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment

_NOT_FOR_MODELS = ("manifests", "load", "sweep", "thresholds", "tested", "fit", "plan")


def bundled_files(folder: Literal["models", "experiments"]) -> dict[str, Path]:
    """By name, such as `go-proxy` or `incidents/retry-storm`."""
    root = bundled(folder)
    found = {path.relative_to(root).with_suffix("").as_posix(): path for path in root.rglob("*.yaml")}
    return dict(sorted(found.items(), key=lambda entry: ("/" in entry[0], entry[0])))


def find_experiment(written: str | os.PathLike[str]) -> Path:
    """A file of that path or, failing that, the bundled experiment of that name."""
    path = Path(written)
    if os.path.exists(path) and not path.is_dir():  # noqa: PTH110 (never raises)
        return path
    known = bundled_files("experiments")
    name = path.as_posix().removeprefix("experiments/")
    if path.parts[:1] == ("experiments",) and not Path("experiments").exists():
        name = name.removesuffix(".yaml")  # the docs' own commands, away from a checkout
    if name in known:
        return known[name]
    if name in bundled_files("models"):
        raise InputError(f"this is a model, which has no load; write `model: {name}` in an experiment", name)
    beside = [str(other) for other in path.parent.glob("*.y*ml")] if os.path.isdir(path.parent) else []  # noqa: PTH112
    slip = nearest(str(path), [*beside, *known], cutoff=0.8)
    advice = f"did you mean {slip}?" if slip else "write a path, or an experiment's name from `sim models`"
    found = "this is a folder" if os.path.exists(path) else "there is no such file"  # noqa: PTH110
    raise InputError(f"{found}; {advice}", str(path))


def _find_model(written: object, place: Place) -> Path:
    if not isinstance(written, str) or not written:
        raise place.error("write a name from `sim models`, or the path of a model file", "model")
    shipped = bundled("models") / f"{written}.yaml"
    for path in (shipped, place.source.path(written))["/" in written :]:
        if os.path.isfile(path):  # noqa: PTH113 (never raises)
            return path
    if "/" in written or written.endswith((".yaml", ".yml", ".json")):
        start = "the file that names it" if place.line else "the working directory"
        raise place.error(f"there is no file {place.source.path(written)}; paths start at {start}", "model")
    known = list(bundled_files("models"))
    slip = nearest(written, known, cutoff=0.8)
    advice = f"did you mean {slip}?" if slip else f"write a path, or one of {', '.join(known)}"
    raise place.error(f"there is no model named {written!r}; {advice}", "model")


def model_chain(written: object, place: Place) -> tuple[SourceFile, ...]:
    """The model named at `place` and its parents, the most distant first."""
    chain: dict[Path, SourceFile] = {}
    while written is not None:
        path = _find_model(written, place)
        if path.resolve() in chain:
            raise place.error(f"{written} is its own parent; name another, or remove the key", "model")
        if len(chain) == limits.MODEL_CHAIN:
            raise place.error(f"the chain has over {limits.MODEL_CHAIN} models; merge some", "model")
        source = chain[path.resolve()] = read_source(path, is_model=True)
        data = source.document.data
        for key in _NOT_FOR_MODELS:
            if data.get(key):
                raise Place(source, (key,)).error(
                    f"a model describes only the system; move {key} to the experiment", key
                )
        written, place = data.get("model"), Place(source, ("model",))
    return tuple(reversed(chain.values()))


def calibration_entries(source: SourceFile) -> dict[str, dict[str, Any]]:
    """What a file says about the origin of its values, by dotted key."""
    block = source.document.data.get("calibration")
    values = block.get("values") if isinstance(block, dict) else None
    entries = values.items() if isinstance(values, dict) else ()
    return {key: entry for key, entry in entries if isinstance(entry, dict)}


def fitted_keys(chain: Sequence[SourceFile]) -> list[str]:
    """The keys whose value the chain has from a fit."""
    entries = {key: entry for model in chain for key, entry in calibration_entries(model).items()}
    return [key for key, entry in entries.items() if entry.get("origin") == "fitted"]


def describe(path: Path) -> dict[str, str | bool | None]:
    """What `sim models` says about a model or an experiment, without resolving it."""
    source = read_source(path)
    data = source.document.data
    chain = (*model_chain(data.get("model"), Place(source, ("model",))), source)
    merged = {key: value for each in chain for key, value in each.document.data.items()}
    return {
        "description": " ".join(str(data.get("description") or "").split()),
        "platform": merged.get("platform", Experiment.model_fields["platform"].default),
        "model": data.get("model"),
        "calibrated": bool(fitted_keys(chain)),
        "path": str(path),
    }
