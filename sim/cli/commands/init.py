"""`sim init`."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.streams import tell, warn
from sim.destination import Destination
from sim.schema.errors import InputError

if TYPE_CHECKING:
    from sim.scaffold.init import Model


def _check_output(output: Path, force: bool) -> None:
    """An experiment is written to be edited, so even one from an earlier `sim init` is the user's."""
    Destination.file(output, force=True)
    if output.is_file() and not force:
        raise InputError("this file exists; choose another name, or add --force to replace it", str(output))


def _resolve_model(model: str, folder: Path) -> "Model":
    from sim.loader import from_mapping
    from sim.loader.merge.manifests import own_keys, release_name
    from sim.loader.merge.provenance import provenance_of
    from sim.scaffold.init import Model

    alone = from_mapping({"model": model})
    provenance = provenance_of(alone)
    name = os.path.relpath(Path(model).resolve(), folder.resolve()) if Path(model).is_file() else model
    return Model(name, alone.platform, release_name(provenance.chain), own_keys(provenance))


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Manifests, Helm values, load-test reports, rate exports."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "--out", "-o", metavar="FILE", help="Write FILE. Default: stdout."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A name from `sim models`, or a path. Default: by the manifests."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")] = False,
) -> None:
    """Write a commented experiment from your manifests and load tests.

    It lists the manifests, which every run reads again, and says what it assumed and what it left out.
    With no files it writes a starter.
    """
    from sim.files import write_atomically
    from sim.loader import from_mapping
    from sim.scaffold.contents import read_contents
    from sim.scaffold.init import new_experiment

    folder = output.parent if output else Path()
    found = [read_contents(path) for path in dict.fromkeys(files or ())]
    experiment = new_experiment(found, output, _resolve_model(model, folder) if model else None)
    if output:
        _check_output(output, force)
    try:
        from_mapping(experiment.data, folder.resolve())
    except InputError as error:
        raise InputError(f"these files give an experiment that cannot run: {error}") from None
    warn(experiment.warnings)
    for heading, lines in (("left out", experiment.unused), ("assumed", experiment.assumed)):
        for line in lines:
            tell(f"{heading}: {line}")
    if output is None:
        typer.echo(experiment.text.encode(), nl=False)
        return
    write_atomically(output, experiment.text)
    tell(f"wrote {output}; check each value that is marked as assumed")
    path = shlex.quote(str(output))
    tell(
        f"next: sim calibrate {path} -o my-model.yaml"
        if "measurements" in experiment.data
        else f"next: sim run {path}"
    )
