"""The executor's cache, its queue and cap, the untap leak, and what happens when it goes."""

import pytest
from platforms.fission.fission_support import bursts, errors, run, worst_limit
from support import findings

NO_INDEX = {"fission.router.endpointSliceCache.mode": "off"}
SLOW = {"function.serviceTime": "30s"}


def test_simultaneous_cold_requests_each_start_a_pod_whatever_requests_per_pod_is():
    assert run("main", {"burst": 8}, requestsPerPod=100, poolsize=8).metrics["specializations"] == 8


@pytest.mark.parametrize(("release", "status"), [("1.25", 500), ("1.26", 500), ("1.27", 429), ("main", 429)])
def test_a_refusal_reaches_the_client_after_15_s_of_retries(release, status):
    outcome = run(release, {"burst": 2}, SLOW, concurrency=1)
    assert errors(outcome) == {f"{status} concurrency-cap": 1}
    assert outcome.errors[f"{status} concurrency-cap"].first_s == pytest.approx(15.005)
    assert (outcome.metrics["executor_429s"], worst_limit(outcome)) == (1, "concurrency-cap")


def test_a_retry_succeeds_if_a_slot_has_come_free():
    metrics = run("main", {"burst": 2}, {"function.serviceTime": "2s"}, concurrency=1).metrics
    assert (metrics["failures"], metrics["max_ms"]) == (0, pytest.approx(3003 + 2000))


def test_a_new_pod_takes_one_more_than_requests_per_pod_from_the_queue():
    outcome = run("main", {"burst": 6}, SLOW, requestsPerPod=3, concurrency=2)
    assert outcome.pod_shares == pytest.approx([4 / 6, 2 / 6])


def test_an_untap_does_not_drain_the_queue():
    loads = bursts(("0s", 3), ("1s", 1))
    settings = NO_INDEX | {
        "function.pods": 1,
        "function.serviceTime": "2s",
        "function.fission.specializationTime": "9s",
    }
    late = run("main", loads, settings, requestsPerPod=2, concurrency=2).scopes["load"]["b1"]
    assert late["max_ms"] == pytest.approx(8001 + 2000)


def test_the_executor_picks_any_pod_with_room():
    outcome = run("main", {"clients": 1, "requests": 3000}, NO_INDEX | {"function.pods": 3})
    assert outcome.pod_shares == pytest.approx([1 / 3] * 3, abs=0.03)


def test_the_cache_serves_look_ups_and_untaps_one_at_a_time():
    settings = NO_INDEX | {"function.pods": 1, "fission.executor.cacheTime": "1ms"}
    outcome = run("main", {"clients": 50, "duration": "6s", "warmup": "1s"}, settings, requestsPerPod=500)
    assert (outcome.metrics["goodput"], worst_limit(outcome)) == (pytest.approx(500, rel=0.02), "executor")


@pytest.mark.parametrize(("time", "pods"), [("1ms", 1), ({"exponential": "1ms"}, 2)])
def test_a_client_that_overtakes_its_own_untap_causes_an_extra_pod(time, pods):
    settings = NO_INDEX | {"function.pods": 1, "fission.router.rpc.time": time}
    assert run("main", {"clients": 1, "duration": "2s"}, settings).metrics["pods_peak"] == pods


def test_with_the_leak_the_first_pod_is_freed_and_each_later_one_serves_requests_per_pod():
    outcome = run("1.25", {"clients": 1, "requests": 11}, requestsPerPod=5)
    assert [round(11 * share) for share in outcome.pod_shares] == [1, 5, 5]
    assert "untap-leak" in findings(outcome)


def test_a_pod_with_a_leaked_slot_is_never_reaped():
    loads = [{"name": "work", "clients": 1, "requests": 2}, {"name": "rest", "rate": 0, "duration": "10m"}]
    assert run("1.25", loads, requestsPerPod=5).metrics["pods_final"] == 1
    assert run("1.25", loads, {"fission.router.untapLeak": False}).metrics["pods_final"] == 0


def test_a_router_restart_stops_the_leak():
    settings = {"function.pods": 1, "events": [{"at": "10s", "restart": "proxy"}]}
    load = {"rate": 20, "arrivals": "even", "duration": "60s"}
    pods = run("1.25", load, settings, requestsPerPod=50).timeline["pods"]
    assert pods[0] < pods[15] == pods[-1]


def test_concurrency_caps_the_pods_with_the_leak_on_too():
    load = {"clients": 30, "duration": "30s"}
    assert run("1.27", load, requestsPerPod=2, concurrency=5).metrics["pods_peak"] == 5


def test_the_cpu_gate_passes_over_a_pod_near_its_limit():
    def pods(gate):
        cpu = {"perRequest": "9ms", "limit": "1"}
        settings = NO_INDEX | {"function.pods": 1, "function.cpu": cpu, "fission.executor.cpuGate": gate}
        load = {"rate": 100, "arrivals": "even", "duration": "40s"}
        return run("main", load, settings, requestsPerPod=100).metrics["pods_peak"]

    assert pods(False) == 1 < pods(True)


STEADY = {"rate": 50, "arrivals": "even", "duration": "40s"}


ADOPTS = {"fission.executor.adoptExistingResources": True}


def disturbed(event, **settings):
    settings |= ADOPTS | {"function.pods": 1, "events": [{"at": "5s", **event}]}
    return run("main", STEADY, settings, requestsPerPod=1000)


@pytest.mark.parametrize("event", [{"kill": "executor"}, {"stall": "executor", "duration": "20s"}])
def test_index_hits_do_not_notice_the_executor(event):
    assert disturbed(event).metrics["max_ms"] == pytest.approx(10)


