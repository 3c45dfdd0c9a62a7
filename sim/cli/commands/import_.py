"""`sim import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.options import JsonOption
from sim.cli.streams import print_json, warn
from sim.schema.errors import InputError

if TYPE_CHECKING:
    from sim.scaffold.contents import Contents


def _check_usable(contents: "Contents", for_measurements: bool) -> None:
    if any(run.values() for run in contents.runs):
        return
    if contents.runs:
        problem = "its rows hold no results; fill in a rate, a latency or an error ratio"
    elif for_measurements:
        problem = "this holds no load-test report; leave it out, or drop --measurements"
    elif (
        contents.rates
        or contents.recorded
        or any(manifest.tool != "kubernetes" for manifest in contents.manifests)
    ):
        return
    else:
        problem = (
            f"nothing is read from {contents.manifests[0].label!r} or any other object here; give the "
            "manifest of a Knative Service, a Fission Function, their configuration or an HPA"
        )
    raise InputError(problem, str(contents.path))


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

    Files are recognised by content: k6, hey, vegeta, wrk, wrk2, fortio, oha, Locust, ab, JMeter, ghz,
    Fission's benchmark, a table of load against results, request rates over time, saved Prometheus
    answers, and Knative, Fission and HPA manifests.
    """
    if as_json and measurements:
        raise InputError("--json and --measurements are two forms of output; choose one")

    from sim.scaffold import contents

    found = contents.read_all(files)
    for one in (each for each in found if not each.folder):
        _check_usable(one, measurements)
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
