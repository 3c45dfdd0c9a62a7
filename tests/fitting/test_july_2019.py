"""What the comments of experiments/knative-2019-* say."""

import pytest

from sim.loader import apply, load
from sim.simulation import simulate


def metrics(name, settings):
    return simulate(apply(load(f"knative-2019-{name}"), settings)).metrics


NEEDED = {"knative.probe-cache": True, "events.0.every": "100ms", "proxy.cpu.perDial": "4ms"}


def gain(settings):
    small, large = (
        metrics("idle-cap", settings | {"proxy.transport.maxIdleConnsPerHost": cap})["rps"]
        for cap in (100, 1000)
    )
    return large / small


def test_the_idle_cap_can_cost_as_much_as_was_recorded():
    assert gain(NEEDED) > 1959 / 1683


@pytest.mark.parametrize(
    "lacking", [{"knative.probe-cache": False}, {"events.0.every": "2s"}, {"proxy.cpu.perDial": "100us"}]
)
def test_but_not_without_the_cache_the_stalls_or_the_dear_dial(lacking):
    assert gain(NEEDED | lacking) < 1.03


def test_the_probe_adds_latency_and_brings_the_cpu_limit_nearer():
    def run(cached, rate):
        return metrics("probe-cache", {"knative.probe-cache": cached, "load.rate": rate})

    assert run(False, 100)["p50_ms"] / run(True, 100)["p50_ms"] == pytest.approx(1.6, abs=0.1)
    assert run(True, 500)["p99_ms"] < 50 < 1000 < run(False, 500)["p99_ms"]


def test_the_plateau_is_not_the_activators():
    found = metrics("hey", {"load.clients": 120})
    assert found["rps"] == pytest.approx(1683, rel=0.15)
    assert found["proxy_cpu_cores"] < 1.5
