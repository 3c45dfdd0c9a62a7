"""HTTP/2: streams on shared connections, from the clients and to the pods."""

import pytest
from support import assert_conserved, experiment, run_once

from sim.loader import apply, from_mapping
from sim.planning.capacity.bottlenecks import relief
from sim.schema.errors import InputError
from sim.simulation import simulate

H2C = {"protocol": "h2c", "serviceTime": "1s"}


@pytest.mark.parametrize(("streams", "connections"), [(250, 1), (251, 2), (1000, 4)])
def test_a_connection_takes_250_streams_and_dials_go_one_at_a_time(streams, connections):
    outcome = assert_conserved(
        experiment(proxy={"transport": {"dialTime": "10ms"}}, function=H2C, load={"burst": streams})
    )
    assert outcome.metrics["connections_peak"] == connections
    assert outcome.metrics["max_ms"] == pytest.approx(1000 + 10 * connections)


def test_neither_idleness_nor_a_cancelled_stream_closes_a_connection():
    outcome = run_once(
        function=H2C, load={"rate": 0.005, "arrivals": "even", "duration": "1000s", "timeout": "0.5s"}
    )
    assert outcome.metrics["failures"] == 5
    assert outcome.metrics["dials_per_request"] == pytest.approx(1 / 5)


@pytest.mark.parametrize(("protocol", "failures"), [("h2c", 250), ("http1", 1)])
def test_a_broken_connection_fails_all_its_streams(protocol, failures):
    outcome = assert_conserved(
        experiment(
            function=H2C | {"protocol": protocol},
            load={"burst": 400},
            events=[{"at": "0.5s", "disconnect": "pods"}],
        )
    )
    assert {name: error.count for name, error in outcome.errors.items()} == {"502 pod-reset": failures}


def test_all_who_wait_share_a_failed_dial():
    outcome = run_once(
        proxy={"transport": {"dialTime": "2s", "dialTimeout": "1s"}}, function=H2C, load={"burst": 40}
    )
    assert outcome.errors["502 dial-timeout"].count == 40
    assert outcome.metrics["dials_per_request"] == pytest.approx(1 / 40)


@pytest.mark.parametrize(("balancing", "shares"), [("service", [0, 1]), ("round-robin", [0.5, 0.5])])
def test_grpc_calls_keep_to_one_pod_only_behind_a_service(balancing, shares):
    """knative/serving issue 14011."""
    revision = {"min-scale": 2, "max-scale": 2, "target-burst-capacity": 0}
    subject = from_mapping(
        {
            "model": "knative-1.23",
            "knative": {"ingress-balancing": balancing},
            "function": {"serviceTime": "1ms", "knative": revision},
            "load": {"clients": 20, "protocol": "h2", "requests": 100},
        }
    )
    assert sorted(simulate(subject).pod_shares) == shares


@pytest.mark.parametrize(("connections", "used"), [(None, 1), (1, 1), (2, 2)])
def test_a_clients_connection_pins_it_to_a_replica(connections, used):
    outcome = run_once(
        proxy={"replicas": 4, "spread": "even" if connections else "connection"},
        function={"serviceTime": "10ms"},
        load={"clients": 40, "duration": "1s", "protocol": "grpc", "connections": connections},
    )
    assert sum(share > 0 for share in outcome.replica_shares) == used


def test_calls_wait_for_a_stream_on_a_fixed_number_of_connections():
    load = {"clients": 600, "duration": "10.5s", "warmup": "0.5s", "protocol": "h2c", "connections": 1}
    subject = from_mapping({"function": {"serviceTime": "1s"}, "load": load})
    outcome = assert_conserved(subject)
    assert (outcome.metrics["goodput"], next(iter(outcome.pressure))) == (250, "client-streams")
    assert simulate(apply(subject, relief(subject, "client-streams"))).metrics["goodput"] == 600


@pytest.mark.parametrize("sidecar", ["0s", "1us"])
def test_one_connection_reaches_one_process(sidecar):
    function = {
        "protocol": "h2c",
        "server": {"kind": "node", "processes": 4},
        "cpu": {"perRequest": "10ms"},
        "sidecar": {"cpu": {"perRequest": sidecar}},
    }
    outcome = assert_conserved(experiment(function=function, load={"clients": 40, "duration": "2s"}))
    assert outcome.metrics["goodput"] == pytest.approx(100, rel=0.02)


def test_fissions_router_has_no_http2():
    with pytest.raises(InputError, match=r"function\.protocol: Fission's router speaks only HTTP/1\.1"):
        from_mapping({"model": "fission-1.27", "function": {"protocol": "grpc"}})
