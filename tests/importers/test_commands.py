"""`sim import` and `sim init`, as a user runs them."""

import json
import random

import pytest
from importers.importer_files import ALL, FILES, RAW, SAMPLES, by_name, excerpt, mutated, or_skipped, saved
from ruamel.yaml import YAML

from sim.cli import main
from sim.loader import apply, from_mapping, load, setting, warnings_of
from sim.scaffold.contents import read_contents
from sim.scaffold.init import new_experiment
from sim.schema.errors import InputError
from sim.simulation import simulate


@pytest.fixture
def sim(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return (stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def init(sim, tmp_path):
    def write(*files):
        output = tmp_path / "out" / "my.yaml"
        status, _, errors = sim("init", *files, "-o", output, "--force")
        assert status == 0, errors
        text = " ".join(output.read_text(encoding="utf-8").replace("\n#  ", "").split())
        return load(output), text

    return write


def test_import_prints_runs_as_json_and_nothing_else(sim):
    status, out, _ = sim("import", RAW / "hey-summary.txt", "--json")
    document = json.loads(out)
    assert (status, list(document)) == (0, ["runs"])
    assert document["runs"][0].items() >= {"tool": "hey", "requests": 4355, "p99_ms": 71.8}.items()


def test_import_shows_every_kind_of_file_as_tables(sim):
    status, out, errors = sim("import", RAW / "wrk.txt", FILES / "grafana.csv", FILES / "knative.yaml")
    assert status == 0
    assert all(words in out for words in ("20 clients", "22.5", "Service checkout", "min-scale"))
    assert "knative.yaml:1: Knative rejects window on the Service itself" in errors


def test_import_prints_measurements_that_an_experiment_accepts(sim):
    _, out, _ = sim("import", FILES / "table.csv", RAW / "vegeta-report.txt", "--measurements")
    measurements = from_mapping(YAML(typ="safe").load(out)).measurements
    assert [one.set.get("load.clients") for one in measurements] == [10, 50, 200, None]
    assert (measurements[3].tool, measurements[3].values["goodput"]) == ("vegeta", 194.3)
    assert [one.use for one in measurements].count("check") == 1


def test_one_bad_file_ends_import_with_a_message_and_no_output(sim, tmp_path):
    status, out, errors = sim("import", RAW / "wrk.txt", saved(tmp_path, "kind: [Service\n"), "--json")
    assert (status, out) == (2, "")
    assert "saved:2: this YAML is broken" in errors


@pytest.mark.parametrize(
    ("content", "option", "cause"),
    [
        (
            "apiVersion: v1\nkind: Secret\nmetadata: {name: key}\n",
            "--json",
            "nothing is read from 'Secret key'",
        ),
        ("clients,rps\n10,\n", "--json", "no results"),
        ("time,cpu\n0,1\n60,2\n", "--json", "not a request rate"),
        ("time,rps\n0,1\n60,2\n", "--measurements", "no load-test report"),
    ],
)
def test_import_refuses_a_file_of_which_it_can_use_nothing(sim, tmp_path, content, option, cause):
    status, out, errors = sim("import", RAW / "wrk.txt", saved(tmp_path, content), option)
    assert (status, out) == (2, "")
    assert cause in " ".join(errors.split())


def test_init_keeps_the_whole_of_a_long_trace(init, tmp_path):
    rows = "".join(f"{hour},{2000 if hour == 20 else 200}\n" for hour in range(24))
    (load,) = init(saved(tmp_path, f"hour,rps\n{rows}"))[0].loads
    assert (load.length, max(rate for _, rate in load.trace.points)) == (86_400, 2000)


def test_init_marks_an_inferred_load_as_assumed(init):
    experiment, text = init(FILES / "k6-dropped.txt")
    assert (experiment.loads[0].rate, experiment.loads[0].max_clients) == (100, 100)
    assert " rate: 100 # assumed: " in text
    assert "gracefulStop: 30s # assumed: k6's default" in text


def test_only_a_measurement_abandons_requests_as_wrk_does(init):
    experiment, _ = init(RAW / "wrk.txt")
    assert experiment.loads[0].graceful_stop is None
    assert apply(experiment, experiment.measurements[0].set).loads[0].graceful_stop == 0


def test_knatives_manifests_become_settings(init):
    experiment, text = init(FILES / "knative.yaml")
    (function,) = experiment.functions
    assert (function.name, function.cpu.limit, function.cpu.request) == ("checkout", 2, 0.25)
    assert (function.knative.min_scale, function.knative.max_scale, function.knative.stable_window) == (
        2,
        8,
        None,
    )
    assert (function.knative.container_concurrency, function.knative.target_utilization_percentage) == (
        10,
        80,
    )
    assert (experiment.knative.stable_window, experiment.knative.max_scale) == (30, None)
    assert (experiment.proxy.replicas, experiment.proxy.hpa.cpu_utilization) == (2, 90)
    assert "}} # assumed: no report gives a latency" in text


def test_fissions_manifests_become_settings_and_the_rest_is_listed(init):
    experiment, text = init(FILES / "fission.yaml", FILES / "knative.yaml")
    pooled, deployed = (function.fission for function in experiment.functions)
    assert (pooled.requests_per_pod, pooled.concurrency, pooled.warm_pods) == (4, 20, 5)
    assert (deployed.executor, deployed.max_scale, deployed.target_cpu_percent) == ("newdeploy", 6, 60)
    assert (experiment.proxy.cpu.limit, experiment.proxy.transport.max_idle_conns_per_host) == (1.5, 64)
    assert experiment.fission.router.round_trip.timeout == 0.08
    assert experiment.fission.executor.kube_client.qps == 50
    unused = text.partition("Left unused:")[2]
    assert "router.displayAccessLog: not simulated" in unused
    assert "Function api.v2: concurrency: only poolmgr" in unused
    assert "Service checkout: it is for knative" in unused


@pytest.mark.parametrize(
    ("annotations", "words"),
    [
        ({"max-scale": "${MAX}"}, "max-scale: not accepted"),
        ({"min-scale": "many"}, "min-scale: not accepted"),
    ],
)
def test_a_setting_that_cannot_be_used_is_listed_with_the_reason(init, tmp_path, annotations, words):
    metadata = {
        "annotations": {f"autoscaling.knative.dev/{key}": value for key, value in annotations.items()}
    }
    service = {
        "apiVersion": "serving.knative.dev/v1",
        "kind": "Service",
        "spec": {"template": {"metadata": metadata}},
    }
    experiment, text = init(
        saved(tmp_path, json.dumps({"apiVersion": "v1", "kind": "List", "items": [service]}))
    )
    assert words in text
    assert experiment.functions[0].knative is None


@pytest.mark.parametrize("name", ["no", "007", "a: b # c", 'x"\nseed: 7', "\x07\u2028é", "*{a}"])
def test_names_stay_text(init, tmp_path, name):
    function = {"apiVersion": "fission.io/v1", "kind": "Function", "metadata": {"name": name}}
    report = saved(tmp_path, excerpt(RAW / "wrk.txt"), f"{name}.txt")
    experiment, _ = init(saved(tmp_path, json.dumps(function)), report)
    assert (experiment.functions[0].name, experiment.measurements[0].name) == (name, report.name)
    assert experiment.seed == 1


def test_a_config_maps_minimum_yields_to_a_revisions_maximum(init, tmp_path):
    text = (
        excerpt(FILES / "knative.yaml")
        .replace("minScale", "other")
        .replace("stable-window: 30s", "min-scale: 9")
    )
    assert init(saved(tmp_path, text))[0].functions[0].knative.min_scale == 8


def test_init_never_overwrites_unasked_nor_its_own_input(sim, tmp_path):
    existing = saved(tmp_path, excerpt(FILES / "knative.yaml"), "my.yaml")
    assert sim("init", "-o", existing)[0] == sim("init", existing, "-o", existing, "--force")[0] == 2
    assert sim("init", tmp_path / "absent", "-o", existing, "--force")[0] == 2
    assert existing.read_text(encoding="utf-8") == excerpt(FILES / "knative.yaml")


def test_the_model_can_be_chosen(init):
    assert init("--model", "fission-1.26", RAW / "wrk.txt")[0].platform == "fission"


def test_a_measurement_does_not_inherit_another_tests_load(init):
    experiment, _ = init(FILES / "k6-0.2x.txt", FILES / "ab.txt", FILES / "grafana.csv")
    thinking, closing = (apply(experiment, one.set).loads[0] for one in experiment.measurements)
    assert (thinking.think_time.mean, thinking.keep_alive, thinking.timeout) == (0.2, True, 60)
    assert (closing.think_time.mean, closing.keep_alive, closing.timeout) == (0, False, None)


def test_the_first_guess_is_near_the_test_it_came_from(init):
    experiment, _ = init(RAW / "hey-summary.txt")
    (measurement,) = experiment.measurements
    metrics = simulate(apply(experiment, measurement.set)).metrics
    assert metrics["rps"] == pytest.approx(measurement.values["rps"], rel=0.15)
    assert all(setting(experiment, key) is not None for key in experiment.fit)


def assert_runs(experiment):
    assert not [warning for warning in warnings_of(experiment) if "no effect" in warning]
    for settings in ({}, *(measurement.set for measurement in experiment.measurements)):
        whole = apply(experiment, settings)
        (load,) = whole.loads
        # Long enough for a request to be sent, and short enough to be quick.
        first_s = next((time for time, rate in load.trace.points if rate), 0) if load.trace else 0
        rate = (
            load.rate or load.rate_per_client or (max(r for _, r in load.trace.points) if load.trace else 99)
        )
        briefly = {"load.duration": f"{first_s + max(0.5, 50 / rate):.3f}s", "load.warmup": None}
        assert simulate(apply(whole, briefly)).metrics["requests"] > 0


OTHERS = [path for path in sorted(SAMPLES.glob("*/*")) if path.parent.name != "fission-0002"]


@pytest.mark.parametrize("path", [*ALL, *or_skipped(OTHERS)], ids=by_name)
def test_every_file_alone_gives_an_experiment_that_runs(init, sim, path):
    if path.name == "vegeta-hdrplot.txt":  # percentiles alone, with no load to repeat
        assert sim("init", path)[0] == 2
    else:
        assert_runs(init(path)[0])


@pytest.mark.parametrize("first", ["knative.yaml", "fission.yaml"])
def test_all_files_together_give_an_experiment_that_runs(init, first):
    assert_runs(init(FILES / first, *ALL, *OTHERS)[0])


def test_the_starter_runs(sim, tmp_path):
    assert sim("init", "-o", tmp_path / "my.yaml")[0] == 0
    status, out, _ = sim("run", tmp_path / "my.yaml", "--json", "-j", "1", "--set", "replications=1")
    assert status == 0
    assert json.loads(out)["points"][0]["metrics"]["rps"]["value"] == pytest.approx(50, rel=0.1)


@pytest.mark.parametrize("name", ["knative.yaml", "fission.yaml", "table.csv", "k6-0.4x.txt", "grafana.csv"])
def test_a_damaged_file_gives_valid_yaml_or_a_message(name, tmp_path):
    chance, written = random.Random(name), 0
    for _ in range(25):
        try:
            new = new_experiment(
                [read_contents(saved(tmp_path, mutated((FILES / name).read_bytes(), chance)))], None
            )
        except InputError:
            continue
        assert YAML(typ="safe").load(new.text) == new.data
        written += 1
    assert written


@pytest.mark.parametrize("name", [None, "api", "api.v2", "cpu"])
def test_what_init_writes_can_be_calibrated_and_then_uses_the_fit(sim, tmp_path, name):
    function = {"apiVersion": "fission.io/v1", "kind": "Function", "metadata": {"name": name}}
    function["spec"] = {"requestsPerPod": 10}
    manifests = [saved(tmp_path, json.dumps(function), "function.json")] if name else []
    table = saved(tmp_path, "clients,rps,mean_ms,duration\n2,4,500,10s\n", "table.csv")
    experiment, model = tmp_path / "my.yaml", tmp_path / "model.yaml"
    assert sim("init", *manifests, table, "-o", experiment)[0] == 0
    assert sim("calibrate", experiment, "-o", model, "-j", "1")[0] == 0
    guessed, fitted = load(experiment), load(experiment, {"model": str(model)})
    assert guessed.functions[0].service_time.mean == pytest.approx(0.45)
    assert fitted.functions[0].service_time.mean == pytest.approx(0.5, rel=0.05)
    assert not warnings_of(fitted)
