import io
import re

import pytest
from report.made_up import HOSTILE, estimate, measured, metrics, named, point, printed, result, swept
from rich.console import Console

from sim.report.format.text import interval, plain
from sim.report.pages.terminal import print_result
from sim.report.series import diagnosis
from sim.report.series.sweep import Sweep
from sim.schema.metrics import BOTTLENECKS
from sim.schema.result import Estimate, Finding, Sizing, Verdict


def words(text):
    return " ".join(text.split())


def test_a_simple_run_is_short():
    out = printed(result([point({}, thresholds=[], pod_shares=[0.251, 0.249, 0.25, 0.25])]))
    assert len(out.splitlines()) <= 20
    assert "goodput /s 500 498 to 502" in words(out)
    assert "No bottleneck" in out


def test_every_point_is_whole_at_80_columns():
    made = swept(
        {"load.rate": [100, 90000], "proxy.transport.maxIdleConnsPerHost": [2, 100], "a.b": ["x", "y"]}
    )
    out = printed(made)
    assert max(map(len, out.splitlines())) <= 80
    for each in made.points:
        assert interval(each.metrics["goodput"]) in out
        assert interval(each.metrics["p99_ms"]) in out


def test_an_overload_says_what_broke_when_and_what_helps():
    finding = Finding(name="oom", message="a replica was killed", first_s=12.25, last_s=40, count=2)
    out = words(printed(result([point({}, 2000, findings=[finding], warnings=["too few samples"])])))
    assert BOTTLENECKS["proxy-cpu"] in out
    assert "503 pod-queue 45,000 37.5% 2.5 to 60" in out
    assert "oom: a replica was killed 12.2 to 40 2" in out
    assert "Warning: too few samples" in out
    assert out.endswith("p99_ms < 30 FAIL 2,303 It does not hold: p99_ms < 30 fails, at 2,303 ms.")


def test_a_finding_of_a_long_sweep_is_told_once():
    finding = Finding(name="oom", message="a replica was killed", first_s=3, last_s=9, count=1)
    points = [point({"load.rate": rate}, findings=[finding] * (rate > 1)) for rate in range(1, 7)]
    [table] = diagnosis.findings(Sweep(result(points)))
    assert table.rows == [["oom: a replica was killed", "load.rate=2, 3, 4, 5, 6", "3 to 9"]]


def test_optional_tables_appear_with_their_data():
    extra = {"hit_ratio": estimate(0.5), "p99_ms": estimate(9, predicted_low=6, predicted_high=14)}
    made = point(
        {},
        metrics=metrics(500) | extra,
        functions={"api": metrics(100), "batch": metrics(400)},
        loads={"only": metrics(500)},
        phases={"burst": metrics(700)},
        replica_shares=[0.8, 0.2],
        sizing=[Sizing(key="requests.cpu", value="600m", rule="the steady mean")],
    )
    out = words(printed(result([made])))
    for expected in ("hit % 50", "6 to 14", "batch 400", "burst 700", "80%, 20%", "600m the steady mean"):
        assert expected in out
    assert "By load" not in out


def test_the_worst_value_of_a_floor_is_the_lowest():
    points = [
        point(
            {"load.rate": rate},
            rate,
            thresholds=[Verdict(threshold="goodput > 250", value=rate, holds=rate > 250)],
        )
        for rate in (100, 200, 300)
    ]
    assert "goodput > 250 FAIL 100 load.rate=100, 200" in words(printed(result(points)))


def test_a_measurement_stands_beside_its_own_point():
    real = measured({"load.rate": 500, "proxy.replicas": 2}, "check", name="hey", p99_ms=5)
    out = words(printed(swept({"load.rate": [100, 500], "proxy.replicas": [1, 2]}, measurements=[real])))
    assert "hey check p99 ms 5 6.14 ±0.61 +22.8%" in out


def test_the_curve_puts_marks_where_they_belong():
    reals = [measured({"load.rate": 100}, p99_ms=46), measured({"load.rate": 900}, "check", p99_ms=2)]
    out = printed(swept({"load.rate": [100, 500, 900]}, measurements=reals), force_terminal=True)
    rows = {line[:4].strip(" |"): line.partition("|")[2] for line in out.splitlines() if " |" in line}
    assert re.fullmatch(r"x[ .]+o", rows["45"])
    assert rows["0"].endswith("+")
    assert len(rows["0"]) == len(rows["45"])


def test_a_pipe_gets_no_curve_unless_there_are_measurements():
    made = swept({"load.rate": [100, 500, 900]})
    assert "+---" in printed(made, force_terminal=True)
    assert "+---" not in printed(made)


@pytest.mark.parametrize("name", HOSTILE)
def test_names_stay_text(name):
    out = printed(named(name), width=300, force_terminal=True)
    assert out.count(plain(name)) > 10
    assert not set(out) & set("\x1b\x07\u202e")


def test_null_metrics_are_dashes():
    nothing = {name: Estimate(value=None) for name in metrics(1)}
    unjudged = [Verdict(threshold="p99_ms < 30", value=None, holds=False)]
    made = result([point({"load.rate": rate}, metrics=nothing, thresholds=unjudged) for rate in (0, 1)])
    out = words(printed(made, force_terminal=True))
    assert "0 - - - none FAIL" in out
    assert "FAIL no data every point" in out


def test_an_ascii_terminal_gets_ascii():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    print_result(swept({"load.rate": [100, 500]}, name="café"), Console(file=stream, width=80))
    stream.flush()
    assert b"500 +-2" in stream.buffer.getvalue()
