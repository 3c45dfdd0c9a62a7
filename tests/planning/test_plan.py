from functools import partial
from itertools import product

import pytest
from planning.queues import FREE_PROXY, Counting, ask, mean_ms, mmc

import sim
from sim.loader import apply, from_mapping
from sim.planning.plan.assumptions import plan_sensitivity
from sim.planning.plan.search import plan
from sim.planning.plan.selection import SMALL_GRID
from sim.runner.verdict.growth import GROWING
from sim.runner.verdict.judge import Judge
from sim.schema.errors import InputError

pytestmark = pytest.mark.usefixtures("without_sensitivity")

PODS = {"vary": {"function.pods": [1, 2, 3, 4, 5, 6]}}


def on_the_proxy(rate, bound, vary, **more):
    """Each replica is an M/M/cores queue of 50 requests a second a core."""
    cpu = {"cores": 1, "perRequest": {"exponential": "20ms"}, "perDial": "0s", "inboundShare": 1}
    return mmc(
        None,
        function={"serviceTime": "0s"},
        proxy=FREE_PROXY | {"cpu": cpu, "spread": "random"},
        load={"rate": rate, "duration": "60s", "warmup": "5s"},
        thresholds=[f"mean_ms < {bound}"],
        plan={"vary": vary, **more},
    )


@pytest.mark.parametrize(("rate", "bound"), [(130, 45), (90, 32)])
def test_the_replica_count_is_the_closed_forms(rate, bound):
    counts = list(range(1, 9))
    enough = [count for count in counts if mean_ms(1, rate / count) < bound]
    found = ask(plan, on_the_proxy(rate, bound, {"proxy.replicas": counts}))
    assert found.best.settings == {"proxy.replicas": enough[0]}
    assert [option.settings["proxy.replicas"] for option in found.options] == enough


def test_the_number_of_servers_is_erlang_cs_in_whatever_order_they_are_listed():
    counts = [8, 3, 7, 4, 6, 5]
    found = ask(plan, on_the_proxy(210, 28, {"proxy.cpu.cores": counts}))
    assert found.best.settings == {"proxy.cpu.cores": min(c for c in counts if mean_ms(c, 210) < 28)}


@pytest.mark.parametrize("pods", [[2, 3], [1, 2, 3, 4, 5, 6]], ids=["in full", "dropping early"])
def test_the_plan_equals_exhaustive_search(pods):
    vary = {"function.pods": pods, "proxy.replicas": [1, 2, 3], "proxy.cpu.limit": ["400m", "1000m"]}
    question = mmc(
        2,
        function={"cpu": {"request": "300m"}},
        proxy=FREE_PROXY | {"cpu": {"perRequest": "4ms"}},
        load={"rate": 160, "duration": "10s", "warmup": "1s"},
        thresholds=["p99_ms < 170", "error_ratio < 1%"],
    )
    costs = {}
    for values in product(*vary.values()):
        if sim.run(apply(from_mapping(question), dict(zip(vary, values, strict=True))), jobs=1).holds:
            costs[values] = 0.3 * values[0] + values[1] * int(values[2][:-1]) / 1000
    runner, in_full = Counting(), Counting()
    found = ask(plan, question | {"plan": {"vary": vary}}, runner)
    full = ask(partial(plan, exhaustive=True), question | {"plan": {"vary": vary}}, in_full)
    assert {tuple(each.settings.values()): each.cost for each in full.options} == pytest.approx(costs)
    assert 0 < len(costs) < found.candidates
    assert (found.best.settings, found.best.cost) == (full.best.settings, full.best.cost)
    assert all(each.holds_at_bound is False for each in full.options if each.cost < full.best.cost)
    if found.candidates > SMALL_GRID:
        assert len(runner.runs) < 0.6 * len(in_full.runs)
        assert {"dropped", "dearer"} <= {option.status for option in found.others}


