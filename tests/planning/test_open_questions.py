"""Answers on a model whose data leaves its limit open, or which does not reproduce its own tests."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("without_sensitivity")

FUNCTION = {"pods": 1, "serviceTime": {"exponential": "20ms"}}
QUESTION = {
    "model": "model.yaml",
    "load": {"rate": 80, "duration": "20s"},
    "thresholds": ["p99_ms < 400"],
    "replications": 2,
}

# On one pod, both carry 100 requests a second. A second pod helps only under the first.
WORKERS = {"function.workers": 2, "proxy.cpu.perRequest": "100us"}
PROXY = {"function.workers": None, "proxy.cpu.perRequest": "10ms"}
TIED = {
    "model": "go-proxy",
    "function": FUNCTION | {"workers": 2},
    "proxy": {"cpu": {"cores": 1, "perRequest": "100us"}},
    "calibration": {
        "routersim": "1",
        "structures": [
            {"name": "pod-workers", "description": "the workers", "weight": 0.6, "set": WORKERS},
            {"name": "proxy-cpu", "description": "the proxy", "weight": 0.4, "set": PROXY},
        ],
        "residuals": {"throughput": 0.02},
        "nextTest": "read the CPU",
    },
}
UNSEEN = {
    "model": "go-proxy",
    "function": FUNCTION,
    "calibration": {
        "routersim": "1",
        "range": {"rps": [50, 400], "rps_per_pod": [50, 400]},
        "structures": [
            {"name": "none", "weight": 0.5, "set": {"function.workers": None}},
            {"name": "unseen-limit", "weight": 0.5, "set": {"function.workers": 18}},
        ],
        "nextTest": "send 36 clients",
    },
}


def answer(sim, command, model, *settings, **sections):
    options = [word for each in settings for word in ("--set", each)]
    status, out, _ = sim(command, "e.yaml", "--json", *options, model=model, e=QUESTION | sections)
    return status, json.loads(out)


def test_a_run_must_hold_under_each_structure(sim):
    status, found = answer(sim, "run", TIED, "function.pods=3", "load.rate=150")
    [point] = found["points"]
    assert (status, point["thresholds"][0]["holds"]) == (1, True)
    assert any(each["reason"].startswith("if the limit is the proxy, ") for each in point["guards"])
    assert any("to settle that, read the CPU" in text for text in point["warnings"])
    assert answer(sim, "run", TIED, "function.pods=3", "load.rate=60")[0] == 0


def test_the_capacity_is_that_of_the_tightest_structure(sim):
    _, found = answer(sim, "capacity", TIED, "function.pods=3")
    assert 85 < found["capacity"]["value"] < 100
    assert 250 < found["capacity"]["predicted_high"] < 330  # three pods of two workers
    assert (found["bottleneck"], found["structure"], found["at_least"]) == ("proxy-cpu", "the proxy", False)
    assert (found["structures"], found["next_test"]) == (["the workers", "the proxy"], "read the CPU")


def test_a_plan_buys_what_each_structure_needs(sim):
    plan = {"vary": {"function.pods": [1, 3], "proxy.cpu.cores": [1, 2]}}
    _, found = answer(sim, "plan", TIED, "load.rate=130", plan=plan)
    assert found["best"]["settings"] == {"function.pods": 3, "proxy.cpu.cores": 2}


def test_a_plan_names_the_one_structure_that_stands_in_its_way(sim):
    question = QUESTION | {"plan": {"vary": {"function.pods": [1, 3]}}}
    status, out, _ = sim("plan", "e.yaml", "--set", "load.rate=130", model=TIED, e=question)
    text = " ".join(out.split())
    assert status == 1
    assert "No set-up holds if the limit is the proxy" in text
    assert "other explanations, function.pods=3 holds" in text
    assert "What limits it then: proxy-cpu" in text


def test_a_plan_says_once_that_it_extrapolates_and_gives_the_heaviest_load(sim):
    model = {"model": "go-proxy", "function": FUNCTION, "calibration": {"range": {"rps": [10, 20]}}}
    model["calibration"]["residuals"] = {"throughput": 0.02}
    plan = {"vary": {"function.pods": [1]}, "stresses": [{"loadFactor": 2}]}
    _, found = answer(sim, "plan", model, "load.rate=40", "load.arrivals=even", plan=plan)
    [warning] = [text for text in found["warnings"] if "extrapolating" in text]
    assert "80 requests a second" in warning


def test_a_structure_that_the_file_rules_out_is_dropped(sim):
    stated = ("function.workers=3", "proxy.cpu.perRequest=50us")
    assert answer(sim, "run", TIED, *stated, "function.pods=3", "load.rate=150")[0] == 0


@pytest.mark.parametrize(("pods", "highest"), [(1, 440), (20, 600)])
def test_a_model_that_has_seen_no_limit_gives_a_lower_bound(sim, pods, highest):
    _, found = answer(sim, "capacity", UNSEEN, f"function.pods={pods}", replications=1)
    assert 400 < found["capacity"]["value"] <= highest
    assert (found["at_least"], found["bottleneck"], found["next_test"]) == (True, "none", "send 36 clients")


def test_it_passes_no_spike_far_above_its_data_however_many_pods_there_are(sim):
    spike = {"trace": {"points": [["0s", 400], ["5s", 2000], ["7s", 400], ["20s", 400]]}}
    status, found = answer(sim, "plan", UNSEEN, load=spike, plan={"vary": {"function.pods": [2, 40]}})
    assert (status, found["best"]) == (1, None)
    assert "the data cannot tell" in found["closest"]["conditions"][0]["reasons"][0]


@pytest.mark.parametrize(
    "words", [["run"], ["capacity"], ["plan"], ["compare", "e.yaml"]], ids=lambda w: w[0]
)
def test_a_misfit_is_carried_into_every_answer(sim, words):
    doubt = "the model misses its own tests by 605%"
    model = {"model": "go-proxy", "function": FUNCTION | {"workers": 2}, "calibration": {"doubts": [doubt]}}
    question = QUESTION | {"plan": {"vary": {"function.pods": [2]}}, "replications": 1}
    _, out, _ = sim(*words, "e.yaml", "--json", model=model, e=question)
    assert any(text.endswith(doubt) for text in json.loads(out)["warnings"])
