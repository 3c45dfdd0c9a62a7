import pytest

from sim.loader import apply, inputs, load, locate, origin, setting, warnings_of
from sim.schema.errors import InputError

MODEL = """\
proxy: {cpu: {perRequest: 590us, cores: 2}}
network: {podRtt: 1ms}
function: {serviceTime: {lognormal: {mean: 40ms, sigma: 0.5}}}
calibration:
  values:
    proxy.cpu.perRequest: {origin: fitted, source: a study}
    function.serviceTime.lognormal.mean: {origin: fitted, source: a study}
    network.podRtt: {origin: measured, source: ping}
"""
GUESS = "model: m.yaml\nproxy: {cpu: {perRequest: 1ms}}\n"
FIT = "fit: {proxy.cpu.perRequest: [100us, 2ms]}\n"
LOAD = "load: {rate: 5, duration: 1s}\n"
POOL = "proxy:\n  transport:\n    disableKeepAlives: true\n    maxIdleConnsPerHost: 9\n"


@pytest.fixture(autouse=True)
def model(write):
    write(MODEL, "m.yaml")


def test_a_starting_guess_yields_to_the_fitted_value(write):
    found = load(write(GUESS + FIT))
    assert setting(found, "proxy.cpu.perRequest") == "590us"
    assert origin(found, "proxy.cpu.perRequest").origin == "fitted"
    assert warnings_of(found) == []


def test_a_value_still_marked_as_assumed_is_not_passed_off_as_known(write):
    found = load(write("proxy:\n  replicas: 2  # assumed: a guess\n  cpu: {cores: 4}  # counted\n"))
    replicas = origin(found, "proxy.replicas")
    assert (replicas.origin, replicas.source) == ("default", "assumed in e.yaml")
    assert origin(found, "proxy.cpu.cores").origin == "set"
    assert origin(apply(found, {"proxy.replicas": 3}), "proxy.replicas").origin == "set"


def test_it_also_yields_to_a_model_that_is_set_later(write):
    found = load(write("proxy: {cpu: {perRequest: 1ms}}\n" + FIT))
    assert setting(found, "proxy.cpu.perRequest") == "1ms"
    assert setting(apply(found, {"model": "m.yaml"}), "proxy.cpu.perRequest") == "590us"


def test_it_does_not_yield_to_a_value_that_was_not_fitted(write):
    found = load(write("model: m.yaml\nnetwork: {podRtt: 2ms}\nfit: {network.podRtt: [1ms, 3ms]}"))
    assert setting(found, "network.podRtt") == "2ms"


def test_only_the_fitted_part_of_a_named_functions_distribution_yields(write):
    guess = "{lognormal: {mean: 9ms, sigma: 0.1}}"
    found = load(
        write(f"""
        model: m.yaml
        function: [{{name: a, serviceTime: {guess}}}, {{name: b, serviceTime: {guess}}}]
        fit: {{function.a.serviceTime.lognormal.mean: [1ms, 1s]}}
        """)
    )
    assert setting(found, "function.a.serviceTime.lognormal") == {"mean": "40ms", "sigma": 0.1}
    assert setting(found, "function.b.serviceTime.lognormal.mean") == "9ms"
    (warning,) = warnings_of(found)
    assert "function.b.serviceTime" in warning


@pytest.mark.parametrize("in_model", ["", "name: api, "])
@pytest.mark.parametrize("in_experiment", ["", "name: api, "])
def test_a_guess_yields_whether_or_not_either_file_names_the_function(write, in_model, in_experiment):
    write(MODEL.replace("function: {", "function: {" + in_model), "m.yaml")
    found = load(
        write(f"""
        model: m.yaml
        function: {{{in_experiment}serviceTime: {{lognormal: {{mean: 9ms, sigma: 0.1}}}}}}
        fit: {{function.serviceTime.lognormal.mean: [1ms, 1s]}}
        """)
    )
    assert setting(found, "function.serviceTime.lognormal") == {"mean": "40ms", "sigma": 0.1}
    assert warnings_of(found) == []
    assert origin(found, "function.serviceTime.lognormal.mean").origin == "fitted"


@pytest.mark.parametrize(
    ("text", "overrides", "place"),
    [
        (GUESS, {}, "e.yaml:2"),
        (GUESS + FIT, {"proxy.cpu.perRequest": "1ms"}, "--set"),
        ("model: m.yaml\nproxy: null", {}, "e.yaml:2"),
        ("model: m.yaml\n\nsweep: {proxy.cpu.perRequest: [1ms, 2ms]}", {}, "e.yaml:3"),
    ],
)
def test_any_other_override_of_a_fitted_value_is_reported_once(write, text, overrides, place):
    (warning,) = warnings_of(load(write(text), overrides))
    assert warning.startswith(
        f"{place}: proxy.cpu.perRequest: this overrides the model's fitted value, 590us"
    )


def test_repeating_the_fitted_value_is_no_override(write):
    assert warnings_of(load(write("model: m.yaml\nproxy: {cpu: {perRequest: 0.59ms}}"))) == []


def test_inputs_say_where_each_value_came_from(write):
    found = load(write("model: m.yaml\n" + LOAD + "sweep: {load.rate: [1, 2]}"), {"proxy.replicas": 3})
    listed = {each.key: (each.value, each.origin, each.source) for each in inputs(found)}
    assert listed["proxy.cpu.perRequest"] == ("590us", "fitted", "a study")
    assert listed["network.podRtt"] == ("1ms", "measured", "ping")
    assert listed["proxy.cpu.cores"] == (2, "default", "m.yaml")
    assert listed["network.clientRtt"] == ("0s", "default", "")
    assert listed["load.duration"] == ("1s", "set", "e.yaml:2")
    assert listed["load.rate"] == ([1, 2], "set", "sweep")
    assert listed["proxy.replicas"] == (3, "set", "--set")
    assert listed["function.serviceTime"][1] == "fitted"


def test_a_later_error_is_given_its_line(write):
    found = load(write("load:\n  duration: 1s\n  clients: 3\n"))
    assert str(locate(found, InputError("stuck", key="load.0.clients"))) == "e.yaml:3: load.clients: stuck"
    assert str(locate(found, InputError("stuck", key="load.thinkTime"))) == "e.yaml:1: load.thinkTime: stuck"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (POOL, "e.yaml:4: proxy.transport.maxIdleConnsPerHost: this has no effect: disableKeepAlives"),
        ("load: {rate: 5, duration: 1s, thinkTime: 1s}", "e.yaml:1: load.thinkTime: this has no effect"),
        (LOAD + "sweep: {load.retries.jitter: [0, 1]}", "e.yaml:2: load.retries.jitter: this has no effect"),
        ("function: [{name: a, queue: 1}, {name: b, queue: 1, workers: 1}]", "e.yaml:1: function.a.queue"),
        (LOAD + "events:\n- {at: 0s, kill: pods}\n- {at: 9s, kill: pods}", "e.yaml:4: events.1: this has no"),
        ("hosts: {node: {cores: 2}}", "e.yaml:1: hosts.node.cores"),
    ],
)
def test_a_key_with_no_effect_gets_a_warning(write, text, expected):
    (warning,) = warnings_of(load(write(text)))
    assert warning.startswith(expected)


def test_no_warning_if_it_matters_at_some_point_or_only_the_model_set_it(write):
    assert warnings_of(load(write(POOL + "sweep: {proxy.transport.disableKeepAlives: [true, false]}"))) == []
    write(POOL, "pool.yaml")
    assert warnings_of(load(write("model: pool.yaml"))) == []
