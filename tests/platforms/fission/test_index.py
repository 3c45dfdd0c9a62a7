"""Admission from each router's own index."""

import pytest
from platforms.fission.fission_support import bursts, errors, run, set_up, watch
from support import findings

SLOW = {"function.serviceTime": "5s"}


def test_a_warm_function_is_served_from_the_index():
    load = {"rate": 300, "duration": "20s"}
    metrics = run("1.27", load, {"function.pods": 2}, requestsPerPod=20).metrics
    assert (metrics["hit_ratio"], metrics["specializations"], metrics["failures"]) == (1, 0, 0)
    assert metrics["max_ms"] == pytest.approx(10)


def test_after_a_cold_start_at_least_99_percent_are_hits():
    metrics = run("1.27", {"clients": 3, "duration": "20s"}, requestsPerPod=20).metrics
    assert 0.99 < metrics["hit_ratio"] < 1
    assert metrics["index_misses"] >= 3


@pytest.mark.parametrize("pods", [1, 2, 3, 5, 8, 13])
def test_the_least_loaded_pod_wins_and_ties_go_to_the_first(pods):
    outcome = run("main", {"burst": 2 * pods + 1}, {"function.pods": pods} | SLOW, requestsPerPod=3)
    assert [round(share * (2 * pods + 1)) for share in outcome.pod_shares] == [3] + [2] * (pods - 1)


def test_requests_that_never_overlap_all_go_to_the_first_pod():
    assert run("main", {"clients": 1, "duration": "1s"}, {"function.pods": 3}).pod_shares == [1, 0, 0]


def test_each_request_without_a_slot_specializes_a_pod_and_waits_for_it():
    outcome = run("main", {"burst": 7}, {"function.pods": 1, "function.serviceTime": "1ms"}, requestsPerPod=4)
    metrics = outcome.metrics
    assert (metrics["fallbacks_all_busy"], metrics["fallbacks"], metrics["specializations"]) == (3, 3, 3)
    assert metrics["cold_requests"] == 3
    assert metrics["cold_p50_ms"] == pytest.approx(102)


def test_requests_miss_until_the_new_pod_is_published():
    loads = bursts(("0s", 1), ("1s", 1), ("3s", 1))
    metrics = run("main", loads, {"fission.router.endpointSliceCache.publicationLag": "2s"}).metrics
    assert (metrics["index_misses"], metrics["specializations"]) == (2, 1)
    assert metrics["hit_ratio"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(("enforcement", "pods"), [(None, 1), ("strict", 3)])
def test_a_pod_holds_a_full_share_from_each_router_unless_enforcement_is_strict(enforcement, pods):
    settings = {"function.pods": 1, "proxy.replicas": 3, "proxy.spread": "even"} | SLOW
    load = {"clients": 3, "requests": 3}
    metrics = run("main", load, settings, **{"concurrency-enforcement": enforcement}).metrics
    assert metrics["pods_peak"] == pods
    assert metrics["fallbacks_strict"] == (3 if enforcement else 0)


def test_three_routers_each_keep_to_their_own_count_and_the_pods_settle():
    def read(simulation):
        routes = [replica.routes[0] for replica in simulation.proxy.ready.values()]
        pods = simulation.pods().ready.values()
        own = max(route.index.most_in_flight() for route in routes if route)
        return own, max(pod.present for pod in pods), len(pods)

    settings = {"proxy.replicas": 3, "function.pods": 5, "function.serviceTime": {"exponential": "20ms"}}
    subject = set_up("rfc-0002", {"clients": 30, "duration": "30s"}, settings, requestsPerPod=2)
    outcome, readings = watch(subject, read, every=0.01)
    own, held, pods = zip(*readings, strict=True)
    assert (max(own), max(held)) == (2, 6)
    assert 5 < pods[-1] <= 15
    assert set(pods[len(pods) // 2 :]) == {pods[-1]}
    assert outcome.metrics["hit_ratio"] > 0.99


def test_the_pending_cap_refuses_what_the_index_cannot_place():
    settings = {"function.pods": 1} | SLOW
    capped, uncapped = (run(release, {"burst": 31}, settings).metrics for release in ("main", "1.27"))
    assert (capped["executor_429s"], uncapped["executor_429s"]) == (10, 0)


def test_a_refused_dial_quarantines_the_pod_and_the_request_goes_elsewhere():
    settings = {
        "function.pods": 2,
        "cluster.endpointLag": "10s",
        "events": [{"at": "1s", "kill": "pods"}],
    }
    outcome = run("main", bursts(("2s", 1), ("3s", 1)), settings)
    first, second = (outcome.scopes["load"][name]["max_ms"] for name in ("b0", "b1"))
    assert 60 <= first <= 70
    assert second == pytest.approx(10)
    assert (outcome.metrics["quarantines"], errors(outcome)) == (1, {})
    assert "quarantine" in findings(outcome)


def overloaded(release, late, **settings):
    """One pod that ignores dials from the start until 2 s, and further requests at the `late` times."""
    settings |= {
        "function.pods": 1,
        "function.workers": 1,
        "function.backlog": 1,
        "function.serviceTime": "2s",
        "proxy.transport.disableKeepAlives": True,
        "fission.router.rpc.retries": 0,
    }
    loads = bursts(("0s", 1), ("10ms", 1), *((start, 1) for start in late))
    return run(release, loads, settings, requestsPerPod=50, concurrency=1).metrics


@pytest.mark.parametrize(
    ("release", "requests", "quarantines"), [("1.27", 1, 1), ("main", 1, 0), ("main", 2, 0), ("main", 3, 1)]
)
def test_a_dial_timeout_quarantines_at_once_or_on_the_third_request(release, requests, quarantines):
    assert overloaded(release, ["100ms"] * requests)["quarantines"] == quarantines


@pytest.mark.parametrize(("release", "fallbacks"), [("1.27", 1), ("rfc-0002", 2)])
def test_a_quarantine_ends_after_30_s_where_it_has_a_limit(release, fallbacks):
    metrics = overloaded(release, ["100ms", "20s", "40s"], **{"fission.router.svcAddressMaxRetries": 9})
    assert metrics["fallbacks_all_quarantined"] == fallbacks


def test_a_newly_published_pod_lifts_every_quarantine():
    settings = {
        "function.pods": 1,
        "function.workers": 1,
        "function.backlog": 1,
        "function.serviceTime": "2s",
        "fission.router.svcAddressMaxRetries": 9,
    }
    loads = bursts(("0s", 1), ("10ms", 1), ("100ms", 1), ("1s", 1), ("15s", 1))
    loads[2]["timeout"] = "500ms"  # or its next dial would quarantine the pod again
    outcome = run("1.27", loads, settings, requestsPerPod=50)
    assert (outcome.metrics["fallbacks_all_quarantined"], outcome.metrics["specializations"]) == (1, 1)
    assert outcome.pod_shares == pytest.approx([3 / 4, 1 / 4])


@pytest.mark.parametrize(
    ("clients", "deadline", "storms"), [(50, "50ms", False), (500, "50ms", True), (500, "5s", False)]
)
def test_a_router_short_of_cpu_quarantines_a_healthy_pod(clients, deadline, storms):
    settings = {
        "function.pods": 1,
        "proxy.cpu": {"cores": 1, "perRequest": "260us", "perDial": "170us"},
        "fission.router.roundTrip.timeout": deadline,
    }
    outcome = run("main", {"clients": clients, "duration": "3s"}, settings, requestsPerPod=100_000)
    assert (outcome.metrics["pods_final"] > 1) == ("dial-timeouts" in findings(outcome)) == storms
