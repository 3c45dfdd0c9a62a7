"""The warm pool, specialization and reaping."""

import pytest
from platforms.fission.fission_support import at_second, bursts, errors, run, set_up, worst_limit
from support import assert_conserved, findings

from sim.loader import from_mapping
from sim.simulation import Simulation, simulate


def rest(duration):
    return {"name": "rest", "rate": 0, "duration": duration}


@pytest.mark.parametrize(("poolsize", "waves"), [(2, 5), (3, 3), (4, 2), (6, 1), (12, 0)])
def test_a_burst_is_served_in_waves_of_the_pool_size(poolsize, waves):
    outcome = run("main", {"burst": 12}, poolsize=poolsize)
    assert outcome.metrics["cold_max_ms"] == pytest.approx(3000 * waves + 111, abs=10 * waves + 0.01)
    assert worst_limit(outcome) == ("warm-pool" if waves else "cold-start")


def test_an_environment_below_version_3_has_a_pool_of_3():
    outcome = run("main", rest("2s"), poolsize=10, environmentVersion=2)
    assert (outcome.timeline["pods_warm"][0], outcome.metrics["pool_pod_seconds"]) == (3, 6)


@pytest.mark.parametrize(
    ("environments", "is_shared"), [(("py", "py"), True), ((None, None), True), (("py", "go"), False)]
)
def test_functions_of_one_environment_share_its_pool(environments, is_shared):
    functions = [
        {"name": f"f{index}", "startTime": "3s", "fission": {"environment": name}}
        for index, name in enumerate(environments)
    ]
    outcome = simulate(from_mapping({"model": "fission-main", "function": functions, "load": {"burst": 6}}))
    assert (outcome.metrics["max_ms"] > 3000) == is_shared


def test_the_timeline_follows_pods_from_warm_to_serving():
    outcome = run("main", [*bursts(("0.5s", 2)), rest("6s")], specializationTime="2s")
    rows = [
        [at_second(outcome, f"pods_{state}", second) for state in ("warm", "specializing", "serving")]
        for second in (1, 3, 5)
    ]
    assert rows == [[1, 2, 0], [1, 0, 2], [3, 0, 2]]


def test_a_caller_that_leaves_cancels_its_specialization():
    waiting = run("main", [*bursts(("0s", 9), timeout="1s"), rest("20s")])
    assert (waiting.metrics["specializations"], waiting.timeline["pods_warm"][-1]) == (3, 3)
    begun = run("main", [*bursts(("0s", 1), timeout="1s"), rest("20s")], specializationTime="5s").metrics
    assert [begun[name] for name in ("cold_starts", "specializations", "pods_final")] == [1, 0, 0]


def test_a_miss_waits_no_longer_than_the_function_timeout():
    outcome = run("main", {"burst": 4}, {"function.startTime": "10m"})
    assert errors(outcome) == {"500 warm-pool-timeout": 1}
    assert outcome.metrics["max_ms"] == pytest.approx(60_000)


def test_a_specialization_gets_130_s_and_ensure_capacity_no_deadline_from_the_router():
    settings = {"function.pods": 1, "fission.router.rpc.retries": 0}
    outcome = run("main", {"burst": 2}, settings, specializationTime="10m", specializationTimeout=5)
    assert errors(outcome) == {"500 cold-start-timeout": 1}
    assert outcome.metrics["max_ms"] == pytest.approx(130_001)


def test_specialization_concurrency_takes_them_in_turns():
    outcome = run("main", {"burst": 6}, {"fission.executor.specializationConcurrency": 2}, poolsize=6)
    assert (outcome.metrics["max_ms"], worst_limit(outcome)) == (pytest.approx(311), "executor")


@pytest.mark.parametrize(("release", "calls"), [("1.27", 90), ("main", 30)])
def test_the_kubernetes_client_paces_a_burst_that_the_pool_could_serve(release, calls):
    outcome = run(
        release, {"burst": 30}, {"fission.executor.kubeClient": {"qps": 5, "burst": 10}}, poolsize=30
    )
    assert outcome.metrics["max_ms"] == pytest.approx((calls - 10) / 5 * 1000, abs=120)
    assert worst_limit(outcome) == "kube-client"


@pytest.mark.parametrize(("qps", "is_reported"), [(20, True), (1000, False)])
def test_a_large_pool_refills_no_faster_than_pods_are_created(qps, is_reported):
    outcome = run("main", {"burst": 400}, {"cluster.createQps": qps}, poolsize=200)
    assert ("pod-creation-rate" in findings(outcome)) == is_reported
    assert outcome.metrics["max_ms"] == pytest.approx(3200 + 1000 * (2 * 200 - 30) / qps, rel=0.1)


def test_a_full_cluster_stops_the_refill():
    outcome = run("main", {"burst": 8}, {"cluster.maxPods": 5, "function.serviceTime": "1s"})
    assert (outcome.metrics["pods_peak"], errors(outcome)) == (5, {"500 cluster-pods-timeout": 3})
    assert worst_limit(outcome) == "cluster-pods"
    assert "cluster-pods" in findings(outcome)