@pytest.mark.parametrize("action", ["kill", "stop"])
def test_without_the_index_retries_bridge_the_executors_absence(action):
    """The successor is back for the third retry, but its cache is empty, so the waiters each start a pod."""
    metrics = disturbed({action: "executor"}, **NO_INDEX).metrics
    assert metrics["failures"] == 0
    assert metrics["max_ms"] > 7000
    assert metrics["pods_peak"] > 10


def test_adopted_pods_serve_the_index_but_not_the_executors_look_ups():
    indexed, asked = (disturbed({"restart": "executor"}, **more).metrics for more in ({}, NO_INDEX))
    assert (indexed["failures"], indexed["specializations"]) == (0, 0)
    assert asked["failures"] == 0 < asked["specializations"]


def test_adopted_pods_do_not_count_towards_concurrency():
    settings = {
        "function.pods": 3,
        "function.serviceTime": "2s",
        "events": [{"at": "1s", "restart": "executor"}],
    }
    assert run("main", bursts(("6s", 9)), settings, concurrency=3).metrics["pods_final"] == 6


def test_a_dead_pod_counts_towards_concurrency_under_the_index():
    settings = {"function.pods": 3, "function.serviceTime": "50ms", "events": [{"at": "1s", "kill": "pods"}]}
    assert run("main", {"clients": 3, "duration": "10s"}, settings, concurrency=3).metrics["pods_final"] == 2


def test_a_look_up_that_draws_a_dead_pod_replaces_it_though_others_have_room():
    settings = NO_INDEX | {"function.pods": 4, "events": [{"at": "1s", "kill": "pods"}]}
    metrics = run("main", {"rate": 20, "duration": "10s"}, settings, requestsPerPod=50).metrics
    assert (metrics["pods_final"], metrics["specializations"]) == (4, 1)


def test_a_look_up_can_overtake_its_clients_last_untap():
    settings = NO_INDEX | {"function.pods": 1, "fission.router.rpc": {"cpu": "0s"}}
    assert run("main", {"clients": 1, "duration": "5s"}, settings).metrics["pods_final"] > 1


def test_the_executors_cpu_limits_the_rpc_path():
    settings = NO_INDEX | {"function.pods": 1, "fission.executor.cpu": {"cores": 1, "perRequest": "2ms"}}
    outcome = run("main", {"clients": 50, "duration": "5s"}, settings, requestsPerPod=1000)
    assert (outcome.metrics["goodput"], worst_limit(outcome)) == (pytest.approx(500, rel=0.02), "executor")


@pytest.mark.parametrize("release", ["1.10", "main"])
@pytest.mark.parametrize("executor", ["poolmgr", "newdeploy"])
def test_an_executor_that_does_not_adopt_starts_every_function_cold(release, executor):
    def call_after_restart(settings):
        settings = settings | {"function.pods": 1, "events": [{"at": "1s", "restart": "executor"}]}
        return run(release, bursts(("6s", 1)), settings, executor=executor)

    # The successor takes over at 5 s, and the pods that it orders take 3 s.
    renewed, adopted = (
        call_after_restart({"fission.executor.adoptExistingResources": False}),
        call_after_restart(ADOPTS),
    )
    assert 2000 < renewed.metrics["max_ms"] < 3500
    assert renewed.metrics["failures"] == 0
    assert adopted.metrics["max_ms"] < 12
    assert "pods-not-adopted" in findings(renewed).keys() - findings(adopted)


@pytest.mark.parametrize("load", [{"clients": 5}, {"rate": 100}])
@pytest.mark.parametrize("concurrency", [4, 500])
def test_waits_and_refusals_that_the_leak_causes_are_blamed_on_it(load, concurrency):
    load = load | {"duration": "60s", "timeout": "20s"}
    outcome = run("1.25", load, {"function.pods": 2}, requestsPerPod=10, concurrency=concurrency)
    assert worst_limit(outcome) == "untap-leak"


def test_a_burst_that_the_leaked_slots_could_not_have_served_is_blamed_on_the_pool():
    outcome = run("1.25", bursts(("0s", 1), ("5s", 30)), {"function.pods": 1})
    assert "untap-leak" in findings(outcome)
    assert worst_limit(outcome) == "warm-pool"


def test_an_executor_that_stays_away_fails_every_look_up():
    outcome = disturbed({"kill": "executor", "replace": False}, **NO_INDEX)
    assert errors(outcome) == {"500 executor-down": pytest.approx(35 * 50, abs=1)}
    assert worst_limit(outcome) == "executor"


def test_a_stalled_executor_holds_look_ups_until_it_thaws_or_is_killed():
    stall = {"stall": "executor", "duration": "10s"}
    assert disturbed(stall, **NO_INDEX).metrics["max_ms"] == pytest.approx(10_010, abs=20)
    events = [{"at": "0s", "stall": "executor", "duration": "50s"}, {"at": "2s", "kill": "executor"}]
    outcome = run("main", bursts(("1s", 1)), {"events": events})
    assert outcome.metrics["max_ms"] == pytest.approx(1000 + 7000 + 110, abs=10)


def test_a_specialization_dies_with_the_executor_and_is_asked_for_again():
    settings = {"function.fission.specializationTime": "2s", "events": [{"at": "1s", "kill": "executor"}]}
    metrics = run("main", {"burst": 1}, settings).metrics
    assert [metrics[name] for name in ("failures", "cold_starts", "specializations")] == [0, 2, 1]
    assert metrics["pods_final"] == 1


def test_slots_of_a_killed_router_stay_taken():
    def pods(*events):
        settings = NO_INDEX | {"function.pods": 1, "function.serviceTime": "2s"}
        return run("main", bursts(("0s", 1), ("30s", 1)), settings | {"events": events}).metrics["pods_peak"]

    assert (pods({"at": "1s", "kill": "proxy"}), pods()) == (2, 1)
