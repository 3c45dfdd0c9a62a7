"""Calibration fits streamed responses to times to first byte, and CPU for each KiB to bodies' sizes."""

import pytest

from sim.loader import apply, from_mapping
from sim.simulation import simulate

SYSTEM = {"model": "go-proxy", "function": {"pods": 1}, "replications": 2}


def predicted_over_true(fit, system, truth, load, metrics):
    predicted, true = (
        simulate(apply(each, load)).metrics for each in (fit.experiment, apply(from_mapping(system), truth))
    )
    return [predicted[name] / true[name] for name in metrics]


def test_times_to_first_byte_part_the_wait_from_the_stream(measured, fitted):
    system = SYSTEM | {"load": {"clients": 1, "duration": "140s", "warmup": "20s"}}
    truth = {
        "function.serviceTime": {"lognormal": {"mean": "150ms", "sigma": 0.3}},
        "function.stream": {"chunks": 200, "sigma": 0.4, "perChunk": "15ms", "perActive": "0.5ms"},
    }
    metrics = ["goodput", "mean_ms", "p95_ms", "ttfb_mean_ms", "ttfb_p95_ms"]
    loads = [{"load.clients": clients} for clients in (2, 8, 32)]
    fit = fitted(system, measured(system, truth, loads, metrics, "k6"))
    assert not fit.doubts
    ratios = predicted_over_true(fit, system, truth, {"load.clients": 20}, metrics)
    assert ratios == pytest.approx([1] * len(metrics), rel=0.1)


def test_tests_with_two_sizes_of_body_predict_a_third(measured, fitted):
    system = SYSTEM | {"load": {"clients": 1, "duration": "3s", "warmup": "0.5s"}}
    system["function"] = {"pods": 1, "server": "node", "cpu": {"cores": 1}}
    truth = {"function.serviceTime": "5ms", "function.cpu.perRequest": "2ms", "function.cpu.perKiB": "20us"}
    loads = [{"load.clients": n, "load.bodySize": size} for n in (1, 16) for size in ("1Ki", "400Ki")]
    fit = fitted(system, measured(system, truth, loads, ["goodput", "p50_ms", "pod_cpu_cores"]))
    between = {"load.clients": 16, "load.bodySize": "100Ki"}
    assert predicted_over_true(fit, system, truth, between, ["goodput"]) == pytest.approx([1], rel=0.1)


def test_tests_through_a_caller_cannot_tell_it_from_its_callee(measured, fitted):
    functions = [{"name": "front", "calls": "model"}, {"name": "model", "serviceTime": "50ms"}]
    system = SYSTEM | {"function": functions, "load": {"clients": 2, "duration": "5s"}}
    truth, metrics = {"function.front.serviceTime": "20ms", "function.model.serviceTime": "80ms"}, ["p50_ms"]
    front, model = (
        measured(system, truth, [{"load.function": name}], metrics) for name in ("front", "model")
    )
    assert "add tests of model alone" in fitted(system, front).doubts[0]
    both = fitted(system, front + model)
    assert not both.doubts
    assert [each.service_time.mean for each in both.experiment.functions] == pytest.approx(
        [0.02, 0.08], rel=0.2
    )
