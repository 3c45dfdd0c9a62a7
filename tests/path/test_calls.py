"""Functions that call other functions, and loads with a service time of their own."""

import pytest
from support import findings, run_once

from sim.loader import from_mapping
from sim.schema.errors import InputError


def chain(load, front=None, back=None, **sections):
    functions = [
        {"name": "front", "serviceTime": "10ms", "calls": "back", **(front or {})},
        {"name": "back", "serviceTime": "100ms", **(back or {})},
    ]
    return run_once(function=functions, load=load, **sections)


def test_calls_are_made_in_order_inside_the_cluster_and_only_the_front_gets_the_load():
    network = {"clientRtt": "40ms", "podRtt": "1ms"}
    outcome = chain(
        {"clients": 1, "duration": "20s", "warmup": "1s"}, {"calls": ["back", "back"]}, network=network
    )
    front, back = outcome.scopes["function"].values()
    assert outcome.metrics["mean_ms"] == pytest.approx(40 + 1 + 10 + 2 * (1 + 1 + 100))
    assert back["mean_ms"] == pytest.approx(102)
    assert back["requests"] == pytest.approx(2 * front["requests"], abs=2)
    assert outcome.metrics["requests"] == front["requests"]


def test_a_caller_holds_its_worker_meanwhile():
    outcome = chain({"clients": 50, "duration": "20s"}, {"workers": 4})
    assert outcome.metrics["goodput"] == pytest.approx(4 / 0.11, rel=0.01)
    assert next(iter(outcome.pressure)) == "pod-workers"


def test_a_queue_at_the_caller_is_blamed_on_what_its_calls_wait_for():
    back = {"serviceTime": "0s", "cpu": {"perRequest": "100ms", "cores": 1}}
    outcome = chain({"clients": 100, "duration": "30s"}, {"workers": 8}, back)
    assert outcome.stages_ms["pod-workers"] > 5 * outcome.stages_ms["pod-cpu"]
    assert list(outcome.pressure) == ["pod-cpu"]
    assert "mostly at pod-cpu" in findings(outcome)["calls-to-back"].message


def test_retries_multiply_from_layer_to_layer():
    retrying = {"retries": {"attempts": 3}}
    functions = [
        {"name": "a", "calls": {"function": "b", **retrying}},
        {"name": "b", "calls": {"function": "c", "timeout": "50ms", **retrying}},
        {"name": "c", "serviceTime": "1s"},
    ]
    outcome = run_once(function=functions, load={"burst": 1, "retries": {"attempts": 2}})
    attempts = [each["requests"] + each["retries"] for each in outcome.scopes["function"].values()]
    assert attempts == [2, 6, 18]
    assert list(outcome.errors) == ["500 b: 500 c: timeout client"]
    assert outcome.metrics["max_ms"] == pytest.approx(18 * 50)


def test_calls_go_on_when_the_client_has_left_and_count_as_wasted():
    load = [{"name": "gone", "burst": 5, "timeout": "30ms"}, {"name": "late", "start": "5s", "burst": 1}]
    outcome = chain(load, {"calls": ["back", "back"]})
    assert outcome.scopes["function"]["back"]["requests"] == 12
    assert outcome.metrics["wasted_requests"] == 15


def test_a_caller_that_dies_hangs_up():
    outcome = chain(
        {"burst": 3, "method": "POST"}, events=[{"at": "50ms", "kill": "pods", "function": "front"}]
    )
    assert outcome.errors["502 pod-reset"].count == outcome.scopes["function"]["back"]["failures"] == 3


def test_the_last_requests_get_the_time_that_their_calls_take():
    outcome = chain({"burst": 1}, {"calls": ["back"] * 4}, {"serviceTime": "60s"})
    assert outcome.metrics["ok_max_ms"] == pytest.approx(240_010)


@pytest.mark.parametrize(
    ("calls", "message"),
    [
        ({"a": "b", "b": "c", "c": "a"}, "a calls b calls c calls a, so a request would never end"),
        ({"a": "a"}, "a calls a, so"),
        ({"a": "nobody"}, "function has no entry named 'nobody'"),
    ],
)
def test_a_call_that_cannot_end_is_refused(calls, message):
    with pytest.raises(InputError, match=message) as refusal:
        from_mapping({"function": [{"name": name, "calls": callee} for name, callee in calls.items()]})
    assert refusal.value.key == "function.a.calls"


def test_a_load_s_own_service_time_replaces_only_that_of_the_function_it_calls():
    outcome = chain([{"name": "slow", "burst": 1, "serviceTime": "20m"}, {"name": "usual", "burst": 1}])
    slow, usual = outcome.scopes["load"].values()
    assert (slow["ok_max_ms"], usual["ok_max_ms"]) == pytest.approx((1_200_100, 110))
