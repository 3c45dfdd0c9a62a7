"""CPU limits, memory, ports, and what each kind of event does."""

import pytest
from support import findings, run_once

STEADY = {"rate": 200, "arrivals": "even", "duration": "30s", "timeout": "5s"}
PODS = {"pods": 3, "serviceTime": "50ms", "startTime": "2s"}


def test_a_quota_is_shared_by_the_threads_and_freezes_them_all():
    # Four threads spend 50 ms of quota in 12.5 ms, so 1 s of work on each takes about 80 periods.
    outcome = run_once(proxy={"cpu": {"cores": 4, "limit": "500m", "perRequest": "1s"}}, load={"burst": 4})
    assert outcome.metrics["max_ms"] == pytest.approx(8000, abs=200)
    assert outcome.metrics["proxy_throttled_ratio"] == pytest.approx(0.875, abs=0.02)


def test_work_within_the_quota_runs_at_full_speed():
    outcome = run_once(proxy={"cpu": {"limit": "100m", "perRequest": "2ms"}}, load={**STEADY, "rate": 40})
    assert outcome.metrics["max_ms"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("limit", "function"),
    [
        ("pod-cpu-limit", {"cpu": {"limit": "200m", "perRequest": "1ms"}}),
        ("sidecar-cpu-limit", {"sidecar": {"cpu": {"limit": "200m", "perRequest": "1ms"}}}),
    ],
)
def test_function_and_sidecar_have_quotas_of_their_own(limit, function):
    outcome = run_once(function=function, load={"clients": 10, "duration": "21s", "warmup": "1s"})
    assert outcome.metrics["goodput"] == pytest.approx(200, rel=0.01)
    assert next(iter(outcome.pressure)) == limit


def test_memory_is_the_sum_of_its_parts():
    memory = {"base": "10Mi", "perFunction": "1Mi", "perRequest": "2Mi", "perConnection": "3Mi"}
    outcome = run_once(
        proxy={"memory": memory},
        function={"count": 5, "serviceTime": "1s"},
        load={"burst": 20, "duration": "5s"},
    )
    assert outcome.metrics["proxy_memory_mib"] == 10 + 5 + 20 * 2 + 20 * 3


def test_out_of_memory_loses_what_was_held_and_restarts_ever_later():
    outcome = run_once(
        timeline=True,
        proxy={"memory": {"limit": "100Mi", "perRequest": "1Mi"}, "startTime": "1s"},
        function={"serviceTime": "1000s"},
        load={"rate": 50, "arrivals": "even", "duration": "60s", "gracefulStop": "0s"},
    )
    kills = findings(outcome)["proxy-memory"]
    # A life is 1 s of start, 0.5 s until it is listed and 2 s of filling; back-offs are 0, 10 and 20 s.
    assert (kills.count, kills.first_s, kills.last_s) == pytest.approx((4, 2, 42.5), abs=0.1)
    assert outcome.errors["connection reset-oom"].count == 4 * 101
    assert next(iter(outcome.pressure)) == "proxy-memory"


@pytest.mark.parametrize(("released", "held"), [(True, 100), (False, 3000)])
def test_a_request_whose_client_left_is_released_or_kept(released, held):
    outcome = run_once(
        proxy={"memory": {"perRequest": "1Mi"}, "releaseOnDisconnect": released},
        function={"serviceTime": "1000s", "workers": 1},
        load={**STEADY, "rate": 100, "timeout": "1s"},
    )
    assert outcome.metrics["proxy_memory_mib"] == pytest.approx(held, abs=1)


@pytest.mark.parametrize(
    ("transport", "ports", "first_error_s"),
    [
        ({"maxIdleConnsPerHost": -1}, {}, 14.1),
        ({"maxIdleConnsPerHost": -1}, {"reuse": True}, None),
        ({"disableKeepAlives": True}, {}, None),
        ({"disableKeepAlives": True}, {"proxyClosesFirst": 1}, 14.1),
    ],
)
def test_ports_run_out_only_when_the_proxy_closes_first(transport, ports, first_error_s):
    outcome = run_once(
        proxy={"transport": transport, "ports": ports, "cpu": {"cores": 4}},
        function={"serviceTime": "20ms"},
        load={**STEADY, "rate": 2000, "duration": "20s"},
    )
    error = outcome.errors.get("502 ports-exhausted")
    assert (error and error.first_s) == pytest.approx(first_error_s, abs=0.1)


def test_heavy_churn_is_pointed_out_when_ports_are_not_modelled():
    outcome = run_once(proxy={"transport": {"maxIdleConnsPerHost": -1}}, load={**STEADY, "rate": 600})
    assert "port-risk" in findings(outcome)


