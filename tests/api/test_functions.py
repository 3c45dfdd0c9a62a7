"""The Python functions give what the commands give."""

import json
import pickle
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import sim as api

SMALL = {
    "model": "go-proxy",
    "function": {"pods": 1, "workers": 1, "serviceTime": "50ms"},
    "load": {"rate": 30, "arrivals": "even", "duration": "3s"},
    "thresholds": ["p99_ms < 200"],
    "replications": 2,
    "plan": {"vary": {"function.pods": [1, 2, 3]}},
    "measurements": [{"set": {"load.rate": 5}, "values": {"mean_ms": 60}}],
    "fit": {"function.serviceTime": ["20ms", "90ms"]},
}
COLUMNS = {
    "run": {"holds", "bottleneck", "p99_ms", "p99_ms_high"},
    "calibrate": {"measurement", "recorded", "simulated"},
    "capacity": {"rate", "holds", "p99_ms"},
    "plan": {"function.pods", "best", "cost", "p99_ms"},
    "compare": {"metric", "a", "b", "change_low"},
}


@pytest.mark.parametrize("name", COLUMNS)
def test_a_function_returns_the_json_of_its_command(sim, name):
    files = ["e.yaml"] * (2 if name == "compare" else 1)
    printed = json.loads(sim(name, *files, "--set", "seed=7", "--json", e=SMALL)[1])
    found = getattr(api, name)(*files, set={"seed": 7}, jobs=1)
    timelines = {"points": {"__all__": {"timeline"}}} if name == "run" else None
    assert found.model_dump(mode="json", exclude=timelines) == printed
    assert pickle.loads(pickle.dumps(found)) == found

    assert COLUMNS[name] <= found.rows()[0].keys()
    cells = [cell for table in found._tables for row in found.rows(table) for cell in row.values()]
    assert all(isinstance(cell, str | int | float | None) for cell in cells)
    assert len(repr(found)) < 600
    assert len(found._repr_html_()) < 8000


def test_a_mapping_is_loaded_as_a_file_is(sim):
    Path("e.yaml").write_text(json.dumps(SMALL | {"name": "e"}))
    assert api.load(SMALL, set={"name": "e", "seed": 3}) == api.load("e.yaml", {"seed": 3})
    with pytest.raises(api.InputError, match="duration"):
        api.load(SMALL | {"load": {"rate": 1, "duration": 60}})


def test_set_on_a_loaded_experiment_does_what_it_does_on_its_file():
    swept = SMALL | {"sweep": {"load.rate": [1, 2]}}
    loaded = api.load(swept, {"seed": 3})
    assert api.load(loaded, {"load.rate": 9}) == api.load(swept, {"seed": 3, "load.rate": 9})
    assert [row["load.rate"] for row in api.run(loaded, {"load.rate": 9}, jobs=1).rows()] == [9]


def test_a_result_is_compared_drawn_and_saved(sim):
    before = api.run(SMALL, timeline=True, jobs=1)
    assert api.compare(before, SMALL, "p99_ms < -50%", set_b={"function.pods": 3}, jobs=1).holds
    assert len(repr(before.points[0])) < 1000
    assert isinstance(before.plots()["timeline"].figure, Figure)
    assert before.rows("timeline")[1]["sent"] == pytest.approx(30, abs=1)
    before.save("out")
    assert sim("report", "out")[0] == 0
    with pytest.raises(api.InputError, match="write one of points"):
        before.rows("absent")


def test_a_session_can_calibrate_again_but_never_over_an_input(sim):
    api.calibrate(SMALL, output="model.yaml", jobs=1)
    on_the_model = api.load(SMALL, {"model": "model.yaml"})
    assert api.calibrate(SMALL, output="model.yaml", jobs=1).model == "model.yaml"
    with pytest.raises(api.InputError, match="an input"):
        api.calibrate(on_the_model, output="model.yaml", force=True, jobs=1)
