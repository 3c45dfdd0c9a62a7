import json

import pytest
from planning.queues import mean_ms, mmc
from scipy import stats

from sim import run
from sim.loader import from_mapping
from sim.planning.compare.differences import Bar, compare

SHORT = {"rate": 150, "duration": "10s", "warmup": "1s"}
A, B = mmc(4, load=SHORT, replications=5), mmc(8, load=SHORT, replications=5)


def result(sections):
    return run(from_mapping(sections), jobs=1)


def compared(a, b, *bars):
    return compare(a, b, ("a", "b"), [Bar.parse(text) for text in bars])


@pytest.fixture(scope="module")
def sides():
    return result(A), result(B)


def test_the_interval_is_that_of_a_paired_t_test(sides):
    before, after = (side.points[0].replications["mean_ms"] for side in sides)
    found = compared(*sides).points[0].metrics["mean_ms"]
    expected = stats.ttest_rel(after, before).confidence_interval(0.9)
    assert (found.difference.low, found.difference.high) == pytest.approx(tuple(expected), rel=1e-3)
    assert found.significant
    assert found.change.low < mean_ms(8, 150) / mean_ms(4, 150) - 1 < found.change.high < 0


def test_pairing_finds_a_change_that_is_smaller_than_the_noise_of_either_side(sides):
    slower = result(A | {"network": {"clientRtt": "0.2ms", "podRtt": "0s"}})
    noise = sides[0].points[0].metrics["mean_ms"]
    found = compared(sides[0], slower).points[0].metrics["mean_ms"]
    assert noise.high - noise.value > 1
    assert found.significant
    assert found.difference.value == pytest.approx(0.2, abs=0.05)


def test_noise_alone_passes_for_a_change_about_one_time_in_ten():
    tiny = mmc(8, load={"rate": 50, "duration": "2s"}, replications=4)
    results = [result(tiny | {"seed": seed}) for seed in range(100)]
    pairs = zip(results[::2], results[1::2], strict=True)
    assert 1 <= sum(compared(a, b).points[0].metrics["mean_ms"].significant for a, b in pairs) <= 10


def test_nothing_differs_from_itself(sides):
    found = compared(sides[0], sides[0])
    assert not found.changed
    assert not any(each.significant for each in found.points[0].metrics.values())


@pytest.mark.parametrize(
    ("bar", "holds"),
    [
        ("mean_ms <= -20%", True),
        ("mean_ms <= -60%", False),
        ("mean_ms < -5", True),
        ("mean_ms < -20", False),
        ("goodput > -2%", True),
        ("error_ratio < +10%", True),
        ("cold_p95_ms < +10%", False),
        ("load.load.mean_ms < -20%", True),
    ],
)
def test_a_bar_bounds_the_change_or_the_difference(sides, bar, holds):
    assert compared(*sides, bar).holds is holds


def test_failures_where_there_were_none_are_worse_by_any_percentage(sides):
    assert not compared(sides[0], result(mmc(function={"queue": 0})), "error_ratio < +1000%").holds


def test_sweeps_are_matched_by_their_values_and_each_point_must_pass():
    a, b = result(A | {"sweep": {"load.rate": [20, 150]}}), result(B | {"sweep": {"load.rate": [150, 20, 5]}})
    found = compared(a, b, "mean_ms < -20%")
    assert [(point.b["load.rate"], point.bars[0].holds) for point in found.points] == [
        (20, False),
        (150, True),
    ]
    assert not found.holds
    assert "left out: 1" in found.notes[0]


@pytest.mark.parametrize(("bar", "status", "verdict"), [("-20%", 0, "pass"), ("-60%", 1, "FAIL")])
def test_bars_give_a_table_and_the_exit_status(sim, bar, status, verdict):
    found, out, _ = sim("compare", "a.yaml", "b.yaml", "--bar", f"mean_ms <= {bar}", a=A, b=B)
    assert found == status
    assert f"mean_ms <= {bar} {verdict}" in " ".join(out.split())


def test_saved_results_compare_as_their_experiments_do(sim, tmp_path):
    for name, sections in (("a", A), ("b", B)):
        (tmp_path / f"{name}.json").write_text(sim("run", f"{name}.yaml", "--json", **{name: sections})[1])
    ways = [
        ("a.yaml", "b.yaml"),
        ("a.json", "b.json"),
        ("a.json", "other.yaml"),
        ("a.yaml", "a.yaml", "--set-b", "function.workers=8"),
    ]
    other = B | {"seed": 9, "replications": 2}
    first, *rest = (json.loads(sim("compare", *words, "--json", other=other)[1]) for words in ways)
    assert first["changed"] == {"function.workers": [4, 8]}
    assert all((each["points"], each["changed"]) == (first["points"], first["changed"]) for each in rest)


@pytest.mark.parametrize(
    ("a", "bars", "status"), [("fast", [], 1), ("slow", [], 0), ("slow", ["--bar", "p99_ms < +10%"], 1)]
)
def test_a_failing_b_is_excused_only_without_bars_and_where_a_fails_too(sim, a, bars, status):
    def taking(time):
        load = {"rate": 2, "arrivals": "even", "duration": "3s"}
        return {"function": {"serviceTime": time}, "load": load, "thresholds": ["p99_ms < 100"]}

    found, out, _ = sim("compare", f"{a}.yaml", "slow.yaml", *bars, fast=taking("10ms"), slow=taking("200ms"))
    assert (found, "B does not hold" in out) == (status, True)


def test_a_replication_without_data_on_one_side_leaves_the_other_sides_mean_as_it_is(sides):
    [point] = sides[1].points
    gap = point.replications | {"mean_ms": [None, *point.replications["mean_ms"][1:]]}
    b = sides[1].model_copy(update={"points": [point.model_copy(update={"replications": gap})]})
    found = compared(sides[0], b).points[0].metrics["mean_ms"]
    assert found.a == sides[0].points[0].metric("mean_ms").value
    assert found.difference.low < found.b - found.a < found.difference.high
