"""Relieving the named limit helps more than relieving any other."""

import pytest
from support import run_once

AMPLE = {
    "client-cpu": 8,
    "ingress": 8,
    "proxy-cpu": 8,
    "proxy-cpu-limit": 16,
    "max-conns": 200,
    "sidecar-cpu": 4,
    "pod-workers": 40,
    "pod-cpu": 4,
    "host-cpu": 32,
}
SCARCE = dict.fromkeys(AMPLE, 1) | {"max-conns": 4, "pod-workers": 4, "host-cpu": 3}


def run_with(sizes, loop):
    work = {"exponential": "1ms"}
    return run_once(
        hosts={"node": {"cores": sizes["host-cpu"]}},
        ingress={"serviceTime": work, "workers": sizes["ingress"]},
        proxy={
            "host": "node",
            "cpu": {"perRequest": work, "cores": sizes["proxy-cpu"], "limit": sizes["proxy-cpu-limit"]},
            "transport": {"maxConnsPerHost": sizes["max-conns"], "maxIdleConnsPerHost": 200},
        },
        function={
            "host": "node",
            "pods": 2,
            "serviceTime": {"exponential": "5ms"},
            "workers": sizes["pod-workers"],
            "cpu": {"perRequest": {"exponential": "2ms"}, "cores": sizes["pod-cpu"]},
            "sidecar": {"cpu": {"perRequest": {"exponential": "2ms"}, "cores": sizes["sidecar-cpu"]}},
        },
        load={
            **loop,
            "duration": "5s",
            "warmup": "1s",
            "cpu": {"perRequest": work, "cores": sizes["client-cpu"]},
        },
    )


@pytest.mark.parametrize("scarce", AMPLE)
@pytest.mark.parametrize("loop", [{"clients": 60}, {"rate": 1100}], ids=["closed", "open"])
def test_relieving_the_named_limit_helps_most(scarce, loop):
    if "rate" in loop and scarce == "host-cpu":
        loop = {"rate": 660}
    sizes = AMPLE | {scarce: SCARCE[scarce]}
    named = next(iter(run_with(sizes, loop).pressure))
    latency = {limit: run_with(sizes | {limit: 2 * sizes[limit]}, loop).metrics["mean_ms"] for limit in sizes}
    assert named == scarce == min(latency, key=latency.get)


def test_fast_failures_name_their_limit_though_nothing_waits():
    outcome = run_once(
        function={"serviceTime": "50ms", "workers": 2, "queue": 0}, load={"rate": 100, "duration": "10s"}
    )
    assert list(outcome.pressure) == ["pod-workers"]


def test_a_timeout_shorter_than_the_work_is_named():
    outcome = run_once(function={"serviceTime": "2s"}, load={"rate": 10, "duration": "10s", "timeout": "1s"})
    assert outcome.pressure == {"timeout": pytest.approx(1)}


@pytest.mark.parametrize(("rate", "steady"), [(700, True), (950, True), (1050, False), (2000, False)])
def test_growing_queues_are_not_steady(rate, steady):
    outcome = run_once(
        proxy={"cpu": {"cores": 1, "perRequest": "1ms"}}, load={"rate": rate, "duration": "40s"}
    )
    assert outcome.steady is steady


@pytest.mark.parametrize(
    "place",
    [
        {"proxy": {"cpu": {"perRequest": "700ms", "inboundShare": 1, "cores": 1}}},
        {"proxy": {"cpu": {"perRequest": "700ms", "inboundShare": 1, "cores": 1}, "host": "node"}},
        {"proxy": {"transport": {"maxConnsPerHost": 1}}, "function": {"serviceTime": "700ms"}},
        {"function": {"serviceTime": "700ms", "workers": 1}},
    ],
)
def test_the_timeline_counts_a_queue_wherever_it_is(place):
    outcome = run_once(timeline=True, hosts={"node": {"cores": 1}}, load={"burst": 10}, **place)
    assert outcome.timeline["queued"][:3] == [8, 7, 5]
