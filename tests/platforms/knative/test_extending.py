"""A user's own autoscaler and fault, as docs/extending.md writes them."""

import re
from pathlib import Path

import pytest

from sim.loader import from_mapping
from sim.simulation import simulate


@pytest.fixture(scope="module")
def page():
    text, names = (Path(__file__).parents[3] / "docs/extending.md").read_text("utf-8"), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    return names


def test_the_autoscaler_trades_latency_for_pods(page):
    stock, own = page["stock"].metric, page["own"].metric
    assert stock("pods_peak").value > 300
    assert (own("pods_peak").value, own("failures").value) == (2, 0)
    assert own("pod_seconds").value / stock("pod_seconds").value == pytest.approx(0.01, abs=0.003)
    assert own("mean_ms").value > stock("mean_ms").value


@pytest.mark.parametrize("capacity", [-1, 0, 211])
def test_it_scales_to_zero_and_back_without_losing_a_request(page, capacity):
    function = {"serviceTime": "100ms", "knative": {"class": "custom", "target-burst-capacity": capacity}}
    load = {"rate": 0.01, "arrivals": "even", "duration": "400s"}
    experiment = from_mapping({"model": "knative-1.23", "function": function | {"pods": 0}, "load": load})
    metrics = simulate(experiment, processes=[page["by_arrivals"]]).metrics
    assert (metrics["requests"], metrics["cold_starts"], metrics["failures"]) == (4, 4, 0)


def test_the_fault_fails_requests_and_is_reported(page):
    assert page["shaken"].metric("failures").value > 0
    assert "pod-crashed" in [finding.name for finding in page["shaken"].findings]


def test_traffic_is_told_by_function_across_a_warm_up():
    def read(simulation):
        yield simulation.env.timeout(9.99)
        seen.extend(simulation.traffic(name) for name in (None, "quick", "slow"))

    seen, even = [], {"arrivals": "even", "duration": "10s", "warmup": "4s"}
    functions = [{"name": "quick", "serviceTime": "1ms"}, {"name": "slow", "serviceTime": "1m"}]
    loads = [
        {"name": name, "function": name, "rate": rate} | even for name, rate in (("quick", 1), ("slow", 2))
    ]
    simulate(from_mapping({"model": "knative-1.23", "function": functions, "load": loads}), processes=[read])
    assert seen == [(10, 0), (10, 0), (20, 20)]
