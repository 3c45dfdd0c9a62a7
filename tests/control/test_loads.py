"""What each kind of load sends, and how clients and requests are spread."""

import pytest
from support import run_once

from sim.schema.errors import InputError

QUICK = {"serviceTime": "10ms"}


def metrics_of(function=QUICK, **load):
    return run_once(function=function, load=load).metrics


def test_even_arrivals_are_exact_and_never_queue():
    metrics = metrics_of({**QUICK, "workers": 1}, rate=90, arrivals="even", duration="11s", warmup="1s")
    assert (metrics["requests"], metrics["max_ms"]) == (900, pytest.approx(10))


def test_think_time_sets_a_closed_loops_rate():
    assert metrics_of(clients=10, thinkTime="90ms", duration="100s")["rps"] == pytest.approx(100)


@pytest.mark.parametrize("arrivals", ["even", "poisson"])
def test_a_ramped_rate_sends_the_area_under_it(arrivals):
    stages = [
        {"duration": "20s", "target": 1000},
        {"duration": "0s", "target": 200},
        {"duration": "10s", "target": 200},
        {"duration": "10s", "target": 0},
    ]
    outcome = run_once(
        timeline=True, function=QUICK, load={"rate": 0, "arrivals": arrivals, "stages": stages}
    )
    assert outcome.metrics["requests"] == pytest.approx(13_000, abs=1 if arrivals == "even" else 350)
    assert outcome.timeline["sent"][9] == pytest.approx(475, rel=0.15)


def test_ramped_clients_follow_the_stages():
    stages = [
        {"duration": "10s", "target": 101},
        {"duration": "5s", "target": 101},
        {"duration": "10s", "target": 1},
    ]
    outcome = run_once(timeline=True, function=QUICK, load={"stages": stages})
    assert [outcome.timeline["in_flight"][second - 1] for second in (5, 12, 20)] == pytest.approx(
        [51, 101, 51], abs=1
    )
    assert outcome.metrics["failures"] == 0


def test_a_trace_holds_each_rate_until_the_next():
    trace = {"points": [["0s", 10], ["5s", 0], ["10s", 100]], "scale": 2}
    assert metrics_of(trace=trace, arrivals="even")["requests"] == pytest.approx(1100, abs=1)


def test_a_burst_arrives_at_once():
    metrics = metrics_of({**QUICK, "workers": 1}, burst=30, start="5s")
    assert (metrics["requests"], metrics["max_ms"], metrics["rps"]) == pytest.approx((30, 300, 100))


@pytest.mark.parametrize("loop", [{"clients": 4}, {"rate": 400, "arrivals": "even"}])
@pytest.mark.parametrize("bound", [{}, {"duration": "1h"}])
def test_a_fixed_number_of_requests_ends_the_load(loop, bound):
    metrics = metrics_of(**loop, **bound, requests=400)
    assert (metrics["requests"], metrics["rps"]) == (400, pytest.approx(400, rel=0.01))


def test_heys_rate_limit_sends_in_phase():
    metrics = metrics_of({**QUICK, "workers": 1}, clients=5, ratePerClient=2, duration="10200ms")
    assert (metrics["requests"], metrics["max_ms"]) == (100, pytest.approx(50))


def test_a_slow_worker_keeps_one_missed_tick():
    metrics = metrics_of({"serviceTime": "250ms"}, clients=1, ratePerClient=10, duration="10s")
    assert metrics["requests"] == 40


def test_max_clients_drops_arrivals():
    metrics = metrics_of({"serviceTime": "995ms"}, rate=100, arrivals="even", maxClients=10, duration="10s")
    assert (metrics["requests"], metrics["dropped"], metrics["failures"]) == (100, 900, 0)


def test_a_timeout_counts_at_its_full_length_and_frees_the_queue():
    metrics = metrics_of({"serviceTime": "400ms", "workers": 1}, burst=10, timeout="1s", duration="5s")
    assert (metrics["failures"], metrics["p50_ms"], metrics["ok_max_ms"]) == pytest.approx((8, 1000, 800))
    assert metrics["wasted_requests"] == 1


def test_a_graceful_stop_fails_what_it_cuts_off():
    outcome = run_once(
        function={"serviceTime": "1s", "workers": 1},
        load={"burst": 10, "duration": "1s", "gracefulStop": "2500ms"},
    )
    assert outcome.errors["client graceful-stop"].count == 7


