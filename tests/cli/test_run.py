import json

import pytest

from sim.schema.result import Result

EXPERIMENT = """\
model: go-proxy
function: {pods: 2, serviceTime: {exponential: 10ms}}
load: {clients: 4, duration: 3s}
thresholds: ["p99_ms < 200"]
replications: 2
"""


@pytest.fixture(autouse=True)
def experiment_file(tmp_path):
    (tmp_path / "e.yaml").write_text(EXPERIMENT)


def test_json_is_one_document_and_warnings_go_to_stderr(sim):
    status, out, err = sim("run", "e.yaml", "--json", "--set", "function.queue=3")
    result = json.loads(out)
    assert (status, result["version"], result["name"]) == (0, 1, "e")
    assert result["points"][0]["metrics"]["rps"]["value"] == pytest.approx(4 / 0.0101, rel=0.1)
    assert result["command"] == "sim run e.yaml --set function.queue=3"
    assert f"warning: {result['warnings'][0]}" in err


def test_a_breached_threshold_exits_with_1(sim):
    status, out, _ = sim("run", "e.yaml", "--set", "function.serviceTime=300ms")
    assert status == 1
    assert "p99_ms < 200" in out


def test_bad_input_is_one_line_and_exits_with_2(sim):
    assert sim("run", "e.yaml", "--json", "--set", "load.duraton=1s") == (
        2,
        "",
        "error: --set: load.duraton: unknown key; did you mean duration?\n",
    )


def test_control_characters_in_a_message_are_shown_not_obeyed(sim):
    assert "\x1b" not in sim("run", "\x1b[2Jgone.yaml")[2]


def test_the_folder_has_the_timeline_and_settings_that_give_the_same_result(sim, tmp_path):
    _, out, _ = sim("run", "e.yaml", "--json", "--out", "a/b", "--set", "seed=9")
    saved = Result.model_validate_json((tmp_path / "a/b/result.json").read_text())
    assert saved.points[0].timeline["time_s"]
    assert "timeline" not in json.loads(out)["points"][0]
    (tmp_path / "again.json").write_text(json.dumps(saved.settings))
    _, again, _ = sim("run", "again.json", "--json")
    assert json.loads(again)["points"] == json.loads(out)["points"]


def test_an_unwritable_folder_is_refused_before_the_run(sim):
    status, _, err = sim("run", "e.yaml", "--out", "e.yaml/out", "--set", "load.duration=700h")
    assert status == 2
    assert err.endswith("error: e.yaml/out: Not a directory\n")


def test_models_and_schema_print_json(sim):
    assert "go-proxy" in [model["name"] for model in json.loads(sim("models", "--json")[1])["models"]]
    assert "go-proxy" in sim("models")[1]
    assert "proxy" in json.loads(sim("schema")[1])["properties"]
