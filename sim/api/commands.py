"""One function for each command that simulates. Each raises InputError for bad input.

They share these arguments. `experiment` and `set` are as for `load`. `jobs` is the number of processes, and
`scheduler` the address of a Dask cluster to use in their place. `resume` keeps finished runs on disk until
the call returns, so that an interrupted one can go on. `progress(done, total)` counts runs.
"""

import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pydantic import JsonValue

from sim.api.results import Calibration, Capacity, Comparison, Plan, Result
from sim.api.workers import open_runner
from sim.destination import Destination, forget_inputs, note_input
from sim.loader.checks.questions import as_written
from sim.loader.loading import Overrides, Source, load
from sim.loader.merge.provenance import provenance_of
from sim.loader.yaml.sources import plain
from sim.report.files.saved import is_saved, read_result
from sim.runner import Progress, run_on
from sim.schema.errors import InputError
from sim.schema.experiment import Experiment
from sim.schema.result import Result as PlainResult
from sim.simulation import Process

Settings = list[tuple[str, JsonValue]]


def run(
    experiment: Source,
    set: Overrides | None = None,
    *,
    timeline: bool = False,
    processes: Sequence[Process] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Simulates every point of the sweep, as `sim run` does.

    `timeline` keeps each point's first replication second by second. Each of `processes` is started in
    every run.
    """
    loaded, command = _loaded("run", experiment, set)
    with open_runner(jobs, scheduler, resume) as runner:
        found = run_on(runner, loaded, timeline=timeline, processes=processes, progress=progress)
    return Result.model_validate(dict(found) | {"command": command})


def calibrate(
    experiment: Source,
    set: Overrides | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> Calibration:
    """Fits a model to the experiment's measurements, as `sim calibrate` does, and writes it to `output`.

    `force` replaces a file that routersim did not write.
    """
    from sim.fitting.calibration import fit, predictions
    from sim.fitting.model_file import model_text
    from sim.fitting.results import calibrated

    loaded, command = _loaded("calibrate", experiment, set)
    path = Path(output) if output else None
    destination = Destination.file(path, force) if path else None
    with open_runner(jobs, scheduler, resume) as runner:
        fitted = fit(loaded, runner, progress)
        compared = predictions(fitted, runner, progress)
    if path and destination:
        destination.write({path.name: model_text(fitted)})
    if path and command:
        command += f" -o {shlex.quote(str(path))}"
    written = {"model": str(path) if path else None, "command": command}
    return Calibration.model_validate(dict(calibrated(fitted, compared)) | written)


def capacity(
    experiment: Source,
    set: Overrides | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> Capacity:
    """Finds the highest request rate that holds, and what limits it, as `sim capacity` does."""
    from sim.planning.capacity import search

    loaded, command = _loaded("capacity", experiment, set)
    with open_runner(jobs, scheduler, resume) as runner:
        return Capacity.model_validate(dict(search.capacity(runner, loaded, progress)) | {"command": command})


def plan(
    experiment: Source,
    set: Overrides | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> Plan:
    """Searches `plan.vary` for the cheapest set-up that holds safely, as `sim plan` does."""
    from sim.planning.plan import search

    loaded, command = _loaded("plan", experiment, set)
    with open_runner(jobs, scheduler, resume) as runner:
        return Plan.model_validate(dict(search.plan(runner, loaded, progress)) | {"command": command})


def compare(
    a: Source | PlainResult,
    b: Source | PlainResult,
    bars: str | Iterable[str] = (),
    *,
    set: Overrides | None = None,
    set_a: Overrides | None = None,
    set_b: Overrides | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> Comparison:
    """Tells how `b` differs from `a`, and whether by more than noise, as `sim compare` does.

    A side may also be a result, or the file or folder of one. A bar is a bound such as `"p99_ms <= -20%"`.
    """
    from sim.planning.compare import differences
    from sim.planning.compare.pairing import paired_results

    texts = [bars] if isinstance(bars, str) else list(bars)
    parsed = [differences.Bar.parse(text) for text in texts]
    both, of_a, of_b = _pairs(set), _pairs(set_a), _pairs(set_b)
    sides = side(a, both + of_a), side(b, both + of_b)
    origins = [provenance_of(each) for each in sides if isinstance(each, Experiment)]
    chosen = {item.key for origin in origins for batch in origin.overrides for item in batch}
    with open_runner(jobs, scheduler, resume) as runner:
        first, second, notes = paired_results(runner, sides, chosen, progress, parsed)
    names = _path(a) or first.name, _path(b) or second.name
    options = [*_options("--set", both), *_options("--set-a", of_a), *_options("--set-b", of_b)]
    command = _command("compare", [a, b], [*options, *(word for text in texts for word in ("--bar", text))])
    return Comparison.model_validate(
        dict(differences.compare(first, second, names, parsed, notes)) | {"command": command}
    )


def side(source: Source | PlainResult, settings: Settings) -> Experiment | PlainResult:
    """One side of a comparison, loaded or read back."""
    path = _path(source)
    is_on_disk = path is not None and (Path(path).is_dir() or is_saved(Path(path)))
    if settings and (is_on_disk or isinstance(source, PlainResult)):
        raise InputError("a saved result cannot be changed; use --set-a or --set-b for the other side", path)
    if isinstance(source, PlainResult):
        return source
    return read_result(path) if path and is_on_disk else load(source, settings)


def _loaded(name: str, source: Source, overrides: Overrides | None) -> tuple[Experiment, str]:
    """The experiment, and the command that does the same. Only its own files now count as inputs."""
    settings = _pairs(overrides)
    experiment = load(source, settings)
    forget_inputs()
    for path in provenance_of(experiment).files:
        note_input(path)
    return experiment, _command(name, [source], _options("--set", settings))


def _pairs(overrides: Overrides | None) -> Settings:
    return list(overrides.items() if isinstance(overrides, Mapping) else overrides or ())


def _path(source: object) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def _options(flag: str, settings: Settings) -> list[str]:
    return [word for key, value in settings for word in (flag, f"{key}={as_written(plain(value))}")]


def _command(name: str, sources: Sequence[object], options: Sequence[str]) -> str:
    """Empty unless every source is a file."""
    files = [path for source in sources if (path := _path(source))]
    return shlex.join(["sim", name, *files, *options]) if len(files) == len(sources) else ""
