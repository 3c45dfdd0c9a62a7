"""With no `fit` keys, calibration finds what limits a system, or keeps every explanation."""

import json
from pathlib import Path

import pytest

from sim.fitting.calibration import fit as calibrated
from sim.fitting.calibration import predictions
from sim.fitting.model_file import model_text
from sim.fitting.observations.load_tests import load_test
from sim.importers.yaml_text import block
from sim.loader import apply, from_mapping, load, warnings_of
from sim.runner.stats.structures import UNSEEN_LIMIT, rival_variants
from sim.simulation import simulate

SYSTEM = {
    "model": "go-proxy",
    "function": {"pods": 1},
    "load": {"clients": 1, "duration": "3s", "warmup": "0.5s"},
    "replications": 2,
}
LOADS = [{"load.clients": clients} for clients in (2, 16, 64)]
METRICS = ["goodput", "p50_ms", "p95_ms", "p99_ms"]
WAIT = {"function.serviceTime": {"lognormal": {"mean": "12ms", "sigma": 0.3}}}
COMPUTES = {"function.cpu": {"cores": 1, "perRequest": {"lognormal": {"mean": "2ms", "sigma": 0.4}}}}


def goodput(experiment, **changes):
    settings = {"load.clients": 128} | {key.replace("_", "."): value for key, value in changes.items()}
    return simulate(apply(experiment, settings)).metrics["goodput"]


def explanations(fit):
    return [fit.experiment, *(variant for _, variant in rival_variants(fit.experiment))]


@pytest.mark.parametrize(
    ("truth", "bottleneck"),
    [({"function.workers": 6}, "pod-workers"), (COMPUTES | {"function.server": "threads"}, "pod-cpu")],
)
def test_a_limit_in_the_pod_is_not_laid_on_the_proxy(measured, fitted, truth, bottleneck):
    fit = fitted(SYSTEM, measured(SYSTEM, WAIT | truth, LOADS, METRICS))
    assert bottleneck in [each.bottleneck for each in fit.structures if each.kept]
    assert sum(each.weight for each in fit.structures) == pytest.approx(1, abs=0.01)
    for model in explanations(fit):
        one = goodput(model)
        assert one == pytest.approx(500, rel=0.08)
        assert goodput(model, function_pods=2) == pytest.approx(2 * one, rel=0.1)
        assert goodput(model, proxy_replicas=2) == pytest.approx(one, rel=0.05)


def test_a_cpu_reading_can_show_that_the_proxy_is_the_limit(measured, fitted):
    system = SYSTEM | {"proxy": {"cpu": {"cores": 1}}}
    truth = WAIT | {"proxy.cpu.perRequest": "700us"}
    fit = fitted(system, measured(system, truth, LOADS, [*METRICS, "proxy_cpu_cores"]))
    assert fit.structures[0].bottleneck == "proxy-cpu"
    assert goodput(fit.experiment, proxy_replicas=2) == pytest.approx(2 / 0.0007, rel=0.1)


def test_rates_alone_cannot_place_the_limit_so_the_model_keeps_several(measured, fitted):
    fit = fitted(SYSTEM, measured(SYSTEM, WAIT | {"function.workers": 24}, LOADS, ["goodput"]))
    assert len({each.bottleneck for each in fit.structures if each.kept}) > 1
    assert "the data cannot tell" in fit.warnings[0]
    assert fit.next_test.command
    assert len(explanations(fit)) == sum(each.kept for each in fit.structures)


def test_light_tests_give_only_a_lower_bound(measured, fitted):
    fit = fitted(SYSTEM, measured(SYSTEM, WAIT, LOADS[:2], METRICS))
    calibration = fit.experiment.calibration
    assert calibration.knee_error is None
    assert calibration.structures[-1].name == UNSEEN_LIMIT
    assert min(map(goodput, explanations(fit))) == pytest.approx(16 / 0.012, rel=0.1)


def test_a_refit_check_is_predicted_first_and_then_fitted(measured, fitted):
    tests = measured(SYSTEM, WAIT | {"function.workers": 6}, LOADS, METRICS)
    tests[-1] |= {"use": "check", "refit": True}
    tests[-1]["values"]["p99_ms"] *= 1.2
    fit = fitted(SYSTEM, tests)
    assert [each.figure.metric for each in fit.held_back] == METRICS
    assert all(each.extrapolates for each in fit.held_back)
    assert fit.experiment.calibration.range["in_flight"] == (2, 64)


