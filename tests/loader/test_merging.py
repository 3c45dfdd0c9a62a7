import pickle

import pytest

from sim.loader import (
    apply,
    bundled_files,
    from_mapping,
    load,
    model_used,
    setting,
    sweep_points,
    warnings_of,
)
from sim.schema.errors import InputError

LOAD = "load: {clients: 4, duration: 10s}\n"
TWO = "function: [{name: api, pods: 2}, {name: web.v2, pods: 3}]\n"


def test_each_layer_lies_over_the_one_before(write):
    write("proxy: {replicas: 2, maxRequests: 2, cpu: {cores: 2}}\ncluster: {maxPods: 2}", "m/parent.yaml")
    write(
        "model: parent.yaml\nname: m\nproxy: {replicas: 3, maxRequests: 3, cpu: {cores: 3}}", "m/child.yaml"
    )
    file = write("model: ../m/child.yaml\nproxy: {replicas: 4, maxRequests: 4}", "x/mine.yaml")
    found = load(file, {"proxy.replicas": 5})
    proxy = found.proxy
    assert (found.cluster.max_pods, proxy.cpu.cores, proxy.max_requests, proxy.replicas) == (2, 3, 4, 5)
    assert proxy.transport.max_idle_conns == 100
    assert found.name == "mine"


def test_lists_and_distributions_are_replaced_whole(write):
    write("function: {serviceTime: {p50: 1ms, p99: 9ms}}\nevents: [{at: 1s, kill: pods}]", "m.yaml")
    found = load(write("model: m.yaml\nfunction: {serviceTime: {exponential: 2ms}}\nevents: []"))
    assert setting(found, "function.serviceTime") == {"exponential": "2ms"}
    assert found.events == ()


def test_a_dotted_key_reaches_into_a_distribution_and_a_list(write):
    found = load(write("function: {serviceTime: {p50: 1ms, p99: 9ms}}\nevents: [{at: 1s, kill: pods}]"))
    changed = apply(found, {"function.serviceTime.p99": "20ms", "events.0.at": "3s"})
    assert setting(changed, "function.serviceTime") == {"p50": "1ms", "p99": "20ms"}
    assert (changed.events[0].at, changed.events[0].kill) == (3, "pods")
    assert apply(found, {"function.serviceTime.exponential": "5ms"}).functions[0].service_time.mean == 0.005


def test_functions_merge_by_name_over_the_models_unnamed_one(write):
    write("function: [{workers: 8, pods: 1}, {name: api, queue: 5}]", "m.yaml")
    api, web = load(write("model: m.yaml\n" + TWO), {"function.web.v2.workers": 1}).functions
    assert (api.name, api.pods, api.workers, api.queue) == ("api", 2, 8, 5)
    assert (web.name, web.pods, web.workers, web.queue) == ("web.v2", 3, 1, None)


def test_a_key_without_a_name_sets_every_function(write):
    assert [each.pods for each in apply(load(write(TWO)), {"function.pods": 7}).functions] == [7, 7]


def test_a_function_added_later_gets_the_models_defaults(write):
    write("function: {workers: 8}", "m.yaml")
    found = apply(load(write("model: m.yaml\n" + TWO)), {"function": {"name": "new"}})
    assert [(each.name, each.workers) for each in found.functions] == [("api", 8), ("web.v2", 8), ("new", 8)]


def test_knatives_spellings_are_one_key(write, refusal):
    file = write("model: knative-1.23\nfunction: {knative: {minScale: 2, max-scale: 9}}")
    found = load(file, {"function.knative.autoscaling.knative.dev/min-scale": 3})
    assert setting(found, "function.knative.minScale") == 3
    assert setting(apply(found, {"function.knative.maxScale": 4}), "function.knative.max-scale") == 4
    assert "same key" in refusal("model: knative-1.23\nfunction: {knative: {minScale: 2, min-scale: 2}}")


def test_a_kind_of_load_displaces_an_inherited_one(write):
    for found in (load(write(LOAD), {"load.rate": 9}), apply(load(write(LOAD)), {"load": {"rate": 9}})):
        assert (found.loads[0].clients, found.loads[0].rate, found.loads[0].duration) == (None, 9, 10)


def test_null_restores_the_default_and_not_the_models_value(write):
    write("proxy: {replicas: 3, ports: {count: 9}}", "m.yaml")
    found = load(write("model: m.yaml\nproxy: {replicas: null}\n" + TWO))
    assert found.proxy.replicas == 1
    changed = apply(found, {"proxy.ports": None, "proxy.hpa.behavior": None, "function.api": None})
    assert (changed.proxy.ports, changed.proxy.hpa) == (None, None)
    assert [each.name for each in changed.functions] == ["web.v2"]


def test_an_empty_mapping_switches_a_section_on(write):
    assert load(write("proxy: {ports: {}}")).proxy.ports.count == 28232


