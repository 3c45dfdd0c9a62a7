"""Fits to measurements that were simulated from known costs."""

import pytest

from sim.fitting.observations.comparison import compare
from sim.loader import from_mapping
from sim.runner.stats.fitted import as_number

MEAN, SIGMA = "function.serviceTime.lognormal.mean", "function.serviceTime.lognormal.sigma"
CPU, SERVICE, RTT = "proxy.cpu.perRequest", "function.serviceTime", "network.clientRtt"
SYSTEM = {
    "proxy": {"cpu": {"cores": 1, "perRequest": "100us"}},
    "function": {"pods": 2, "serviceTime": "10ms"},
    "load": {"clients": 1, "duration": "5s", "warmup": "1s"},
    "replications": 3,
}
SPREAD = SYSTEM | {"function": {"pods": 2, "serviceTime": {"lognormal": {"mean": "10ms", "sigma": 1}}}}
METRICS = ("rps", "p50_ms", "p99_ms")


def clients(*counts):
    return [{"load.clients": count} for count in counts]


def numbers(fit, key, unit="duration"):
    entry = fit.values[key]
    return [as_number(each, unit) for each in (entry.low, entry.value, entry.high)]


def warned(fit, *words):
    return any(all(word in warning for word in words) for warning in fit.warnings)


@pytest.mark.parametrize(
    "platform",
    [
        {},
        {"model": "knative-1.23", "knative": {"target-burst-capacity": -1}},
        {"model": "fission-1.27", "function": SPREAD["function"] | {"fission": {"requestsPerPod": 100}}},
    ],
    ids=["go-proxy", "knative", "fission"],
)
def test_known_costs_are_recovered_from_a_poor_guess(measured, fitted, platform):
    system, truth = SPREAD | platform, {MEAN: "40ms", SIGMA: 0.4, CPU: "1.2ms"}
    measurements = measured(system, truth, clients(8, 20, 35, 70), METRICS)
    fit = fitted(system, measurements, {MEAN: ["5ms", "200ms"], SIGMA: [0.05, 1.5], CPU: ["50us", "5ms"]})
    for key, unit in ((MEAN, "duration"), (SIGMA, "number"), (CPU, "duration")):
        low, value, high = numbers(fit, key, unit)
        assert value == pytest.approx(as_number(truth[key], unit), rel=0.05)
        assert low < value < high < low + 0.3 * value
    assert fit.warnings == []


def test_a_whole_number_is_recovered(measured, fitted):
    measurements = measured(SYSTEM, {"function.workers": 3}, clients(4, 16, 32), ["rps", "mean_ms"])
    fit = fitted(SYSTEM, measurements, {"function.workers": [1, 32]})
    assert numbers(fit, "function.workers", "whole") == [3, 3, 3]


def test_check_measurements_play_no_part(measured, fitted):
    measurements = measured(SYSTEM, {SERVICE: "30ms"}, clients(2, 4), METRICS)
    absurd = {"use": "check", "set": {"load.clients": 8}, "values": {"rps": 1}}
    alone, beside = (fitted(SYSTEM, measurements + more, {SERVICE: ["1ms", "1s"]}) for more in ([], [absurd]))
    assert alone.values == beside.values
    assert alone.experiment.calibration == beside.experiment.calibration


def test_two_delays_that_only_add_up_cannot_be_told_apart(measured, fitted):
    measurements = measured(SYSTEM, {SERVICE: "20ms", RTT: "20ms"}, clients(2, 4, 8), METRICS)
    fit = fitted(SYSTEM, measurements, {SERVICE: ["1ms", "100ms"], RTT: ["1ms", "100ms"]}, advise=True)
    assert warned(fit, f"{SERVICE}: the data cannot tell it apart from {RTT}")
    low, _, high = numbers(fit, SERVICE)
    assert low < 0.01 and high > 0.03
    draws = fit.experiment.calibration.draws
    sums = [sum(as_number(each, "duration") for each in pair) for pair in zip(*draws.values(), strict=True)]
    assert sums == pytest.approx([0.04] * len(sums), rel=0.05)
    # A worker is held for the service time, but not for the round trip.
    assert fit.next_test.settings == {"function.workers": 1}


def test_a_cost_that_light_loads_hide_is_in_doubt_and_the_advice_reveals_it(measured, fitted):
    truth, bounds = {SERVICE: "50ms", CPU: "1ms"}, {SERVICE: ["5ms", "200ms"], CPU: ["20us", "5ms"]}
    measurements = measured(SYSTEM, truth, clients(2, 4), METRICS)
    before = fitted(SYSTEM, measurements, bounds, advise=True)
    assert warned(before, f"{CPU}: the data cannot")
    advice = before.next_test
    assert advice.key == CPU
    further = measured(SYSTEM, truth, [{"load.clients": 4} | advice.settings], advice.metrics)
    low, _, high = numbers(fitted(SYSTEM, measurements + further, bounds), CPU)
    was_low, _, was_high = numbers(before, CPU)
    assert low < 0.001 < high < low + (was_high - was_low) / 3


