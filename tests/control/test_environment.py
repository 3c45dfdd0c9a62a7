"""The order in which SimPy's events and the request path's hand-overs run."""

import pytest

from sim.control.core.environment import Environment
from sim.engine.task import Task


def test_calls_and_events_of_one_instant_run_in_the_order_they_were_set():
    env, seen = Environment(), []
    env.later(1, seen.append, "first")
    env.timeout(1).callbacks.append(lambda _: seen.append("second"))
    env.later(1, seen.append, "third")
    env.run(2)
    assert seen == ["first", "second", "third"]


def test_a_call_cannot_be_set_in_the_past():
    with pytest.raises(ValueError, match="Negative delay"):
        Environment().later(-1, print)


def test_a_hand_over_waits_behind_the_events_of_its_instant():
    env, seen = Environment(), []
    env.later(1, env.clock.hand_over, seen.append, "handed over")
    env.later(1, seen.append, "already due")
    env.run(2)
    assert seen == ["already due", "handed over"]


def test_the_path_catches_up_between_a_hand_over_and_the_next_event():
    env, task, seen = Environment(), Task(), []
    env.clock.at(1.5, task)
    env.later(1, env.clock.hand_over, lambda _: seen.append((env.now, task.slot >= 0)), None)
    env.later(2, lambda: seen.append((env.clock.now, task.slot >= 0)))
    env.run(3)
    assert seen == [(1, True), (2, False)]
