import json

import pytest
from importers.importer_files import FILES, RAW, SAMPLES, found_in, saved

from sim.importers.reports import read_runs
from sim.schema.errors import InputError

K6_SUMMARY = {"requests": 1000, "error_ratio": 0.025, "mean_ms": 99.5, "p50_ms": 90, "p95_ms": 180}
K6_LOG = {"requests": 4, "error_ratio": 0.25, "mean_ms": 30, "p50_ms": 25, "p95_ms": 55.5, "concurrency": 2}
LOCUST = {"requests": 600, "rps": 30, "error_ratio": 0.01, "p50_ms": 30, "p95_ms": 70, "p99_ms": 140}
RESULTS = {
    "k6-0.2x.txt": {"requests": 640, "rps": 32, "p95_ms": 90.25, "max_ms": 1500, "error_ratio": None},
    "k6-0.4x.txt": {"error_ratio": 10 / 1980, "p50_ms": 0.9005, "max_ms": 60_000, "concurrency": 24},
    "k6-1.x-full.txt": {"requests": 5000, "mean_ms": 40, "p99_ms": None, "error_ratio": 0},
    "k6-export.json": {**K6_SUMMARY, "rps": 100, "p999_ms": 400, "concurrency": 10},
    "k6-handle-summary.json": {**K6_SUMMARY, "rps": 100},
    "k6-machine-readable.json": K6_SUMMARY,
    "k6-log.json": K6_LOG,
    "k6-log.csv": K6_LOG,
    "oha.txt": {"requests": 10_000, "error_ratio": 0.1, "mean_ms": 9.95, "p999_ms": 70, "concurrency": 10},
    "oha.json": {"requests": 1000, "rps": 500, "error_ratio": 0.1, "p50_ms": 9, "p999_ms": 45},
    "wrk2.txt": {"tool": "wrk2", "p50_ms": 1.9, "p95_ms": 3.05, "p999_ms": None, "error_ratio": 0.01},
    "ab.txt": {"rps": 400, "mean_ms": 50, "p99_ms": 120, "error_ratio": 0.02, "concurrency": 20},
    "fortio.txt": {"rps": 99.9, "mean_ms": 12, "p50_ms": 11.5, "p90_ms": None, "error_ratio": 0.05},
    "fortio.json": {"requests": 2000, "p50_ms": 18, "error_ratio": 0.01, "duration_s": 5},
    "locust-stats.csv": LOCUST,
    "locust.txt": LOCUST,
    "locust-history.csv": {"requests": 50, "rps": None, "p50_ms": 96, "mean_ms": 100, "concurrency": 5},
    "locust.json": {"rps": 10, "mean_ms": 25, "p50_ms": 20, "p95_ms": 40, "error_ratio": 0.02},
    "vegeta.bin": {"requests": 4, "rps": 4 / 1.5, "error_ratio": 0.5, "mean_ms": 1258, "max_ms": 5000},
}


def only_run(path):
    (run,) = read_runs(path)
    return run


@pytest.mark.parametrize("name", RESULTS)
def test_each_format_gives_its_results(name):
    run = only_run(FILES / name)
    assert name.startswith(run.tool)
    assert {key: getattr(run, key) for key in RESULTS[name]} == pytest.approx(RESULTS[name])


@pytest.mark.parametrize(
    ("path", "load"),
    [
        (FILES / "k6-0.2x.txt", {"clients": 8, "thinkTime": "200ms", "duration": "20s"}),
        (FILES / "k6-0.4x.txt", {"rate": 100, "arrivals": "even", "maxClients": 40, "duration": "20s"}),
        (FILES / "ab.txt", {"clients": 20, "keepAlive": False}),
        (FILES / "fortio.txt", {"clients": 4, "ratePerClient": 25, "timeout": "3s"}),
        (FILES / "wrk2.txt", {"rate": 1000, "warmup": "10s"}),
        (FILES / "locust-history.csv", {"clients": 5, "thinkTime": "900ms"}),
        (RAW / "hey-summary.txt", {"clients": 20, "timeout": "20s"}),
        (RAW / "hey-requests.csv", {"clients": 10}),
        (RAW / "hey-errors.txt", {"timeout": "1s"}),
        (RAW / "vegeta-report.txt", {"rate": 200, "arrivals": "even"}),
        (RAW / "wrk.txt", {"clients": 20}),
    ],
)
def test_a_report_implies_the_load_that_was_run(path, load):
    settings = only_run(path).settings()
    assert {key: settings.get(f"load.{key}") for key in load} == load


@pytest.mark.parametrize("name", ["report.txt", "encode.csv", "encode.jsonl"])
def test_every_form_of_one_vegeta_run_agrees_with_its_json_report(name):
    expected, found = (only_run(RAW / f"vegeta-{form}").values() for form in ("report.json", name))
    assert {key: found[key] for key in expected} == pytest.approx(expected, rel=2e-3)


def test_hey_counts_timeouts_and_bad_statuses_as_failures():
    run = only_run(RAW / "hey-errors.txt")
    assert (run.requests, run.error_ratio) == (771, (171 + 47) / 771)


