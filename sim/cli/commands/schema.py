"""`sim schema`."""

from sim.cli.streams import print_json


def command() -> None:
    """Print the JSON Schema of experiment files, for completion in an editor."""
    from sim.loader.keys.json_schema import json_schema

    print_json(json_schema())
