"""Incidents 6 and 7 and Fission's experiments, run from their files."""

import tracemalloc

import pytest
from platforms.fission.fission_support import errors, worst_limit
from support import findings

from sim.bundled import bundled
from sim.compiled import why_interpreted
from sim.loader import apply, load, sweep_points, warnings_of
from sim.simulation import simulate

FILES = bundled("experiments")
needs_speed = pytest.mark.skipif(bool(why_interpreted()), reason="millions of requests")


def outcomes(pattern, changes=None):
    (file,) = FILES.glob(pattern)
    subject = load(file, changes)
    return [simulate(apply(subject, point)) for point in sweep_points(subject)]


@pytest.mark.parametrize("file", sorted(FILES.glob("fission-*.yaml")), ids=lambda file: file.stem)
def test_each_experiment_opens_with_its_question_and_uses_all_its_keys(file):
    assert file.read_text("utf-8").splitlines()[0].endswith("?")
    assert [text for text in warnings_of(load(file)) if "no effect" in text] == []


def test_new_pods_get_no_traffic_until_a_pod_is_picked_for_each_request():
    pinned, fixed = outcomes("incidents/6-*")
    assert pinned.pod_shares == [1, 0, 0, 0, 0, 0]
    assert fixed.pod_shares == pytest.approx([1 / 6] * 6)
    assert "pinned-connections" in findings(pinned).keys() - findings(fixed)


def test_a_cold_burst_drains_a_pool_of_three_and_larger_pools_serve_it():
    three, five, thirty = outcomes("incidents/7-*pool.yaml")
    assert (errors(three), worst_limit(three)) == ({"500 warm-pool-timeout": 12}, "warm-pool")
    assert three.metrics["proxy_cpu_cores"] < 0.01
    assert (errors(five), errors(thirty)) == ({}, {})
    assert five.metrics["max_ms"] - 40_000 == pytest.approx(25_000, abs=1000)
    assert thirty.metrics["max_ms"] - 40_000 < 1000


def test_five_pods_of_sixty_take_300_calls_and_refuse_the_next_60():
    fits, _, overflows, raised = outcomes("incidents/7-*cap.yaml")
    assert (fits.metrics["specializations"], errors(fits)) == (5, {})
    assert (overflows.metrics["executor_429s"], worst_limit(overflows)) == (60, "concurrency-cap")
    assert errors(raised) == {}
    no_retries = outcomes("incidents/7-*cap.yaml", {"fission.router.rpc.retries": 0})[2]
    assert errors(no_retries) == {"429 concurrency-cap": 60}


@needs_speed
def test_the_leak_collapses_throughput_to_200_a_pod_and_leaves_the_median():
    points = outcomes("fission-index.yaml")
    leaking, sound, indexed, _ = (outcome.metrics for outcome in points)
    assert worst_limit(points[0]) == "untap-leak"
    assert leaking["requests"] / leaking["pods_peak"] == pytest.approx(200, rel=0.05)
    assert leaking["requests"] < sound["requests"] / 10
    assert leaking["max_ms"] == pytest.approx(30_000)
    assert leaking["p50_ms"] == pytest.approx(sound["p50_ms"], rel=0.05)
    for metrics in (sound, indexed):
        assert (metrics["pods_peak"], metrics["failures"]) == (1, 0)
        assert metrics["max_ms"] < 200
    assert indexed["hit_ratio"] >= 0.99


@needs_speed
def test_a_rolling_restart_loses_next_to_nothing_and_a_kill_loses_more():
    restart, kill, abrupt_restart, _ = outcomes("fission-router-restart.yaml", {"load.duration": "25s"})
    assert errors(restart) == {}
    assert set(errors(abrupt_restart)) == {"connection refused"}
    assert abrupt_restart.metrics["error_ratio"] < 0.001
    assert set(errors(kill)) == {"connection refused", "connection reset"}
    assert kill.errors["connection reset"].first_s == 10
    assert kill.errors["connection refused"].last_s <= 10.501


@needs_speed
def test_fifty_clients_at_one_request_a_pod_start_fifty_pods():
    (storm,) = outcomes("fission-pod-storm.yaml", {"function.fission.requestsPerPod": 1})
    assert 50 <= storm.metrics["pods_peak"] <= 60
    assert worst_limit(storm) == "warm-pool"


@needs_speed
def test_the_36_minute_gke_run_replays_in_full():
    (outcome,) = outcomes("fission-gke-a.yaml")
    assert outcome.window_s == (0, 36 * 60)
    assert outcome.metrics["requests"] == pytest.approx(2_566_250, rel=0.02)
    assert (outcome.metrics["pods_peak"], outcome.metrics["failures"]) == (5, 0)


@pytest.mark.parametrize("mode", ["on", "off"])
def test_nothing_is_kept_for_each_request_served(mode):
    def peak(duration):
        changes = {"fission.router.untapLeak": False, "fission.router.endpointSliceCache.mode": mode}
        subject = load(FILES / "fission-index.yaml", changes | {"load.duration": duration})
        tracemalloc.start()
        simulate(subject)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak("1s")
    assert peak("8s") < peak("2s") + 50_000
