"""The ingress gateway: its limits, its choice of member, its CPU and its errors."""

import pytest
from support import assert_conserved, experiment, run_once

from sim.loader import apply, from_mapping
from sim.planning.capacity.bottlenecks import relief
from sim.simulation import simulate

FREE = {"perRequest": "0s"}


def errors(outcome):
    return {name: error.count for name, error in outcome.errors.items()}


def knative(**sections):
    return from_mapping({"model": "knative-1.23", **sections})


def cold_burst(size, **sections):
    return knative(function={"pods": 0, "serviceTime": "5ms"}, load={"burst": size}, **sections)


def test_a_cold_burst_overflows_kourier_and_the_autoscaler_never_sees_the_backlog():
    outcome = simulate(cold_burst(3000), timeline=True)
    assert errors(outcome) == {"503 ingress-overflow": 3000 - 2 * 1024}
    assert max(outcome.timeline["activator_queue"]) == 1024
    assert outcome.metrics["desired_pods_peak"] <= 15  # 1,024 over the target of 70


def test_istio_lets_the_whole_burst_through():
    outcome = simulate(cold_burst(3000, ingress={"kind": "istio"}), timeline=True)
    assert outcome.metrics["failures"] == 0
    assert max(outcome.timeline["activator_queue"]) == 3000
    assert outcome.metrics["desired_pods_peak"] > 15


@pytest.mark.parametrize(
    ("protocol", "replicas", "failures", "slowest_ms"),
    [("http1", 1, 952, 2000), ("h2c", 1, 1976, 1000), ("http1", 2, 0, 2000), ("http1", 3, 0, 1000)],
)
def test_the_limits_hold_for_each_gateway_and_only_http1_waits(protocol, replicas, failures, slowest_ms):
    outcome = assert_conserved(
        experiment(
            ingress={"kind": "kourier", "replicas": replicas, "spread": "even", "cpu": FREE},
            function={"serviceTime": "1s", "protocol": protocol},
            load={"burst": 3000},
        )
    )
    assert outcome.metrics["failures"] == failures
    assert outcome.metrics["ok_max_ms"] == pytest.approx(slowest_ms)


def test_each_function_has_limits_of_its_own():
    outcome = run_once(
        ingress={"kind": "kourier", "cpu": FREE},
        function={"serviceTime": "1s", "count": 3},
        load={"burst": 3000},
    )
    assert outcome.metrics["max_ms"] == pytest.approx(1000)


@pytest.mark.parametrize(("kind", "failures"), [("kourier", 0), ("istio", 10)])
def test_kourier_counts_from_zero_when_the_endpoints_change(kind, failures):
    outcome = run_once(
        ingress={"kind": kind, "maxRequests": 10},
        proxy={"startTime": "1s"},
        function={"serviceTime": "10s"},
        load=[{"name": "first", "burst": 10}, {"name": "second", "burst": 10, "start": "5s"}],
        events=[{"at": "1s", "scale": "proxy", "to": 2}],
    )
    assert outcome.metrics["failures"] == failures


@pytest.mark.parametrize("burst_capacity", [0, -1], ids=["pods", "activators"])
def test_kourier_takes_members_in_turn_and_istio_avoids_a_slow_one(burst_capacity):
    def first_share(kind):
        revision = {"min-scale": 2, "max-scale": 2, "target-burst-capacity": burst_capacity}
        slow = "pods" if burst_capacity == 0 else "proxy"
        outcome = simulate(
            knative(
                ingress={"kind": kind},
                proxy={"replicas": 2},
                function={"serviceTime": "10ms", "knative": revision},
                load={"clients": 20, "duration": "3s"},
                events=[{"at": "0s", "slow": slow, "factor": 20, "count": 1}],
            )
        )
        return (outcome.pod_shares if slow == "pods" else outcome.replica_shares)[0]

    assert first_share("kourier") == pytest.approx(0.5, abs=0.01)
    assert 0.2 < first_share("istio") < 0.35  # both draws find the slow one a quarter of the time


