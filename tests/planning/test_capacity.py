import math

import pytest
from planning.queues import FREE_PROXY, SERVICE, Counting, ask, erlang_b, mean_ms, mmc, rate_at_which

from sim.planning.capacity.assumptions import capacity_sensitivity
from sim.planning.capacity.search import capacity
from sim.runner.verdict.growth import GROWING

pytestmark = pytest.mark.usefixtures("without_sensitivity")

MEAN_UNDER_40 = ["mean_ms < 40"]
FOUR_SERVERS = rate_at_which(mean_ms, 40, 4)


def within_3_percent(value):
    return pytest.approx(value, rel=0.03)


@pytest.mark.parametrize(("servers", "bound", "start"), [(1, 100, 5), (4, 40, 2000), (32, 25, 1000)])
def test_mmc_capacity_is_erlang_cs_from_any_start(servers, bound, start):
    load = {"rate": start, "duration": "20s", "warmup": "2s"}
    found = ask(capacity, mmc(servers, load=load, thresholds=[f"mean_ms < {bound}"]))
    rate = found.capacity
    assert rate.value == within_3_percent(rate_at_which(mean_ms, bound, servers))
    assert 0.95 * rate.value < rate.low < rate.value < rate.high < 1.05 * rate.value
    assert found.headroom == pytest.approx(rate.value / start - 1)
    assert (found.bottleneck, found.binding) == ("pod-workers", [f"mean_ms < {bound}"])


def test_a_bound_on_the_tail_of_mm1_is_met_at_the_closed_form():
    found = ask(capacity, mmc(1, thresholds=["p99_ms < 300"]))
    assert found.capacity.value == within_3_percent(1 / SERVICE - math.log(100) / 0.3)


def test_a_bound_on_losses_is_met_at_erlang_bs_rate():
    found = ask(capacity, mmc(10, function={"queue": 0}, thresholds=["error_ratio < 1%"]))
    expected = rate_at_which(lambda servers, rate: erlang_b(servers, rate * SERVICE), 0.01, 10)
    assert found.capacity.value == within_3_percent(expected)


@pytest.mark.parametrize("thresholds", [[], ["p99_ms < 600000"]])
def test_a_rate_at_which_queues_keep_growing_does_not_hold(thresholds):
    found = ask(capacity, mmc(thresholds=thresholds, replications=1))
    assert 194 < found.capacity.value <= 200
    assert found.binding == [GROWING]
    assert all(verdict.holds for trial in found.trials for verdict in trial.thresholds)


def test_refusing_quickly_does_not_hold_a_bound_on_latency():
    found = ask(capacity, mmc(function={"queue": 0}, thresholds=["p99_ms < 200"], replications=1))
    assert found.binding == ["error_ratio <= 1%"]
    assert found.capacity.value < 50
    assert found.capacity.low is None


def test_the_next_limit_is_the_one_that_binds_once_the_first_is_gone():
    proxy = FREE_PROXY | {"cpu": {"cores": 1, "perRequest": "10ms", "perDial": "0s"}}
    found = ask(capacity, mmc(proxy=proxy, thresholds=["p99_ms < 1000"], replications=1))
    assert (found.bottleneck, found.next.bottleneck) == ("proxy-cpu", "pod-workers")
    assert 90 < found.capacity.value < 100
    assert found.next.capacity == pytest.approx(200, rel=0.2)


