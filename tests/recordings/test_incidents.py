"""Incidents and experiments of the plain proxy, run from their files: the failure, and its fix."""

import pytest
from support import findings

import sim
from sim.bundled import bundled

EXPERIMENTS = bundled("experiments")


def points_of(pattern, **changes):
    (file,) = EXPERIMENTS.glob(pattern)
    return sim.run(sim.load(file, {"replications": 1, **changes}), jobs=1).points


def value(point, metric):
    return point.metric(metric).value


def test_a_small_idle_pool_exhausts_ports_and_a_larger_one_does_not():
    small, *larger = points_of("incidents/5-*")
    assert small.bottleneck == "ports"
    assert 40 <= small.error_times_s["502 ports-exhausted"][0] <= 45
    for point in larger:
        assert value(point, "failures") == 0
        assert value(point, "dials_per_request") < 0.01


def test_before_ports_run_out_a_third_of_requests_dial_and_concurrency_is_not_capped():
    small = points_of("incidents/5-*", **{"load.duration": "20s"})[0]
    assert value(small, "dials_per_request") == pytest.approx(1 / 3, abs=0.03)
    assert value(small, "in_flight_mean") == pytest.approx(40, rel=0.03)


def test_a_cpu_limit_adds_a_period_and_a_higher_one_leaves_only_the_tail():
    low, higher, *_ = points_of("incidents/8-*")
    assert low.bottleneck == "proxy-cpu-limit"
    assert (value(low, "mean_ms"), value(low, "goodput")) == pytest.approx((100, 300), rel=0.02)
    assert (value(higher, "mean_ms"), value(higher, "goodput")) == pytest.approx((20, 1500), rel=0.02)
    assert value(higher, "p50_ms") < 5 < 85 < value(higher, "p99_ms") < 100


def test_more_threads_under_one_quota_lower_the_median_and_raise_the_tail():
    def on(cores):
        changes = {"proxy.cpu.cores": cores, "proxy.cpu.limit": "2", "load.duration": "4s"}
        return points_of("incidents/8-*", **changes)[0]

    few, many = on(2), on(24)
    assert value(many, "p50_ms") < value(few, "p50_ms")
    assert value(many, "p999_ms") > 10 * value(few, "p999_ms")


def test_a_retry_storm_outlives_its_stall_and_without_retries_the_system_recovers():
    without, storm = points_of("retry-storm.yaml")
    assert value(without, "phase.after.error_ratio") == 0
    assert value(storm, "phase.before.error_ratio") < 0.01
    assert value(storm, "phase.after.goodput") == 0
    assert value(storm, "phase.after.wasted_ratio") == 1
    assert 20 < findings(storm)["retry-storm"].first_s < 25 < 85 < findings(storm)["retry-storm"].last_s
    assert "retry-storm" not in findings(without)


def test_goodput_collapses_under_open_loop_overload():
    goodput = {
        point.settings["load.rate"]: value(point, "goodput") for point in points_of("overload-collapse.yaml")
    }
    assert goodput[950] == pytest.approx(950, rel=0.02)
    assert goodput[1500] < 50


def test_the_idle_pool_matters_only_when_dials_are_dear():
    points = {tuple(point.settings.values()): point for point in points_of("idle-pool.yaml")}
    p99 = {key: value(point, "p99_ms") for key, point in points.items()}
    assert p99[2, "100us"] == pytest.approx(p99[100, "100us"], rel=0.02)
    assert p99[16, "700us"] == pytest.approx(p99[100, "700us"], rel=0.02)
    assert p99[2, "700us"] > 10 * p99[100, "700us"]
    assert "dial-cpu" in findings(points[2, "700us"])


@pytest.mark.parametrize("server_time", ["1ms", "10ms"])
def test_kplanes_mixed_hot_table_follows_from_the_token_bucket(server_time):
    (point,) = points_of("kplane-mixed-hot.yaml", **{"function.serviceTime": server_time})
    published = {"write": (3080, 60, 799.7), "read": (6220, 80, 399.8)}  # kplane-dev/bench, README.md
    for load, figures in published.items():
        simulated = [value(point, f"load.{load}.{metric}") for metric in ("requests", "failures", "p50_ms")]
        assert simulated == pytest.approx(figures, rel=0.02)


def test_kplanes_heap_at_2000_tenants_follows_from_200_and_500():
    heap_mib = {200: 500, 500: 1.13 * 1024, 2000: 4.05 * 1024}  # kplane-dev/bench, README.md
    each = (heap_mib[500] - heap_mib[200]) / 300
    memory = {"base": f"{heap_mib[200] - 200 * each}Mi", "perFunction": f"{each}Mi"}
    (point,) = points_of("kplane-mixed-hot.yaml", **{"proxy.memory": memory, "function.count": 2000})
    assert value(point, "proxy_memory_mib") == pytest.approx(heap_mib[2000], rel=0.10)
