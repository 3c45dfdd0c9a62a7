"""Revisions that Kubernetes' HPA scales."""

import pytest

from sim.loader import from_mapping
from sim.schema.errors import InputError

HPA = {"class": "hpa.autoscaling.knative.dev"}
TWO_CORES = {"serviceTime": "0s", "cpu": {"perRequest": "100ms", "request": "475m"}}
LOAD = {"rate": 20, "arrivals": "even", "duration": "180s"}


@pytest.mark.parametrize(
    ("keys", "pods"), [({}, 5), ({"target": 50}, 8), ({"target": 50, "max-scale": 6}, 6)]
)
def test_it_scales_on_the_whole_pod_s_request_with_no_activator(run, keys, pods):
    metrics = run(HPA | keys, LOAD, TWO_CORES).metrics
    assert (metrics["pods_final"], metrics["proxy_mode_ratio"], metrics["panic_ratio"]) == (pods, 0, 0)


def test_the_window_annotation_stabilizes_both_ways(run):
    def first_growth(keys):
        return next(
            second
            for second, pods in enumerate(run(HPA | keys, LOAD, TWO_CORES).timeline["pods"])
            if pods > 1
        )

    assert first_growth({"window": "90s"}) - first_growth({}) == 75


def test_it_scales_on_mebibytes_of_memory(run):
    function = {
        "serviceTime": "1s",
        "memory": {"perRequest": "20Mi"},
        "sidecar": {"memory": {"base": 0, "perRequest": 0}},
    }
    assert run(HPA | {"metric": "memory", "target": 100}, LOAD, function).metrics["pods_final"] == 4


def test_an_idle_or_replaced_revision_keeps_one_pod(run):
    load, events = {"rate": 0.1, "duration": "400s"}, [{"at": "10s", "deploy": True}]
    outcome = run(HPA | {"min-scale": 3}, load, TWO_CORES, events=events)
    assert [each["pods_final"] for each in outcome.scopes["revision"].values()] == [1, 3]


def test_a_deploy_can_change_the_class(run):
    events = [{"at": "10.5s", "deploy": True, "set": {"function.knative": {"class": "kpa", "target": 1}}}]
    assert run(HPA, LOAD, TWO_CORES, events=events).scopes["revision"]["function@2"]["pods_final"] in (3, 4)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ({"knative": HPA}, "set cpu.request"),
        ({"knative": HPA | {"metric": "rps"}}, "the class hpa scales on cpu or memory"),
        ({"knative": HPA | {"metric": "memory"}}, "memory has no default target"),
        ({"knative": {"metric": "cpu"}}, "the class kpa scales on concurrency or rps"),
    ],
)
def test_what_knative_could_not_scale_is_refused(function, message):
    with pytest.raises(InputError, match=message):
        from_mapping({"model": "knative-1.23", "function": function})