def test_a_winner_that_was_lucky_gives_way_on_fresh_seeds():
    question = mmc(load={"rate": 160, "duration": "5s"}, replications=1, plan=PODS)
    for seed in range(20):
        [point] = sim.run(from_mapping(question | {"seed": seed, "replications": 2}), jobs=1).points
        first, fresh = point.replications["mean_ms"]
        if first < fresh:
            break
    found = ask(plan, question | {"seed": seed, "thresholds": [f"mean_ms < {(first + fresh) / 2}"]})
    assert found.best.settings == {"function.pods": 2}
    assert [option.status for option in found.others] == ["unconfirmed"]


@pytest.mark.parametrize(
    ("stress", "rate", "lost"),
    [({"loadFactor": 2}, 120, 0), ({"replicasLost": 1}, 60, 1), ({"set": {"load.rate": 155}}, 155, 0)],
)
def test_a_stress_asks_for_as_much_more_as_theory_says(stress, rate, lost):
    counts = list(range(1, 8))
    found = ask(plan, on_the_proxy(60, 45, {"proxy.replicas": counts}, stresses=[stress]))
    needed = lost + min(count for count in counts if mean_ms(1, rate / count) < 45)
    assert found.best.settings == {"proxy.replicas": needed}
    assert [each.holds for each in found.others[-1].conditions] == [True, False]


def test_a_stress_can_have_thresholds_of_its_own():
    stress = {"loadFactor": 2, "thresholds": ["mean_ms < 70"]}
    found = ask(plan, on_the_proxy(60, 45, {"proxy.replicas": [3, 4, 5]}, stresses=[stress]))
    assert found.best.settings == {"proxy.replicas": 4}


def test_every_point_of_a_sweep_must_hold():
    question = on_the_proxy(10, 45, {"proxy.replicas": [1, 3, 5, 7]}) | {"sweep": {"load.rate": [10, 120]}}
    assert ask(plan, question).best.settings == {"proxy.replicas": 5}


@pytest.mark.parametrize(
    "load",
    [
        {"rate": 205, "duration": "20s"},
        {"rate": 10, "stages": [{"duration": "5s", "target": 250}, {"duration": "20s", "target": 250}]},
    ],
    ids=["constant", "staged"],
)
def test_a_set_up_whose_queue_grows_is_no_plan(load):
    found = ask(plan, mmc(load=load, plan={"vary": {"function.pods": [1, 2]}}))
    assert found.best.settings == {"function.pods": 2}
    assert found.others[0].breaches == [GROWING]


def test_if_nothing_holds_the_closest_and_its_limit_are_named():
    found = ask(plan, on_the_proxy(130, 25, {"proxy.replicas": [4, 6, 5]}))
    assert (found.best, found.options, found.patches) == (None, [], [])
    assert (found.closest.settings, found.closest.bottleneck) == ({"proxy.replicas": 6}, "proxy-cpu")
    assert not any("will not help" in note for note in found.notes)


def test_a_bound_below_the_work_itself_is_called_out_of_reach():
    found = ask(plan, mmc(thresholds=["mean_ms < 15"], plan={"vary": {"function.pods": [1, 2]}}))
    assert "more capacity will not help" in found.notes[0]


@pytest.mark.parametrize(("prices", "winner"), [({"cpu": 1}, 1), ({"cpu": 0.04, "memory": 0.04}, 0)])
def test_prices_decide_between_cpu_and_memory(prices, winner):
    shapes = [
        {"cpu": {"request": 2}, "memory": {"request": "1Gi"}},
        {"cpu": {"request": 1}, "memory": {"request": "4Gi"}},
    ]
    found = ask(plan, mmc(function={"pods": 3}, plan={"vary": {"function": shapes}, "prices": prices}))
    cores, gib = [(2, 1), (1, 4)][winner]
    assert found.best.settings == {"function": shapes[winner]}
    assert found.best.cost == pytest.approx(
        prices["cpu"] * (1 + 3 * cores) + prices.get("memory", 0) * 3 * gib
    )


def test_cost_follows_pods_over_time():
    events = [{"at": "15s", "scale": "pods", "to": 5}]
    question = mmc(function={"cpu": {"request": "500m"}}, load={"rate": 20, "duration": "20s"}, events=events)
    found = ask(plan, question | {"plan": {"vary": {"function.pods": [1]}}})
    assert found.best.reserved["pods"].cpu_cores == pytest.approx(0.5 * (1 + 4 * 5 / 20))


