import pytest

from sim.loader import load, parse_settings
from sim.schema import limits
from sim.schema.errors import InputError

LOAD = "load: {clients: 4, duration: 10s}\n"


@pytest.mark.parametrize(
    ("text", "place", "fix"),
    [
        ("proxy:\n  replics: 2", "2: proxy.replics", "did you mean replicas?"),
        ("proxy:\n  replics:", "2: proxy.replics", "did you mean replicas?"),
        ("function:\n  service_time: 2ms", "2: function.service_time", "did you mean serviceTime?"),
        ("proxy:\n  maxIdleConns: 2", "2: proxy.maxIdleConns", "did you mean proxy.transport.maxIdleConns?"),
        ("name: x\nwarmup: 2s", "2: warmup", "did you mean load.warmup?"),
        ("load: {vus: 2}", "1: load.vus", "did you mean clients?"),
        ("proxy.replicas: 2", "1: proxy.replicas", "write replicas under proxy"),
        ("load: {rate:5}", "1: load.rate:5", "write rate: 5"),
        ("apiVersion: v1\nkind: Service", "1: apiVersion", "sim init"),
        ("load:\n  rate: 5\n  duration: 60", "3: load.duration", "write 60s or 60ms"),
        ("load:\n  duration: 6s\n  rate: -5", "3: load.rate", "-5 is negative; write 0 or more"),
        ("load:\n  duration: 6s\n  rate: 5/s", "3: load.rate", "write a number, with no unit"),
        ("load:\n  clients: 1\n  rate: 5\n  duration: 6s", "3: load.rate", "keep one"),
        ("name: x\nload:\n  clients: 1", "2: load.duration", "write a duration such as 60s"),
        ("name: x\nload:\n  duration: 1s", "2: load", "write clients"),
        ("load: 5", "1: load", "{rate: 100, duration: 60s}"),
        ("function:\n- name: a\n- name: b\n  pods: 1.5", "4: function.b.pods", "write a whole number"),
        ("function:\n- name: a\n- name: a", "3: function.name", "its own name"),
        ("function:\n- name: a\n- name: b\n  host: h", "4: function.b.host", "add it under hosts"),
        ("proxy: {spread: evn}", "1: proxy.spread", "write even"),
        ("proxy: {replicas: 5000}", "1: proxy.replicas", "at most 1000"),
        ("proxy: {replicas: [1, 2]}", "1: proxy.replicas", "under sweep"),
        ("\ningress:\n  workers: 2", "2: ingress.serviceTime", "add it"),
        ("events:\n- {at: 1s, kill: pods}\n- {at: 2, kill: pods}", "3: events.1.at", "write 2s"),
        ("events:\n- at: 1s\n  kil: pods", "3: events.0.kil", "did you mean kill?"),
        ("thresholds:\n- p99_ms < 1\n- p99 < 1", "3: thresholds.1", "p99_ms"),
        ("thresholds: p99_ms < 1", "1: thresholds", "write a list"),
        ("function:\n  knative: {}", "2: function.knative", "use model: knative-1.23"),
        ("\nmodel: go-prxy", "2: model", "did you mean go-proxy?"),
        ("model: ./gone.yaml", "1: model", "no file gone.yaml"),
        ("model: e.yaml", "1: model", "its own parent"),
        ("\nfunction: {serviceTime: {samples: gone.csv}}", "2: function.serviceTime.samples", "gone.csv"),
        ("load:\n  trace: gone.csv", "2: load.trace", "gone.csv"),
        ("novelty: 1\nversion: 2", "2: version", "upgrade routersim"),
        (LOAD + "sweep:\n  load.client: [1]", "3: load.client", "did you mean clients?"),
        (LOAD + "sweep:\n  load.clients:\n  - 1\n  - -1", "5: load.clients", "negative"),
        (LOAD + "sweep:\n  load.warmup: [1s, 20s]", "3: load.warmup", "shorter warmup"),
        (LOAD + "sweep:\n  load.clients: 5", "3: sweep.load.clients", "write a list"),
        (LOAD + "sweep:\n  load:\n    clients: [5]", "3: sweep.load", "load.clients: [5]"),
        (LOAD + "sweep:\n  function.api.pods: [1]", "3: function.api.pods", "no function is named 'api'"),
        (LOAD + "fit:\n  proxy.cpu.perRequst: [1us, 2ms]", "3: proxy.cpu.perRequst", "perRequest?"),
        (LOAD + "fit:\n  proxy.cpu.perRequest: [1, 2ms]", "3: proxy.cpu.perRequest", "no unit"),
        (LOAD + "plan:\n  vary:\n    proxy.replicas: [1, 0]", "4: proxy.replicas", "1 or more"),
        (LOAD + "measurements:\n- values: {rps: 1}\n  set: {load.rat: 1}", "4: load.rat", "rate?"),
        (LOAD + "measurements:\n- values: {godput: 1}", "3: measurements.0.values", "goodput"),
        (LOAD + "measurements:\n- file: gone.txt", "3: measurements.0.file", "gone.txt"),
    ],
)
def test_a_fault_is_told_with_its_file_line_key_and_fix(refusal, text, place, fix):
    message = refusal(text)
    assert message.startswith(f"e.yaml:{place}: ")
    assert fix in message


