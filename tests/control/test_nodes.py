"""The cluster autoscaler, and GPUs."""

import pytest
from support import findings, run_once

IDLE = {"rate": 1, "duration": "200s"}


def ready_pods(outcome, *seconds):
    return [outcome.timeline["ready_pods"][second - 1] for second in seconds]


def scaled(cluster, to, load=IDLE, events=(), **function):
    events = [{"at": "12s", "scale": "pods", "to": to}, *events]
    function = {"pods": 2, "startTime": "5s", **function}
    return run_once(timeline=True, cluster=cluster, function=function, load=load, events=events)


def test_nodes_for_all_pending_pods_are_ordered_at_the_next_scan():
    outcome = scaled({"maxPods": 4, "podsPerNode": 4, "nodeStartTime": "90s"}, to=9)
    assert ready_pods(outcome, 18, 114, 116) == [4, 4, 9]
    assert (outcome.metrics["nodes_added"], outcome.metrics["nodes_peak"]) == (2, 3)
    assert "node-start" in findings(outcome) and "cluster-pods" not in findings(outcome)


def test_the_pool_stops_at_its_largest_size():
    outcome = scaled({"maxPods": 4, "podsPerNode": 2, "maxNodes": 3, "nodeStartTime": "30s"}, to=9)
    assert outcome.metrics["pods_peak"] == 6
    assert "full at 6 pods" in findings(outcome)["cluster-pods"].message


@pytest.mark.parametrize(("again_at", "nodes_added"), [(500, 2), (800, 4)])
def test_a_node_goes_after_ten_minutes_with_no_use(again_at, nodes_added):
    events = [{"at": "100s", "scale": "pods", "to": 2}, {"at": f"{again_at}s", "scale": "pods", "to": 4}]
    outcome = scaled({"maxPods": 2, "nodeStartTime": "30s"}, 4, {"rate": 0.1, "duration": "900s"}, events)
    assert (outcome.metrics["nodes_added"], outcome.metrics["nodes_peak"]) == (nodes_added, 4)


def test_gpus_limit_only_the_pods_that_want_them():
    functions = [{"name": "model", "gpu": 2, "pods": 5}, {"name": "plain", "pods": 6}]
    outcome = run_once(cluster={"gpus": 7, "maxPods": 6}, function=functions, load=IDLE)
    assert [each["pods_peak"] for each in outcome.scopes["function"].values()] == [3, 6]
    assert "full at 7 GPUs" in findings(outcome)["cluster-gpus"].message


@pytest.mark.parametrize("platform", ["knative", "fission"])
def test_a_request_waits_for_a_node_from_zero_and_then_for_its_pod(platform):
    own = {"fission": {"executor": "newdeploy", "minScale": 0}} if platform == "fission" else {}
    function = {"pods": 0, "gpu": 1, "startTime": "20s", **own}
    cluster = {"gpus": 0, "nodeStartTime": "20s"}
    outcome = run_once(
        platform=platform, cluster=cluster, function=function, load={"start": "1s", "burst": 1}
    )
    assert outcome.metrics["failures"] == 0
    assert outcome.stages_ms["node-start"] == pytest.approx(29_000, abs=1100)
    assert outcome.stages_ms["cold-start"] == pytest.approx(20_000, abs=1100)
