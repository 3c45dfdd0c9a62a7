"""Arguments and options that several commands share."""

from typing import Annotated

import typer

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
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes to use. Default: one for each core."),
]