def test_a_stated_way_of_balancing_wins_over_the_kinds():
    stated = knative(ingress={"kind": "istio"}, proxy={"spread": "random"})
    assert (stated.proxy.spread, stated.knative.ingress_balancing) == ("random", "two-choices")
    assert apply(stated, {"knative.ingress-balancing": "service"}).knative.ingress_balancing == "service"
    assert apply(stated, {"ingress.kind": "kourier"}).gateway.max_requests == 1024


def test_clients_that_keep_to_an_activator_pass_no_gateway():
    assert knative(proxy={"spread": "first"}).gateway is None
    assert from_mapping({"model": "fission-1.27", "ingress": {"kind": "istio"}}).gateway.kind == "istio"


def test_a_service_time_in_front_keeps_its_meaning_beside_a_gateway():
    outcome = simulate(
        knative(ingress={"serviceTime": "5ms", "workers": 2}, load={"clients": 50, "duration": "60s"})
    )
    assert outcome.metrics["goodput"] == pytest.approx(400, rel=0.01)
    assert next(iter(outcome.pressure)) == "ingress"


@pytest.mark.parametrize(
    ("bottleneck", "sections", "goodput"),
    [
        ("ingress-cpu", {"ingress": {"kind": "kourier", "cpu": {"perRequest": "2ms"}}}, 500),
        ("ingress-limit", {"ingress": {"kind": "kourier"}, "function": {"serviceTime": "1s"}}, 1024),
    ],
)
def test_a_gateway_is_named_as_the_bottleneck_and_can_be_relieved(bottleneck, sections, goodput):
    subject = from_mapping({**sections, "load": {"clients": 1800, "duration": "10s", "warmup": "4s"}})
    outcome = simulate(subject)
    assert next(iter(outcome.pressure)) == bottleneck
    assert outcome.metrics["goodput"] == pytest.approx(goodput, rel=0.02)
    assert simulate(apply(subject, relief(subject, bottleneck))).metrics["goodput"] > 1.5 * goodput


def test_a_gateway_that_is_full_of_waiting_requests_is_not_blamed():
    outcome = run_once(
        ingress={"kind": "kourier"},
        function={"serviceTime": "10ms", "workers": 1},
        load={"rate": 500, "duration": "10s"},
    )
    assert "503 ingress-overflow" in outcome.errors
    assert next(iter(outcome.pressure)) == "pod-workers"


@pytest.mark.parametrize(
    ("stated", "most"), [({}, 3), ({"replicas": 1}, 1), ({"hpa": {"minReplicas": 4}}, 4)]
)
def test_the_gateway_has_its_hpa_unless_replicas_are_stated(stated, most):
    outcome = run_once(
        ingress={"kind": "kourier", "cpu": {"perRequest": "5ms"}, **stated},
        load={"rate": 100, "duration": "3m", "warmup": "2m"},
    )
    assert outcome.metrics["ingress_replicas_mean"] == pytest.approx(most)
    assert outcome.metrics["ingress_cpu_cores"] == pytest.approx(0.5, rel=0.05)


def test_a_lost_replica_is_a_503_behind_a_gateway():
    outcome = run_once(
        ingress={"kind": "kourier"},
        function={"serviceTime": "2s"},
        load={"burst": 5},
        events=[{"at": "1s", "kill": "proxy"}],
    )
    assert errors(outcome) == {"503 proxy-reset": 5}


@pytest.mark.parametrize(("service_time", "fails"), [("1s", False), ("20s", True)])
def test_a_deleted_gateway_drains_for_fifteen_seconds(service_time, fails):
    outcome = run_once(
        network={"clientRtt": "50ms"},
        ingress={"kind": "kourier", "replicas": 2},
        function={"serviceTime": service_time},
        load={"rate": 100, "duration": "30s", "method": "POST"},
        events=[{"at": "5s", "scale": "ingress", "to": 1}],
    )
    assert list(outcome.errors) == (["connection reset"] if fails else [])
