"""New revisions, splits and gradual rollouts."""

import pytest
from support import findings

from sim.platforms.knative.control.traffic import Traffic, rollout_steps

TWO_SPEEDS = {"serviceTime": "10ms", "startTime": "10s"}
DEPLOY = {"at": "20s", "deploy": True, "set": {"function.serviceTime": "20ms"}}


def shares_of_new(run, revision, starts, events=(DEPLOY,), **sections):
    """The new revision's part of the requests in the two seconds from each start, told by its latency."""
    phases = [{"name": str(start), "start": f"{start}s", "duration": "2s"} for start in starts]
    load = {"rate": 400, "duration": f"{max(starts) + 2}s"}
    outcome = run(revision, load, TWO_SPEEDS, events=list(events), phases=phases, **sections)
    return [(phase["mean_ms"] - 10.5) / 10 for phase in outcome.scopes["phase"].values()]


def pods(outcome, name="pods_final"):
    return [each[name] for each in outcome.scopes["revision"].values()]


@pytest.mark.parametrize(
    ("duration", "percent", "delay", "expected"),
    [(100, 100, 0.5, (1, 1)), (100, 100, 20, (20, 25)), (390, 100, 1, (389 / 99, 1)), (5, 10, 9, (1, 9))],
)
def test_the_steps_are_knative_s(duration, percent, delay, expected):
    assert rollout_steps(duration, percent, delay) == pytest.approx(expected)


def test_a_third_revision_drains_the_newest_of_the_others_first():
    traffic = Traffic((100,))
    traffic.add_latest(1, is_gradual=True)
    traffic.step(29)
    traffic.add_latest(2, is_gradual=True)
    assert traffic.shares() == {0: 70, 1: 29, 2: 1}
    traffic.step(40)
    assert traffic.shares() == {0: 59, 2: 41}


def test_all_traffic_moves_at_once_when_the_new_revision_is_ready(run):
    assert shares_of_new(run, {}, [28, 31]) == pytest.approx([0, 1], abs=0.02)


def test_rollout_duration_spreads_the_move(run):
    shares = shares_of_new(run, {"rollout-duration": "100s"}, [28, 55, 105, 131])
    assert shares == pytest.approx([0, 0.26, 0.76, 1], abs=0.04)


def test_a_slow_ingress_makes_fewer_and_larger_steps(run):
    knative = {"rollout-duration": 100, "mode-switch-delay": "20s"}
    shares = shares_of_new(run, {}, [60, 85, 95, 115, 135, 155], knative=knative)
    assert shares == pytest.approx([0.01, 0.01, 0.26, 0.51, 0.76, 1], abs=0.04)


def test_a_canary_is_promoted_and_rolled_back(run):
    events = [
        DEPLOY | {"percent": 20},
        {"at": "40s", "traffic": True, "percent": 100},
        {"at": "50s", "traffic": True, "percent": 0},
    ]
    assert shares_of_new(run, {}, [35, 45, 55], events) == pytest.approx([0.2, 1, 0], abs=0.04)


def test_a_deploy_takes_over_only_the_latest_revision_s_share_of_a_split(run):
    assert shares_of_new(run, {"traffic": [70, 30]}, [10, 35]) == pytest.approx([0, 0.3], abs=0.04)


@pytest.mark.parametrize("traffic", [[90, 10], [100, 0]])
def test_every_revision_that_the_route_names_keeps_its_minimum(run, traffic):
    outcome = run({"min-scale": 3, "traffic": traffic}, {"rate": 20, "duration": "200s"})
    assert pods(outcome, "pod_seconds") == [600, 600]
    assert pods(outcome, "goodput") == pytest.approx([0.2 * percent for percent in traffic], abs=0.5)


@pytest.mark.parametrize(
    "more", [{}, {"max-scale": 4, "target-burst-capacity": -1}, {"scale-down-delay": "1h"}]
)
def test_the_old_revision_loses_its_minimum_and_drains_over_a_stable_window(run, more):
    outcome = run({"min-scale": 4, **more}, {"rate": 20, "duration": "150s"}, TWO_SPEEDS, events=[DEPLOY])
    count = outcome.timeline["pods"]
    assert [count[second - 1] for second in (19, 25, 34, 85, 96)] == [4, 8, 5, 5, 4]
    assert pods(outcome) == [0, 4]
    assert sum(pods(outcome, "pod_seconds")) == pytest.approx(outcome.metrics["pod_seconds"])
    assert (outcome.metrics["failures"], outcome.metrics["rollout_seconds"]) == (0, 10.5)


BUSY = {"rate": 100, "duration": "150s", "warmup": "60s"}


def busy(run, **revision):
    function = {"serviceTime": "500ms", "pods": 8, "startTime": "10s"}
    revision = {"containerConcurrency": 10, **revision}
    return run(revision, BUSY, function, events=[{"at": "70s", "deploy": True}])


def test_a_busy_service_meets_its_new_revision_as_a_cold_burst(run):
    outcome = busy(run)
    assert outcome.metrics["p99_ms"] > 8000 and outcome.metrics["pods_peak"] > 50
    assert next(iter(outcome.pressure)) == "rollout"
    assert (
        "8 pods of function moved at once to a new revision that had 1;"
        in findings(outcome)["sudden-rollout"].message
    )


def test_initial_scale_stops_being_a_floor_once_it_is_reached_and_min_scale_does_not(run):
    initial, least = (busy(run, **{key: 8}) for key in ("initial-scale", "min-scale"))
    assert least.metrics["p99_ms"] < 600 < 1500 < initial.metrics["p99_ms"] < 4000
    assert "sudden-rollout" not in findings(initial)


def test_a_revision_that_finds_no_room_fails_and_gets_no_traffic(run):
    revision = {"min-scale": 3, "progress-deadline": "60s"}
    load, function = {"rate": 20, "duration": "250s"}, {"gpu": 1}
    outcome = run(revision, load, function, events=[DEPLOY], cluster={"gpus": 5})
    assert (outcome.metrics["rollouts_unfinished"], outcome.metrics["failures"]) == (1, 0)
    assert pods(outcome) == [3, 0] and pods(outcome, "goodput")[1] == 0
    assert "only 2 of its 3 pods" in findings(outcome)["rollout-failed"].message


def test_a_revision_that_no_route_reaches_is_left_out_of_the_mode_ratio(run):
    phases = [{"name": "after", "start": "150s", "duration": "10s"}]
    outcome = run(
        {"target-burst-capacity": 0}, {"rate": 20, "duration": "160s"}, events=[DEPLOY], phases=phases
    )
    assert outcome.scopes["phase"]["after"]["proxy_mode_ratio"] == 0
