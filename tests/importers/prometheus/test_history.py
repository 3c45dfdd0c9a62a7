"""`sim init` against a real Prometheus, which holds a cluster whose costs are known."""

import json
from pathlib import Path

import httpx
import pytest
from importers.prometheus import made_up_cluster as truth
from manifest_objects import environment, function, saved, service

from sim.importers.prometheus.client import Server, Span
from sim.loader import load, observed_series

RANGE = ("--since", truth.START, "--until", truth.END)
NEWDEPLOY = {"ExecutorType": "newdeploy", "MinScale": 1, "MaxScale": 4}
MANIFESTS = {
    "census": [service("census")],
    "scraped": [service("scraped")],
    "pushed": [service("pushed")],
    "fission": [function("api", NEWDEPLOY, resources={"requests": {"cpu": "300m"}}), environment()],
}


def near(value, rel=0.02):
    return pytest.approx(value, rel=rel)


def rate_at(experiment, seconds, index=0):
    return [rate for time, rate in experiment.loads[index].trace.points if time <= seconds][-1]


def stage_rates(experiment, index=0):
    return [rate_at(experiment, truth.STAGE_S * (n + 0.5), index) for n in range(len(truth.STAGES))]


def fetched(sim, url, objects, *more):
    manifests = saved(Path(), *objects)
    status, _, said = sim("init", manifests, "--prometheus", url, *RANGE, "-o", "my.yaml", *more)
    assert status == 0, said
    return load("my.yaml"), said


def assert_is_the_truth(experiment):
    assert stage_rates(experiment) == [near(rate) for rate, _ in truth.STAGES]
    levels = [(each.set["load.rate"], each.set["tested.pods"], each.use) for each in experiment.measurements]
    assert levels == [
        (near(rate), pods, "check" if rate == 400 else "fit") for rate, pods in sorted(truth.STAGES)[1:]
    ]
    for each in experiment.measurements:
        assert each.values["mean_ms"] == near(1000 * truth.MEAN_S, 0.005)
        assert each.within == {
            bound: pytest.approx(truth.share_within(bound), abs=1e-3) for bound in each.within
        }
        assert len(each.within) >= 2
    own = experiment.functions[0]
    assert (own.cpu.per_request.mean, own.cpu.idle) == (near(truth.CPU_S, 0.05), near(truth.IDLE_CORES, 0.15))


@pytest.mark.parametrize("kind", MANIFESTS)
def test_each_generation_of_metrics_gives_the_clusters_loads_and_costs(sim, url, kind):
    experiment, said = fetched(sim, url, MANIFESTS[kind])
    assert_is_the_truth(experiment)
    own = experiment.functions[0]
    assert own.start_time.mean == truth.POD_START_S
    assert own.memory.base == truth.MEMORY_MIB * 2**20
    assert own.service_time.lognormal.sigma == near(truth.SIGMA, 0.05)
    busiest = experiment.measurements[-1]
    sidecar = 0 if kind == "fission" else truth.SIDECAR_CPU_S
    assert busiest.values["pod_cpu_cores"] == near(4 * truth.IDLE_CORES + 400 * (truth.CPU_S + sidecar))
    tools = [each.tool for each in experiment.measurements]
    if kind == "fission":
        assert tools == 5 * ["proxy-metrics"]
        assert experiment.proxy.cpu.per_request.mean == near(truth.PROXY_CPU_S)  # it serves others too
        assert "go to other functions" in said
    else:
        assert tools == 2 * ["proxy-metrics"] + 3 * ["sidecar-metrics"]
        assert "not found: the activator's CPU" in said


def test_the_saved_answers_give_the_same_experiment_offline(sim, url):
    fetched(sim, url, MANIFESTS["census"])
    first = [Path(name).read_text() for name in ("my.yaml", "my-observed.csv")]
    assert sim("init", "manifests.yaml", "my-history", "-o", "my.yaml", "--force")[0] == 0
    assert [Path(name).read_text() for name in ("my.yaml", "my-observed.csv")] == first


def test_nothing_is_replaced_without_force(sim, url):
    saved(Path(), *MANIFESTS["fission"])
    Path("my-observed.csv").write_text("mine")
    status, _, said = sim("init", "manifests.yaml", "--prometheus", url, *RANGE, "-o", "my.yaml")
    assert (status, "my-observed.csv" in said) == (2, True)
    assert sorted(path.name for path in Path().iterdir()) == ["manifests.yaml", "my-observed.csv"]


def save(url, name, query, with_query=False):
    span = {"start": truth.START, "end": truth.END, "step": 60}
    answer = httpx.get(f"{url}/api/v1/query_range", params={"query": query, **span}, trust_env=False).json()
    Path(name).write_text(json.dumps(answer | ({"query": query} if with_query else {})))
    return name


OF_API, PODS = '{function_name="api"}', '{pod=~"newdeploy-api.*"}'
CONTAINERS = '{pod=~"newdeploy-api.*",container="app"}'
LATENCY = "fission_function_overhead_seconds"


