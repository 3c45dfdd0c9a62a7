import json
import shlex
import subprocess
from pathlib import Path

import manifest_objects as k8s
import pytest

from sim.loader import apply, from_mapping
from sim.planning.plan.patches import check_deployable, patches, with_implied, with_upstream_name
from sim.planning.results import SettingChange
from sim.schema.errors import InputError

QUESTION = {"load": {"rate": 5, "duration": "2s"}, "replications": 1}


@pytest.fixture
def based_on(tmp_path):
    def load(*objects, **sections):
        listed = {"manifests": [k8s.saved(tmp_path, *objects)], "function": {"serviceTime": "5ms"}}
        return from_mapping(listed | sections)

    return load


def bodies(base, settings):
    return {patch.title: k8s.as_kubectl_reads(patch.text) for patch in patches(base, settings)}


def test_fissions_settings_go_to_the_chart_the_function_and_the_environment():
    settings = {
        "proxy.replicas": 3,
        "fission.router.endpointSliceCache.mode": "off",
        "function.fission.requestsPerPod": 4,
        "function.fission.idletimeout": "2m",
        "function.fission.poolsize": 5,
        "function.cpu.request": "250 m",
    }
    base = from_mapping(
        {"model": "fission-main", "function": {"name": "api", "fission": {"environment": "go"}}}
    )
    assert bodies(base, settings) == {
        "Helm values": {"router": {"replicas": 3, "endpointSliceCache": {"mode": "off"}}},
        "Patch for Function api": {"spec": {"requestsPerPod": 4, "idletimeout": 120}},
        "Patch for Environment go": {"spec": {"poolsize": 5, "resources": {"requests": {"cpu": "250m"}}}},
    }


@pytest.mark.parametrize("name", ["go", "*"])
def test_an_environments_pool_size_goes_to_that_environment(name):
    functions = [{"name": each, "fission": {"environment": "go"}} for each in ("api", "web")]
    base = from_mapping({"model": "fission-main", "function": functions})
    key = f"fission.environments.{name}.poolsize"
    assert bodies(base, {key: 5}) == {"Patch for Environment go": {"spec": {"poolsize": 5}}}
    named = with_upstream_name(base, SettingChange(key=key, before=3, after=5))
    assert (named.field, named.resource) == ("poolsize", "Environment go")


def test_a_pool_size_that_the_file_lays_over_its_manifests_is_patched_too(based_on):
    environment = k8s.environment()
    name = environment["metadata"]["name"]
    base = based_on(k8s.function("api", {"ExecutorType": "poolmgr"}), environment)
    base = apply(base, {f"fission.environments.{name}.poolsize": 7})
    assert bodies(base, {}) == {f"Patch for Environment {name}": {"spec": {"poolsize": 7}}}


def test_helm_keeps_the_other_values_and_the_installed_version(based_on):
    base = based_on({"imageTag": "v1.26.0", "router": {"resources": {"limits": {"cpu": "1"}}}})
    [more] = patches(base, {"proxy.replicas": 3})
    assert more.file_command == (
        "helm upgrade fission fission-charts/fission-all -n fission --version 1.26.0 --reuse-values "
        "-f patches/01-helm-values.yaml"
    )
    [unlimited] = patches(base, {"proxy.cpu.limit": None})
    assert "--reset-then-reuse-values" in unlimited.command


def test_a_value_that_the_installed_chart_ignores_is_not_written():
    settings = {"proxy.termination.preStop": "5s", "fission.executor.maxPendingSpecializations": 5}
    [apart] = patches(from_mapping({"model": "fission-1.27"}), settings)
    assert (apart.command, k8s.as_kubectl_reads(apart.text)) == (None, settings)
    assert "needs the main branch" in apart.notes[0]


def test_a_router_hpa_is_enabled_and_gets_its_request():
    base = from_mapping({"model": "fission-1.27", "proxy": {"cpu": {"request": "300m"}}})
    router = bodies(base, {"proxy.hpa": {"maxReplicas": 5}})["Helm values"]["router"]
    assert (router["autoscaling"]["enabled"], router["resources"]) == (True, {"requests": {"cpu": "300m"}})