def test_heys_mean_is_corrected_past_a_million_responses(tmp_path):
    text = "Total: 100.0 secs\nAverage: 0.0100 secs\nRequests/sec: 20000.0000\n[200] 1000000 responses\n"
    run = only_run(saved(tmp_path, text))
    assert (run.requests, run.mean_ms, run.settings()["load.clients"]) == (2_000_000, 5, 100)


def test_a_page_gives_each_report_with_its_own_command_and_heading(tmp_path):
    hey, wrk = ((RAW / name).read_text(encoding="utf-8") for name in ("hey-summary.txt", "wrk.txt"))
    page = (
        f"# Paced\n```\nhey -c 21 -H 'a: b; c' -q30 \\\n  -z 9s URL\n{hey}```\n# wrk\n{wrk}\n# Plain\n{hey}"
    )
    paced, second, plain = read_runs(saved(tmp_path, page))
    assert [run.name for run in (paced, second, plain)] == ["Paced", "wrk", "Plain"]
    assert (paced.concurrency, paced.settings()["load.ratePerClient"]) == (21, 30)
    assert (second.tool, plain.concurrency, "load.clients" in plain.assumed) == ("wrk", None, True)


def test_two_k6_summaries_in_a_row_are_two_runs_and_prose_about_them_is_none(tmp_path):
    text = "".join((FILES / name).read_text(encoding="utf-8") for name in ("k6-1.x-full.txt", "k6-0.4x.txt"))
    runs = read_runs(saved(tmp_path, text + "So http_reqs: 1980 49.5/s was fine.\n"))
    assert [run.requests for run in runs] == [5000, 1980]


def test_wrk_with_a_longer_timeout_is_not_cut_off_at_two_seconds(tmp_path):
    text = (RAW / "wrk.txt").read_text().replace("91.24ms", "3.50s")
    assert only_run(RAW / "wrk.txt").convention == "wrk"
    assert only_run(saved(tmp_path, text)).convention == "wrk-long-timeout"


def test_fissions_benchmark_gives_a_run_for_each_load_level():
    c10, c50, rate, burst = read_runs(FILES / "fission-results.json")
    assert c10.values() == {"rps": 2000, "error_ratio": 0.01, "p50_ms": 4.5}
    assert (c50.concurrency, c50.p999_ms, rate.settings()["load.rate"]) == (50, 90, 250)
    assert (burst.settings()["load.burst"], burst.p50_ms) == (12, 800)


def test_fissions_published_trend_is_read(tmp_path):
    benches = [{"name": "warm-path/p99", "unit": "ms", "value": 12.5}]
    text = "window.BENCHMARK_DATA = " + json.dumps({"entries": {"Latency": [{"benches": benches}]}})
    run = only_run(saved(tmp_path, text))
    assert (run.p99_ms, run.settings()["load.clients"]) == (12.5, 50)


@pytest.mark.parametrize(("connections", "words"), [(10, "more than 10 clients"), (80, "well under")])
def test_results_that_break_littles_law_get_a_warning(tmp_path, connections, words):
    text = (RAW / "wrk.txt").read_text().replace("20 connections", f"{connections} connections")
    (warning,) = only_run(saved(tmp_path, text)).warnings
    assert "Little's law" in warning and words in warning
    assert not only_run(RAW / "wrk.txt").warnings


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Dear all,\nthe test went well.\n", "found no report"),
        ("<!DOCTYPE html><p>Report", "web page"),
        (b"PK\x03\x04rest", "workbook"),
        (bytes(range(256)) * 4 + bytes(99), "binary"),
        (b"\x1f\x8b\x08\x00", "gzip file is cut off"),
        ('{"metrics": {"http_reqs": {"count": 1', "JSON is cut off"),
        ("Summary:\n  Count: 200\n  Total: 1.5 s\n  Slowest: 9 ms\n", "ghz"),
        ("timeStamp,elapsed,label,responseCode\n1700000000000,5,a,200\n", "JMeter"),
        ("  execution: local\nrunning (01.0s), 1/1 VUs\n", "k6 report is cut off"),
    ],
)
def test_an_unreadable_file_gets_a_message_naming_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_runs(saved(tmp_path, content))
    assert caught.value.file == str(tmp_path / "saved")


def _expected():
    index = SAMPLES / "expected.json"
    return json.loads(index.read_text(encoding="utf-8")) if index.exists() else {}


def _holds(found, expected):
    if isinstance(expected, dict):
        return all(key in found and _holds(found[key], value) for key, value in expected.items())
    return found == (expected if isinstance(expected, str | bool) else pytest.approx(expected, rel=1e-6))


@pytest.mark.parametrize("name", _expected())
def test_other_peoples_files_are_read_right(name):
    expected = _expected()[name]
    found = [entry for entry in found_in(SAMPLES / name) if entry["tool"] == expected["tool"]]
    entries = expected.get("runs") or expected.get("objects") or [expected]
    for entry, wanted in zip(found, entries, strict=True):
        assert _holds(entry, {k: v for k, v in wanted.items() if k not in ("source", "note", "name")})
