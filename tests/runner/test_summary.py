from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from sim.loader import from_mapping
from sim.runner import estimate, summarize
from sim.runner.stats.intervals import t_factor
from sim.schema.outcome import Occurrence, Outcome

QUIET = Outcome(
    metrics={"requests": 5000, "failures": 0, "p99_ms": 10},
    scopes={},
    errors={},
    pod_shares=[],
    replica_shares=[],
    stages_ms={},
    pressure={},
    findings=[],
    steady=True,
    window_s=(0, 1),
    last_ending_s=1,
    latencies={},
    connect_ms=0,
    timeline={},
)


def point(*changes, **settings):
    return summarize(from_mapping(settings), {}, [replace(QUIET, **change) for change in changes])


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 9, 30, 999])
def test_the_t_factor_is_scipys(degrees):
    assert t_factor(degrees) == pytest.approx(stats.t.ppf(0.95, degrees), rel=1e-9)


def test_nine_intervals_in_ten_hold_the_true_mean():
    found = [estimate(row) for row in np.random.default_rng(1).normal(100, 5, (4000, 5)).tolist()]
    assert np.mean([each.low <= 100 <= each.high for each in found]) == pytest.approx(0.9, abs=0.015)


def test_an_interval_stays_within_what_is_possible():
    ratio = point({"metrics": {"error_ratio": 0.1}}, {"metrics": {"error_ratio": 0.9}}).metrics["error_ratio"]
    assert (ratio.low, ratio.value, ratio.high) == (0, 0.5, 1)


def test_missing_values_are_left_out_and_one_alone_has_no_interval():
    assert estimate([None, 3]).model_dump() == {"value": 3, "low": None, "high": None}
    assert estimate([None, None]).value is None
    assert estimate([0.1] * 3).value == 0.1


@pytest.mark.parametrize(("spread", "expected"), [("connection", [0.75, 0.25]), ("even", [0.5, 0.5])])
def test_only_shares_that_differ_by_chance_are_sorted(spread, expected):
    shares = [{"replica_shares": each, "pod_shares": each} for each in ([0.75, 0.25], [0.25, 0.75])]
    found = point(*shares, proxy={"spread": spread})
    assert (found.replica_shares, found.pod_shares) == (expected, [0.5, 0.5])


def test_the_bottleneck_is_the_largest_mean_pressure_if_that_matters():
    both = point({"pressure": {"dial": 0.5, "proxy-cpu": 0.3}}, {"pressure": {"proxy-cpu": 0.3}})
    assert (both.bottleneck, both.pressure) == ("proxy-cpu", {"proxy-cpu": 0.3, "dial": 0.25})
    assert point({"pressure": {"dial": 0.09}}, {}).bottleneck == "none"


def test_errors_and_findings_are_means_over_all_replications():
    early, late = Occurrence("x", "early", 1, 2, 3), Occurrence("x", "late", 4, 5, 6)
    found = point(*({"errors": {"503": each}, "findings": [each]} for each in (late, early)), {})
    assert (found.errors, found.error_times_s) == ({"503": 3}, {"503": (1, 5)})
    assert [(each.message, each.first_s, each.last_s, each.count) for each in found.findings] == [
        ("early", 1, 5, 3)
    ]


def test_a_threshold_judges_the_mean_and_fails_without_data():
    found = point(
        {}, {"metrics": {"p99_ms": 30}}, thresholds=["p99_ms < 25", "p99_ms < 20", "cold_p95_ms < 1"]
    )
    assert [(each.value, each.holds) for each in found.thresholds] == [(20, True), (20, False), (None, False)]


def test_warnings_for_growth_and_for_thin_percentiles():
    assert point({}).warnings == []
    assert "no steady state" in point({"steady": False}, {}).warnings[0]
    assert point({"steady": False}, {}, {}).steady
    assert "p99_ms: 900 requests" in point({"metrics": {"requests": 900}}).warnings[0]
    assert "p999_ms" in point({}, thresholds=["p999_ms < 1"]).warnings[0]


def usage(cpu, peak_cpu, memory, peak_memory):
    return {
        "proxy_cpu_cores": cpu,
        "proxy_cpu_peak_cores": peak_cpu,
        "proxy_memory_mean_mib": memory,
        "proxy_memory_mib": peak_memory,
        "proxy_replicas_mean": 2,
    }


def test_the_recipe_takes_requests_from_the_steady_phase_and_limits_from_the_peak():
    phases = {"burst": usage(3, 2, 400, 500), "steady": usage(0.5, 0.3, 100, 110)}
    lines = point({"metrics": usage(1, 2, 200, 500), "scopes": {"phase": phases}}).sizing
    assert {line.key: line.value for line in lines} == {
        "requests.cpu": "250m",
        "limits.cpu": "2400m",
        "requests.memory": "110Mi",
        "limits.memory": "600Mi",
    }
    assert "phase burst" in lines[1].rule


def test_without_phases_it_uses_the_run_and_without_memory_costs_it_sizes_only_cpu():
    lines = point({"metrics": usage(1, 1, 0, 0)}).sizing
    assert {line.key: line.value for line in lines} == {"requests.cpu": "500m", "limits.cpu": "1200m"}