def test_a_service_keeps_its_spelling_and_loses_its_pinned_name(based_on):
    traffic = [{"revisionName": "api-v42", "percent": 100}, {"revisionName": "api-v41", "tag": "old"}]
    base = based_on(
        k8s.service(annotations={"minScale": "2", "target": "8"}, revision="api-v42", traffic=traffic)
    )
    [patch] = patches(base, {"function.knative.min-scale": 4, "function.knative.target": 8})
    metadata = {"annotations": {"autoscaling.knative.dev/minScale": "4"}, "name": None}
    routes = [{"percent": 100, "latestRevision": True}, traffic[1]]
    *words, inline = shlex.split(patch.command)
    assert words == ["kubectl", "patch", "ksvc", "api", "-n", "shop", "--type", "merge", "-p"]
    assert json.loads(inline) == {"spec": {"template": {"metadata": metadata}, "traffic": routes}}
    assert "starts on 4 pods" in patch.notes[1]


def test_a_container_is_patched_in_place_and_its_variables_are_never_printed(based_on):
    base = based_on(k8s.service(container={"name": "app", "env": [{"name": "TOKEN", "value": "hunter2"}]}))
    [patch] = patches(base, {"function.cpu.request": "1"})
    assert k8s.as_kubectl_reads(patch.text) == [
        {"op": "test", "path": "/spec/template/spec/containers/0/name", "value": "app"},
        {
            "op": "add",
            "path": "/spec/template/spec/containers/0/resources",
            "value": {"requests": {"cpu": "1000m"}},
        },
    ]


def test_an_experiment_without_manifests_patches_any_service_of_its_name():
    base = from_mapping({"model": "knative-1.23", "function": {"name": "api"}})
    live = k8s.service(annotations={"activation-scale": "2"}, revision="api-v1")
    merge, operations = bodies(
        base, {"function.knative.activation-scale": 1, "function.cpu.limit": 2}
    ).values()
    template = k8s.json_patch(k8s.merge_patch(live, merge), operations)["spec"]["template"]
    assert template["metadata"] == {"annotations": {}}
    assert template["spec"]["containers"] == [
        {"image": "example.com/api", "resources": {"limits": {"cpu": "2000m"}}}
    ]


def test_a_fixed_number_of_activators_sets_both_bounds_of_the_hpa():
    [patch] = patches(from_mapping({"model": "knative-1.23"}), {"proxy.replicas": 25})
    assert k8s.as_kubectl_reads(patch.text) == {"spec": {"minReplicas": 25, "maxReplicas": 25}}
    assert patch.command.startswith("kubectl patch hpa activator -n knative-serving ")


def test_a_value_that_was_only_a_default_is_written_when_it_stops_following(based_on):
    activator = k8s.deployment("activator", container={"resources": {"limits": {"cpu": "1"}}})
    found = bodies(based_on(activator), {"proxy.cpu.cores": 2, "proxy.cpu.limit": 4, "proxy.replicas": 1})
    [container] = found["Patch for Deployment activator"]["spec"]["template"]["spec"]["containers"]
    assert container["env"] == [{"name": "GOMAXPROCS", "value": "2"}]
    assert found["Patch for HorizontalPodAutoscaler activator"]["spec"]["maxReplicas"] == 1


def test_what_the_experiment_lays_over_a_manifest_is_patched_too(based_on):
    base = based_on(k8s.service(annotations={"target": "8"}), function={"knative": {"target": 4}})
    [body] = bodies(base, {"function.knative.max-scale": 5}).values()
    assert list(body["spec"]["template"]["metadata"]["annotations"].values()) == ["4", "5"]


def test_a_longer_timeout_brings_its_start_timeout_with_it(based_on):
    settings = with_implied(based_on(k8s.service()), {"function.knative.timeoutSeconds": 600})
    assert settings["function.knative.responseStartTimeoutSeconds"] == 600


NEWDEPLOY = {"ExecutorType": "newdeploy", "MaxScale": 3}
FISSION = [k8s.function(), k8s.function("web"), k8s.function("job", NEWDEPLOY), k8s.environment()]
KNATIVE = [k8s.service(), k8s.service("web"), k8s.config_map("config-autoscaler", {"max-scale-limit": "9"})]


