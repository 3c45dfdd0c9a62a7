"""Replays the decisions of Knative's own autoscaler, tick by tick."""

import json
from pathlib import Path

import pytest

from sim.control.core.world import World
from sim.platforms.knative.control.autoscaler import Autoscaler
from sim.platforms.knative.control.decision import TICK, at_creation, decide
from sim.platforms.knative.control.rules import Rules
from sim.schema.experiment import Experiment

RECORDINGS = sorted((Path(__file__).parents[2] / "calibration/recordings/knative-kpa").glob("*.json"))
each_recording = pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.stem)


def experiment_of(recording):
    config = recording["config"]
    revision = {**config["annotations"], "containerConcurrency": config["containerConcurrency"]}
    return Experiment.model_validate(
        {"platform": "knative", "knative": config["config-autoscaler"], "function": {"knative": revision}}
    )


def rules_of(experiment):
    return Rules.of(experiment.knative, experiment.functions[0].knative)


def test_there_are_recordings():
    assert RECORDINGS


@each_recording
def test_settings_resolve_as_in_knative(path):
    recording = json.loads(path.read_text())
    rules = rules_of(experiment_of(recording))
    assert recording["resolved"] == pytest.approx(
        {
            "metric": rules.metric,
            "total": rules.total,
            "target": rules.target,
            "stable_window_s": rules.stable_window,
            "panic_window_s": rules.panic_window,
            "panic_threshold": rules.panic_threshold,
            "target_burst_capacity": rules.burst_capacity,
        }
    )


@each_recording
def test_every_tick_matches(path):
    recording = json.loads(path.read_text())
    experiment = experiment_of(recording)
    rules = rules_of(experiment)
    demand = Autoscaler(World(experiment, 0)).measure(0, rules)
    decision = at_creation(rules, 0, recording["initial_ready"])
    assert recording["ticks"]
    for tick in recording["ticks"]:
        now = tick["t"]
        for second in range(now - TICK + 1, now + 1):
            if (observed := recording["observed"][second - 1]) is not None:
                demand.record(second, float(observed))
        demand.read(now)
        assert demand.has_data == tick["valid"], tick
        if demand.has_data:
            decision = decide(
                rules, decision, now, tick["ready"], demand.stable_average, demand.panic_average
            )
            assert demand.stable_average == pytest.approx(tick["stable_avg"], abs=2e-6), tick
            assert demand.panic_average == pytest.approx(tick["panic_avg"], abs=2e-6), tick
            assert decision.desired == tick["desired"], tick
            assert decision.excess_burst_capacity == tick["excess_burst_capacity"], tick
        assert (decision.panic_time is not None) == tick["panic"], tick