def test_a_little_noise_in_light_tests_does_not_pass_for_a_knee(measured, fitted):
    system = SYSTEM | {"proxy": {"cpu": {"perRequest": "1.4ms"}}, "function": SPREAD["function"]}
    truth = {MEAN: "60ms", SIGMA: 0.3, CPU: "200us", "load.duration": "20s"}
    measurements = measured(system, truth, clients(4, 10, 40), METRICS)
    busiest = measurements[-1]["values"]
    busiest |= {"rps": busiest["rps"] / 1.03, "p50_ms": busiest["p50_ms"] * 1.03}
    fit = fitted(system, measurements, {MEAN: ["5ms", "200ms"], SIGMA: [0.05, 1.5], CPU: ["20us", "5ms"]})
    low, _, high = numbers(fit, CPU)
    assert low < 200e-6 < high
    assert warned(fit, f"{CPU}: the data cannot")


@pytest.mark.parametrize(
    ("bounds", "note"), [(["1ms", "20ms"], "upper bound, 20ms"), (["45ms", "1s"], "lower bound, 45ms")]
)
def test_a_value_on_its_bound_is_reported(measured, fitted, bounds, note):
    fit = fitted(SYSTEM, measured(SYSTEM, {SERVICE: "30ms"}, clients(2, 4), METRICS), {SERVICE: bounds})
    assert note in fit.values[SERVICE].note
    assert warned(fit, "fits poorly")


def test_one_figure_gives_a_service_time_and_no_limit(fitted):
    fit = fitted(SYSTEM, [{"set": {"load.clients": 4}, "values": {"rps": 100}}])
    assert fit.experiment.functions[0].service_time.mean == pytest.approx(0.04, rel=0.03)
    assert warned(fit, "no test reached a limit")


def test_one_wild_figure_is_named_and_moves_nothing(measured, fitted):
    measurements = measured(SYSTEM, {SERVICE: "30ms"}, clients(2, 4, 6, 8), METRICS)
    measurements[1]["values"]["p99_ms"] *= 20
    fit = fitted(SYSTEM, measurements, {SERVICE: ["1ms", "1s"]})
    assert numbers(fit, SERVICE)[1] == pytest.approx(0.03, rel=0.02)
    assert warned(fit, "little weight: p99_ms of clients=4")


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([{"rps": 200}, {"rps": 100}], "under the same settings, with rps from 100 to 200"),
        ([{"rps": 200, "mean_ms": 40}], "8 requests in flight, more than 4 clients"),
        ([{"rps": 200, "p50_ms": 80}], "more than 4 clients"),
        ([{"rps": 200, "mean_ms": 5}], "well under the 4 clients"),
    ],
)
def test_contradictions_are_named(fitted, values, words):
    measurements = [{"set": {"load.clients": 4}, "values": each} for each in values]
    assert warned(fitted(SYSTEM, measurements, {SERVICE: ["4ms", "1s"]}), words)


@pytest.mark.parametrize(("tool", "service_ms"), [("hey", 20), ("k6", 30)])
def test_the_time_to_connect_counts_as_the_tool_counts_it(fitted, tool, service_ms):
    """A new connection takes a round trip of 10 ms, and the request another. k6 times only the second."""
    system = SYSTEM | {"network": {"clientRtt": "10ms"}, "load": SYSTEM["load"] | {"keepAlive": False}}
    fit = fitted(system, [{"tool": tool, "values": {"mean_ms": 40}}], {SERVICE: ["1ms", "1s"]})
    assert 1000 * numbers(fit, SERVICE)[1] == pytest.approx(service_ms, rel=0.03)


@pytest.mark.parametrize(("tool", "mean_ms"), [("hey", 41.8), ("vegeta", 63.2)])
def test_timeouts_count_as_the_tool_counts_them(fitted, tool, mean_ms):
    """An exponential of 100 ms, cut off at 100 ms: a mean of 100 (1 - 1/e) in all, and 41.8 for the rest."""
    load = {"rate": 300, "duration": "10s", "timeout": "100ms"}
    system = SYSTEM | {"function": {"serviceTime": {"exponential": "20ms"}}, "load": load}
    measurements = [{"tool": tool, "values": {"mean_ms": mean_ms, "error_ratio": 0.368}}]
    fit = fitted(system, measurements, {SERVICE: ["10ms", "1s"]})
    assert numbers(fit, SERVICE)[1] == pytest.approx(0.1, rel=0.05)
    assert fit.warnings == []


@pytest.mark.parametrize(("tool", "rps"), [("k6", 40 / 12), ("locust", 30 / 10)])
def test_a_rate_has_the_tools_own_divisor(runner, tool, rps):
    """Ten clients on 3 s requests for 10 s: 30 end in time, and the last ten at 12 s."""
    system = {"function": {"serviceTime": "3s"}, "load": {"clients": 10, "duration": "10s"}}
    (compared,) = compare(
        from_mapping(system | {"measurements": [{"tool": tool, "values": {"rps": 1}}]}), runner
    )
    assert compared.simulated == pytest.approx(rps, rel=0.01)