@pytest.mark.parametrize("target", ["proxy", "pods"])
@pytest.mark.parametrize(
    ("termination", "loses"),
    [({"preStop": "1s"}, False), ({"preStop": "0s"}, True), ({"preStop": "500ms", "drain": "1ms"}, True)],
)
def test_a_rolling_restart_loses_nothing_if_pre_stop_covers_the_lag_and_the_drain_the_work(
    target, termination, loses
):
    outcome = run_once(
        timeline=True,
        proxy={"replicas": 3, "termination": termination},
        function={**PODS, "termination": termination},
        load=STEADY,
        events=[{"at": "5s", "restart": target}],
    )
    assert bool(outcome.errors) is loses
    assert min(outcome.timeline["proxy_replicas"] + outcome.timeline["ready_pods"]) == 3
    assert len(outcome.replica_shares if target == "proxy" else outcome.pod_shares) == 6


@pytest.mark.parametrize("lag", [0.5, 2])
def test_a_killed_replica_loses_what_it_held_and_its_share_during_the_lag(lag):
    outcome = run_once(
        cluster={"endpointLag": f"{lag}s"},
        proxy={"replicas": 2, "spread": "even"},
        function=PODS,
        load=STEADY,
        events=[{"at": "10s", "kill": "proxy"}],
    )
    refused = outcome.errors["connection refused"]
    assert outcome.errors["connection reset"].count == pytest.approx(5, abs=1)
    assert refused.count == pytest.approx(100 * lag, abs=1)
    assert (refused.first_s, refused.last_s) == pytest.approx((10, 10 + lag), abs=0.02)


def test_retries_hide_a_killed_replica():
    load = {**STEADY, "retries": {"attempts": 3, "backoff": "300ms"}}
    outcome = run_once(
        proxy={"replicas": 2}, function=PODS, load=load, events=[{"at": "10s", "kill": "proxy"}]
    )
    assert outcome.metrics["failures"] == 0 < outcome.metrics["retries"]


@pytest.mark.parametrize(
    ("causes", "retries", "max_ms"), [(["503"], 3, 100 + 200 + 250), (["timeout"], 0, 0)]
)
def test_only_the_listed_causes_are_retried_with_growing_waits(causes, retries, max_ms):
    policy = {"attempts": 4, "causes": causes, "backoff": "100ms", "maxBackoff": "250ms"}
    metrics = run_once(function={"pods": 0}, load={"burst": 1, "retries": policy}).metrics
    assert (metrics["retries"], metrics["max_ms"]) == pytest.approx((retries, max_ms))


def test_behind_a_service_a_get_survives_its_pods_death_and_a_post_does_not():
    def errors(method):
        return run_once(
            cluster={"endpointLag": "0s"},
            network={"podRtt": "1ms"},
            proxy={"balancing": "service", "transport": {"maxIdleConnsPerHost": 100}},
            function=PODS,
            load={**STEADY, "method": method},
            events=[{"at": "10s", "kill": "pods"}],
        ).errors

    assert not errors("GET")
    assert "502 pod-reset" in errors("POST")


def test_a_vanished_pod_costs_timeouts_not_resets():
    outcome = run_once(function=PODS, load=STEADY, events=[{"at": "10s", "kill": "pods", "silent": True}])
    assert list(outcome.errors) == ["timeout client"]
    assert next(iter(outcome.pressure)) == "pod-down"


@pytest.mark.parametrize("target", ["proxy", "pods"])
def test_a_stall_holds_work_for_its_length(target):
    outcome = run_once(
        timeline=True, function=PODS, load=STEADY, events=[{"at": "10s", "stall": target, "duration": "2s"}]
    )
    assert outcome.metrics["max_ms"] == pytest.approx(2050, abs=5)
    assert outcome.timeline["goodput"][9:14] == pytest.approx([200, 0, 0, 600, 200], abs=1)


def test_a_slowdown_ends():
    event = {"at": "10s", "slow": "pods", "factor": 3, "duration": "5s"}
    timeline = run_once(timeline=True, function=PODS, load=STEADY, events=[event]).timeline
    assert [timeline["p50_ms"][second] for second in (8, 12, 20)] == pytest.approx([50, 150, 50])


def test_scaling_waits_for_start_time_and_for_room_on_the_nodes():
    outcome = run_once(
        timeline=True,
        cluster={"maxPods": 5},
        function=PODS,
        load=STEADY,
        events=[{"at": "4500ms", "scale": "pods", "to": 8}, {"at": "9500ms", "scale": "pods", "to": 1}],
    )
    assert outcome.timeline["ready_pods"][4:10] == [3, 3, 5, 5, 5, 1]
    assert (outcome.metrics["cold_starts"], findings(outcome)["cluster-pods"].first_s) == (2, 4.5)
