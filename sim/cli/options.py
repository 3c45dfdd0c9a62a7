"""Arguments and options that several commands share."""

import shlex
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.streams import tell_if_interpreted, warn

if TYPE_CHECKING:
    from sim.schema.experiment import Experiment

FileArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="An experiment file, or the name of one from `sim models`.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Override a setting, as in proxy.replicas=3. May be repeated."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document, and nothing else.")]
ForceOption = Annotated[
    bool,
    typer.Option("--force", help="Replace files that routersim did not write. Inputs are never replaced."),
]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes to use. Default: one for each core."),
]


def load_experiment(file: str, settings: list[str] | None) -> "Experiment":
    """Loads an experiment with its `--set` options, and prints its warnings and any note on the engine."""
    from sim.loader import load, parse_settings, warnings_of

    experiment = load(file, parse_settings(settings or ()))
    warn(warnings_of(experiment))
    tell_if_interpreted()
    return experiment


def command_line(name: str, files: Sequence[str], options: Mapping[str, Sequence[str] | None]) -> str:
    """The command that gives the same result again."""
    words = [word for flag, values in options.items() for value in values or () for word in (flag, value)]
    return shlex.join(["sim", name, *files, *words])
