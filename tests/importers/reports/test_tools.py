import json
from pathlib import Path

import pytest
from importers.importer_files import FILES, RAW, SAMPLES, found_in, or_skipped, saved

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
    "ghz.txt": {"requests": 1458, "rps": 488.86, "error_ratio": 0, "mean_ms": 20.37, "p99_ms": 25.63},
    "ghz.json": {"requests": 20, "error_ratio": 0.1, "p50_ms": 22.130959, "concurrency": 4},
    "jmeter-aggregate.csv": {"requests": 6000, "rps": 100, "error_ratio": 0.005, "mean_ms": 42, "p99_ms": 90},
    "jmeter-log.csv": {"requests": 2, "mean_ms": 39.5, "duration_s": 0.088, "concurrency": 2},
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
        (FILES / "k6-dropped.txt", {"rate": 100, "maxClients": 100, "gracefulStop": "30s"}),
        (FILES / "k6-0.2x.txt", {"gracefulStop": "0s"}),
        (FILES / "ghz.txt", {"clients": 10, "gracefulStop": "0s"}),
        (FILES / "ghz.json", {"clients": 4, "timeout": "20s", "gracefulStop": "20s"}),
        (FILES / "ab.txt", {"clients": 20, "keepAlive": False}),
        (FILES / "fortio.txt", {"clients": 4, "ratePerClient": 25, "timeout": "3s"}),
        (FILES / "wrk2.txt", {"rate": 1000, "warmup": "10s"}),
        (FILES / "locust-history.csv", {"clients": 5, "thinkTime": "900ms"}),
        (RAW / "hey-summary.txt", {"clients": 20, "timeout": "20s"}),
        (RAW / "hey-requests.csv", {"clients": 10}),
        (Path(__file__).parents[3] / "docs/examples/llm/hey-32.csv", {"clients": 32}),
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


def ab_report(length, failed, body_bytes, waiting=20):
    return (
        f"Document Length: {length} bytes\nComplete requests: 200\nFailed requests: 1\n"
        "   (Connect: 0, Receive: {}, Length: {}, Exceptions: {})\n".format(*failed)
        + f"HTML transferred: {body_bytes} bytes\nRequests per second: 180.00 [#/sec] (mean)\n"
        f"Processing: 20 21 0.6 21 24\nWaiting: {waiting} 17 8.8 21 24\n"
    )


@pytest.mark.parametrize(
    ("report", "error_ratio"),
    [  # The counts are those of ab 2.3 against a server that failed in each of these ways.
        pytest.param(ab_report(100, (0, 40, 0), 16_000, 0), 0.2, id="closed"),
        pytest.param(ab_report(0, (0, 157, 0), 15_700, 0), 0.215, id="closed, the first too"),
        pytest.param(ab_report(100, (40, 40, 40), 16_000, 0), 0.2, id="reset"),
        pytest.param(ab_report(0, (43, 156, 43), 15_700, 0), 0.215, id="reset, the first too"),
        pytest.param(ab_report(105, (0, 192, 0), 19_941), 0, id="dynamic page"),
        pytest.param(ab_report(97, (0, 195, 0), 16_025, 0), None, id="dynamic page, closed"),
    ],
)
def test_ab_counts_each_failed_request_once(report, error_ratio, tmp_path):
    assert only_run(saved(tmp_path, report)).error_ratio == error_ratio


def test_a_shortened_report_takes_nothing_from_its_neighbours(tmp_path):
    ab, wrk = (FILES / "ab.txt").read_text(), (RAW / "wrk.txt").read_text()
    short = ab[ab.index("Time taken") :]
    runs = read_runs(saved(tmp_path, ab + short.replace("5.000", "2.000") + short.replace("5.000", "8.000")))
    assert [run.duration_s for run in runs] == [5, 2, 8]
    assert len(read_runs(saved(tmp_path, wrk + wrk[wrk.index("    Latency") :]))) == 2


def oha_report(command, rps=1000, average="0.0050 10 sec"):
    return (
        f"{command}\nSummary:\n  Success rate: 100.00%\n  Total: 6.0000 10 sec\n  Slowest: 1.2300 10 sec\n"
        f"  Average: {average}\n  Requests/sec: {rps}.0000\n"
        f"  99.00% in 0.0100 10 sec\n  [200] {60 * rps} responses\n"
    )


def test_ohas_unit_of_ten_seconds_is_read(tmp_path):
    run = only_run(saved(tmp_path, oha_report("")))
    assert (run.duration_s, run.mean_ms, run.p99_ms, run.max_ms) == (60, 50, 100, 12_300)


@pytest.mark.parametrize(
    ("options", "load", "fell_behind"),
    [
        ("-c 80 -q 1000 -z 1m", {"rate": 1000, "maxClients": 80, "gracefulStop": "0s"}, False),
        ("-c 50 -q 4000 -z 1m -w", {"clients": 50, "rate": None, "gracefulStop": "3600s"}, False),
        ("-c 20 -q 4000 --latency-correction", {"rate": 4000, "maxClients": None}, True),
        ("-c 5 -p 10 --http2", {"clients": 50}, False),
    ],
)
def test_ohas_options_decide_its_load(options, load, fell_behind, tmp_path):
    run = only_run(saved(tmp_path, oha_report(f"oha {options} http://localhost")))
    assert ({key: run.settings().get(f"load.{key}") for key in load}, run.fell_behind) == (load, fell_behind)


