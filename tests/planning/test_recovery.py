"""A system that a short pause tips into a lasting overload."""

import pytest
from planning.queues import ask, mmc

import sim
from sim.loader import apply, from_mapping
from sim.planning.capacity.search import capacity
from sim.planning.plan.search import plan
from sim.runner.verdict.recovery import RECOVERS

pytestmark = pytest.mark.usefixtures("without_sensitivity")

# It serves 1,000 a second, also for clients who have left. Each of those tries three times.
RETRY_STORM = mmc(
    function={"serviceTime": "4ms", "cancelQueued": False},
    load={"rate": 800, "duration": "5s", "timeout": "100ms", "retries": {"attempts": 3}},
    thresholds=["p99_ms < 50"],
    replications=2,
)


def test_a_run_that_holds_only_while_it_is_calm_fails():
    [point] = sim.run(from_mapping(RETRY_STORM), jobs=1).points
    assert all(each.holds for each in point.thresholds)
    assert [each.threshold for each in point.guards if not each.holds] == [RECOVERS]


def test_the_capacity_is_the_rate_from_which_it_recovers_and_the_remedy_closes_the_gap():
    found = ask(capacity, RETRY_STORM)
    assert 1000 / 3 <= found.capacity.value < 700
    assert 900 < found.collapse.calm_capacity < 1000
    assert (found.binding, found.collapse.remedy) == ([RECOVERS], {"load.retries.attempts": 1})
    remedied = apply(from_mapping(RETRY_STORM), found.collapse.remedy | {"load.rate": 900})
    assert sim.run(remedied, jobs=1).holds


@pytest.mark.parametrize(("small_grid", "fate"), [(32, "fails"), (0, "dropped")])
def test_a_plan_leaves_room_to_recover(small_grid, fate, monkeypatch):
    monkeypatch.setattr("sim.planning.plan.selection.SMALL_GRID", small_grid)
    monkeypatch.setattr("sim.planning.plan.selection._NEAR_MISSES", 0)
    found = ask(plan, RETRY_STORM | {"plan": {"vary": {"function.pods": [1, 3]}}})
    assert found.best.settings == {"function.pods": 3}
    assert [(each.status, each.breaches) for each in found.others] == [(fate, [RECOVERS])]


@pytest.mark.parametrize("service", ["4ms", "4s"])
def test_a_backlog_that_drains_slowly_is_no_collapse(service):
    workers = 4 if service == "4ms" else 4000
    question = mmc(workers, function={"serviceTime": service}, thresholds=["p99_ms < 9000"], replications=1)
    [point] = sim.run(from_mapping(question | {"load": {"rate": 970, "duration": "10s"}}), jobs=1).points
    assert RECOVERS in [each.threshold for each in point.guards if each.holds]