def test_fissions_warm_pool_is_paid_for():
    question = {
        "model": "fission-main",
        "function": {"cpu": {"request": "250m"}, "fission": {"requestsPerPod": 50}},
        "load": {"rate": 10, "duration": "40s", "warmup": "20s"},
        "replications": 1,
        "plan": {"vary": {"function.fission.poolsize": [6, 2]}},
    }
    options = ask(plan, question).options
    assert [option.reserved["warm pool"].cpu_cores for option in options] == pytest.approx([0.5, 1.5])


def test_a_plan_near_a_calibrated_models_knee_is_only_mentioned(tmp_path):
    model = tmp_path / "model.yaml"
    model.write_text(
        "model: go-proxy\n"
        "proxy: {cpu: {cores: 1, perRequest: 5ms, perDial: 0s}}\n"
        "calibration: {residuals: {throughput: 0.1, tail: 0.05}}\n"
    )
    question = {
        "model": str(model),
        "load": {"rate": 180, "duration": "20s"},
        "thresholds": ["p99_ms < 400"],
        "plan": {"vary": {"proxy.replicas": [1, 2, 3]}},
    }
    found = ask(plan, question)
    assert (found.marginal.settings, found.marginal.holds_at_bound) == ({"proxy.replicas": 1}, False)
    assert found.best.settings == found.cautious.settings == {"proxy.replicas": 2}


def test_the_frontier_leaves_out_what_is_dearer_and_no_quicker():
    vary = {"function.pods": [3, 4, 6], "function.cpu.request": ["100m", "200m"]}
    found = ask(plan, mmc(1, thresholds=["mean_ms < 200"], plan={"vary": vary}))
    assert [tuple(each.settings.values()) for each in found.frontier] == [(n, "100m") for n in (3, 4, 6)]


def test_settings_that_do_not_go_together_are_skipped():
    vary = {"function.knative.min-scale": [3, 1], "function.knative.max-scale": [2]}
    found = ask(
        plan, {"model": "knative-1.23", "load": {"rate": 5, "duration": "5s"}, "plan": {"vary": vary}}
    )
    assert found.best.settings["function.knative.min-scale"] == 1
    assert [option.status for option in found.others] == ["invalid"]


def test_a_deployment_at_the_peak_asks_for_a_new_revision_that_can_take_the_traffic():
    question = {
        "model": "knative-1.23",
        "function": {"serviceTime": "100ms", "startTime": "10s", "knative": {"containerConcurrency": 4}},
        "load": {"trace": {"points": [["0s", 100], ["20s", 100]]}, "timeout": "30s"},
        "thresholds": ["p99_ms < 500"],
        "replications": 1,
    }
    vary = {"function.knative.rollout-duration": ["0s", "120s"]}
    assert ask(plan, question | {"plan": {"vary": vary}}).best.settings == {
        "function.knative.rollout-duration": "0s"
    }
    found = ask(plan, question | {"plan": {"vary": vary, "stresses": [{"deploy": True}]}})
    assert found.best.settings == {"function.knative.rollout-duration": "120s"}
    assert found.others[0].breaches[0] == "p99_ms < 500 (a deployment at the peak)"


def test_gpus_and_gateways_are_paid_for():
    sections = {
        "function": {"gpu": 1},
        "ingress": {"kind": "kourier", "replicas": 2, "cpu": {"request": "500m"}},
    }
    vary = {"function.pods": [2]}
    best = ask(plan, mmc(**sections, plan={"vary": vary, "prices": {"cpu": 0.1, "gpu": 2.5}})).best
    assert (best.reserved["pods"].gpus, best.reserved["ingress"].cpu_cores) == (2, 1)
    assert best.cost == pytest.approx(2 * 2.5 + 0.1 * (2 + 1 + 1))
    with pytest.raises(InputError, match="would count as free"):
        ask(plan, mmc(**sections, plan={"vary": vary, "prices": {"cpu": 0.1}}))