@pytest.mark.parametrize(
    ("objects", "key", "value"),
    [
        (KNATIVE, "function.knative.initial-scale", 0),
        (KNATIVE, "function.knative.panic-threshold-percentage", 105),
        (KNATIVE, "function.knative.scale-down-delay", "1500ms"),
        (KNATIVE, "knative.scale-down-delay", "1500ms"),
        (KNATIVE, "function.knative.max-scale", 0),
        (KNATIVE, "function.knative.max-scale", 10),
        (KNATIVE, "function.knative.containerConcurrency", 2000),
        (KNATIVE, "knative.timeoutSeconds", 900),
        (KNATIVE, "function.api.knative.max-scale-up-rate", 5),
        (KNATIVE, "proxy.cpu.limit", "200m"),
        (KNATIVE, "proxy.memory.request", "1Gi"),
        ([k8s.service()], "function.knative.traffic", [50, 50]),
        ([k8s.service()], "function.knative.rollout-duration", "1500ms"),
        ([k8s.inference_service(predictor={"timeout": 60})], "function.knative.idleTimeoutSeconds", 5),
        ([k8s.inference_service(predictor={"timeout": 60})], "function.cpu.limit", None),
        ([k8s.knative_serving()], "proxy.hpa.maxReplicas", 5),
        ([k8s.knative_serving()], "proxy.cpu.limit", None),
        (FISSION, "function.job.fission.targetCPUPercent", 150),
        (FISSION, "function.fission.environmentVersion", 2),
        (FISSION, "function.api.fission.executor", "container"),
        (FISSION, "function.api.cpu.request", "1"),
        (FISSION, "function.fission.functionTimeout", "1500ms"),
        (FISSION, "proxy.transport.maxIdleConnsPerHost", -1),
    ],
)
def test_what_upstream_would_reject_is_no_candidate(based_on, objects, key, value):
    base = based_on(*objects)
    planned = apply(base, {key: value})
    with pytest.raises(InputError, match=r"plan\.vary"):
        check_deployable(base, planned, {key: value})


def test_a_raised_limit_admits_a_value_and_is_applied_first(based_on):
    settings = {"function.knative.timeoutSeconds": 900, "knative.max-revision-timeout-seconds": 900}
    titles = list(bodies(based_on(k8s.service()), settings))
    assert titles == ["Patch for ConfigMap config-defaults", "Patch for Knative Service api"]


def test_a_rejected_candidate_never_wins(sim):
    plan = {"vary": {"function.knative.initial-scale": [0, 1]}}
    status, out, _ = sim("plan", "e.yaml", "--json", e={"model": "knative-1.23", "plan": plan} | QUESTION)
    answer = json.loads(out)
    assert (status, answer["best"]["settings"]) == (0, {"function.knative.initial-scale": 1})
    assert [option["status"] for option in answer["others"]] == ["invalid"]
    assert "allow-zero-initial-scale" in sim("plan", "e.yaml")[1]


def test_a_setting_that_no_manifest_holds_is_not_lost():
    assert list(bodies(from_mapping({}), {"function.workers": 8}).values()) == [{"function.workers": 8}]


def test_a_fleet_is_written_as_one_script_in_which_names_stay_text(sim, tmp_path):
    names = ["$(touch pwned)", "a'b\nc", "-o", *(f"fn{index}" for index in range(37))]
    k8s.saved(tmp_path, *map(k8s.function, names), k8s.environment())
    plan = {"vary": {"function.fission.requestsPerPod": [4], "function.fission.poolsize": [20]}}
    experiment = {"manifests": ["manifests.yaml"], "function": {"serviceTime": "5ms"}, "plan": plan}
    status, out, _ = sim("plan", "e.yaml", "--out", "plan", e=experiment | QUESTION)
    assert (status, "And 35 more patches" in out) == (0, True)
    recorder = 'kubectl() { for file; do :; done; test -f "$file" && printf "%s\\0" "$2 $3"; }; . "$0"'
    done = subprocess.run(
        ["sh", "-c", recorder, "./plan/apply.sh"], capture_output=True, text=True, check=True
    )
    assert done.stdout.split("\0")[:4] == [
        "environment.fission.io node",
        "function.fission.io $(touch pwned)",
        "function.fission.io a'b\nc",
        "function.fission.io/-o -n",
    ]
    assert (done.stdout.count("\0"), list(Path().rglob("pwned"))) == (41, [])


@pytest.mark.parametrize(
    ("model", "key", "value", "field", "resource"),
    [
        (
            "knative-1.23",
            "function.knative.min-scale",
            4,
            "autoscaling.knative.dev/min-scale",
            "Knative Service api",
        ),
        ("knative-1.23", "function.knative.timeoutSeconds", 20, "timeoutSeconds", "Knative Service api"),
        ("fission-main", "proxy.replicas", 3, "router.replicas", "Helm values"),
        ("fission-main", "function.fission.idletimeout", "2m", "idletimeout", "Function api"),
        ("go-proxy", "function.cpu.limit", "500m", "resources.limits.cpu", "Deployment api"),
        ("go-proxy", "function.workers", 3, None, None),
    ],
)
def test_a_change_gets_upstreams_name(model, key, value, field, resource):
    base = from_mapping({"model": model, "function": {"name": "api"}})
    named = with_upstream_name(base, SettingChange(key=key, before=None, after=value))
    assert (named.field, named.resource) == (field, resource)
