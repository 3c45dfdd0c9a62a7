"""The `deploy` event: what it may change, and how go-proxy and Fission replace their pods."""

import pytest
from support import run_once

from sim.loader import apply, from_mapping
from sim.schema.errors import InputError

PHASES = [{"name": "before", "duration": "10s"}, {"name": "after", "start": "70s", "duration": "10s"}]
LOAD = {"rate": 50, "duration": "80s"}
SLOWER = {"at": "10s", "deploy": "api", "set": {"function.api.serviceTime": "30ms"}}


def run(function, event=SLOWER, **sections):
    function = {"name": "api", "serviceTime": "10ms", "termination": {"preStop": "2s"}, **function}
    return run_once(timeline=True, function=function, load=LOAD, events=[event], phases=PHASES, **sections)


def medians(outcome):
    return [phase["p50_ms"] for phase in outcome.scopes["phase"].values()]


@pytest.mark.parametrize(
    ("platform", "own", "most", "fewest"),
    [("go-proxy", {}, 25, 15), ("fission", {"fission": {"executor": "newdeploy"}}, 24, 16)],
)
def test_a_deployment_rolls_within_its_surge(platform, own, most, fewest):
    outcome = run({"pods": 20, "startTime": "5s", **own}, platform=platform)
    assert (outcome.metrics["pods_peak"], min(outcome.timeline["ready_pods"])) == (most, fewest)
    assert medians(outcome) == pytest.approx([10, 30], rel=0.02)
    assert [each["pods_final"] for each in outcome.scopes["revision"].values()] == [0, 20]
    assert outcome.metrics["rollouts_unfinished"] == 0
    assert outcome.metrics["rollout_seconds"] == pytest.approx(10 if platform == "go-proxy" else 15)


def test_poolmgr_deletes_every_pod_at_once_and_specializes_anew():
    outcome = run({"pods": 3, "fission": {"concurrency": 3, "requestsPerPod": 9}}, platform="fission")
    old, new = outcome.scopes["revision"].values()
    assert (old["pods_final"], old["pod_seconds"]) == (0, pytest.approx(3 * 12, abs=0.1))
    assert new["cold_starts"] == outcome.metrics["specializations"] > 0
    assert medians(outcome) == pytest.approx([10, 30], rel=0.1)


def test_a_rolling_update_with_no_room_to_surge_never_ends():
    outcome = run({"pods": 2}, cluster={"maxPods": 2})
    assert (outcome.metrics["rollouts_unfinished"], outcome.metrics["failures"]) == (1, 0)


def test_an_hpa_measures_against_the_new_request():
    function = {
        "pods": 2,
        "cpu": {"perRequest": "20ms", "request": 1},
        "hpa": {"maxReplicas": 20, "cpuUtilization": 50},
    }
    event = {"at": "1s", "deploy": True, "set": {"function.cpu.request": "500m"}}
    assert run(function, event).metrics["pods_final"] == 4


def subject(changes, model="knative-1.23", event=None, **function):
    function = {"name": "api", "serviceTime": {"lognormal": {"mean": "20ms", "sigma": 0.5}}, **function}
    events = [{"at": "1s", "deploy": "api", "set": changes, **(event or {})}]
    return from_mapping({"model": model, "function": [function, {"name": "other"}], "events": events})


@pytest.mark.parametrize(
    "changes",
    [
        {"function.api.serviceTime": "30ms"},
        {"function.api.serviceTime.lognormal.mean": "30ms"},
        {"function.api.serviceTime.exponential": "30ms"},
        {"function.api.serviceTime": {"p50": "9ms", "p99": "80ms"}},
        {"function.api.cpu.limit": 3, "function.api.server": "go"},
        {"function.api.cpu": {"request": "250m"}, "function.api.sidecar.cpu.request": None},
        {"function.api.knative.minScale": 2, "function.api.knative.autoscaling.knative.dev/target": 7},
        {"function.api.batch.maxBatchSize": 8, "function.api.calls": ["other"]},
        {"function.api.knative": None},
    ],
    ids=str,
)
def test_set_means_what_it_does_on_the_command_line(changes):
    experiment = subject(changes, cpu={"limit": 1}, knative={"min-scale": 1})
    new = experiment.revisions()["api"][-1].settings
    assert new.model_dump() == apply(experiment, changes).functions[0].model_dump()


def test_each_revision_builds_on_the_one_before_it_in_time():
    events = [
        {"at": "9s", "deploy": True, "set": {"function.workers": 3}},
        {"at": "1s", "deploy": True, "set": {"function.workers": 2, "function.gpu": 1}},
    ]
    revisions = from_mapping({"events": events}).revisions()["function"]
    assert [(each.settings.workers, each.settings.gpu) for each in revisions] == [(None, 0), (2, 1), (3, 1)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"proxy.replicas": 2},), "only the deployed function's own keys"),
        (({"function.other.workers": 2},), "only the deployed function's own keys"),
        (({"function.api.cpu.limt": 2},), "cpu.limt is no key of a function"),
        (({"function.api.serviceTime": 30},), "30 has no unit"),
        (({"function.api.pods": 3},), "starts at knative.initial-scale"),
        (({"function.api.count": 3},), "cannot change the number of copies"),
        (({"function.api.calls": "api"},), "api calls api"),
        (({"function.api.knative.class": "custom"},), "custom class"),
        (({}, "go-proxy", {"percent": 10}), "only Knative splits traffic"),
        (({}, "knative-1.23", {"every": "1m"}), "deploy cannot repeat"),
        (({}, "knative-1.23", {"deploy": "ap"}), "no entry named 'ap'"),
        (({}, "knative-1.23", {"deploy": None, "traffic": "api", "percent": 5}), "only one revision by then"),
        (({"function.api.cpu.limit": 2}, "fission-1.27"), "from the Environment"),
        (({"function.api.fission.requestsPerPod": 2}, "fission-1.27"), "Fission's own settings stay"),
        (({}, "fission-1.10"), "not simulated for Fission 1.10"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_deployed_is_refused(arguments, message):
    with pytest.raises(InputError, match=message) as refusal:
        subject(*arguments)
    assert refusal.value.key.startswith("events.0")
