"""Released commands, flags and names. Add to these lists, and never take from them."""

import inspect

import pytest
from typer.main import get_command

import sim
from sim.cli.frame import build_app

FLAGS = {
    "init": "--output --out -o --model --force",
    "import": "--json --measurements",
    "calibrate": "--output --out -o --set --json --jobs -j --scheduler",
    "run": "--set --json --out -o --jobs -j --scheduler",
    "capacity": "--set --json --markdown --out -o --jobs -j --scheduler",
    "plan": "--set --json --markdown --out -o --jobs -j --scheduler",
    "compare": "--bar --set --set-a --set-b --json --markdown --out -o --jobs -j --scheduler",
    "report": "--output --out -o --format",
    "models": "--json",
    "schema": "",
    "validate": "--set --json --jobs -j --scheduler",
}


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(command):
    parameters = get_command(build_app()).commands[command].params
    assert set(FLAGS[command].split()) <= {flag for parameter in parameters for flag in parameter.opts}


def test_the_functions_keep_their_arguments():
    inspect.signature(sim.load).bind("file", {})
    inspect.signature(sim.load).bind(path="file", set={})
    inspect.signature(sim.run).bind(experiment=None, jobs=1, timeline=True, processes=(), progress=None)
    assert {"Experiment", "InputError", "Result", "Simulation", "load", "run"} <= set(sim.__all__)
