from dataclasses import fields

import pytest
from importers.importer_files import ALL

from sim.importers.conventions import TOOLS, as_reported
from sim.loader import from_mapping
from sim.scaffold.contents import read_contents
from sim.schema.outcome import Latencies, Occurrence, Outcome
from sim.simulation import simulate

OWN = {"rps": 9.5, "goodput": 8.0, "mean_ms": 590.0, "p50_ms": 100.0, "ok_mean_ms": 100.0, "pods_peak": 3}
OWN["ok_p50_ms"] = 99.0


def histogram(counts):
    return Latencies(list(counts), list(counts.values()), sum(value * n for value, n in counts.items()))


def outcome(ok=None, rejected=None, unanswered=None, **others):
    """100 requests sent over 10 s, the last ending 2.5 s later."""
    kinds = {"ok": ok or {0.1: 80}, "rejected": rejected, "unanswered": unanswered}
    known = {
        "metrics": OWN,
        "window_s": (5.0, 15.0),
        "last_ending_s": 17.5,
        "connect_ms": 0.0,
        "errors": {},
        "latencies": {kind: histogram(counts or {}) for kind, counts in kinds.items()},
    }
    return Outcome(**dict.fromkeys(field.name for field in fields(Outcome)) | known | others)


MIXED = outcome(rejected={0.01: 10}, unanswered={5.0: 10})


@pytest.mark.parametrize("tool", [None, "table"])
def test_without_a_tool_the_metrics_are_the_simulators_own(tool):
    assert as_reported(tool, MIXED) == OWN


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        ("k6", {"rps": 100 / 12.5, "mean_ms": 590}),
        ("hey", {"rps": 100 / 12.5, "mean_ms": (80 * 100 + 10 * 10) / 90, "max_ms": 100}),
        ("vegeta", {"rps": 100 / 10, "goodput": 80 / 12.5, "mean_ms": 590}),
        ("wrk2", {"rps": 9.5 * 0.9, "mean_ms": 90}),
        ("ab", {"rps": 100 / 12.5, "mean_ms": 590}),
        ("ghz", {"rps": 100 / 12.5, "mean_ms": 590, "p50_ms": 99}),
        ("fission-benchmark", {"rps": 80 / 10, "mean_ms": 100}),
    ],
)
def test_each_tool_counts_and_times_its_own_requests(tool, expected):
    reported = as_reported(tool, MIXED)
    assert {name: reported[name] for name in expected} == pytest.approx(expected)
    assert reported["pods_peak"] == 3


def test_k6_leaves_out_the_time_to_connect_and_hey_does_not():
    connecting = outcome(connect_ms=4.0)
    assert [as_reported(tool, connecting)["p50_ms"] for tool in ("k6", "hey")] == [96, 100]


def test_wrk_drops_slow_responses_and_adds_samples_for_long_ones():
    # The mean gap is 400 ms, so a response of 1.5 s also counts as 1.1 s and 0.7 s.
    slow = outcome(ok={0.1: 22, 1.5: 1, 6.3: 1, 0.0: 1})
    assert as_reported("wrk", slow)["mean_ms"] == pytest.approx((22 * 100 + 1500 + 1100 + 700) / 26)
    assert as_reported("wrk-long-timeout", slow)["max_ms"] == pytest.approx(6300)


@pytest.mark.parametrize(("tool", "rps"), [("k6", 3), ("wrk2", 3), ("locust", 3), ("oha", 4), ("ghz", 4)])
def test_requests_that_are_abandoned_at_the_end_are_not_failures(tool, rps):
    # Each of ten clients ends three requests of 3 s, and is in its fourth when the time is up.
    load = {"clients": 10, "duration": "10s", "gracefulStop": "0s"}
    cut_off = simulate(from_mapping({"model": "go-proxy", "function": {"serviceTime": "3s"}, "load": load}))
    reported = as_reported(tool, cut_off)
    assert cut_off.metrics["error_ratio"] == 0.25
    assert (reported["requests"], reported["error_ratio"]) == (30, 0)
    assert (reported["rps"], reported["mean_ms"]) == pytest.approx((rps, 3000), rel=0.01)


def test_timeouts_still_count_beside_abandoned_requests():
    errors = {name: Occurrence(name, "", 0, 0, 5) for name in ("client graceful-stop", "timeout client")}
    reported = as_reported("k6", outcome(unanswered={0.5: 5, 40.0: 5, 60.0: 5}, errors=errors))
    assert reported["error_ratio"] == 10 / 90
    assert reported["mean_ms"] == pytest.approx((80 * 100 + 5 * 500 + 5 * 60_000) / 90)


def test_a_tool_that_timed_nothing_reports_no_latency():
    assert as_reported("hey", outcome(ok={0.1: 0}, unanswered={5.0: 10}))["mean_ms"] is None


def test_every_report_names_a_known_convention():
    assert {run.convention for path in ALL for run in read_contents(path).runs} == set(TOOLS) - {
        "wrk-long-timeout",
        "ghz-count-errors",
    }
