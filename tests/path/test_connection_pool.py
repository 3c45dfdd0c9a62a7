"""Each rule of Go's pool on its own, with requests placed by hand."""

import pytest
from support import run_once


def pool_run(calls, transport, *, until=None, cpu=None):
    """`calls` are (milliseconds, function, how many); a function's name is its service time in ms."""
    loads = [
        {"name": f"at-{time}", "start": f"{time}ms", "function": function, "burst": count}
        for time, function, count in calls
    ]
    if until:
        loads.append({"name": "rest", "rate": 0, "duration": until})
    return run_once(
        timeline=True,
        proxy={"transport": {"dialTime": "10ms", "maxIdleConns": 0, **transport}, "cpu": cpu or {}},
        function=[
            {"name": name, "serviceTime": f"{name}ms"} for name in dict.fromkeys(call[1] for call in calls)
        ],
        load=loads,
    )


def dials(outcome):
    return round(outcome.metrics["dials_per_request"] * outcome.metrics["requests"])


def latency(outcome, time):
    return round(outcome.scopes["load"][f"at-{time}"]["max_ms"], 6)


def test_lifo_reuse_lets_the_bottom_of_the_stack_expire():
    # In turn, each of the five would be used every 2.5 s and none would reach its 4 s.
    trickle = [(time, "100", 1) for time in range(500, 8000, 500)]
    outcome = pool_run([(0, "100", 5), *trickle], {"maxIdleConnsPerHost": 5, "idleConnTimeout": "4s"})
    assert outcome.timeline["connections"][:6] == [5, 5, 5, 5, 1, 1]
    assert dials(outcome) == 5


def test_lru_eviction_closes_the_longest_idle_of_any_host():
    first_use = [(0, "1", 1), (100, "2", 1), (200, "1", 1), (300, "3", 1)]
    outcome = pool_run([*first_use, (400, "1", 1), (500, "3", 1), (600, "2", 1)], {"maxIdleConns": 2})
    assert [latency(outcome, time) for time in (400, 500, 600)] == [1, 3, 12]


def test_a_full_host_closes_the_connection_being_released():
    # The one parked at 1.01 s stays and expires at 4.01 s; the one released at 2.01 s would last to 5.01 s.
    calls = [(0, "1000", 1), (999, "1000", 1), (4500, "1000", 1)]
    outcome = pool_run(calls, {"maxIdleConnsPerHost": 1, "idleConnTimeout": "3s", "dialTime": "5ms"})
    assert latency(outcome, 4500) == 1005


def test_hand_off_goes_to_the_oldest_waiter_without_a_dial():
    outcome = pool_run([(0, "100", 1), (20, "100", 1), (30, "100", 1)], {"maxConnsPerHost": 1})
    assert [latency(outcome, time) for time in (0, 20, 30)] == [110, 190, 280]
    assert dials(outcome) == 1


def test_late_binding_takes_a_freed_connection_and_pools_the_dial():
    outcome = pool_run([(0, "100", 1), (107, "100", 1), (150, "100", 1)], {}, until="1500ms")
    assert latency(outcome, 107) == 103  # not 110: the first connection came free before its own dial
    assert latency(outcome, 150) == 100  # the dial that lost the race was parked
    assert dials(outcome) == outcome.timeline["connections"][0] == 2


def test_a_dial_costs_cpu_even_when_it_loses_the_race():
    outcome = pool_run([(0, "100", 1), (112, "100", 1)], {}, until="1s", cpu={"perDial": "4ms"})
    assert latency(outcome, 0) == 114
    assert latency(outcome, 112) == 102
    assert outcome.metrics["proxy_cpu_cores"] == pytest.approx(0.008)


def test_dials_lower_the_ceiling_by_their_cpu():
    outcome = run_once(
        proxy={
            "cpu": {"cores": 1, "perRequest": "600us", "perDial": "400us"},
            "transport": {"disableKeepAlives": True},
        },
        function={"serviceTime": "5ms"},
        load={"clients": 50, "duration": "10s", "warmup": "1s"},
    )
    assert outcome.metrics["goodput"] == pytest.approx(1000, rel=0.01)
    assert outcome.metrics["dials_per_request"] == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("idle", [-1, 0, 1, 100])
def test_idle_limits_never_cap_concurrency(idle):
    outcome = pool_run([(0, "100", 200)], {"maxIdleConnsPerHost": idle, "maxIdleConns": 1})
    assert latency(outcome, 0) == 110
    assert outcome.metrics["connections_peak"] == 200


def test_zero_idle_per_host_means_two():
    outcome = pool_run([(0, "100", 9)], {"maxIdleConnsPerHost": 0}, until="1500ms")
    assert outcome.timeline["connections"] == [2]


def test_without_keep_alive_a_permit_covers_dial_and_request():
    outcome = pool_run([(0, "100", 3)], {"maxConnsPerHost": 1, "disableKeepAlives": True})
    assert latency(outcome, 0) == 330
    assert dials(outcome) == 3


def test_a_timeout_closes_the_upstream_connection():
    outcome = run_once(
        function={"serviceTime": "1s"}, load={"clients": 1, "timeout": "100ms", "requests": 10}
    )
    assert dials(outcome) == outcome.errors["timeout client"].count == 10


@pytest.mark.parametrize(("balancing", "open_connections"), [("service", 2), ("round-robin", 8)])
def test_a_service_is_one_host_and_each_pod_address_another(balancing, open_connections):
    outcome = run_once(
        timeline=True,
        proxy={"balancing": balancing},
        function={"pods": 4, "serviceTime": "100ms"},
        load={"burst": 40, "duration": "1500ms"},
    )
    assert outcome.timeline["connections"] == [open_connections]


@pytest.mark.parametrize(("method", "errors"), [("GET", []), ("POST", ["502 stale-connection"])])
def test_a_stale_connection_is_replayed_for_get_and_fails_a_post(method, errors):
    outcome = run_once(
        network={"podRtt": "10ms"},
        function={"serviceTime": "1ms", "keepAliveTimeout": "1s"},
        load={"clients": 1, "thinkTime": "995ms", "requests": 2, "method": method},
    )
    assert list(outcome.errors) == errors


def test_a_connection_that_the_pod_closed_long_ago_is_not_used():
    outcome = run_once(
        network={"podRtt": "10ms"},
        function={"serviceTime": "1ms", "keepAliveTimeout": "1s"},
        load={"clients": 1, "thinkTime": "2s", "requests": 3, "method": "POST"},
    )
    assert (outcome.metrics["failures"], dials(outcome)) == (0, 3)


def test_a_busy_proxy_holds_its_connections_while_answers_wait_for_its_cpu():
    """As recorded of Fission's router: 100 clients need 100 connections, so a pool of 2 costs 30%."""

    def with_pool(idle):
        cpu = {"cores": 1, "perRequest": "254us", "perDial": "171us"}
        return run_once(
            proxy={"cpu": cpu, "transport": {"maxIdleConnsPerHost": idle}},
            function={"serviceTime": {"exponential": "80us"}},
            load={"clients": 100, "duration": "5s", "warmup": "1s"},
        ).metrics

    small, large = with_pool(2), with_pool(100)
    assert large["connections_peak"] > 90
    assert small["goodput"] / large["goodput"] == pytest.approx(0.7, abs=0.1)