@pytest.mark.parametrize("form", ["raw", "with queries", "by their files' names"])
def test_answers_that_a_user_saved_are_each_recognised(sim, url, form):
    queries = {
        "raw": {
            "a": '{__name__=~"fission_.*",function_name=~"api|flaky"}',
            "b": f"container_cpu_usage_seconds_total{PODS}",
        },
        "with queries": {
            "a": f"sum(increase(fission_function_calls_total{OF_API}[2m]))",
            "b": f"sum by (le) (rate({LATENCY}_bucket{OF_API}[2m]))",
            "c": f"sum(rate({LATENCY}_sum{OF_API}[2m]))",
            "d": f"sum by (pod) (rate(container_cpu_usage_seconds_total{CONTAINERS}[2m]))",
            "e": f"sum(rate({LATENCY}_count{OF_API}[2m]))",
        },
        "by their files' names": {
            "rps": f"sum(rate(fission_function_calls_total{OF_API}[2m]))",
            "latency": f"sum by (le) (rate({LATENCY}_bucket{OF_API}[2m]))",
            f"{LATENCY}_sum": f"sum(rate({LATENCY}_sum{OF_API}[2m]))",
            "cpu": f"sum(rate(container_cpu_usage_seconds_total{CONTAINERS}[2m]))",
            "pods": f"count(rate(container_cpu_usage_seconds_total{CONTAINERS}[2m]))",
        },
    }[form]
    files = [save(url, f"{name}.json", query, form == "with queries") for name, query in queries.items()]
    status, _, said = sim("init", saved(Path(), *MANIFESTS["fission"]), *files, "-o", "my.yaml")
    assert status == 0, said
    assert_is_the_truth(load("my.yaml"))


def test_buckets_alone_give_their_total_as_the_rate_and_never_their_sum(sim, url):
    buckets = save(url, "answer.json", f"sum by (le) (rate({LATENCY}_bucket{OF_API}[2m]))")
    assert sim("init", saved(Path(), *MANIFESTS["fission"]), buckets, "-o", "my.yaml")[0] == 0
    experiment = load("my.yaml")
    assert stage_rates(experiment) == [near(rate) for rate, _ in truth.STAGES]
    assert experiment.functions[0].service_time.mean == near(truth.MEAN_S, 0.05)


@pytest.mark.parametrize("with_query", [False, True])
@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("a", f"container_cpu_usage_seconds_total{PODS}"),
        ("a", f"sum by (pod) (rate(container_cpu_usage_seconds_total{PODS}[2m]))"),
        ("cpu", f"sum(rate(container_cpu_usage_seconds_total{PODS}[2m]))"),
        ("p99", f"histogram_quantile(0.99, sum by (le) (rate({LATENCY}_bucket{OF_API}[2m])))"),
        ("errors", 'sum(rate(fission_function_calls_total{code=~"5.."}[2m]))'),
        ("buckets", f"sum(rate({LATENCY}_bucket{OF_API}[2m]))"),
    ],
)
def test_what_is_not_traffic_is_never_replayed(sim, url, name, query, with_query):
    answer = save(url, f"{name}.json", query, with_query)
    status, _, said = sim("init", saved(Path(), *MANIFESTS["fission"]), answer, "-o", "my.yaml")
    assert (status, "request rate" in said, Path("my.yaml").exists()) == (2, True, False)


def test_each_function_gets_its_own_load_and_an_incident_is_not_fitted_to(sim, url):
    objects = [function("api", NEWDEPLOY), function("flaky"), function("unused"), environment()]
    experiment, said = fetched(sim, url, objects)
    assert [each.function for each in experiment.loads] == ["api", "flaky"]
    assert stage_rates(experiment, 1) == [near(rate) for rate, _ in truth.STAGES]
    assert max(each.set.get("load.flaky.rate", 0) for each in experiment.measurements) == near(250)
    assert "no request to unused" in said
    assert "flaky's requests failed" in said
    assert max(observed_series(experiment)["failures"]) == near(80)


def test_a_name_stays_text_in_a_query(sim, url):
    experiment, _ = fetched(sim, url, [function(truth.ODD_NAME), function("api.*"), environment()])
    assert [each.function for each in experiment.loads] == [truth.ODD_NAME]
    assert rate_at(experiment, 3000) == near(5)


def test_namesakes_in_two_namespaces_are_not_added_up(sim, url):
    manifest = service("census")
    del manifest["metadata"]["namespace"]
    status, _, said = sim("init", saved(Path(), manifest), "--prometheus", url, *RANGE, "-o", "my.yaml")
    assert (status, "'shop', 'staging'" in said) == (2, True)
    assert rate_at(fetched(sim, url, [manifest], "--namespace", "staging")[0], 3000) == near(33)


@pytest.mark.parametrize("more", [("--since", "7d"), (*RANGE, "--label", 'cluster=x"}')])
def test_an_empty_answer_names_the_function_and_what_to_check(sim, url, more):
    status, _, said = sim(
        "init", saved(Path(), service("census")), "--prometheus", url, *more, "-o", "my.yaml"
    )
    assert (status, said.count("\n")) == (2, 1)
    assert "no series of requests to 'shop/census'" in said


def test_a_range_of_over_11000_points_is_split_with_none_lost_or_repeated(url):
    with Server(url, None, None, 10) as server:
        [series] = server.query_range("time()", Span(1000, 24_000, 1))
    assert [time for time, _ in series["values"]] == list(range(1000, 24_001))
