"""With nothing set, what is simulated is what upstream installs."""

from pathlib import Path

import pytest

import sim
from sim.loader import apply, from_mapping
from sim.simulation import simulate

CASES = Path(__file__).parent / "defaults"
STORED_MODEL = Path(__file__).parent / "defaults" / "fitted-by-0.1.0.yaml"


def outcome_of(case, **settings):
    return simulate(sim.load(CASES / f"{case}.yaml", set=settings))


@pytest.mark.parametrize(
    ("settings", "threads"),
    [
        ({}, (4, 4, 4)),
        ({"limit": "500m"}, (2, 1, 1)),
        ({"limit": "2500m"}, (3, 2, 3)),
        ({"cores": 7}, (7, 7, 7)),
    ],
)
def test_threads_follow_the_limit_or_the_node_as_each_runtime_does(settings, threads):
    found = from_mapping(
        {"proxy": {"cpu": settings}, "function": {"cpu": settings, "sidecar": {"cpu": settings}}}
    )
    function = found.functions[0]
    assert (found.proxy.cpu.cores, function.sidecar.cpu.cores, function.cpu.cores) == threads


def test_threads_and_requests_follow_a_limit_that_changes_later():
    found = apply(from_mapping({"model": "go-proxy", "proxy": {"cpu": {"limit": 3}}}), {"proxy.cpu.limit": 8})
    assert (found.proxy.cpu.cores, found.proxy.cpu.request) == (8, 8)
    found = apply(found, {"proxy.cpu.limit": None, "cluster.nodeCores": 16})
    assert (found.proxy.cpu.cores, found.proxy.cpu.request) == (16, None)


def test_a_limit_of_four_cores_gives_four_cores():
    assert outcome_of("cores-default").metrics["p99_ms"] < 100


def test_an_hpa_measures_against_the_limit_if_there_is_no_request():
    metrics = outcome_of("limit-only").metrics
    assert metrics["pods_peak"] > 1


def test_ports_run_out_unless_they_are_switched_off():
    at_rate = {"load.rate": 4000, "load.duration": "70s"}
    assert "502 ports-exhausted" in outcome_of("capacity-ports", **at_rate).errors
    assert not outcome_of("capacity-ports", **at_rate, **{"proxy.ports": None}).errors


def test_the_activators_hpa_is_installed():
    metrics = outcome_of("knative-no-hpa").metrics
    assert metrics["proxy_replicas_peak"] > 2
    assert metrics["error_ratio"] < 0.001


def test_stated_replicas_are_exact_unless_an_hpa_is_stated_too():
    stock = from_mapping({"model": "knative-1.23"})
    assert stock.proxy.hpa.max_replicas == 20
    assert apply(stock, {"proxy.replicas": 3}).proxy.hpa is None
    assert from_mapping({"model": "knative-1.23", "proxy": {"replicas": 3}}).proxy.hpa is None
    both = from_mapping({"model": "knative-1.23", "proxy": {"replicas": 3, "hpa": {"maxReplicas": 5}}})
    assert (both.proxy.hpa.max_replicas, both.proxy.hpa.cpu_utilization) == (5, 100)


def test_the_charts_limit_on_the_kubernetes_api_paces_a_cold_burst():
    assert outcome_of("fission-defaults").metrics["p99_ms"] == pytest.approx(12_500, rel=0.05)


def test_a_request_that_hangs_is_cut_off_soon_after_the_load():
    metrics = outcome_of("graceful-hour").metrics
    assert metrics["failures"] > 0
    assert metrics["max_ms"] < 120_000


@pytest.mark.parametrize(
    "function", [{"serviceTime": "2h"}, {"serviceTime": "20s", "workers": 1}, {"cpu": {"perRequest": "50s"}}]
)
def test_slow_and_queued_requests_are_not_cut_off(function):
    assert simulate(from_mapping({"function": function, "load": {"burst": 10}})).metrics["failures"] == 0


def test_a_terminating_pod_is_paid_for():
    lingering, prompt = (
        outcome_of("linger", **{"function.termination.preStop": time, "sweep": None}).metrics["pod_seconds"]
        for time in ("360s", "0s")
    )
    assert lingering - prompt == pytest.approx(7 * 360, rel=0.15)


def test_the_ingress_takes_pods_in_turn():
    assert outcome_of("ingress", sweep=None).metrics["p99_ms"] < 700


def test_a_stored_calibrated_model_keeps_the_values_that_it_was_fitted_with():
    found = from_mapping({"model": str(STORED_MODEL)})
    function = found.functions[0]
    assert (found.proxy.hpa, found.proxy.ports, found.proxy.spread) == (None, None, "random")
    assert (found.proxy.cpu.cores, function.cpu.cores, function.sidecar.cpu.cores) == (2, 1, 4)
