"""Measurements from a component's own metrics, as calibration reads them."""

import pytest

from sim.fitting.observations.figures import Figures
from sim.loader import apply, from_mapping, load
from sim.runner.stats.structures import UNSEEN_LIMIT
from sim.simulation import simulate


@pytest.mark.parametrize(
    ("tool", "mean_ms", "within"),
    [(None, 137, 0), ("proxy-metrics", 37, 0), ("sidecar-metrics", 32, 1), ("application-metrics", 30, 1)],
)
def test_each_component_sees_only_the_time_spent_behind_it(tool, mean_ms, within):
    measurement = {"tool": tool, "values": {"mean_ms": 1}, "within": {"35ms": 0.5}}
    experiment = from_mapping(
        {
            "network": {"clientRtt": "100ms"},
            "proxy": {"cpu": {"perRequest": "5ms"}},
            "function": {"serviceTime": "30ms", "sidecar": {"cpu": {"perRequest": "2ms"}}},
            "load": {"clients": 1, "duration": "20s", "warmup": "2s"},
            "measurements": [measurement],
        }
    )
    figures = Figures(experiment, experiment.measurements)
    outcome = simulate(apply(experiment, figures.setups[0]))
    assert figures.simulated({0: outcome}) == [pytest.approx(mean_ms, rel=0.01), within]


def test_a_history_short_of_the_knee_gives_a_model_that_passes_no_spike(sim):
    measurements = [
        {
            "tool": "proxy-metrics",
            "set": {"load.rate": rate},
            "values": {"rps": rate, "mean_ms": mean_ms, "pod_cpu_cores": 0.025 * rate},
        }
        for rate, mean_ms in ((5, 300), (20, 310))
    ]
    history = {
        "function": {"name": "api", "pods": 1, "server": "node", "cpu": {"limit": 1}},
        "load": {"rate": 10, "duration": "30s"},
        "measurements": measurements,
        "replications": 2,
    }
    assert sim("calibrate", "my.yaml", "-o", "model.yaml", my=history)[0] == 0
    calibration = load("model.yaml").calibration
    assert UNSEEN_LIMIT in [
        each.name for each in calibration.structures
    ]  # though half of its core was in use
    assert not [
        key for key, entry in calibration.values.items() if "serviceT" in key and entry.origin != "fitted"
    ]
    spike = {"model": "model.yaml", "function": {"pods": 20}, "load": {"rate": 100, "duration": "10s"}}
    status, out, _ = sim("run", "spike.yaml", spike=spike | {"thresholds": ["p99_ms < 5000"]})
    assert (status, "the data cannot tell" in out) == (1, True)


def test_a_busy_functions_history_does_not_vouch_for_a_quiet_one(sim):
    rates = {"busy": 20, "quiet": 2}
    fleet = {
        "function": [{"name": name, "pods": 1} for name in rates],
        "load": [
            {"name": name, "function": name, "rate": rate, "duration": "60s"} for name, rate in rates.items()
        ],
        "measurements": [
            {
                "tool": "proxy-metrics",
                "set": {f"load.{name}.rate": rate},
                "values": {"rps": rate, "mean_ms": 30},
            }
            for name, rate in rates.items()
        ],
        "thresholds": ["p99_ms < 5000"],
        "replications": 2,
    }
    assert sim("calibrate", "my.yaml", "-o", "model.yaml", my=fleet)[0] == 0
    assert sim("run", "my.yaml", "--set", "model=model.yaml")[0] == 0
    status, out, _ = sim("run", "my.yaml", "--set", "model=model.yaml", "--set", "load.quiet.rate=10")
    assert (status, "the load to quiet" in out) == (1, True)
