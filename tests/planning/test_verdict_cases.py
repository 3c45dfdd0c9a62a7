"""Files on which a search once gave a confident wrong answer."""

import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("without_sensitivity")

CASES = Path(__file__).with_name("verdicts")


def answer(sim, command, name, *settings):
    options = [word for each in settings for word in ("--set", each)]
    status, out, _ = sim(command, CASES / f"{name}.yaml", "--json", *options)
    return status, json.loads(out)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("run-overload-passes", "queues keep growing"), ("run-all-fail-passes", "of the requests fail")],
)
def test_an_overloaded_run_fails(sim, name, reason):
    status, found = answer(sim, "run", name)
    assert status == 1
    assert any(reason in each["reason"] for each in found["points"][0]["guards"])


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("plan-small-function-grows", {"function.report.pods": 3}),
        ("plan-trace-short", {"function.pods": 3}),
        ("plan-maxclients", {"function.pods": 5}),
        ("plan-knative-panic-start", {"function.knative.min-scale": 6}),
    ],
)
def test_the_plan_is_one_that_lasts(sim, name, settings):
    status, found = answer(sim, "plan", name)
    assert (status, found["best"]["settings"]) == (0, settings)


def test_a_bound_on_one_functions_failures_leaves_the_others_guarded(sim):
    status, found = answer(sim, "plan", "plan-scoped-guard")
    assert (status, found["best"]) == (1, None)


def test_a_request_far_under_the_use_is_no_saving(sim):
    best = answer(sim, "plan", "plan-request-free")[1]["best"]
    assert best["settings"]["function.pods"] * best["settings"]["function.cpu.request"] >= 2.5


def test_no_rate_outlasts_a_leak(sim):
    status, found = answer(sim, "capacity", "capacity-fission-leak")
    assert (status, found["holds"], found["bottleneck"]) == (1, False, "untap-leak")


@pytest.mark.parametrize(("burst", "status"), [(200, 0), (1000, 1)])
def test_a_burst_that_outgrows_the_routers_memory_fails(sim, burst, status):
    assert answer(sim, "run", "memory-of-a-burst", f"load.burst={burst}")[0] == status
