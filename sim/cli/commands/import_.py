"""`sim import`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli.options import JsonOption
from sim.cli.streams import print_json, warn
from sim.schema.errors import InputError


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Load-test reports, rate exports or manifests.")
    ],
    as_json: JsonOption = False,
    measurements: Annotated[
        bool, typer.Option("--measurements", help="Print the reports as YAML to paste into an experiment.")
    ] = False,
) -> None:
    """Show what is read from load-test reports, rate exports and manifests.

    Files are recognised by content: k6, hey, vegeta, wrk, wrk2, fortio, oha, Locust, ab, Fission's benchmark,
    a table of load against results, Prometheus and Grafana exports, and Knative, Fission and HPA manifests.
    """
    if as_json and measurements:
        raise InputError("--json and --measurements are two forms of output; choose one")

    from sim.scaffold import contents

    found = [contents.read_contents(path) for path in files]
    if as_json:
        print_json(contents.as_json(found))
    elif measurements:
        from sim.scaffold.measurements import as_yaml

        typer.echo(as_yaml(found).encode(), nl=False)
    else:
        from rich.console import Console

        from sim.report.format.tables import print_table
        from sim.report.pages.imported import import_tables

        for table in import_tables(found):
            print_table(table, Console())
    warn(warning for one in found for warning in one.warnings())
