"""The autoscaler in the loop: what it measures, and what becomes of its decisions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.loader import from_mapping
from sim.platforms.knative.path.scraper import sample_size
from sim.platforms.knative.path.window import Window
from sim.simulation import Simulation

ONE_REQUEST = [{"name": "one", "burst": 1, "start": "10s"}, {"name": "idle", "rate": 0, "duration": "200s"}]


def first_second(column, value):
    return column.index(value) + 1


@pytest.mark.parametrize("capacity", [-1, 0])
@pytest.mark.parametrize(
    ("keys", "pods"),
    [
        ({"target": 10}, 6),  # 38 in flight at 7 a pod
        ({"target": 10, "metric-aggregation-algorithm": "weighted-exponential"}, 6),
        ({"metric": "rps", "target": 20}, 8),  # 100 a second at 14 a pod
    ],
)
def test_it_settles_on_load_over_target_from_activators_or_from_pods(run, keys, pods, capacity):
    load = {"rate": 100, "arrivals": "even", "duration": "150s"}  # by chance a minute could average under 98
    outcome = run(keys | {"target-burst-capacity": capacity}, load, {"serviceTime": "380ms"})
    assert outcome.timeline["ready_pods"][-2] == pods
    assert outcome.metrics["proxy_mode_ratio"] == -capacity


@settings(max_examples=150)
@given(st.integers(1, 8), st.lists(st.none() | st.just(0.0) | st.floats(0, 500), max_size=40))
@pytest.mark.parametrize(
    ("average", "more_seconds"), [("average", 0), ("short_average", 0), ("short_average", 5)]
)
def test_both_averages_follow_their_definitions_through_any_gaps(average, more_seconds, length, reports):
    linear, weighted = (Window(length + more_seconds, is_weighted, length) for is_weighted in (False, True))
    smoothing, buckets, first, last = max(0.2, 1 - 0.0001 ** (1 / length)), {}, 0, -99
    for now, report in enumerate(reports):
        if report is not None:
            first, last, buckets[now] = now if now - last >= length else first, now, report
            linear.record(now, report)
            weighted.record(now, report)
        span = [buckets.get(second, 0) for second in range(max(first, now - length + 1), last + 1)]
        terms = [smoothing * (1 - smoothing) ** age * buckets.get(now - age, 0) for age in range(length)]
        assert getattr(linear, average)(now) == pytest.approx(sum(span) / max(1, len(span)), abs=1e-6)
        assert getattr(weighted, average)(now) == pytest.approx(sum(terms), abs=1e-9)


def test_a_sample_of_many_pods_stands_for_all(run):
    assert [sample_size(pods) for pods in (0, 3, 4, 5, 10, 100, 10_000)] == [0, 3, 4, 4, 7, 14, 16]
    revision = {"target": 2, "target-utilization-percentage": 100, "target-burst-capacity": 0}
    outcome = run(revision, {"rate": 100, "duration": "200s"}, {"pods": 100, "serviceTime": "2s"})
    assert outcome.timeline["ready_pods"][150] == pytest.approx(100, rel=0.1)


def test_a_cold_start_is_the_pods_start_and_the_next_probe(run):
    function = {"pods": 0, "startTime": "3s"}
    outcomes = [run({}, {"burst": 1, "start": "10.3s"}, function, replication=n) for n in range(30)]
    extra = [outcome.metrics["cold_max_ms"] - 3100 for outcome in outcomes]
    assert 0 < min(extra) < 50 < 150 < max(extra) < 205
    assert all(outcome.metrics["cold_starts"] == 1 for outcome in outcomes)


def test_behind_the_cluster_ip_a_cold_start_waits_for_the_endpoints(run):
    sections = {"knative": {"routing": "cluster-ip"}, "cluster": {"endpointLag": "2s"}}
    outcome = run({}, {"burst": 1}, {"pods": 0, "startTime": "3s"}, **sections)
    assert outcome.metrics["cold_max_ms"] == pytest.approx(5100, abs=5)


@pytest.mark.parametrize(
    ("keys", "idle_seconds"),
    [
        ({}, 60),
        ({"target-burst-capacity": -1}, 60),
        ({"target-burst-capacity": 0}, 90),
        ({"target-burst-capacity": 0, "scale-to-zero-grace-period": "10s"}, 70),
        ({"scale-to-zero-pod-retention-period": "45s"}, 105),
        ({"scale-down-delay": "40s"}, 100),
        ({"window": "20s"}, 20),
    ],
)
def test_the_last_pod_goes_after_its_waits(run, keys, idle_seconds):
    gone = first_second(run(keys, ONE_REQUEST).timeline["pods"], 0)
    assert gone - 10 == pytest.approx(idle_seconds, abs=3)


@pytest.mark.parametrize("keys", [{"enable-scale-to-zero": False}, {"min-scale": 1}])
def test_or_it_stays(run, keys):
    assert set(run(keys, ONE_REQUEST).timeline["pods"]) == {1}


def test_a_revision_wakes_again_each_time(run):
    outcome = run({}, {"rate": 0.005, "arrivals": "even", "duration": "1000s"}, {"pods": 0})
    assert (
        outcome.metrics["cold_requests"] == outcome.metrics["cold_starts"] == outcome.metrics["requests"] == 5
    )


def test_activation_scale_applies_from_the_first_request(run):
    assert run({"activation-scale": 4}, ONE_REQUEST, {"pods": 0}).timeline["pods"][9:11] == [0, 4]


def test_initial_scale_is_a_floor_only_until_it_is_reached(run):
    pods = run({"initial-scale": 4}, ONE_REQUEST, {"pods": 0, "startTime": "21s"}).timeline["pods"]
    assert pods[:20] == [4] * 20
    assert (pods[40], pods[-1]) == (1, 0)


@pytest.mark.parametrize(("keys", "panics"), [({}, True), ({"min-scale": 4}, False)])
def test_only_pods_above_the_minimum_start_the_run_in_panic(run, keys, panics):
    timeline = run(keys, {"rate": 5, "duration": "80s"}, {"pods": 4}).timeline
    assert timeline["pods"][:60] == [4] * 60
    assert (timeline["panic"][0], timeline["pods"][-1]) == ((1, 1) if panics else (0, 4))


def test_a_pod_that_never_comes_up_is_given_up_after_the_progress_deadline(run):
    loads = [ONE_REQUEST[0] | {"timeout": "1s"}, ONE_REQUEST[1]]
    revision = {"progress-deadline": "100s", "target-burst-capacity": -1}
    pods = run(revision, loads, {"pods": 0, "startTime": "1h"}).timeline["pods"]
    assert first_second(pods[20:], 0) + 20 == pytest.approx(10 + 100 + 30, abs=2)


def test_the_default_revision_leaves_proxy_mode_at_eight_pods(run):
    def mode(pods):
        load = {"clients": 70 * pods - 5, "duration": "30s"}
        return run({}, load, {"pods": pods, "serviceTime": "1s"}).timeline["proxy_mode"][20]

    assert (mode(6), mode(8)) == (1, 0)


@pytest.mark.parametrize(("delay", "second"), [("0s", 4), ("5s", 9)])
def test_the_ingress_follows_a_switch_after_its_delay_and_only_to_listed_pods(run, delay, second):
    load, function = {"rate": 50, "duration": "15s"}, {"pods": 0, "startTime": "3s"}
    outcome = run({"target-burst-capacity": 0}, load, function, knative={"mode-switch-delay": delay})
    assert first_second(outcome.timeline["proxy_mode"], 0) == second
    assert outcome.metrics["failures"] == 0


def test_a_scale_event_lasts_on_a_fixed_revision_and_is_undone_on_a_scaled_one(run, fixed):
    load, events = {"rate": 10, "duration": "60s"}, [{"at": "5s", "scale": "pods", "to": 6}]
    assert run(fixed(2, 0), load, events=events).metrics["pods_final"] == 6
    assert run({}, load, events=events).metrics["pods_final"] == 1


def run_with_and_without_skipping(keys, rates, function):
    def at_every_tick(simulation):
        while True:
            for deployment in simulation._platform._deployments:
                deployment.revision.demand.call_for_decision()
            yield simulation.env.timeout(0.5)

    points = [[f"{45 * step}s", rate] for step, rate in enumerate(rates)]
    experiment = from_mapping(
        {
            "model": "knative-1.23",
            "function": {**function, "knative": {"containerConcurrency": 4, "window": "20s", **keys}},
            "load": {"trace": {"points": points}, "tenants": {"spread": "zipf"}},
        }
    )
    skipping, thorough = Simulation(experiment, timeline=True), Simulation(experiment, timeline=True)
    thorough.env.process(at_every_tick(thorough))
    return skipping.run(), thorough.run()


each_kind_of_revision = pytest.mark.parametrize(
    "keys",
    [
        {},
        {"max-scale": 3},
        {"panic-threshold-percentage": 110},
        {"target-burst-capacity": 0},
        {"target-burst-capacity": 3},
        {"target-burst-capacity": 6, "min-scale": 1},
        {"target-burst-capacity": -1, "scale-down-delay": "15s", "activation-scale": 2},
        {"metric": "rps", "target": 5, "metric-aggregation-algorithm": "weighted-exponential"},
        {"initial-scale": 9, "min-scale": 2},
        {"scale-down-delay": "3s", "min-scale": 1, "activation-scale": 2, "max-scale-down-rate": 5},
    ],
)


@each_kind_of_revision
def test_skipping_ticks_that_repeat_a_decision_changes_nothing(keys):
    function = {"count": 2, "pods": 0, "startTime": "4s", "serviceTime": "500ms"}  # ready just at a tick
    skipping, thorough = run_with_and_without_skipping(keys, [3, 40, 0, 0, 0.1, 0, 25, 8, 0], function)
    assert skipping == thorough
    assert len(set(skipping.timeline["desired_pods"])) > 3


@each_kind_of_revision
def test_nor_does_skipping_those_of_many_lightly_used_tenants(keys):
    function = {"count": 20, "pods": 1, "startTime": "2s", "serviceTime": {"exponential": "1s"}}
    skipping, thorough = run_with_and_without_skipping(keys, [2, 12, 0.5, 30, 1, 0, 4, 0], function)
    assert skipping == thorough
    assert len(set(skipping.timeline["desired_pods"])) > 3


def test_a_process_may_scale_by_a_numpy_integer():
    def to_three(simulation):
        yield simulation.env.timeout(1)
        simulation.pods().scale(np.int64(3))

    function = {"serviceTime": "10ms", "knative": {"class": "custom"}}
    experiment = from_mapping(
        {"model": "knative-1.23", "function": function, "load": {"rate": 5, "duration": "20s"}}
    )
    assert Simulation(experiment, processes=[to_three]).run().metrics["pods_final"] == 3