def test_paths_start_at_the_file_that_names_them(write):
    write("10ms\n30ms\n", "m/times.csv")
    write("function: {serviceTime: {samples: times.csv}}", "m/m.yaml")
    write("time,rate\n0,5\n60,7\n", "x/day.csv")
    write("time,rate\n0,1\n10,2\n", "day.csv")
    file = write("model: ../m/m.yaml\nload: {trace: {file: day.csv, scale: 2}}", "x/e.yaml")
    found = load(file)
    assert found.functions[0].service_time.samples == (0.01, 0.03)
    assert found.loads[0].trace.points == ((0, 5), (60, 7))
    for changed in (load(file, {"load.trace": "day.csv"}), apply(found, {"load.trace": "day.csv"})):
        assert (changed.loads[0].trace.points, changed.loads[0].trace.scale) == (((0, 1), (10, 2)), 2)


def test_the_model_can_be_swept_and_stays_under_the_experiment(write):
    write("proxy: {replicas: 2, maxRequests: 2}\ncluster: {maxPods: 2}", "x/a.yaml")
    write("proxy: {replicas: 3, maxRequests: 3}", "x/b.yaml")
    file = write("model: a.yaml\nproxy: {maxRequests: 9}\nsweep: {model: [a.yaml, b.yaml]}", "x/e.yaml")
    found = apply(load(file), {"seed": 5}).model_copy(update={"replications": 2})
    a, b = (apply(found, point) for point in sweep_points(found))
    assert (a.proxy.replicas, a.cluster.max_pods) == (2, 2)
    assert (b.proxy.replicas, b.cluster.max_pods, b.proxy.max_requests) == (3, None, 9)
    assert (b.seed, b.replications) == (5, 2)


@pytest.mark.parametrize(
    ("overrides", "sweep"),
    [
        ({"load.clients": 3}, {"load.clients": [3], "seed": [1, 2]}),
        ({"load.clients": [5, 6]}, {"load.clients": [5, 6], "seed": [1, 2]}),
        ({"load.rate": 3}, {"seed": [1, 2]}),
        ({"load": {"clients": 3}}, {"seed": [1, 2]}),
        ({"load.duration": "5s"}, {"load.clients": [1, 2], "seed": [1, 2]}),
        ({"sweep.load.rate": [7, 8]}, {"seed": [1, 2], "load.rate": [7, 8]}),
        ({"sweep": None}, {}),
    ],
)
def test_a_sweep_never_hides_an_override(write, overrides, sweep):
    assert load(write(LOAD + "sweep: {load.clients: [1, 2], seed: [1, 2]}"), overrides).sweep == sweep


def test_a_sweep_or_a_measurement_can_supply_the_kind_of_load(write):
    found = load(write("load: {duration: 5s}\nsweep: {proxy.replicas: [3, 4], load.rate: [10, 20]}"))
    assert (found.loads[0].rate, found.proxy.replicas) == (10, 1)
    found = load(write("load: {duration: 5s}\nmeasurements: [{set: {load.clients: 2}, values: {rps: 1}}]"))
    assert found.loads[0].clients == 2


def test_a_measurement_takes_its_figures_from_a_file_unless_it_states_them(write):
    write("clients,rps,p99_ms\n10,100,20\n20,180,40\n", "t.csv")
    found = load(write("load: {duration: 5s}\nmeasurements: [{file: t.csv, values: {p99_ms: 1}}]"))
    assert [(each.set["load.clients"], each.values) for each in found.measurements] == [
        (10, {"rps": 100, "p99_ms": 1}),
        (20, {"rps": 180, "p99_ms": 1}),
    ]


def test_a_reports_own_length_replaces_the_experiments_stages_and_a_longer_warmup(write):
    write("clients,duration_s,rps\n10,5,100\n", "t.csv")
    ramp = "load: {stages: [{duration: 60s, target: 99}], warmup: 10s}\n"
    found = load(write(ramp + "measurements: [{file: t.csv}]"))
    (tested,) = apply(found, found.measurements[0].set).loads
    assert (tested.clients, tested.length, tested.stages, tested.warmup) == (10, 5, (), 0)


def test_apply_leaves_the_original_alone_and_pickles_without_its_files(write):
    found = load(write(LOAD + "# " + "padding " * 5000))
    changed = apply(found, {"proxy.cpu.perRequest": "590us"})
    assert (setting(found, "proxy.cpu.perRequest"), setting(changed, "proxy.cpu.perRequest")) == (
        "0s",
        "590us",
    )
    assert len(pickle.dumps(changed)) < 10_000
    copy = pickle.loads(pickle.dumps(changed))
    assert copy == changed
    assert apply(copy, {"load.clients": 9}).proxy == changed.proxy
    with pytest.raises(InputError, match="load it again"):
        apply(copy, {"model": "go-proxy"})


def test_the_models_hash_follows_its_settings_and_not_its_layout(write):
    def digest(text):
        write(text, "m.yaml")
        return model_used(load(write("model: m.yaml"))).sha256

    assert digest("proxy: {replicas: 2}") == digest("# two\nproxy:\n  replicas: 2")
    assert digest("proxy: {replicas: 2}") != digest("proxy: {replicas: 3}")


@pytest.mark.parametrize("name", bundled_files("models"))
def test_every_bundled_model_survives_being_written_out(name):
    found = from_mapping({"model": name, "load": {"rate": 1, "duration": "1s"}})
    assert warnings_of(found) == []
    written = found.model_dump(mode="json")
    assert from_mapping(written).model_dump(mode="json") == written


@pytest.mark.parametrize("name", bundled_files("experiments"))
def test_every_bundled_experiment_loads_by_name_from_anywhere(write, name):
    assert load(name).loads
