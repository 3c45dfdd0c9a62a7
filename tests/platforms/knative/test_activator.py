"""Admission, balancing, timeouts and faults on the request path."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.platforms.knative.path.vacancies import Vacancies

TRICKLE = {"rate": 2, "arrivals": "even", "duration": "30s"}
FREE = {"cpu": {"perRequest": "0s", "perDial": "0s"}}


@settings(max_examples=100)
@given(st.integers(1, 40), st.lists(st.tuples(st.booleans(), st.integers(0, 39)), max_size=60))
def test_vacancies_find_what_a_scan_would(size, changes):
    vacancies, free = Vacancies(size), set()
    for adds, place in changes:
        (vacancies.add if adds else vacancies.remove)(place % size)
        (free.add if adds else free.discard)(place % size)
        for start in range(size + 1) if free else ():
            assert vacancies.next_from(start) == min(free, key=lambda other: (other < start, other))


def test_one_activator_is_an_mmc_queue(run, fixed):
    servers, load, service = 6, 4.5, 0.02
    queued = load**servers / math.factorial(servers) / (1 - load / servers)
    erlang_c = queued / (queued + sum(load**k / math.factorial(k) for k in range(servers)))
    function = {"serviceTime": {"exponential": "20ms"}, "sidecar": {"cpu": {"perRequest": "0s"}}}
    outcome = run(fixed(3, 2), {"rate": load / service, "duration": "15m"}, function, proxy=FREE)
    wait_ms = 1000 * erlang_c * service / (servers - load)
    assert outcome.stages_ms["pod-concurrency"] == pytest.approx(wait_ms, rel=0.08)


@pytest.mark.parametrize(("concurrency", "shares"), [(3, [1, 0, 0]), (4, [1 / 3] * 3)])
def test_first_free_up_to_three_and_round_robin_above(run, fixed, concurrency, shares):
    assert run(fixed(3, concurrency), TRICKLE).pod_shares == pytest.approx(shares, abs=0.02)


def test_with_no_limit_the_less_busy_of_two_avoids_a_slow_pod(run, fixed):
    slow = [{"at": "0s", "slow": "pods", "count": 1, "factor": 20}]
    outcome = run(fixed(4, 0), {"rate": 200, "duration": "20s"}, events=slow)
    assert outcome.pod_shares[0] < 0.05


def test_more_activators_than_pods_queue_in_queue_proxy(run, fixed):
    outcome = run(fixed(1, 3), {"clients": 6, "duration": "5s"}, proxy={"replicas": 2, "spread": "even"})
    assert (outcome.timeline["activator_queue"][2], outcome.timeline["queued"][2]) == (0, 3)


@pytest.mark.parametrize(
    ("keys", "used"),
    [
        ({}, 2),
        ({"containerConcurrency": 70}, 3),
        ({"target-burst-capacity": 211}, 3),
        ({"activator-capacity": 8}, 5),
    ],
)
def test_only_a_subset_of_activators_is_in_the_path(run, fixed, keys, used):
    revision = fixed(4, 10) | keys
    outcome = run(revision, {"rate": 50, "duration": "5s"}, proxy={"replicas": 6})
    assert sum(share > 0 for share in outcome.replica_shares) == used
    assert "spare-activators" in [finding.name for finding in outcome.findings]


def test_revisions_spread_over_all_activators(run):
    outcome = run(
        {"target-burst-capacity": -1}, {"rate": 300, "duration": "5s"}, {"count": 300}, proxy={"replicas": 6}
    )
    assert outcome.replica_shares == pytest.approx([1 / 6] * 6, abs=0.05)


def test_behind_the_cluster_ip_capacity_rounds_down_and_connections_pick_the_pod(run, fixed):
    sections = {"knative": {"routing": "cluster-ip"}, "proxy": {"replicas": 2, "spread": "even"}}
    outcome = run(fixed(5, 1), {"clients": 20, "duration": "5s"}, **sections)
    assert outcome.timeline["activator_queue"][2] == 16
    assert sum(share > 0 for share in outcome.pod_shares) <= 4


def test_queue_proxy_answers_503_past_eleven_times_its_limit(run, fixed):
    outcome = run(fixed(1, 3, **{"target-burst-capacity": 0}), {"burst": 50})
    assert {name: error.count for name, error in outcome.errors.items()} == {"503 queue-proxy": 50 - 33}
    assert outcome.metrics["proxy_cpu_cores"] == 0


def test_queue_proxys_cpu_can_be_the_limit(run, fixed):
    sidecar = {"cpu": {"perRequest": "1ms", "limit": "100m"}}
    outcome = run(fixed(1, 0), {"clients": 50, "duration": "6s", "warmup": "1s"}, {"sidecar": sidecar})
    assert outcome.metrics["goodput"] == pytest.approx(100, rel=0.03)
    assert next(iter(outcome.pressure)) == "sidecar-cpu-limit"


@pytest.mark.parametrize("capacity", [-1, 0])
@pytest.mark.parametrize("key", ["timeoutSeconds", "responseStartTimeoutSeconds"])
def test_the_timeout_includes_queueing_in_either_mode(run, fixed, key, capacity):
    revision = fixed(1, 1, **{key: 2, "target-burst-capacity": capacity})
    outcome = run(revision, {"burst": 10}, {"serviceTime": "450ms"})
    assert outcome.errors["504 timeout"].count == 6
    assert outcome.metrics["max_ms"] == pytest.approx(2000, abs=5)


def test_the_activators_queue_has_no_bound(run, fixed):
    unbounded = {"ingress": {"kind": "istio"}, "proxy": {"memory": {"limit": None}}}
    outcome = run(fixed(1, 1), {"burst": 12_000}, {"serviceTime": "10ms"}, **unbounded)
    assert outcome.metrics["failures"] == 0
    assert max(outcome.timeline["activator_queue"]) > 11_000


@pytest.mark.parametrize(
    ("load", "held"),
    [({}, 10), ({"method": "POST"}, 190), ({"method": "POST", "protocol": "h2c"}, 10)],
    ids=["GET", "POST", "POST over HTTP/2"],
)
def test_a_post_whose_client_has_left_waits_on_until_its_body_is_read(run, load, held):
    load |= {"rate": 10, "arrivals": "even", "timeout": "1s", "duration": "30s"}
    outcome = run({}, load, {"pods": 0, "startTime": "20s"})
    assert outcome.timeline["activator_queue"][18] == pytest.approx(held, abs=1)
    assert outcome.timeline["activator_queue"][22] == 0


def test_a_refused_dial_fails_at_once_and_an_ignored_one_after_21_seconds(run, fixed):
    def one_request_after(kill):
        return run(fixed(1, 1), {"burst": 1, "start": "1.1s"}, events=[{"at": "1s", "kill": "pods", **kill}])

    refused, ignored = one_request_after({}), one_request_after({"silent": True})
    assert (list(refused.errors), list(ignored.errors)) == (["502 dial-refused"], ["502 dial-timeout"])
    assert refused.metrics["max_ms"] < 5
    assert ignored.metrics["max_ms"] == pytest.approx(21_000, rel=0.04)


@pytest.mark.parametrize("capacity", [-1, 0])
@pytest.mark.parametrize("target", ["proxy", "pods"])
def test_a_rolling_restart_loses_nothing(run, fixed, target, capacity):
    revision, events = fixed(4, 5, **{"target-burst-capacity": capacity}), [{"at": "5s", "restart": target}]
    outcome = run(revision, {"rate": 100, "duration": "80s"}, proxy={"replicas": 2}, events=events)
    assert outcome.metrics["failures"] == 0
    assert len(outcome.pod_shares if target == "pods" else outcome.replica_shares) == (
        8 if target == "pods" else 4
    )


def test_the_surviving_activator_takes_over_all_pods(run, fixed):
    load, events = (
        {"clients": 20, "duration": "20s", "warmup": "10s"},
        [{"at": "2s", "kill": "proxy", "replace": False}],
    )
    outcome = run(fixed(4, 1), load, proxy={"replicas": 2}, events=events)
    assert outcome.metrics["goodput"] == pytest.approx(40, rel=0.02)


def test_with_no_activator_left_the_ingress_goes_straight_to_pods(run, fixed):
    events = [{"at": "5.1s", "kill": "proxy"}]
    outcome = run(fixed(2, 0), {"rate": 50, "duration": "15s"}, proxy={"startTime": "5s"}, events=events)
    assert outcome.timeline["proxy_mode"][:13] == [1] * 6 + [0] * 5 + [1] * 2
    assert max(error.last_s for error in outcome.errors.values()) < 6.2


def test_a_full_cluster_is_named(run):
    outcome = run({"containerConcurrency": 1}, {"clients": 20, "duration": "30s"}, cluster={"maxPods": 2})
    assert next(iter(outcome.pressure)) == "cluster-pods"


@pytest.mark.parametrize(("cached", "probes"), [(False, 1), (True, 0)])
def test_in_2019_each_request_pays_for_a_probe_unless_it_is_cached(run, fixed, cached, probes):
    outcome = run(
        fixed(3, 0),
        TRICKLE | {"warmup": "1s"},
        {"sidecar": {"cpu": {"perRequest": "0s"}}},
        model="knative-2019",
        knative={"probe-cache": cached, "probe-time": "3ms", "probe-cpu": "1ms"},
        network={"clientRtt": "0s", "podRtt": "5ms"},
        proxy={"cpu": {"perRequest": "0s", "perDial": "2ms", "idle": 0}, "transport": {"dialTime": None}},
    )
    assert outcome.metrics["dials_per_request"] == probes
    assert outcome.metrics["mean_ms"] == pytest.approx(105 + probes * (2 + 5 + 5 + 3 + 1))
    assert sorted(outcome.pod_shares) == [0, 0, 1]


def test_in_2019_the_breaker_holds_11000_for_two_minutes(run, fixed):
    outcome = run(fixed(1, 1), {"burst": 11_050}, {"serviceTime": "50s"}, model="knative-2019")
    errors = {name: error.count for name, error in outcome.errors.items()}
    assert errors == {"503 activator-queue": 50, "503 activator-timeout": 11_000 - 3}


def test_in_2019_a_probe_that_never_succeeds_ends_in_500(run, fixed):
    events = [{"at": "1s", "kill": "pods", "replace": False}]
    outcome = run(fixed(1, 0), {"burst": 1, "start": "1.1s"}, model="knative-2019", events=events)
    assert list(outcome.errors) == ["500 probe-failed"]
    assert outcome.metrics["max_ms"] == pytest.approx(120_000, rel=0.001)
