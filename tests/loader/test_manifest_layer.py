"""`manifests` lies between the models and the experiment, and is read at every run."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import manifest_objects as k8s
import pytest
from ruamel.yaml import YAML

from sim.loader import apply, load, setting, warnings_of
from sim.schema.errors import InputError

ROOT = Path(__file__).parents[2]
WHO = "-c user.name=test -c user.email=test@example.com"
FITTED = "function.api.serviceTime.lognormal.mean"
MODEL = {
    "model": "knative-1.23",
    "knative": {"max-scale-up-rate": 10},
    "function": [
        {
            "name": "api",
            "serviceTime": {"lognormal": {"mean": "16ms", "sigma": 0.3}},
            "startTime": "25s",
            "workers": 8,
            "cpu": {"limit": 1},
            "sidecar": {"cpu": {"request": "100m"}},
            "knative": {"min-scale": 2, "max-scale": 10},
        }
    ],
    "calibration": {"values": {FITTED: {"origin": "fitted"}}},
}
SLO = {
    "model": "model.yaml",
    "manifests": ["manifests.yaml"],
    "load": {"rate": 20, "start": "5m", "duration": "40s"},
    "thresholds": ["p99_ms < 500"],
    "replications": 2,
}


@pytest.fixture
def loaded(sim):
    def load_with(*objects, set=None, **sections):
        k8s.saved(".", *objects)
        Path("model.yaml").write_text(json.dumps(MODEL))
        Path("slo.yaml").write_text(json.dumps(SLO | sections, indent=1))
        return load("slo.yaml", set)

    return load_with


def test_an_omitted_field_has_upstreams_default_and_costs_stay(loaded):
    experiment = loaded(k8s.service(annotations={"maxScale": "5"}))
    expected = {
        "function.knative.max-scale": 5,
        "function.knative.min-scale": None,
        "function.cpu.limit": None,
        "function.sidecar.cpu.request": "25m",
        "function.workers": 8,
        FITTED: "16ms",
        "knative.max-scale-up-rate": 10,  # no listed object could state it
    }
    assert ({key: setting(experiment, key) for key in expected}, warnings_of(experiment)) == (expected, [])


@pytest.mark.parametrize("holder", [k8s.config_map("config-autoscaler", {}), k8s.knative_serving()])
def test_a_config_map_or_the_operator_is_the_whole_truth_about_its_keys(loaded, holder):
    assert setting(loaded(k8s.service(), holder), "knative.max-scale-up-rate") is None


def test_the_experiment_overrides_a_manifest_with_a_warning_and_set_overrides_both(loaded):
    service, own = k8s.service(annotations={"minScale": "1"}), {"knative": {"min-scale": 3}}
    experiment = loaded(service, function=own)
    assert setting(experiment, "function.knative.min-scale") == 3
    assert "overrides the manifests, which give 1" in warnings_of(experiment)[0]
    overridden = loaded(service, set={"function.knative.min-scale": 4}, function=own)
    assert setting(overridden, "function.knative.min-scale") == 4


def test_a_sweep_over_manifests_and_a_folder_of_them(loaded):
    experiment = loaded(k8s.service(annotations={"target": "8"}))
    Path("new").mkdir()
    k8s.saved("new", k8s.service(annotations={"minScale": "3"}))
    Path("new/notes.yaml").write_text("owner: shop\n")
    own = apply(experiment, {"manifests": ["new"]}).functions[0].knative
    assert (own.min_scale, own.target) == (3, None)


def test_a_longer_probe_delay_raises_a_remembered_start_time(loaded):
    slow = k8s.service(container={"readinessProbe": {"initialDelaySeconds": 60}})
    assert setting(loaded(slow), "function.startTime") == "63s"
    stated = loaded(slow, function={"startTime": "5s"})
    assert setting(stated, "function.startTime") == "5s"
    assert "under the 60s" in warnings_of(stated)[0]


@pytest.mark.parametrize(("server", "cores"), [("go", 4), ("threads", 3)])
def test_only_a_go_server_loses_its_threads_with_gomaxprocs(loaded, server, cores):
    Path("other.yaml").write_text(
        json.dumps({"model": "model.yaml", "function": {"server": server, "cpu": {"cores": 3}}})
    )
    assert loaded(k8s.service(), model="other.yaml").functions[0].cpu.cores == cores


def test_a_function_that_the_model_does_not_know_is_refused(loaded):
    with pytest.raises(InputError, match="nothing says how long renamed takes"):
        loaded(k8s.service("renamed"))


def test_a_slip_in_a_manifest_is_told_at_every_run(loaded):
    [warning] = warnings_of(loaded(k8s.service(annotations={"minscale": "2"})))
    assert warning.startswith("manifests.yaml:1: Knative ignores")


@pytest.mark.parametrize(
    ("listed", "words"),
    [(["absent.yaml"], "no such file"), (["model.yaml"], "holds no Kubernetes"), ([3], "list of paths")],
)
def test_a_bad_list_is_refused_with_its_line(loaded, listed, words):
    with pytest.raises(InputError, match=rf"slo.yaml:\d+: manifests: .*{words}"):
        loaded(k8s.service(), manifests=listed)


def test_manifests_for_another_platform_are_refused(loaded):
    with pytest.raises(InputError, match="nothing in these files can be simulated on knative"):
        loaded(k8s.function())


def test_without_a_model_the_manifests_choose_one(loaded):
    assert loaded({"imageTag": "v1.26.0"}, model=None).model == "fission-1.26"


def test_a_pull_request_that_deletes_the_minimum_fails_the_gate(loaded, sim):
    loaded(k8s.service(annotations={"minScale": "2"}))
    k8s.saved(".", k8s.service(), name="new.yaml")
    assert sim("run", "slo.yaml")[0] == 0
    assert sim("run", "slo.yaml", "--set", "manifests=[new.yaml]")[0] == 1
    _, comment, _ = sim("compare", "slo.yaml", "slo.yaml", "--set-b", "manifests=[new.yaml]", "--markdown")
    assert "function.knative.min-scale" in comment


def test_init_with_a_model_follows_the_manifest_and_guesses_nothing_that_the_model_has(loaded, sim):
    loaded(k8s.service(container={"env": [{"name": "GOMAXPROCS", "value": "2"}]}))
    assert sim("init", "manifests.yaml", "--model", "model.yaml", "-o", "out/my.yaml")[0] == 0
    experiment = load("out/my.yaml")
    keys = (FITTED, "function.startTime", "function.knative.min-scale", "function.server")
    assert ([setting(experiment, key) for key in keys], warnings_of(experiment)) == (
        ["16ms", "25s", None, None],
        [],
    )


def test_the_ci_recipe_fails_a_pull_request_on_a_file_that_init_wrote(sim, tmp_path):
    def shell(script):
        python = f'sim() {{ "{sys.executable}" -m sim "$@" --jobs 1; }}; git() {{ command git {WHO} "$@"; }}'
        variables = os.environ | {"RUNNER_TEMP": str(tmp_path), "PYTHONPATH": str(ROOT)}
        return subprocess.run(["bash", "-ec", f"{python}\n{script}"], env=variables, check=False).returncode

    calibration = MODEL["calibration"] | {"range": {"rps": [5, 20]}}
    Path("model.yaml").write_text(json.dumps(MODEL | {"calibration": calibration}))
    Path("k8s").mkdir()
    k8s.saved("k8s", k8s.service(annotations={"min-scale": "1"}))
    assert sim("init", "k8s", "--model", "model.yaml", "-o", "slo.yaml")[0] == 0
    shell("""echo 'thresholds: ["p99_ms < 500"]' >> slo.yaml; git init -q; git add .; git commit -qm base""")
    k8s.saved("k8s", k8s.service(), name="renamed.yaml")
    shell("git rm -q k8s/manifests.yaml; git add .; git commit -qm change")

    recipe = re.search(r"```yaml\n(name: capacity.*?)```", (ROOT / "docs/manifests.md").read_text(), re.S)[1]
    steps = {step.get("name"): step.get("run") for step in YAML().load(recipe)["jobs"]["gate"]["steps"]}
    assert shell(steps["Compare with the base branch"]) == 0
    assert all(
        words in Path("comment.md").read_text() for words in ("A holds", "B does not hold", "min-scale")
    )
    assert shell(steps["Judge what is about to be merged"]) == 1
