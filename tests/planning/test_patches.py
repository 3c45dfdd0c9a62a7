import pytest
from ruamel.yaml import YAML

from sim.loader import apply, from_mapping, load, setting
from sim.planning.plan.patches import patches


def patched(model, settings, **sections):
    experiment = apply(from_mapping({"model": model, **sections}), settings)
    reader = YAML(typ="safe", pure=True)
    reader.version = (1, 1)  # as Helm and kubectl read it
    return {patch.title: reader.load(patch.text) for patch in patches(experiment, settings)}


def test_fissions_settings_go_to_the_chart_the_function_and_the_environment():
    settings = {
        "proxy.replicas": 3,
        "fission.router.endpointSliceCache.mode": "on",
        "function.fission.requestsPerPod": 4,
        "function.fission.idletimeout": "2m",
        "function.fission.poolsize": 5,
        "function.cpu.request": "250m",
    }
    assert patched("fission-main", settings, function={"name": "api", "fission": {"environment": "go"}}) == {
        "Helm values": {"router": {"replicas": 3, "endpointSliceCache": {"mode": "on"}}},
        "Patch for Function api": {"spec": {"requestsPerPod": 4, "idletimeout": 120}},
        "Patch for Environment go": {"spec": {"poolsize": 5, "resources": {"requests": {"cpu": "250m"}}}},
    }


def test_knatives_annotations_and_config_maps_hold_strings():
    settings = {
        "function.knative.min-scale": 2,
        "function.knative.stable-window": "30s",
        "function.knative.containerConcurrency": 8,
        "knative.enable-scale-to-zero": False,
    }
    annotations = {"autoscaling.knative.dev/min-scale": "2", "autoscaling.knative.dev/window": "30s"}
    template = {"metadata": {"annotations": annotations}, "spec": {"containerConcurrency": 8}}
    assert patched("knative-1.23", settings, function={"name": "api"}) == {
        "Patch for Knative Service api": {"spec": {"template": template}},
        "Patch for ConfigMap config-autoscaler": {"data": {"enable-scale-to-zero": "false"}},
    }


@pytest.mark.parametrize(
    ("function", "names"), [({}, ["function"]), ([{"name": "a"}, {"name": "b"}], ["a", "b"])]
)
def test_a_key_for_every_function_patches_each(function, names):
    assert patched("go-proxy", {"function.pods": 3}, function=function) == {
        f"Patch for Deployment {name}": {"spec": {"replicas": 3}} for name in names
    }


def test_a_setting_that_no_manifest_holds_is_not_lost():
    assert list(patched("go-proxy", {"function.workers": 8}).values()) == [{"function.workers": 8}]


def test_sim_init_reads_helm_values_back_as_the_same_settings(sim, tmp_path):
    settings = {
        "proxy.replicas": 3,
        "proxy.cpu.limit": "750m",
        "proxy.memory.request": "256Mi",
        "proxy.transport.maxIdleConnsPerHost": 64,
        "proxy.termination.preStop": "12s",
        "proxy.termination.drain": "40s",
        "fission.router.roundTrip.maxRetries": 4,
        "fission.executor.objectReaperInterval": "9s",
    }
    planned = apply(from_mapping({"model": "fission-main"}), settings)
    [values] = patches(planned, settings)
    (tmp_path / "values.yaml").write_text(values.text)
    assert sim("init", "values.yaml", "-o", "back.yaml")[0] == 0
    back = load("back.yaml")
    assert {key: setting(back, key) for key in settings} == {key: setting(planned, key) for key in settings}
