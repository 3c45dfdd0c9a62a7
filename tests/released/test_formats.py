"""Files that a release wrote must open, whole, in every later one. Never edit or regenerate `v1/`.

The model is the tutorial's, from `sim calibrate`; the result is `sim run experiment.yaml --out`.
"""

import json
import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import sim
from sim.cli import main
from sim.report.files.saved import read_result

V1 = Path(__file__).parent / "v1"
RESULT = json.loads((V1 / "result.json").read_text("utf-8"))
DEFAULTS_IN_THE_CHANGELOG = {".proxy.memory.request", ".load.gracefulStop", ".load.cpu.cores"}


def lost(old, new, path=""):
    """The places where `new` lacks or alters something of `old`. It may hold more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key in old for place in lost(old[key], new.get(key, ...), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for n, item in enumerate(old) for place in lost(item, new[n], f"{path}.{n}")]
    return [] if old == new else [path]


def test_the_experiment_resolves_to_the_settings_that_it_had(monkeypatch):
    monkeypatch.chdir(V1)
    changed = lost(RESULT["settings"], sim.load("experiment.yaml").model_dump(mode="json"))
    assert {re.sub(r"\.\d+", "", key) for key in changed} == DEFAULTS_IN_THE_CHANGELOG


def test_the_model_keeps_its_calibration_and_predicts_with_it():
    written = YAML(typ="safe").load(V1 / "model.yaml")["calibration"]
    experiment = sim.load(V1 / "experiment.yaml", set={"load.users.clients": 8})
    assert lost(written, experiment.calibration.model_dump(mode="json")) == []
    goodput = sim.run(experiment, jobs=1).points[0].metric("goodput")
    assert goodput.predicted_low < RESULT["points"][0]["metrics"]["goodput"]["value"] < goodput.predicted_high


def test_the_result_opens_whole():
    assert lost(RESULT, read_result(V1).model_dump(mode="json")) == []


@pytest.mark.parametrize("command", [["report", V1], ["compare", V1, V1]], ids=["report", "compare"])
def test_commands_take_the_result(command, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, command)))
    assert not stopped.value.code
    assert "p99" in capsys.readouterr().out