@pytest.mark.parametrize(
    ("percentiles", "fitted"),
    [
        ((0.110, 0.118, 0.1198), []),  # all in the bucket of 100 to 120 ms
        ((1.5, 1.9, 1.99), []),
        ((0.110, 0.118, 0.85), ["p99_ms"]),
        ((0.100, 0.190, 0.320), ["p50_ms", "p90_ms", "p99_ms"]),
    ],
)
def test_fortios_percentiles_count_only_where_its_buckets_resolve_them(percentiles, fitted, tmp_path):
    report = json.loads((FILES / "fortio.json").read_text())
    stated = [{"Percentile": p, "Value": value} for p, value in zip((50, 90, 99), percentiles, strict=True)]
    report["DurationHistogram"] |= {"Max": 2.5, "Percentiles": stated}
    run = only_run(saved(tmp_path, json.dumps(report | {"HTTPReqTimeOut": 5e9, "DisableKeepAlive": True})))
    assert [name for name in run.values() if name.startswith("p")] == fitted
    assert run.settings().items() >= {"load.timeout": "5s", "load.keepAlive": False}.items()


@pytest.mark.parametrize(("other_row", "p99_ms"), [("", 900), ("2,4,/a,9,9,9,9,9,9\n", None)])
def test_locusts_history_gives_percentiles_if_they_cover_the_whole_run(other_row, p99_ms, tmp_path):
    text = (
        "Timestamp,User Count,Name,50%,99%,Total Request Count,Total Failure Count,"
        "Total Median Response Time,Total Average Response Time\n"
        f"{other_row}2,4,Aggregated,110,900,50,0,110,150\n"
    )
    assert only_run(saved(tmp_path, text)).p99_ms == p99_ms


def test_jmeters_log_counts_each_request_once(tmp_path):
    text = (
        "timeStamp,elapsed,label,responseMessage,success,failureMessage,allThreads\n"
        "1700000000000,40,home,OK,true,,1\n1700000000000,30,home-0,OK,true,,1\n"
        '1700000000040,20,cart,Error,false,"expected\n\n1, not 2",1\n'
        '1700000000000,60,visit,"Number of samples in transaction : 2, failing : 1",false,,1\n'
    )
    run = only_run(saved(tmp_path, text))
    assert (run.requests, run.error_ratio, run.mean_ms) == (2, 0.5, 30)


def test_ghz_states_its_connections_or_they_stay_unknown(tmp_path):
    text = (FILES / "ghz.txt").read_text(encoding="utf-8")
    with_command = only_run(
        saved(tmp_path, f"ghz --connections=2 -c 10 --rps 490 -z 3s localhost:50051\n{text}")
    )
    assert with_command.details["connections"] == only_run(FILES / "ghz.json").details["connections"] == 2
    assert with_command.settings().items() >= {"load.rate": 490, "load.maxClients": 10}.items()
    assert "connections" not in only_run(FILES / "ghz.txt").details


def k6_timings(waiting, receiving):
    timings = {"duration": waiting + receiving, "waiting": waiting, "receiving": receiving}
    metrics = {f"http_req_{name}": {"avg": ms, "med": ms, "p(95)": 2 * ms} for name, ms in timings.items()}
    return json.dumps({"metrics": metrics | {"http_reqs": {"count": 100, "rate": 10}}})


def hey_timings(waiting, receiving):
    return (
        f"Total: 10.0 secs\nAverage: {waiting + receiving} ms\nRequests/sec: 10.0000\n"
        f"resp wait: {waiting} ms, 1 ms, 999 ms\nresp read: {receiving} ms, 0 ms, 999 ms\n"
        "[200] 100 responses\n"
    )


def hey_rows(waiting, receiving):
    row = f"{(waiting + receiving) / 1000},0,{waiting / 1000},{receiving / 1000},200\n"
    return "response-time,DNS+dialup,Response-delay,Response-read,status-code\n" + 3 * row


def k6_rows(waiting, receiving):
    timings = {"duration": waiting + receiving, "waiting": waiting, "receiving": receiving}
    rows = "".join(f"http_req_{name},1700000000,{ms}\n" for name, ms in timings.items())
    return f"metric_name,timestamp,metric_value\n{rows}"


@pytest.mark.parametrize("report", [k6_timings, k6_rows, hey_timings, hey_rows])
def test_the_time_to_first_byte_is_measured_apart_only_if_responses_are_streamed(report, tmp_path):
    plain, streamed = (only_run(saved(tmp_path, report(200, receiving))) for receiving in (1, 800))
    assert plain.as_json()["ttfb_mean_ms"] == streamed.values()["ttfb_mean_ms"] == 200
    assert not [name for name in plain.values() if name.startswith("ttfb")]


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
        ("Summary:\n  Count: 200\n  Total: 1.5 s\n  Slowest: 9 ms\n", "ghz report is cut off"),
        ('<?xml version="1.0"?>\n<testResults version="1.2">', "JMeter log is XML"),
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


@pytest.mark.parametrize("name", or_skipped(_expected()))
def test_other_peoples_files_are_read_right(name):
    expected = _expected()[name]
    found = [entry for entry in found_in(SAMPLES / name) if entry["tool"] == expected["tool"]]
    entries = expected.get("runs") or expected.get("objects") or [expected]
    for entry, wanted in zip(found, entries, strict=True):
        assert _holds(entry, {k: v for k, v in wanted.items() if k not in ("source", "note", "name")})
