"""How `sim validate` judges, on a system whose answers are plain: n clients on 100 ms make 10 n a second."""

import json

import numpy as np
import pytest

from sim.fitting.validate.scalability import Scalability

SYSTEM = {
    "function": {"serviceTime": "100ms"},
    "load": {"clients": 10, "duration": "10.05s", "warmup": "0.05s"},
    "replications": 1,
}


def check(rps, **score):
    return {"use": "check", "values": {"rps": rps}, "score": score}


def validated(sim, *measurements):
    status, out, err = sim("validate", "my.yaml", "--json", my=SYSTEM | {"measurements": list(measurements)})
    return status, json.loads(out), err


@pytest.mark.parametrize(
    ("measurement", "verdict"),
    [
        (check(95), "pass"),
        (check(85), "miss"),
        (check(95, tolerance={"rps": 0.03}), "miss"),
        (check(95, tolerance={"rps": 0.03}, margin={"rps": 6}), "pass"),
        (check(50, between={"rps": [90, 110]}), "pass"),
        (check(50, between={"rps": [10, 90]}), "miss"),
        (check(55, misses={"rps": "a noisy host"}), "known miss"),
        (check(45, misses={"rps": "a noisy host"}), "miss"),
        (check(10, misses={"rps": "a noisy host"}, missedAt={"rps": 90}), "known miss"),
        (check(80, misses={"rps": "a noisy host"}, missedAt={"rps": 92}), "miss"),
        (check(80, misses={"rps": "a noisy host"}, missedAt={"rps": 60}), "miss"),
        (check(5000, misses={"rps": "a noisy host"}, missedAt={"rps": 200}), "miss"),
        (check(50, missedAt={"rps": 100}), "miss"),
        (check(50, misses={"p99_ms": "a noisy host"}), "miss"),
        (check(50, **{"class": "unexplained"}), "miss"),
        ({"values": {"rps": 50}}, "fitted"),
    ],
)
def test_only_a_miss_without_a_cause_fails(sim, measurement, verdict):
    status, document, _ = validated(sim, measurement)
    (figure,) = document["studies"][0]["figures"]
    assert figure["verdict"] == verdict
    assert figure["error"] == pytest.approx(100 / measurement["values"]["rps"] - 1)
    assert (status, document["passed"]) == ((1, False) if verdict == "miss" else (0, True))


def test_totals_count_predicted_figures_only_and_known_misses_among_them(sim):
    others = {"set": {"load.clients": 1}, "values": {"rps": 1}}, check(100, **{"class": "weak"})
    _, document, _ = validated(sim, check(100), check(96), check(80, misses={"rps": "a cause"}), *others)
    total = document["totals"]["your measurements"]["throughput"]
    assert (total["figures"], total["passed"]) == (3, 2)
    assert (total["median_error"], total["worst_error"]) == pytest.approx((100 / 96 - 1, 0.25))


def test_a_check_of_a_run_that_was_fitted_is_weak(sim):
    _, document, _ = validated(sim, {"values": {"p50_ms": 100}}, check(100))
    assert [each["class"] for each in document["studies"][0]["figures"]] == ["fit", "weak"]


def test_a_known_miss_is_printed_with_its_cause_and_a_new_one_is_named(sim):
    tests = [check(55, misses={"rps": "a noisy host"}) | {"name": "old"}, check(50) | {"name": "new"}]
    status, out, _ = sim("validate", "my.yaml", my=SYSTEM | {"measurements": tests})
    assert status == 1
    assert "Known miss: old (rps): a noisy host" in out
    assert "1 figure missed with no known cause: rps of new" in out


def test_it_warns_of_a_model_that_was_not_calibrated_and_a_miss_that_is_gone(sim):
    _, document, err = validated(sim, check(100, misses={"rps": "a cause"}) | {"name": "old"})
    assert document["no_longer_missed"] == ["rps of old"]
    assert "not calibrated" in err and "now passes" in err


def test_the_baseline_is_fitted_to_the_fit_rates_alone(sim):
    law = Scalability(12, 0.02, 0.0004)
    tests = [{"set": {"load.clients": n}, "values": {"rps": float(law.rate(n))}} for n in (2, 8, 16, 32)]
    _, document, _ = validated(sim, *tests, check(640) | {"set": {"load.clients": 64}})
    assert document["studies"][0]["figures"][-1]["usl"] == pytest.approx(law.rate(64), rel=0.01)


def test_the_law_never_grows_faster_than_the_clients():
    clients = np.array([1.0, 2, 4, 8])
    law = Scalability.through(clients, 10 * clients**1.2)
    assert law.rate(100) <= 100 * law.alone


def test_a_bundled_study_runs_from_any_folder_and_fails_on_a_changed_system(sim):
    assert sim("validate", "kplane")[0] == 0
    status, out, _ = sim("validate", "kplane", "--set", "proxy.memory.perFunction=3Mi")
    assert status == 1
    assert "3 figures missed" in out


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ("go-prox", "did you mean go-proxy?"),
        ("x", "one of servers"),
        ("my.yaml", "nothing to score"),
    ],
)
def test_bad_input_gets_a_message(sim, study, message):
    status, out, err = sim("validate", study, my=SYSTEM)
    assert (status, out) == (2, "")
    assert message in err
