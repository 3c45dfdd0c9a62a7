"""A clock with thousands of tasks keeps the later ones in a calendar, which must change no order."""

import pytest

from sim.engine.clock import Clock
from sim.engine.task import Task
from sim.loader import from_mapping
from sim.simulation import Simulation

CROWD = 10_000
NEVER = 1e12


def crowd(clock):
    for _ in range(CROWD):
        clock.at(NEVER, Task())


def is_in_calendar(task):
    return task.slot >= 1 << 24


def test_a_task_is_cancelled_in_the_calendar_and_can_be_set_again():
    clock, task = Clock(), Task()
    crowd(clock)
    clock.at(1.0, task)
    assert is_in_calendar(task)
    clock.cancel(task)
    assert task.slot < 0
    clock.at(2.0, task)
    clock.advance(2.0)
    assert task.slot >= 0
    clock.advance(2.0001)
    assert task.slot < 0


@pytest.mark.parametrize("model", ["go-proxy", "fission-main", "knative-1.23"])
@pytest.mark.parametrize("service_time", ["125ms", {"exponential": "125ms"}])
def test_a_crowd_of_idle_tasks_changes_no_result(model, service_time):
    """Times that are powers of two tie with each other, and with the starts of the calendar's pages."""
    experiment = from_mapping(
        {
            "model": model,
            "network": {"clientRtt": f"{2**-10}s", "podRtt": f"{2**-6}s"},
            "proxy": {"replicas": 2, "cpu": {"cores": 2, "limit": "500m", "perRequest": f"{2**-11}s"}},
            "function": {"count": 2, "pods": 3, "workers": 20, "serviceTime": service_time},
            "load": {
                "clients": 600,
                "thinkTime": "250ms",
                "duration": "12s",
                "timeout": "500ms",
                "retries": {"attempts": 2, "backoff": "125ms"},
            },
            "events": [{"at": "3s", "kill": "pods"}, {"at": "6s", "kill": "proxy"}],
        }
    )
    alone, crowded = Simulation(experiment, timeline=True), Simulation(experiment, timeline=True)
    crowd(crowded.env.clock)
    outcome = alone.run()
    assert crowded.run() == outcome
    assert outcome.metrics["requests"] > outcome.metrics["failures"] > 0
