"""Knative's keys, as people write them."""

import re

import pytest

from sim.loader import apply, from_mapping, warnings_of
from sim.platforms.knative.control.rules import Rules
from sim.schema.errors import InputError
from sim.schema.platforms.knative import KnativeRevision

LOAD = {"rate": 1, "duration": "1s"}


def load(revision, **sections):
    return from_mapping(
        {"model": "knative-1.23", "function": {"knative": revision}, "load": LOAD, **sections}
    )


def rules(experiment):
    return Rules.of(experiment.knative, experiment.functions[0].knative)


@pytest.mark.parametrize(
    "key", ["min-scale", "minScale", "autoscaling.knative.dev/min-scale", "autoscaling.knative.dev/minScale"]
)
def test_every_spelling_is_one_key(key):
    assert KnativeRevision.model_validate({key: "3"}).min_scale == 3
    assert rules(apply(load({key: "3"}), {"function.knative.minScale": 4})).min_scale == 4


def test_a_function_overrides_the_configmap_which_overrides_the_defaults():
    found = rules(load({"window": "30s"}, knative={"stable-window": "10s", "max-scale-up-rate": "3.0"}))
    assert (found.stable_window, found.up_rate, found.down_rate) == (30, 3, 2)


def test_the_configmaps_percentage_may_be_a_fraction():
    assert rules(load({}, knative={"container-concurrency-target-percentage": 0.5})).target == 50


@pytest.mark.parametrize(
    ("revision", "advice"),
    [
        ({"min-scale": 3, "max-scale": 2}, "at least min-scale"),
        ({"window": "5s"}, "6s to 1h"),
        ({"target-burst-capacity": -2}, "-1 to keep"),
        ({"class": "hpa.autoscaling.knative.dev"}, "set cpu.request"),
        ({"min-scael": 1}, "min-scale"),
        ({"min-scale": 1, "minScale": 2}, "min-scale"),
    ],
)
def test_bad_settings_say_what_to_write(revision, advice):
    with pytest.raises(InputError, match=advice):
        load(revision)


def test_bounds_that_cross_between_the_two_levels_are_refused(run):
    with pytest.raises(InputError, match="set both"):
        run({"min-scale": 3}, LOAD, knative={"max-scale": 2})


def test_a_key_without_effect_gets_a_warning():
    (warning,) = warnings_of(load({}, knative={"probe-cache": True}))
    assert "July 2019" in warning
    (warning,) = warnings_of(load({"class": "custom", "minScale": 2}))
    assert "only your process" in warning


@pytest.mark.parametrize("pods", [2, 5])
def test_activators_that_cannot_be_in_the_path_get_a_warning_whose_advice_works(run, fixed, pods):
    revision, proxy = fixed(pods, 1), {"replicas": 4}
    (warning,) = warnings_of(load(revision, proxy=proxy))
    key, value = re.search(r"at most 2 .* set (?:knative.)?(\S+) to (\d+)", warning).groups()
    revision[key] = value
    assert warnings_of(load(revision, proxy=proxy)) == []
    outcome = run(revision, {"rate": 15, "duration": "10s"}, proxy=proxy)
    assert sum(share > 0 for share in outcome.replica_shares) == 4


@pytest.mark.parametrize(
    ("cluster", "revision", "timeout"),
    [
        ({}, {"timeoutSeconds": 600}, 300),
        ({}, {"timeoutSeconds": 600, "responseStartTimeoutSeconds": 600}, 600),
        ({}, {"timeoutSeconds": 600, "responseStartTimeoutSeconds": 0}, 600),
        ({"timeoutSeconds": 60}, {"timeoutSeconds": 120}, 60),
        ({"timeoutSeconds": 500}, {}, 500),
    ],
)
def test_an_absent_start_timeout_is_the_clusters_timeout(cluster, revision, timeout):
    assert rules(load(revision, knative=cluster)).timeout == timeout


def test_a_pods_grace_period_is_timeout_seconds_whatever_the_other_timeouts(run):
    def pod_seconds(**timeouts):
        events = [{"at": "1s", "scale": "pods", "to": 0}]
        revision = {"class": "custom", **timeouts}
        loads = [{"name": "first", "burst": 1}, {"name": "last", "start": "50s", "burst": 1}]
        return run(revision, loads, events=events).metrics["pod_seconds"]

    assert pod_seconds(timeoutSeconds=20, idleTimeoutSeconds=5) == pytest.approx(
        pod_seconds(timeoutSeconds=5) + 15
    )


@pytest.mark.parametrize(
    ("rtt", "probe_timeout", "failures"), [("600ms", "300ms", 1), ("600ms", "1s", 0), ("200ms", "300ms", 0)]
)
def test_a_pod_is_found_only_by_a_probe_that_is_answered_in_time(run, rtt, probe_timeout, failures):
    sections = {"network": {"podRtt": rtt}, "knative": {"probe-timeout": probe_timeout}}
    assert run({}, {"burst": 1}, {"pods": 0}, **sections).metrics["failures"] == failures
