"""The simulator against closed forms."""

import math

import pytest
from support import experiment, mean_metrics, run_once

LONG = {"duration": "2000s", "warmup": "20s"}


def within_2_percent(expected):
    return pytest.approx(expected, rel=0.02)


def erlang_c(servers, offered):
    last = offered**servers / math.factorial(servers) / (1 - offered / servers)
    return last / (last + sum(offered**n / math.factorial(n) for n in range(servers)))


def on_pod(service, servers):
    return {"function": {"serviceTime": service, "workers": servers}}


def on_proxy(service, servers):
    return {"proxy": {"cpu": {"perRequest": service, "cores": servers, "inboundShare": 1}}}


def on_pod_cpu(service, servers):
    return {"function": {"cpu": {"perRequest": service, "cores": servers}}}


def on_host(service, servers):
    cpu = {"perRequest": service, "cores": 500}
    return {"hosts": {"node": {"cores": servers}}, "function": {"host": "node", "cpu": cpu}}


def on_ingress(service, servers):
    return {"ingress": {"serviceTime": service, "workers": servers}}


def on_connections(service, servers):
    transport = {"maxConnsPerHost": servers, "maxIdleConnsPerHost": servers}
    return {"proxy": {"transport": transport}, "function": {"serviceTime": service}}


QUEUES = {
    "pod-workers": on_pod,
    "proxy-cpu": on_proxy,
    "pod-cpu": on_pod_cpu,
    "host-cpu": on_host,
    "ingress": on_ingress,
    "max-conns": on_connections,
}


@pytest.mark.parametrize("queue", [on_pod, on_proxy])
def test_mm1_has_exponential_response_times(queue):
    metrics = mean_metrics(experiment(**queue({"exponential": "10ms"}, 1), load={"rate": 60, **LONG}), 3)
    mean_ms = 1000 / (100 - 60)
    assert metrics["mean_ms"] == within_2_percent(mean_ms)
    assert metrics["p50_ms"] == within_2_percent(mean_ms * math.log(2))
    assert metrics["p95_ms"] == within_2_percent(mean_ms * math.log(20))


@pytest.mark.parametrize("limit", QUEUES)
def test_every_queue_is_mmc_and_is_named(limit):
    outcome = run_once(**QUEUES[limit]({"exponential": "10ms"}, 4), load={"rate": 280, **LONG})
    assert outcome.metrics["mean_ms"] == within_2_percent(10 + 10 * erlang_c(4, 2.8) / (4 - 2.8))
    assert next(iter(outcome.pressure)) == limit


def test_mmck_sheds_what_the_formula_says():
    servers, room, offered = 3, 8, 3.3
    weights = [
        offered**n / (math.factorial(min(n, servers)) * servers ** max(0, n - servers))
        for n in range(room + 1)
    ]
    blocked = weights[-1] / sum(weights)
    present = sum(n * weight for n, weight in enumerate(weights)) / sum(weights)
    outcome = run_once(
        function={"serviceTime": {"exponential": "10ms"}, "workers": servers, "queue": room - servers},
        load={"rate": 330, **LONG},
    )
    assert outcome.metrics["error_ratio"] == within_2_percent(blocked)
    assert outcome.metrics["ok_mean_ms"] == within_2_percent(1000 * present / (330 * (1 - blocked)))
    assert list(outcome.errors) == ["503 pod-queue"]


@pytest.mark.parametrize(
    ("service", "second_moment"),
    [
        ("10ms", 100),
        ({"lognormal": {"mean": "10ms", "sigma": 0.5}}, 100 * math.exp(0.25)),
        ({"uniform": ["0s", "20ms"]}, 400 / 3),
        ({"samples": ["5ms", "15ms"]}, 125),
    ],
)
def test_md1_and_mg1_follow_pollaczek_khinchine(service, second_moment):
    metrics = mean_metrics(experiment(**on_pod(service, 1), load={"rate": 70, **LONG}), 2)
    assert metrics["mean_ms"] == within_2_percent(10 + 0.07 * second_moment / (2 * (1 - 0.7)))


def test_two_percentiles_give_a_distribution_through_them():
    outcome = run_once(function={"serviceTime": {"p50": "9ms", "p99": "80ms"}}, load={"rate": 200, **LONG})
    assert outcome.metrics["p50_ms"] == within_2_percent(9)
    assert outcome.metrics["p99_ms"] == within_2_percent(80)


@pytest.mark.parametrize("clients", [1, 8, 30])
def test_closed_network_matches_mean_value_analysis(clients):
    demands, think = [0.004, 0.005, 0.005], 0.05  # the proxy, and half of the visits to each of two pods
    lengths = [0.0] * 3
    for population in range(1, clients + 1):
        times = [demand * (1 + length) for demand, length in zip(demands, lengths, strict=True)]
        rate = population / (think + sum(times))
        lengths = [rate * time for time in times]
    outcome = run_once(
        **on_proxy({"exponential": "4ms"}, 1),
        function={"pods": 2, "workers": 1, "serviceTime": {"exponential": "10ms"}},
        load={"clients": clients, "thinkTime": {"exponential": "50ms"}, **LONG},
    )
    assert outcome.metrics["goodput"] == within_2_percent(rate)
    assert outcome.metrics["mean_ms"] == within_2_percent(1000 * sum(times))


@pytest.mark.parametrize("loop", [{"rate": 500}, {"clients": 25}])
def test_littles_law(loop):
    metrics = run_once(
        network={"clientRtt": "1ms", "podRtt": "1ms"},
        proxy={"cpu": {"perRequest": "1ms", "perDial": "200us"}},
        function={"pods": 3, "workers": 4, "queue": 3, "serviceTime": {"exponential": "20ms"}},
        load={**loop, "duration": "100s", "warmup": "5s"},
    ).metrics
    assert metrics["in_flight_mean"] == pytest.approx(metrics["rps"] * metrics["mean_ms"] / 1000, rel=0.002)


@pytest.mark.parametrize(
    ("replicas", "cpu", "usable_cores"),
    [
        (1, {"cores": 1}, 1),
        (1, {"cores": 4}, 4),
        (3, {"cores": 2}, 6),
        (1, {"cores": 2, "idle": "500m"}, 1.5),
        (1, {"cores": 4, "limit": "700m"}, 0.7),
        (1, {"cores": 4, "limit": "700m", "idle": "200m"}, 0.5),
    ],
)
def test_saturates_at_cores_over_cost(replicas, cpu, usable_cores):
    metrics = run_once(
        proxy={"replicas": replicas, "spread": "even", "cpu": {**cpu, "perRequest": "2ms"}},
        function={"serviceTime": {"exponential": "5ms"}},
        load={"clients": 120, "duration": "30s", "warmup": "2s"},
    ).metrics
    assert metrics["goodput"] == pytest.approx(usable_cores / 0.002, rel=0.01)
    paid_for = replicas * (0.7 if "limit" in cpu else cpu["cores"])
    assert metrics["proxy_cpu_cores"] == pytest.approx(paid_for, rel=0.01)