def test_a_client_removed_by_a_ramp_gets_the_same_grace():
    stages = [
        {"duration": "1s", "target": 2},
        {"duration": "0s", "target": 0},
        {"duration": "20s", "target": 0},
    ]
    metrics = metrics_of({"serviceTime": "10s"}, clients=2, stages=stages, gracefulStop="2s")
    assert (metrics["failures"], metrics["max_ms"]) == (2, pytest.approx(3000))


@pytest.mark.parametrize(("keep_alive", "mean_ms"), [(True, 15), (False, 21)])
def test_a_new_client_connection_costs_a_round_trip_and_an_accept(keep_alive, mean_ms):
    outcome = run_once(
        network={"clientRtt": "5ms"},
        proxy={"cpu": {"perAccept": "1ms"}},
        function=QUICK,
        load={"clients": 1, "keepAlive": keep_alive, "duration": "2s", "warmup": "1s"},
    )
    assert outcome.metrics["mean_ms"] == pytest.approx(mean_ms)


def test_loads_functions_and_phases_are_reported_apart():
    outcome = run_once(
        function=[{"name": "fast", **QUICK}, {"name": "slow", "serviceTime": "100ms", "pods": 3}],
        load=[
            {"name": "base", "function": "fast", "rate": 10, "arrivals": "even", "duration": "20s"},
            {"name": "spike", "function": "slow", "burst": 50, "start": "12s"},
            {"name": "noise", "function": "fast", "clients": 1, "duration": "20s", "measured": False},
        ],
        phases=[{"name": "calm", "duration": "10s"}, {"name": "burst", "duration": "10s"}],
    )
    scopes = outcome.scopes
    assert outcome.metrics["requests"] == 250
    assert scopes["function"]["slow"]["p50_ms"] == scopes["load"]["spike"]["p50_ms"] == pytest.approx(100)
    assert scopes["function"]["slow"]["pod_seconds"] == pytest.approx(60)
    assert [phase["rps"] for phase in scopes["phase"].values()] == pytest.approx([10, 15])


def shares_of_tenants(tenants):
    load = {"rate": 2000, "duration": "20s", "tenants": tenants}
    return run_once(function={**QUICK, "count": 10}, load=load).pod_shares


def test_tenant_spreads():
    harmonic = sum(1 / rank for rank in range(1, 11))
    assert shares_of_tenants({}) == pytest.approx([0.1] * 10, abs=1e-4)
    assert shares_of_tenants({"spread": "random"}) == pytest.approx([0.1] * 10, abs=0.01)
    assert shares_of_tenants({"spread": "hot", "hot": 0.2, "hotShare": 0.8}) == pytest.approx(
        [0.4] * 2 + [0.025] * 8, abs=0.01
    )
    assert shares_of_tenants({"spread": "zipf"}) == pytest.approx(
        [1 / k / harmonic for k in range(1, 11)], abs=0.01
    )


def test_replica_spreads():
    def shares(spread):
        load = {"clients": 7, "duration": "30s"}
        return run_once(proxy={"replicas": 3, "spread": spread}, function=QUICK, load=load).replica_shares

    assert shares("random") == pytest.approx([1 / 3] * 3, abs=0.015)
    assert shares("even") == pytest.approx([3 / 7, 2 / 7, 2 / 7])
    assert shares("first") == [1, 0, 0]
    assert [7 * share for share in shares("connection")] == pytest.approx(
        [round(7 * s) for s in shares("connection")]
    )


def test_better_informed_balancing_queues_less():
    def mean_ms(balancing):
        function = {"pods": 8, "workers": 1, "serviceTime": {"exponential": "10ms"}}
        load = {"rate": 560, "duration": "200s"}
        return run_once(proxy={"balancing": balancing}, function=function, load=load).metrics["mean_ms"]

    assert mean_ms("random") == pytest.approx(10 / 0.3, rel=0.06)
    assert mean_ms("least-in-flight") < 0.8 * mean_ms("round-robin") < 0.64 * mean_ms("random")


def test_a_loop_in_which_time_cannot_advance_is_refused():
    with pytest.raises(InputError, match="cannot advance"):
        run_once(load={"clients": 1, "duration": "1s"})
