"""`sim init`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from sim.cli.streams import tell, warn
from sim.destination import Destination
from sim.schema.errors import InputError


def _check_output(output: Path, force: bool) -> None:
    """An experiment is written to be edited, so even one from an earlier `sim init` is the user's."""
    Destination.file(output, force=True)
    if output.is_file() and not force:
        raise InputError("this file exists; choose another name, or add --force to replace it", str(output))


def _resolve_model(model: str, folder: Path) -> tuple[str, str]:
    """Its name as the experiment must write it, and its platform."""
    from sim.loader import from_mapping

    platform = from_mapping({"model": model}).platform
    return os.path.relpath(Path(model).resolve(), folder.resolve()) if Path(
        model
    ).is_file() else model, platform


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

    It marks what it had to assume, and lists at its end what it left unused. With no files it is a starter.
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
    warn(warning for contents in found for warning in contents.warnings())
    if output is None:
        typer.echo(experiment.text.encode(), nl=False)
        return
    write_atomically(output, experiment.text)
    unused = ", and what was left unused is listed at its end" if experiment.unused else ""
    tell(f"wrote {output}: {experiment.assumed} values are marked as assumed{unused}")
    tell(
        f"next: sim calibrate {output} -o my-model.yaml"
        if "fit" in experiment.data
        else f"next: sim run {output}"
    )
