import pytest
from report.made_up import measured, point, result, swept

from sim.report.series.axis import Axis
from sim.report.series.sweep import Sweep


@pytest.mark.parametrize(
    ("key", "values", "positions", "unit", "scale"),
    [
        ("load.rate", [300, 100, 200], [100, 200, 300], "requests/s", "linear"),
        ("load.clients", [1, 4, 16, 64], [1, 4, 16, 64], "concurrent clients", "log"),
        ("network.podRtt", ["5ms", "500us", "0s", "0.005s"], [0, 0.5, 5], "ms", "linear"),
        ("load.timeout", ["1m", "30s"], [30, 60], "s", "linear"),
        ("proxy.cpu.limit", [1, "500m"], [0.5, 1], "cores", "linear"),
        ("proxy.memory.limit", ["1Gi", "512Mi"], [512, 1024], "MiB", "linear"),
        ("proxy.transport.maxConnsPerHost", [0, 1, 10, 100], [0, 1, 2, 3], "", "steps"),
        ("load.keepAlive", [True, False], [0, 1], "", "steps"),
        ("function.workers", [None, 4], [0, 1], "", "steps"),
        ("function.serviceTime", ["5ms", {"exponential": "5ms"}], [0, 1], "", "steps"),
    ],
)
def test_values_find_their_places(key, values, positions, unit, scale):
    axis = Axis(key, values)
    assert (axis.positions, axis.unit, axis.scale) == (pytest.approx(positions), unit, scale)


def test_load_runs_along_the_axis_wherever_it_is_listed():
    sweep = Sweep(swept({"proxy.replicas": [1, 2, 3, 4], "load.rate": [100, 200, 300]}))
    assert sweep.along == "load.rate"
    assert [series.settings for series in sweep.series] == [{"proxy.replicas": n} for n in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    ("settings", "series", "simulated"),
    [
        ({"load.rate": 100, "network.podRtt": "1000us"}, 1, True),
        ({"load.rate": 100}, 0, True),  # the default round trip
        ({"network.podRtt": "1ms"}, 1, True),  # the experiment's own rate
        ({"load.rate": 150, "network.podRtt": "1ms"}, 1, False),
        ({"load.rate": 100, "load.duration": "5s", "proxy.replicas": 1}, 0, True),
        ({"load.rate": 100, "proxy.replicas": 2}, None, False),
        ({"load.rate": 100, "network.podRtt": "7ms"}, None, False),
        ({"load.clients": 100}, None, False),
    ],
)
def test_a_measurement_joins_the_series_with_its_other_settings(settings, series, simulated):
    real = measured(settings, p99_ms=5)
    sweep = Sweep(swept({"load.rate": [100, 500], "network.podRtt": ["0s", "1ms"]}, measurements=[real]))
    assert [i for i, each in enumerate(sweep.series) if each.measurements] == (
        [] if series is None else [series]
    )
    assert sweep.unmatched == ([real] if series is None else [])
    assert (sweep.point_of(real) is not None) == simulated


def test_one_point_gets_an_axis_from_its_measurements():
    reals = [measured({"load.rate": rate}, p99_ms=5) for rate in (100, 500)]
    sweep = Sweep(result([point({})], measurements=reals))
    assert sweep.axis.positions == [100, 500]
    assert [sweep.point_of(real) is not None for real in reals] == [False, True]


def test_percentiles_of_successes_stand_in_only_while_nothing_fails():
    calm = measured({"load.rate": 500}, ok_p99_ms=9, rps=499)
    failing = measured({"load.rate": 500}, ok_p99_ms=8, rps=500, error_ratio=0.2)
    overloaded = measured({"load.rate": 1500}, ok_p99_ms=7, rps=1500)
    sweep = Sweep(swept({"load.rate": [500, 1500]}, measurements=[calm, failing, overloaded]))
    assert [sweep.measured(each, "p99_ms") for each in (calm, failing, overloaded)] == [9, None, None]
    assert [sweep.measured(each, "goodput") for each in (calm, failing, overloaded)] == [499, 400, None]
    assert {"p99_ms", "ok_p99_ms"} <= set(sweep.latencies)


def test_the_chief_latency_is_one_that_was_measured():
    assert Sweep(swept({"load.rate": [100, 500]})).latencies == ["p99_ms", "p50_ms"]
    k6 = [measured({"load.rate": 100}, p95_ms=3)]
    assert Sweep(swept({"load.rate": [100, 500]}, measurements=k6)).latencies == [
        "p95_ms",
        "p99_ms",
        "p50_ms",
    ]


def test_swept_mappings_are_named_by_what_differs():
    sweep = Sweep(swept({"events": [[], [{"at": "9s", "kill": "proxy"}], [{"at": "9s", "stop": "proxy"}]]}))
    assert [sweep.cells(each) for each in sweep.points] == [["[]"], ["kill: proxy"], ["stop: proxy"]]
