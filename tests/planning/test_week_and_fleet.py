"""Traces that are too long to replay, and more functions than a grid can hold."""

import math

import pytest
from planning.queues import Counting, ask

import sim
from sim.loader import apply, from_mapping
from sim.planning.capacity.search import capacity
from sim.planning.plan.search import plan

DAY = 86_400
SPIKE_AT = 4 * DAY + 3600


def week(spike):
    """From 4 to 16 requests a second each day, and one spike of five minutes."""
    rates = {time: 10 + 6 * math.sin(2 * math.pi * time / DAY) for time in range(0, 7 * DAY, 300)}
    return {"trace": {"points": [[f"{time}s", rate] for time, rate in (rates | {SPIKE_AT: spike}).items()]}}


def on_pods_of_40_a_second(load, **more):
    function = {"workers": 2, "serviceTime": "50ms", "cpu": {"request": 1}}
    question = {"model": "go-proxy", "function": function, "thresholds": ["p99_ms < 500"], "replications": 1}
    return question | {"load": load} | more


def test_five_minutes_of_a_week_fail_it_and_are_named_first():
    [point] = sim.run(from_mapping(on_pods_of_40_a_second(week(60))), jobs=1).points
    assert not point.holds
    assert point.periods[0].start_s <= SPIKE_AT < point.periods[0].end_s
    assert point.metric("requests").value == pytest.approx(10 * 7 * DAY, rel=0.05)
    assert sim.run(from_mapping(on_pods_of_40_a_second(week(25))), jobs=1).holds


def test_a_weeks_headroom_is_over_its_peak():
    found = ask(capacity, on_pods_of_40_a_second(week(60)))
    assert (found.holds, found.own_rate) == (False, 60)
    assert found.headroom == pytest.approx(found.capacity.value / 60 - 1, abs=0.05)
    assert 30 < found.capacity.value < 40


def test_a_weeks_plan_carries_the_spike_and_states_a_months_cost():
    asked = {"vary": {"function.pods": [1, 2, 3]}, "prices": {"cpu": 0.1}}
    found = ask(plan, on_pods_of_40_a_second(week(60), plan=asked))
    assert found.best.settings == {"function.pods": 2}
    assert found.monthly_change == pytest.approx(0.1 * 730)


def fleet(rates, values):
    """A pod serves 10 requests a second."""
    names = [f"f{index}" for index in range(len(rates))]
    return {
        "model": "go-proxy",
        "function": [{"name": name, "workers": 1, "serviceTime": "100ms"} for name in names],
        "load": [
            {"name": name, "function": name, "rate": rate, "duration": "60s"}
            for name, rate in zip(names, rates, strict=True)
        ],
        "thresholds": ["function.*.p99_ms < 1500"],
        "replications": 2,
        "plan": {"vary": values},
    }


@pytest.mark.parametrize("spelt_out", [False, True])
def test_each_function_gets_its_own_setting_without_the_product(spelt_out):
    rates, pods = [24, 12, *[2] * 12], [1, 2, 4, 8]
    keys = [f"function.f{index}.pods" for index in range(len(rates))] if spelt_out else ["function.*.pods"]
    question, runner = fleet(rates, dict.fromkeys(keys, pods)), Counting()
    found = ask(plan, question, runner)
    assert list(found.best.settings.values()) == [4, 2, *[1] * 12]
    assert (found.per_function, len(runner.runs) < 100) == (True, True)
    assert [each.key for each in found.changes] == ["function.f0.pods", "function.f1.pods"]
    assert sim.run(apply(from_mapping(question), found.best.settings | {"seed": 9}), jobs=1).holds


def test_the_worst_function_is_named_first():
    [point] = sim.run(from_mapping(fleet([2, 14, 20], {})), jobs=1).points
    assert [(each.name, each.holds) for each in point.thresholds[0].worst] == [
        ("f2", False),
        ("f1", False),
        ("f0", True),
    ]