@pytest.mark.parametrize(("mode", "grace"), [("on", 60), ("off", 0)])
def test_a_reaped_pod_holds_its_node_through_its_drain_and_its_grace_period(mode, grace):
    settings = {"cluster.maxPods": 1, "fission.router.endpointSliceCache.mode": mode}
    warm = run("main", [*bursts(("0s", 1)), rest("300s")], settings, poolsize=1, idletimeout=10).timeline
    assert warm["pods_warm"].index(1) == pytest.approx(15 + grace + 90 + 3, abs=1)


def test_eighty_functions_called_once_succeed_are_reaped_and_start_cold_again():
    once = {"rate": 1, "arrivals": "even", "requests": 80}
    loads = [{"name": "first", **once}, {"name": "again", "start": "300s", **once}]
    outcome = run("rfc-0002", loads, {"function.count": 80})
    assert [at_second(outcome, "pods", second) for second in (100, 290)] == [80, 0]
    for load in outcome.scopes["load"].values():
        assert (load["requests"], load["failures"], load["cold_requests"]) == (80, 0, 80)


def test_taps_keep_the_pods_that_the_index_uses_and_only_those():
    outcome = run("main", {"rate": 1, "arrivals": "even", "duration": "400s"}, {"function.pods": 4})
    assert [at_second(outcome, "pods", second) for second in (119, 121, 399)] == [4, 1, 1]
    assert outcome.metrics["specializations"] == 0


def test_retained_pods_are_left_but_not_created():
    assert run("main", rest("200s"), {"function.pods": 5}, retainPods=2).metrics["pods_final"] == 2
    assert run("main", rest("200s"), retainPods=2).metrics["pods_final"] == 0


def test_a_retained_pod_goes_once_a_newer_one_stands_in_for_it():
    outcome = run("main", [*bursts(("200s", 2)), rest("400s")], {"function.pods": 1}, retainPods=1)
    assert [at_second(outcome, "pods", second) for second in (199, 202, 399)] == [1, 2, 1]


def test_once_only_specializes_for_every_request_past_any_cap():
    metrics = run("main", {"clients": 1, "requests": 7}, onceOnly=True, concurrency=2).metrics
    assert [metrics[name] for name in ("specializations", "fallbacks_strict", "failures")] == [7, 7, 0]


def test_provisioned_pods_come_four_a_pass_follow_their_window_and_escape_the_reaper():
    wanted = {"target": 6, "windows": [{"start": "300s", "duration": "100s", "target": 8}]}
    settings = {"fission.executor.provisionedConcurrency.enabled": True}
    outcome = run("main", rest("600s"), settings, provisionedConcurrency=wanted)
    assert [at_second(outcome, "pods", second) for second in (20, 50, 290, 390, 590)] == [4, 6, 6, 8, 6]


def test_in_v1_10_a_function_gets_one_pod_for_any_number_of_requests():
    outcome = run("1.10", [*bursts(("0s", 200), ("200s", 1)), rest("210s")])
    assert [outcome.metrics[name] for name in ("pods_peak", "specializations", "failures")] == [1, 2, 0]
    assert outcome.metrics["max_ms"] == pytest.approx(111)


def test_scale_events_specialize_and_drain_pods():
    events = [{"at": "1s", "scale": "pods", "to": 5}, {"at": "10s", "scale": "pods", "to": 2}]
    outcome = run("main", rest("20s"), {"events": events})
    assert [at_second(outcome, "pods_serving", second) for second in (2, 9, 11)] == [3, 5, 2]


@pytest.mark.parametrize("action", ["restart", "stop", "kill"])
def test_a_lost_pod_is_replaced_on_demand_and_no_later_request_fails(action):
    settings = {"function.pods": 1, "events": [{"at": "2.05s", action: "pods"}]}
    metrics = run("main", {"rate": 2, "arrivals": "even", "duration": "10s"}, settings).metrics
    assert [metrics[name] for name in ("failures", "specializations", "pods_final")] == [0, 1, 1]


@pytest.mark.parametrize(("method", "held"), [("GET", 0), ("POST", 2)])
def test_abandoned_posts_wait_for_a_new_pod_for_as_long_as_the_cluster_is_full(method, held):
    """EnsureCapacity has no deadline, and the executor looks at its own only when it draws a pod."""
    load = {"burst": 4, "timeout": "1s", "method": method}
    settings = {"cluster.maxPods": 2, "function.pods": 1}
    subject = set_up("main", load, settings, poolsize=1, retainPods=2)
    simulation = Simulation(subject)
    assert errors(simulation.run()) == {"timeout client": 2}
    simulation.env.run(3600)
    assert sum(replica.present for replica in simulation._platform.proxies.census.live) == held
    assert_conserved(subject)
