"""`sim calibrate`, and runs on the model that it writes."""

import json
from pathlib import Path

import pytest

from sim.loader import load, origin, setting, warnings_of

CPU, SERVICE = "proxy.cpu.perRequest", "function.serviceTime"
EXPERIMENT = {
    "model": "go-proxy",
    "proxy": {"cpu": {"cores": 1, "perRequest": "100us"}},
    "function": {"pods": 2, "serviceTime": {"exponential": "5ms"}},
    "load": {"clients": 10, "duration": "5s", "warmup": "1s"},
    "replications": 3,
    "fit": {SERVICE: ["1ms", "200ms"], CPU: ["50us", "5ms"]},
}
TRUTH = {SERVICE: {"exponential": "30ms"}, CPU: "2ms"}
TYPED = EXPERIMENT | {"measurements": [{"values": {"rps": 300}}]}


@pytest.fixture
def calibrate(sim, measured):
    """Writes my.yaml and m.yaml, and gives the fit's JSON."""

    def calibrate(*counts):
        tests = measured(EXPERIMENT, TRUTH, [{"load.clients": n} for n in counts], ["rps", "mean_ms"])
        tests[1]["use"] = "check"
        words = "calibrate", "my.yaml", "-o", "m.yaml", "--json"
        status, out, _ = sim(*words, my=EXPERIMENT | {"measurements": tests})
        assert status == 0
        return json.loads(out)

    return calibrate


def point(sim, *settings):
    words = [word for each in ("model=m.yaml", *settings) for word in ("--set", each)]
    status, out, _ = sim("run", "my.yaml", "--json", *words)
    assert status == 0
    return json.loads(out)["points"][0]


def width(estimate):
    return (estimate["predicted_high"] - estimate["predicted_low"]) / estimate["value"]


def test_the_model_says_where_each_value_came_from_and_beats_only_a_guess(calibrate):
    fit = calibrate(4, 10, 20, 40)
    assert [each["held"] for each in fit["figures"] if each["use"] == "check"] == [True, True]
    assert fit["range"]["in_flight"] == pytest.approx([4, 40], rel=0.02)

    experiment = load("my.yaml", {"model": "m.yaml"})
    entries = experiment.calibration.values
    kinds = [entries[key].origin for key in (CPU, "function.pods", "proxy.cpu.perDial")]
    assert kinds == ["fitted", "measured", "default"]
    assert setting(experiment, CPU) == fit["values"][CPU]["value"] == entries[CPU].value
    assert setting(experiment, SERVICE) == {"exponential": fit["values"][SERVICE]["value"]}
    assert (origin(experiment, CPU).origin, warnings_of(experiment)) == ("fitted", [])

    overridden = load("my.yaml", {"model": "m.yaml", CPU: "1ms"})
    assert setting(overridden, CPU) == "1ms"
    assert "overrides the model's fitted value" in warnings_of(overridden)[0]


def test_runs_carry_the_fits_error_and_warn_past_its_range(calibrate, sim):
    calibrate(4, 10, 20, 40)
    inside, outside = point(sim), point(sim, "load.clients=160")
    rps = inside["metrics"]["rps"]
    assert rps["predicted_low"] < rps["low"] < rps["high"] < rps["predicted_high"]
    assert not inside.get("warnings")
    assert "extrapolating: 80 requests in flight for each pod" in outside["warnings"][0]
    rps = outside["metrics"]["rps"]
    assert rps["predicted_low"] < 1 / 0.002 < rps["predicted_high"]


def test_a_cost_left_open_widens_the_prediction_that_depends_on_it(calibrate, sim):
    calibrate(4, 10, 20, 40)
    known = width(point(sim, "load.clients=80")["metrics"]["rps"])
    calibrate(1, 2, 3)
    assert width(point(sim, "load.clients=80")["metrics"]["rps"]) > 3 * known


def test_a_second_calibration_keeps_what_the_first_found_of_other_keys(calibrate, sim):
    first = calibrate(4, 10, 20, 40)["values"][CPU]["value"]
    again = {"model": "m.yaml", "load": EXPERIMENT["load"], "fit": {SERVICE: ["1ms", "200ms"]}}
    again["measurements"] = [{"values": {"rps": 100}}]
    assert sim("calibrate", "again.yaml", "-o", "second.yaml", again=again)[0] == 0
    experiment = load("again.yaml", {"model": "second.yaml"})
    assert experiment.functions[0].service_time.mean == pytest.approx(0.098, rel=0.1)
    assert setting(experiment, CPU) == first
    assert set(experiment.calibration.draws) == {SERVICE, CPU}


def test_a_label_is_shown_as_written(sim):
    tests = [{"name": "[red]x\x1b[2J", "values": {"rps": 300}}]
    status, out, err = sim("calibrate", "my.yaml", my=EXPERIMENT | {"measurements": tests})
    assert status == 0
    assert "[red]x\\x1b[2J" in out and "\x1b" not in out
    assert "add -o MODEL" in err


@pytest.mark.parametrize(
    ("change", "output", "message"),
    [
        ({"measurements": []}, "m.yaml", "there is nothing to fit to"),
        (
            {"measurements": [{"use": "check", "values": {"rps": 1}}]},
            "m.yaml",
            "every measurement is a check",
        ),
        ({"measurements": [{"values": {"rps": -1}}]}, "m.yaml", "rps is negative"),
        ({"measurements": [{"values": {"p99": 1}}]}, "m.yaml", "p99_ms"),
        ({"measurements": [{"file": "lost.txt"}]}, "m.yaml", "lost.txt"),
        ({"measurements": [{"values": {"hit_ratio": 1}}]}, "m.yaml", "the simulation gives no hit_ratio"),
        ({"load": None}, "m.yaml", "a measurement has no load"),
        ({"fit": {CPU: ["2ms", "1ms"]}}, "m.yaml", "write the lower bound first"),
        ({"fit": {CPU: [1, 2]}}, "m.yaml", "1 has no unit"),
        ({"fit": {"proxy.spread": ["random", "even"]}}, "m.yaml", "only an amount can be fitted"),
        ({"fit": {"load.clients": [1, 9]}}, "m.yaml", "a model describes only the system"),
        ({}, "my.yaml", "an input of the command"),
        ({}, ".", "this is a folder"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(sim, change, output, message):
    status, out, err = sim("calibrate", "my.yaml", "-o", output, my=TYPED | change)
    (line,) = [line for line in err.splitlines() if not line.startswith("note:")]
    assert (status, out) == (2, "")
    assert line.startswith("error: ") and message in line
    assert [path.name for path in Path().iterdir()] == ["my.yaml"]
