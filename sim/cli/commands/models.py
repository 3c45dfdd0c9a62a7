"""`sim models`."""

from sim.cli.options import JsonOption
from sim.cli.streams import print_json


def command(as_json: JsonOption = False) -> None:
    """List the bundled models and example experiments."""
    from sim.loader.merge.catalog import bundled_files, describe

    models = [{"name": name, **describe(path)} for name, path in bundled_files("models").items()]
    experiments = [{"name": name, **describe(path)} for name, path in bundled_files("experiments").items()]
    if as_json:
        print_json({"models": models, "experiments": experiments})
        return

    from rich.console import Console

    from sim.bundled import bundled
    from sim.report.format.tables import Table, print_table

    console = Console()
    rows = [
        [str(each["name"]), "fitted" if each["calibrated"] else "assumed", str(each["description"])]
        for each in models
    ]
    note = "Use one with `model: NAME`, or --set model=NAME."
    print_table(
        Table("Models", ["name", "costs", "what it is"], rows, prose=["costs", "what it is"], note=note),
        console,
    )
    rows = [[str(each["name"]), str(each["description"])] for each in experiments]
    note = f"Run one with `sim run NAME`, or copy it from {bundled('experiments')}."
    print_table(
        Table("Experiments", ["name", "what it asks"], rows, prose=["what it asks"], note=note), console
    )