def test_the_file_that_was_fitted_from_does_not_undo_its_model(measured, tmp_path, runner):
    tests = measured(SYSTEM, WAIT | {"function.workers": 6}, LOADS, METRICS)
    guessed = SYSTEM | {"function": {"pods": 1, "serviceTime": "100ms"}, "measurements": tests}
    (tmp_path / "my.yaml").write_text("\n".join(block(guessed)))
    found = calibrated(load(tmp_path / "my.yaml"), runner)
    (tmp_path / "model.yaml").write_text(model_text(found))

    again = load(tmp_path / "my.yaml", [("model", str(tmp_path / "model.yaml"))])
    assert again.functions == found.experiment.functions
    assert again.calibration.structures == found.experiment.calibration.structures
    assert warnings_of(again) == []
    what_if = apply(again, {"function.serviceTime": "50ms"})
    assert what_if.functions[0].service_time.mean == 0.05


def test_a_model_that_misses_its_own_tests_fails_and_says_so_in_every_answer(sim, tmp_path):
    (tmp_path / "my.yaml").write_text("""\
function: {pods: 1, serviceTime: 10ms}
load: {clients: 4, duration: 2s}
fit: {function.serviceTime: [1ms, 50ms]}
measurements:
  - {set: {load.clients: 2}, values: {goodput: 100, p50_ms: 20}}
  - {set: {load.clients: 64}, values: {goodput: 200, p50_ms: 320}}
""")
    assert sim("calibrate", tmp_path / "my.yaml", "-o", tmp_path / "model.yaml")[0] == 1
    model = from_mapping({"model": str(tmp_path / "model.yaml"), "load": {"rate": 10, "duration": "1s"}})
    assert "cannot reproduce" in warnings_of(model)[0]


@pytest.mark.parametrize("model", ["fission-1.27", "knative-1.23"])
def test_a_warm_test_is_simulated_warm(fitted, model):
    system = SYSTEM | {"model": model, "function": {}, "load": {"clients": 1, "duration": "3s"}}
    tests = [
        {"set": {"load.clients": clients}, "values": {"goodput": clients / 0.02, "p99_ms": 30}}
        for clients in (5, 20)
    ]
    fit = fitted(system, tests)
    assert fit.doubts == []
    assert fit.experiment.functions[0].service_time.mean == pytest.approx(0.0185, rel=0.1)


def test_the_tests_are_shown_on_the_pods_that_explain_them(measured, fitted, runner):
    """The file's min-scale suggests two pods, but the tests had one, with a pool that two cannot share."""
    function = {"server": "go", "knative": {"min-scale": 2, "max-scale": 2}}
    system = SYSTEM | {"model": "knative-1.23", "ingress": None, "function": function}
    one_pod = {"function.workers": 3, "function.knative": {"min-scale": 1, "max-scale": 1}}
    fit = fitted(system, measured(system, WAIT | one_pod, LOADS, METRICS))
    assert fit.experiment.calibration.structures[0].tested.pods == 1
    assert fit.experiment.functions[0].workers == 3
    assert max(abs(each.error) for each in predictions(fit, runner)) < 0.15


def test_a_slow_approach_to_the_plateau_brings_in_two_limits(measured, fitted):
    system = SYSTEM | {"function": {"pods": 1, "server": "node"}}
    cost = {"lognormal": {"mean": "1ms", "sigma": 0.9}}
    truth = {"function.cpu.perRequest": cost, "ingress.serviceTime": cost, "function.serviceTime": "0.2ms"}
    loads = [{"load.clients": clients} for clients in (1, 5, 30)]
    fit = fitted(system, measured(system, truth, loads, METRICS))
    assert fit.structures[0].name == "pod-cpu+ingress/node"


def test_real_reports_keep_their_true_limit_while_the_pods_are_unknown(sim):
    """The proxy was the limit, on four pods. One slower pod would have given the same figures."""
    reports = sorted(Path(__file__).parents[2].glob("docs/examples/k6/*.json"))
    sim("init", *reports, "-o", "my.yaml")
    Path("my.yaml").write_text(
        Path("my.yaml").read_text().replace("use: check", "use: fit").replace("refit: true", "")
    )
    _, out, _ = sim("calibrate", "my.yaml", "-o", "model.yaml", "--json")
    assert "proxy-cpu" in [each["bottleneck"] for each in json.loads(out)["structures"] if each["kept"]]
    model = load("my.yaml", {"model": "model.yaml", "load.duration": "15s"})
    for each in (model, *(variant for _, variant in rival_variants(model))):
        assert goodput(each) == pytest.approx(1200, rel=0.05)


def test_a_test_straight_to_the_application_meets_no_queue_proxy():
    system = {"model": "knative-1.23", "function": {"knative": {"containerConcurrency": 2}} | {"workers": 8}}
    tests = [{"set": {"load.clients": 64}, "values": {"goodput": 650}}]
    system |= {"tested": {"pods": 1, "throughProxy": False}, "load": SYSTEM["load"], "measurements": tests}
    experiment = apply(from_mapping(system), WAIT)
    metrics = simulate(load_test(experiment, experiment.measurements[0]).experiment).metrics
    assert (metrics["error_ratio"], metrics["goodput"]) == (0, pytest.approx(8 / 0.012, rel=0.05))