def spike(start_time):
    """One pod serves 40 requests a second."""
    function = {"serviceTime": "100ms", "startTime": start_time, "cpu": {"request": 1}}
    stages = [
        {"duration": "70s", "target": 15},
        {"duration": "40s", "target": 100},
        {"duration": "20s", "target": 100},
    ]
    return {
        "model": "knative-1.23",
        "function": function | {"knative": {"containerConcurrency": 4, "min-scale": 1, "target": 2}},
        "load": {"rate": 15, "stages": stages, "warmup": "60s", "warmStart": True},
        "thresholds": ["p99_ms < 1000"],
        "replications": 2,
        "plan": {"vary": {"function.knative.min-scale": [1, 4]}, "prices": {"cpu": 1, "currency": "USD"}},
    }


def test_a_spike_is_priced_at_the_usual_load_and_at_its_peak_apart():
    found = ask(plan, spike("40s"))
    assert (found.best.settings, found.cost_basis) == ({"function.knative.min-scale": 4}, "the usual load")
    assert (found.current.usual.pods, found.best.usual.pods) == pytest.approx((2, 4), abs=0.3)
    assert found.current.peak.pods == pytest.approx(found.best.peak.pods, rel=0.1)
    assert found.best.cost == found.best.usual.total > found.current.cost
    assert found.currency == "USD"


def test_the_start_time_at_which_a_plan_stops_holding_is_found(monkeypatch):
    monkeypatch.setattr("sim.planning.plan.search.plan_sensitivity", plan_sensitivity)
    found = ask(plan, spike("2s"))
    first = found.sensitivity[0]
    assert found.best.settings == {"function.knative.min-scale": 1}
    assert (first.key, first.changes_answer, first.high.holds) == ("function.startTime", True, False)
    seconds = float(first.break_even.removesuffix("s"))
    verdicts = [sim.run(from_mapping(spike(f"{factor * seconds}s")), jobs=1).holds for factor in (1, 1.5)]
    assert verdicts == [True, False]


@pytest.mark.parametrize("system", ["calibrated", "autoscaled"])
def test_shortcuts_leave_the_winner_as_it_is(system, tmp_path, monkeypatch):
    monkeypatch.setattr("sim.planning.plan.selection.SMALL_GRID", 0)
    model = tmp_path / "model.yaml"
    model.write_text("model: go-proxy\ncalibration: {residuals: {throughput: 0.1}, kneeError: 0.4}\n")
    pods = {"vary": {"function.pods": [2, 3, 4, 5, 6]}}
    question = {
        "calibrated": mmc(
            1, load={"rate": 110, "duration": "20s"}, model=str(model), thresholds=["p99_ms < 900"], plan=pods
        ),
        "autoscaled": spike("15s")
        | {"plan": {"vary": {"function.knative.min-scale": [1, 2, 4], "function.knative.target": [1, 3]}}},
    }[system]
    quick, full = ask(plan, question), ask(partial(plan, exhaustive=True), question)
    assert (quick.best.settings, quick.best.cost) == (full.best.settings, full.best.cost)
    assert len(quick.options) < len(full.options)


def test_to_write_out_a_default_is_no_change():
    question = {"model": "knative-1.23", "load": {"rate": 5, "duration": "5s"}, "replications": 1}
    found = ask(plan, question | {"plan": {"vary": {"function.knative.min-scale": [0]}}})
    assert (found.best.settings, found.changes, found.patches) == (found.current.settings, [], [])


def test_screening_stops_sending_once_requests_have_waited_too_long():
    """No request ends before its timeout, by which time 2,000 would have been sent."""
    load = {"rate": 100, "duration": "50s", "timeout": "20s"}
    stuck = from_mapping(mmc(function={"serviceTime": "100s"}, load=load, thresholds=["p99_ms < 100"]))
    [breach] = Judge(Counting()).first_breaches([stuck], range(1), [1.0])
    assert "p99_ms < 100" in breach.breaches
    assert breach.outcomes[0].stopped_early
    assert breach.point.metric("requests").value < 400
