"""KServe's batcher (pkg/batcher/handler.go)."""

import pytest
from support import experiment, run_once

from sim.simulation import simulate

BATCH = {"maxSize": 4, "maxLatency": "500ms", "perItem": "10ms"}


def run(load, batch=None, **function):
    function = {"serviceTime": "100ms", "batch": BATCH | (batch or {}), **function}
    return run_once(function=function, load=load)


def bursts(*pairs, **common):
    return [{"name": start, "start": start, "burst": size, **common} for start, size in pairs]


@pytest.mark.parametrize(
    ("requests", "longest_ms", "size"),
    [(1, 500 + 110, 1), (3, 500 + 130, 3), (4, 140, 4), (8, 2 * 140, 4), (5, 140 + 500 + 110, 2.5)],
)
def test_a_batch_leaves_when_full_or_late_and_one_runs_at_a_time(requests, longest_ms, size):
    metrics = run({"burst": requests}).metrics
    assert (metrics["max_ms"], metrics["batch_size_mean"]) == pytest.approx((longest_ms, size))


def test_the_wait_for_more_starts_only_when_the_last_batch_is_over():
    outcome = run(bursts(("0s", 4), ("40ms", 1)))
    assert outcome.scopes["load"]["40ms"]["max_ms"] == pytest.approx(100 + 500 + 110)
    assert outcome.stages_ms["batch-queue"] == pytest.approx(100 / 5)


def test_size_counts_items_and_a_request_is_never_split():
    metrics = run({"burst": 2}, {"itemsPerRequest": 3}).metrics
    assert metrics["max_ms"] == pytest.approx(100 + 6 * 10)


def test_a_request_whose_client_left_stays_in_its_batch():
    outcome = run([{"name": "gone", "burst": 3, "timeout": "50ms"}, *bursts(("100ms", 1))])
    assert outcome.scopes["load"]["100ms"]["max_ms"] == pytest.approx(140)
    assert outcome.metrics["wasted_requests"] == 3


def test_a_saturated_pod_serves_one_full_batch_in_each_batch_time():
    outcome = run({"clients": 40, "duration": "30s"}, cpu={"perRequest": "60ms"})
    assert outcome.metrics["goodput"] == pytest.approx(4 / 0.2, rel=0.01)
    assert outcome.metrics["pod_cpu_cores"] == pytest.approx(0.06 / 0.2, rel=0.01)
    assert next(iter(outcome.pressure)) == "batch-queue"


def test_a_concurrency_limit_under_the_size_makes_every_batch_wait_in_full():
    revision = {"containerConcurrency": 2, "min-scale": 1, "max-scale": 1}
    function = {"serviceTime": "100ms", "batch": BATCH, "knative": revision}
    outcome = simulate(
        experiment(platform="knative", function=function, load={"clients": 20, "duration": "60s"})
    )
    assert outcome.metrics["goodput"] == pytest.approx(2 / 0.62, rel=0.02)
    assert next(iter(outcome.pressure)) == "batch-fill"


def test_the_last_requests_get_a_long_max_latency_to_end_in():
    metrics = run({"rate": 1, "arrivals": "even", "duration": "2s"}, {"maxLatency": "5m"}).metrics
    assert (metrics["requests"], metrics["failures"]) == (2, 0)