def test_a_fault_in_a_model_names_the_model(write, refusal):
    write("\n\nproxy: {replicas: 0}", "m.yaml")
    assert refusal("model: m.yaml").startswith("m.yaml:3: proxy.replicas")
    write(LOAD, "m.yaml")
    assert refusal("model: m.yaml").startswith("m.yaml:1: load: a model describes only the system")


def test_a_fault_in_an_override_names_the_option(refusal):
    assert refusal(LOAD, {"load.duration": 5}).startswith("--set: load.duration: 5 has no unit")
    assert "did you mean proxy.cpu.cores?" in refusal(LOAD, {"proxy.cpus.cores": 5})
    assert "no entry 0" in refusal(LOAD, {"events.0.at": "1s"})
    assert "keep one" in refusal(LOAD, {"load.rate": 1, "load.burst": 1})


def test_a_plan_may_hold_some_combinations_that_conflict(write):
    hpa = "proxy: {cpu: {request: 1}, hpa: {maxReplicas: 2}}\n"
    vary = "plan: {vary: {proxy.hpa.minReplicas: [3, 4], proxy.hpa.maxReplicas: [2, 8]}}"
    assert load(write(hpa + vary)).plan.vary["proxy.hpa.minReplicas"] == [3, 4]


def test_a_missing_file_suggests_its_neighbour(write):
    write(LOAD, "mine.yaml")
    with pytest.raises(InputError, match=r"did you mean mine\.yaml"):
        load("mine.yml")


def test_values_on_the_command_line_are_yaml():
    options = ["a=3", "b = 1m30s", "c={p50: 1ms}", "d=[1,2]", "e=null", "name=a: #b", "f=x=y"]
    expected = [3, "1m30s", {"p50": "1ms"}, [1, 2], None, "a: #b", "x=y"]
    assert [value for _, value in parse_settings(options)] == expected
    for option in ("a", "a=", "=1", "a=[1"):
        with pytest.raises(InputError, match=r"^--set: "):
            parse_settings([option])


def test_past_each_limit_a_file_is_refused(write, refusal):
    assert "MiB" in refusal("#" * (limits.FILE_BYTES + 1))
    assert "nested over" in refusal("seed: " + "[" * 100_000)
    assert "lines and commas" in refusal("seed: [1" + ", 1" * (limits.YAML_ENTRIES + 1) + "]")
    bomb = "".join(f"k{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
    assert "expands to over" in refusal("k0: &a0 x\n" + bomb)
    assert "nested over" in refusal(
        "k0: &a0 x\n" + "".join(f"k{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99))
    )
    assert "no finished anchor" in refusal("proxy: &a {cpu: *a}")
    axis = list(range(1, 30))
    assert "24,389 points" in refusal(
        f"sweep: {{seed: {axis}, proxy.replicas: {axis}, function.pods: {axis}}}"
    )
    for n in range(limits.MODEL_CHAIN + 1):
        write(f"model: m{n + 1}.yaml", f"m{n}.yaml")
    assert "chain" in refusal("model: m0.yaml")
