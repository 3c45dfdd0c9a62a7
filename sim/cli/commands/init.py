"""`sim init`."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.streams import tell, warn
from sim.destination import Destination
from sim.files import is_stream, write_atomically, write_together
from sim.schema.errors import InputError

if TYPE_CHECKING:
    from sim.scaffold.init import Model, NewExperiment

_EXISTS = "this file exists; choose another name, or add --force to replace it"


def _check_output(output: Path, force: bool) -> None:
    """An experiment is written to be edited, so even one from an earlier `sim init` is the user's."""
    Destination.file(output, force=True)
    if output.is_file() and not force:
        raise InputError(_EXISTS, str(output))


def _history_folder(output: Path) -> Path:
    return output.with_name(f"{output.stem}-history")


def _check_runnable(experiment: "NewExperiment", folder: Path) -> None:
    """A trace that is yet to be written is checked as a steady load."""
    from sim.loader import from_mapping

    data = dict(experiment.data)
    if experiment.beside:
        loads = data["load"] if isinstance(data["load"], list) else [data["load"]]
        data["load"] = [load | {"trace": None, "rate": 1, "duration": "1m"} for load in loads]
    try:
        from_mapping(data, folder.resolve())
    except InputError as error:
        raise InputError(f"these files give an experiment that cannot run: {error}") from None


def _write(output: Path, experiment: "NewExperiment", saved: dict[Path, str]) -> None:
    if not experiment.beside:
        write_atomically(output, experiment.text)
        return
    from sim.importers.prometheus.fetch import is_saved_answer

    files = {output: experiment.text, **experiment.beside, **saved}
    names = {str(path.relative_to(output.parent)): text for path, text in files.items()}
    # An answer of an earlier fetch that this one did not repeat would be read as part of this history.
    earlier = _history_folder(output).glob("*.json") if saved else ()
    stale = [str(path.relative_to(output.parent)) for path in earlier if is_saved_answer(path)]
    write_together(output.parent, names, stale)
    for path in (*experiment.beside, *([_history_folder(output)] if saved else [])):
        tell(f"wrote {path}")


def _resolve_model(model: str, folder: Path) -> "Model":
    from sim.loader import from_mapping
    from sim.loader.merge.manifests import own_keys, release_name
    from sim.loader.merge.provenance import provenance_of
    from sim.scaffold.init import Model
    from sim.schema.calibration import Calibration

    alone = from_mapping({"model": model})
    provenance = provenance_of(alone)
    name = os.path.relpath(Path(model).resolve(), folder.resolve()) if Path(model).is_file() else model
    has_own = own_keys(provenance)
    seen = (alone.calibration or Calibration()).range
    rates = seen.get("rps_per_pod", seen.get("rps", ())) if has_own else ()
    return Model(name, alone.platform, release_name(provenance.chain), has_own, max(rates, default=0.0))


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Manifests, Helm values, load-test reports, saved metrics."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "--out", "-o", metavar="FILE", help="Write FILE. Default: stdout."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A name from `sim models`, or a path. Default: by the manifests."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the output files if they exist.")] = False,
    prometheus: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Fetch the functions' history, and save it beside the experiment."),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Its start: 12h ago, or 2026-11-27T14:00Z. Default: 7d."),
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Its end. Default: now.")] = None,
    step: Annotated[
        str | None, typer.Option(metavar="LENGTH", help="Between its points. Default: a minute at most.")
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Only series with this label. May be repeated."),
    ] = None,
    namespace: Annotated[
        str | None, typer.Option(metavar="NAME", help="That of the functions whose manifests state none.")
    ] = None,
    token_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Holds a bearer token. Default: $PROMETHEUS_TOKEN.")
    ] = None,
    tenant: Annotated[str | None, typer.Option(metavar="ID", help="For Mimir: X-Scope-OrgID.")] = None,
    timeout: Annotated[
        str | None, typer.Option(metavar="LENGTH", help="The wait for one answer. Default: 130s.")
    ] = None,
) -> None:
    """Write a commented experiment from your manifests, with load tests or Prometheus' history.

    It lists the manifests, which every run reads again, and says what it assumed and what it left out.
    With no files it writes a starter.
    """
    from sim.scaffold.contents import read_all, read_answer
    from sim.scaffold.init import drafted, new_experiment

    if prometheus is None and (since or until or step or label or token_file or tenant or timeout):
        raise InputError("these options say what to fetch; add --prometheus URL")
    folder = output.parent if output else Path()
    found = read_all(files or ())
    chosen = _resolve_model(model, folder) if model else None
    if output:
        _check_output(output, force)
    saved: dict[Path, str] = {}
    if prometheus is not None:
        from sim.scaffold.production import Request, fetch_history

        if output is None or is_stream(output):
            raise InputError(
                "what is fetched is saved beside the experiment; add -o FILE", key="--prometheus"
            )
        request = Request(prometheus, since, until, step, label or (), namespace, token_file, tenant, timeout)
        if _history_folder(output).exists() and not force:
            raise InputError(_EXISTS, str(_history_folder(output)))
        answers, warnings = fetch_history(request, drafted(found, chosen)[1])
        warn(warnings)
        saved = {_history_folder(output) / name: text for name, text in answers.items()}
        found += [read_answer(path, text) for path, text in sorted(saved.items())]
    experiment = new_experiment(found, output, chosen, namespace)
    _check_runnable(experiment, folder)
    for path in (*saved, *experiment.beside):
        _check_output(path, force)
    for line in experiment.found:
        tell(line)
    warn(experiment.warnings)
    for heading, lines in (("left out", experiment.unused), ("assumed", experiment.assumed)):
        for line in lines:
            tell(f"{heading}: {line}")
    if output is None:
        typer.echo(experiment.text.encode(), nl=False)
        return
    _write(output, experiment, saved)
    tell(f"wrote {output}; check each value that is marked as assumed")
    quoted = shlex.quote(str(output))
    tell(
        f"next: sim calibrate {quoted} -o my-model.yaml"
        if "measurements" in experiment.data and not (chosen and chosen.fitted_rate)
        else f"next: sim run {quoted}"
    )
