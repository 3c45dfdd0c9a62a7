"""The scheduled CPU against queueing theory, and against a plain implementation."""

import math

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import experiment, mean_metrics, run_once

SHAPES = ["2ms", {"exponential": "2ms"}, {"lognormal": {"mean": "2ms", "sigma": 1}}]


def on_a_pod(cpu, load, replications=4, **more):
    return mean_metrics(experiment(function={"cpu": cpu, **more}, load=load), replications)


@pytest.mark.parametrize("cost", SHAPES)
def test_the_mean_time_of_m_g_1_ps_is_the_same_for_any_shape(cost):
    cpu = {"cores": 1, "scheduling": "shared", "perRequest": cost}
    assert on_a_pod(cpu, {"rate": 350, "duration": "200s"})["mean_ms"] == pytest.approx(2 / 0.3, rel=0.05)


@pytest.mark.parametrize("cost", SHAPES)
def test_sharing_several_cores_has_the_mean_time_of_m_m_c(cost):
    utilization = 0.7
    cpu = {"cores": 2, "scheduling": "shared", "perRequest": cost}
    found = on_a_pod(cpu, {"rate": 700, "duration": "100s"})
    assert found["mean_ms"] == pytest.approx(2 / (1 - utilization**2), rel=0.05)


@pytest.mark.parametrize(("scheduling", "ratio"), [("fifo", 1.17), ("shared", 4.06)])
def test_a_saturated_cpu_has_a_tail_only_if_a_varying_cost_is_shared(scheduling, ratio):
    """Sharing makes latency proportional to a request's own cost: p99 / p50 is exp(2.326 sigma)."""
    cpu = {"cores": 1, "scheduling": scheduling, "perRequest": {"lognormal": {"mean": "1ms", "sigma": 0.6}}}
    found = on_a_pod(cpu, {"clients": 64, "duration": "30s", "warmup": "2s"}, 1)
    assert found["p99_ms"] / found["p50_ms"] == pytest.approx(ratio, rel=0.06)


def test_containers_on_a_host_are_one_processor_sharing_queue():
    shared = {"cores": 64, "scheduling": "shared", "perRequest": {"lognormal": {"mean": "2ms", "sigma": 0.8}}}
    subject = experiment(
        hosts={"node": {"cores": 1}},
        function={"pods": 5, "host": "node", "cpu": shared},
        load={"rate": 350, "duration": "100s"},
    )
    assert mean_metrics(subject, 4)["mean_ms"] == pytest.approx(2 / 0.3, rel=0.06)


def plainly_shared(arrivals, cores):
    """Every job's latency, by recomputing all remaining work at each event."""
    now, left, latencies, coming = 0.0, {}, [], sorted(enumerate(arrivals), key=lambda job: job[1][0])
    while coming or left:
        speed = min(1, cores / len(left)) if left else 1
        step = min(
            min(left.values(), default=math.inf) / speed, coming[0][1][0] - now if coming else math.inf
        )
        now, left = now + step, {job: work - step * speed for job, work in left.items()}
        latencies += [now - arrivals[job][0] for job, work in left.items() if work < 1e-12]
        left = {job: work for job, work in left.items() if work >= 1e-12}
        while coming and coming[0][1][0] <= now + 1e-12:
            job, (_, work) = coming.pop(0)
            left[job] = work
    return latencies


@settings(max_examples=40)
@given(st.lists(st.integers(0, 60), min_size=1, max_size=12), st.integers(1, 3))
def test_virtual_time_gives_what_recomputing_every_job_gives(starts, cores):
    loads = [{"name": str(n), "burst": 1, "start": f"{start}ms"} for n, start in enumerate(starts)]
    outcome = run_once(
        function={"cpu": {"cores": cores, "scheduling": "shared", "perRequest": "17ms"}}, load=loads
    )
    expected = plainly_shared([(start / 1000, 0.017) for start in starts], cores)
    found = [metrics["mean_ms"] / 1000 for metrics in outcome.scopes["load"].values()]
    assert numpy.allclose(sorted(found), sorted(expected))


def test_a_request_costs_less_under_load_by_the_wake_ups_that_it_saves():
    """The CPU is busy for rate x (cost + wake x the part of the time that it is idle)."""
    cpu = {"cores": 1, "perRequest": "1ms", "perWake": "500us"}
    for rate in (50, 400, 900):
        busy = rate * 0.0015 / (1 + rate * 0.0005)
        found = on_a_pod(cpu, {"rate": rate, "duration": "100s"}, 2)
        assert found["pod_cpu_cores"] == pytest.approx(busy, rel=0.02)


def test_garbage_collection_adds_a_tail_and_no_cost():
    cpu = {"cores": 1, "perRequest": "1ms", "gc": {"share": 0.2, "cycle": "20ms", "slowdown": 1000}}
    found = on_a_pod(cpu, {"clients": 10, "duration": "60s"}, 1)
    assert found["goodput"] == pytest.approx(1000, rel=0.01)
    assert found["p50_ms"] == pytest.approx(8, rel=0.02)
    assert found["max_ms"] == pytest.approx(8 + 30, rel=0.05)
