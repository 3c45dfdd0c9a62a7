"""Knative's incidents, run from their files: the failure, its named cause, and the fix."""

import math

import pytest
from support import findings

import sim
from sim.bundled import bundled
from sim.simulation import simulate


def run(number, **changes):
    (file,) = bundled("experiments").glob(f"incidents/{number}-*")
    return simulate(sim.load(file, changes), timeline=True)


def revision(**keys):
    return {f"function.knative.{key}": value for key, value in keys.items()}


def test_the_older_slicing_strands_one_of_five_pods():
    outcome = run(1)
    assert outcome.metrics["goodput"] == pytest.approx(40, rel=0.01)
    assert outcome.pod_shares == pytest.approx([0.25, 0.25, 0.25, 0.25, 0], abs=0.001)
    assert next(iter(outcome.pressure)) == "activator-slice"
    assert "1 of 5 pods got no request" in findings(outcome)["stranded-pods"].message


def test_giving_the_leftover_pod_to_one_activator_uses_all_five():
    outcome = run(1, **{"knative.slicing": "exclusive"})
    assert outcome.metrics["goodput"] == pytest.approx(50, rel=0.01)
    assert outcome.replica_shares == pytest.approx([0.6, 0.4], abs=0.005)
    assert "stranded-pods" not in findings(outcome)


@pytest.mark.parametrize(
    ("changes", "overloads"),
    [({}, True), ({"proxy.replicas": 1}, False), (revision(minScale=6, maxScale=6), False)],
)
def test_an_even_spread_overloads_the_smaller_slice_above_40_a_second(changes, overloads):
    load = {"load.rate": 45, "load.arrivals": "even", "load.duration": "60s", "proxy.spread": "random"}
    outcome = run(1, **{"knative.slicing": "exclusive", **load, **changes})
    assert (outcome.metrics["p99_ms"] > 2000) == overloads
    assert not overloads or "stranded-pods" in findings(outcome)


def test_the_finding_names_the_uneven_division_though_the_run_ends_with_an_even_one():
    load = {"load.rate": 48, "load.arrivals": "even", "load.duration": "60s", "proxy.spread": "random"}
    scaling = {"function.startTime": "25s", **revision(maxScale=10)}
    outcome = run(1, **{"knative.slicing": "exclusive", **load, **scaling})
    assert outcome.timeline["ready_pods"][-1] == 10
    assert "5 pods do not divide evenly among 2" in findings(outcome)["stranded-pods"].message


@pytest.mark.parametrize(("activators", "part"), [(2, 0.5), (1, 0)])
def test_a_second_request_waits_out_the_first_half_the_time(activators, part):
    (file,) = bundled("experiments").glob("incidents/1-*")
    changes = {"proxy.replicas": activators, "proxy.spread": "random", "function.serviceTime": "30s"}
    load = {"load.burst": 2, "load.duration": None, "load.warmup": None}
    experiment = sim.load(file, changes | load | revision(minScale=2, maxScale=2))
    waited = [simulate(experiment, replication).metrics["max_ms"] > 59_000 for replication in range(200)]
    assert sum(waited) / 200 == pytest.approx(part, abs=0.1 if part else 0)


@pytest.mark.parametrize(("limit", "minutes"), [("600M", 15), ("2000M", 50)])
def test_an_activator_that_keeps_abandoned_requests_is_killed_at_low_cpu(limit, minutes):
    # A tenth of the requests at ten times the size: the same memory over time, in a tenth of the work.
    changes = {"load.rate": 20, "proxy.memory.perRequest": "32.6k", "load.duration": f"{minutes + 9}m"}
    outcome = run(2, **changes, **{"proxy.memory.limit": limit})
    assert findings(outcome)["proxy-memory"].first_s == pytest.approx(60 * minutes, rel=0.15)
    assert 10 * outcome.metrics["proxy_cpu_cores"] < 0.1
    assert outcome.metrics["goodput"] == 0


@pytest.mark.parametrize(
    ("fix", "held"), [({"proxy.releaseOnDisconnect": True}, 200), ({"proxy.maxRequests": 10_000}, 10_000)]
)
def test_releasing_or_bounding_keeps_memory_flat_but_answers_no_one(fix, held):
    outcome = run(2, **fix, **{"load.duration": "3m"})
    queue, memory = outcome.timeline["activator_queue"][60:179], outcome.timeline["proxy_memory_mib"][60:179]
    assert sum(queue) / len(queue) == pytest.approx(held, rel=0.05)
    assert max(memory) - min(memory) < 1
    assert outcome.metrics["goodput"] == 0
    if "proxy.maxRequests" in fix:
        assert outcome.errors["503 proxy-queue"].first_s == pytest.approx(50, abs=2)


def test_a_slow_start_orders_hundreds_of_pods_and_then_halves_them():
    outcome = run(3)
    desired = outcome.timeline["desired_pods"]
    peak = max(desired)
    assert 300 <= peak <= 380
    assert max(outcome.timeline["activator_queue"]) == pytest.approx(2500, rel=0.06)
    assert outcome.metrics["max_ms"] == pytest.approx(25_000, rel=0.02)
    last = max(second for second, pods in enumerate(desired) if pods == peak)
    assert 85 <= last <= 97
    assert desired[last + 1 : last + 7 : 2] == [peak // 2, peak // 4, peak // 8]
    assert desired[-1] == 2
    assert "then called for 2;" in findings(outcome)["overshoot"].message


def test_behind_kourier_the_overshoot_is_smaller_and_requests_fail():
    outcome = run(3, **{"ingress.kind": "kourier"})
    assert outcome.metrics["desired_pods_peak"] == math.ceil(1024 / 7)
    assert outcome.errors["503 ingress-overflow"].count == pytest.approx(2500 - 2 * 1024, rel=0.3)


def test_a_maximum_contains_the_overshoot_and_a_minimum_removes_the_wait():
    capped, warm = run(3, **revision(maxScale=10)), run(3, **revision(minScale=2))
    assert capped.metrics["pods_peak"] == capped.metrics["desired_pods_peak"] == 10
    assert capped.metrics["max_ms"] == pytest.approx(25_000, rel=0.02)
    assert warm.metrics["pods_peak"] == 2
    assert warm.metrics["max_ms"] < 200
    assert "overshoot" not in findings(warm)


def test_each_request_flips_the_mode_when_spare_capacity_is_exactly_the_target():
    outcome = run(4)
    assert outcome.metrics["mode_switches"] == pytest.approx(60, abs=2)
    assert "mode-flapping" in findings(outcome)


@pytest.mark.parametrize(("capacity", "proxied"), [(211, 1), (-1, 1), (0, 0)])
def test_another_burst_capacity_ends_the_flapping(capacity, proxied):
    outcome = run(4, **revision(targetBurstCapacity=capacity))
    assert (outcome.metrics["mode_switches"], outcome.metrics["proxy_mode_ratio"]) == (0, proxied)
    assert "mode-flapping" not in findings(outcome)


@pytest.mark.parametrize(("concurrency", "flaps"), [(70, False), (89, True), (110, False)])
def test_the_edge_only_moves(concurrency, flaps):
    load = {"load.rate": concurrency, "load.arrivals": "poisson", "load.duration": "4m", "load.warmup": "10s"}
    outcome = run(
        4, **load, **revision(minScale=3, targetBurstCapacity=211), **{"function.serviceTime": "1s"}
    )
    assert (outcome.metrics["mode_switches"] > 10) if flaps else (outcome.metrics["mode_switches"] == 0)