@pytest.mark.parametrize(
    ("load", "own_rate"),
    [
        ({"clients": 2, "duration": "20s"}, 100),
        ({"rate": 1, "stages": [{"duration": "9s", "target": 120}, {"duration": "9s", "target": 0}]}, 120),
        ({"trace": "trace.csv"}, 130),
        ({"burst": 50}, None),
        ([{"name": "a", "rate": 30, "duration": "20s"}, {"name": "b", "rate": 60, "duration": "20s"}], 90),
    ],
    ids=["closed", "staged", "trace", "burst", "several"],
)
def test_any_load_gives_the_open_loop_capacity(load, own_rate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trace.csv").write_text("time,rate\n0,10\n10,130\n20,20\n")
    found = ask(capacity, mmc(load=load, thresholds=MEAN_UNDER_40, replications=1))
    assert found.capacity.value == within_3_percent(FOUR_SERVERS)
    assert found.own_rate == (own_rate and pytest.approx(own_rate, rel=0.05))


def test_an_unmeasured_load_stays_and_takes_its_share():
    load = [
        {"name": "mine", "rate": 30, "duration": "20s"},
        {"name": "theirs", "rate": 60, "duration": "20s", "measured": False},
    ]
    found = ask(capacity, mmc(load=load, thresholds=MEAN_UNDER_40, replications=1))
    assert found.capacity.value + 60 == within_3_percent(FOUR_SERVERS)


def test_a_sweep_gets_a_search_for_each_set_up_and_the_lowest_is_the_answer():
    sweep = {"function.workers": [4, 2], "load.rate": [10, 50]}
    found = ask(capacity, mmc(sweep=sweep, thresholds=MEAN_UNDER_40, replications=1))
    expected = [within_3_percent(rate_at_which(mean_ms, 40, servers)) for servers in (4, 2)]
    assert [point.capacity.value for point in found.points] == expected
    assert (found.settings, found.own_rate) == ({"function.workers": 2}, 50)
    assert found.capacity == found.points[1].capacity


@pytest.mark.parametrize(("floor", "expected"), [(150, FOUR_SERVERS), (190, 0)])
def test_a_floor_on_goodput_is_judged_at_the_capacity(floor, expected):
    found = ask(capacity, mmc(thresholds=[*MEAN_UNDER_40, f"goodput > {floor}"], replications=1))
    assert found.capacity.value == within_3_percent(expected)


def test_failures_at_a_crash_are_not_blamed_on_a_queue():
    crash = {"events": [{"at": "5s", "kill": "proxy"}], "thresholds": ["error_ratio < 0.1%"]}
    proxy = FREE_PROXY | {"replicas": 2}
    assert ask(capacity, mmc(proxy=proxy, replications=1, **crash)).bottleneck == "proxy-down"


def test_a_system_without_limits_is_not_given_one(monkeypatch):
    monkeypatch.setattr("sim.planning.capacity.search._HIGHEST_RATE", 20_000)
    found = ask(capacity, mmc(None, thresholds=["p99_ms < 200"], replications=1))
    assert (found.bounded, found.at_least, found.bottleneck, found.capacity.high) == (
        False,
        True,
        "none",
        None,
    )


def test_ports_that_run_out_after_a_minute_set_the_capacity_without_soaks_at_high_rates():
    proxy = FREE_PROXY | {"ports": {"count": 3000}, "transport": {"disableKeepAlives": True}}
    proxy["ports"]["proxyClosesFirst"] = 1
    runner = Counting()
    found = ask(capacity, mmc(400, proxy=proxy, thresholds=["error_ratio < 0.1%"], replications=1), runner)
    assert (found.capacity.value, found.bottleneck) == (pytest.approx(3000 / 60, rel=0.08), "ports")
    soaks = [run.experiment for run in runner.runs if run.experiment.phases]
    assert max(each.loads[0].rate for each in soaks) <= 100


def test_a_calibrated_models_errors_widen_the_bounds(tmp_path):
    model = tmp_path / "model.yaml"
    model.write_text(
        "model: go-proxy\n"
        "proxy: {cpu: {cores: 1, perRequest: 5ms, perDial: 0s}}\n"
        "calibration:\n"
        "  values: {proxy.cpu.perRequest: {origin: fitted, value: 5ms}}\n"
        "  draws: {proxy.cpu.perRequest: [4.5ms, 5.5ms, 4.8ms, 5.2ms]}\n"
        "  residuals: {throughput: 0.02, tail: 0.05}\n"
    )
    question = {"model": str(model), "load": {"rate": 100, "duration": "20s"}, "replications": 2}
    rate = ask(capacity, question | {"thresholds": ["p99_ms < 100", "requests > 0"]}).capacity
    assert 0.75 * rate.value < rate.predicted_low < 0.95 * rate.low
    assert rate.high < rate.predicted_high < 1.1 / 0.0045  # the quickest draw saturates there


@pytest.mark.parametrize(
    ("model", "platform", "limit"),
    [
        ("knative-1.23", {"knative": {"containerConcurrency": 4, "min-scale": 1, "max-scale": 1}}, None),
        ("fission-main", {"fission": {"executor": "newdeploy", "minScale": 1, "maxScale": 1}}, 4),
    ],
)
def test_a_platform_in_front_of_mmc_costs_it_little(model, platform, limit):
    function = {"pods": 1, "workers": limit, "serviceTime": {"exponential": "20ms"}, **platform}
    load = {"rate": 100, "duration": "40s", "warmup": "5s"}
    question = {"model": model, "function": function, "load": load, "replications": 2}
    found = ask(capacity, question | {"thresholds": MEAN_UNDER_40})
    assert 0.85 * FOUR_SERVERS < found.capacity.value < 1.03 * FOUR_SERVERS
    assert found.bottleneck == ("pod-workers" if limit else "pod-concurrency")
    assert found.ceiling.key == ("function.fission.maxScale" if limit else "function.knative.max-scale")


def test_the_capacity_follows_the_service_time_over_its_range(monkeypatch):
    monkeypatch.setattr("sim.planning.capacity.search.capacity_sensitivity", capacity_sensitivity)
    found = ask(capacity, mmc(function={"queue": 0}, thresholds=["error_ratio < 20%"], replications=1))
    first, rate = found.sensitivity[0], found.capacity.value
    assert (first.key, first.changes_answer) == ("function.serviceTime", True)
    assert (first.low.capacity, first.high.capacity) == pytest.approx((1.25 * rate, rate / 1.25), rel=0.08)


def test_rarely_called_functions_do_not_drag_down_the_low_end():
    """A rare function takes 10 or 190 ms. Two of its runs are far apart, yet none can breach."""
    rare = [{"name": f"rare{n}", "serviceTime": {"samples": ["10ms"] * 9 + ["190ms"]}} for n in range(8)]
    question = mmc(thresholds=["function.*.p99_ms < 200"], replications=2)
    question["function"] = [question["function"] | {"name": "busy"}, *rare]
    question["load"] = [
        {"name": name, "function": name, "rate": 100 if name == "busy" else 0.01, "duration": "20s"}
        for name in (each["name"] for each in question["function"])
    ]
    found = ask(capacity, question)
    assert 0.85 * found.capacity.value < found.capacity.low <= found.capacity.value
    assert any("the interval does not cover, for rare" in text for text in found.warnings)
