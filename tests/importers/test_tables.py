"""Plain tables of results, rates over time, and columns of durations."""

import pytest
from importers.importer_files import FILES, RAW, saved

from sim.importers.rates import read_trace
from sim.importers.reports import read_runs
from sim.importers.samples import read_durations
from sim.schema.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "clients,rps,p99_ms,error_ratio\n50,1200,1500,0.02\n",
        "| VUs | Req/s | p99 | Errors |\n|--:|--|--|--|\n| **50** | 1,200 | 1.5 s | 2% |\n\nSo 2, 3 more.",
        "Concurrency;Throughput (req/s);99th percentile (s);Error rate (%)\n50;1.200,0;1,5;2\nTotal;1200;;\n",
        "Users  Requests/sec  P99 latency (ms)  Success rate\n50  1.2k  1500  98%\n",
        "Connections RPS P99 latency(ms) Errors\n50 1200 1500 2%\nand that was all we ran on 2 nodes\n",
        "| Metric | 50 VUs |\n|---|---|\n| Throughput | 1200 req/s |\n| p(99) | 1.5s |\n| Failed | 2% |\n",
    ],
)
def test_a_table_is_read_however_it_is_headed(text, tmp_path):
    (run,) = read_runs(saved(tmp_path, text))
    assert run.values() == {"rps": 1200, "p99_ms": 1500, "error_ratio": 0.02}
    assert run.settings() == {"load.clients": 50}


def test_a_table_can_carry_settings_metrics_and_a_tool(tmp_path):
    text = "rate,proxy.replicas,proxy.cpu.limit,tool,proxy_cpu_cores,colour\n500,2,400m,vegeta,0.3,red\n"
    (run,) = read_runs(saved(tmp_path, text))
    assert (
        run.settings().items() >= {"load.rate": 500, "proxy.replicas": 2, "proxy.cpu.limit": "400m"}.items()
    )
    assert (run.convention, run.values()) == ("vegeta", {"proxy_cpu_cores": 0.3})
    assert "'colour'" in run.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("clients,p99\n10,75\n", "no unit"),
        ("clients;rps\n10;1,234\n", "ambiguous"),
        ("clients,rps\n10,240,5\n", "3 cells"),
        ("clients,rps,p99_ms\n10,240\n", "cut off"),
        ("clients,rps\n10,-4\n", "negative"),
        ("clients,rps\n10,about 4\n", "not a number"),
        ("clients,rps\n2.5,4\n", "whole"),
        ("clients,error rate\n10,7\n", "percentage"),
    ],
)
def test_an_unclear_cell_is_refused_with_its_line(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause) as caught:
        read_runs(saved(tmp_path, text))
    assert caught.value.line == 2


@pytest.mark.parametrize("name", ["prometheus.json", "grafana.csv"])
def test_series_are_summed_or_chosen(name):
    assert read_trace(FILES / name, None) == [(0, 11), (15, 22.5), (30, 3)]
    assert read_trace(FILES / name, "web") == [(0, 1), (15, 2), (30, 3)]
    with pytest.raises(InputError, match=r"write one of .*api"):
        read_trace(FILES / name, "shop")


@pytest.mark.parametrize(
    "text",
    [
        "time,rate\n0,1200\n60,5\n",
        "minute,requests per minute\n0,72000\n1,300\n",
        "1700000000000,1200\n1700000060000,5\n",
        "sep=;\nSeries;Time;Value\na;2024-01-01T01:00:00+01:00;1000\nb;2024-01-01T00:00:00Z;200\n"
        "a;2024-01-01T00:01:00Z;5\n",
        "Time,api\n2/1/2024 11:59:30 PM,1.2K req/s\n2/2/2024 12:00:30 AM,5 req/s\n",
        "Zeit;Anfragen\n01.02.2024 23:59:30;1.200,0\n02.02.2024 00:00:30;5\n",
        "time,rps\n23:59:30,1200\n00:00:30,5\n",
        "time,rps,p99_ms\n1700000060,5,80\n1700000000,1200,90\n",
        "Time,a,b,Total\n45000.5,1000,200,1200\n45000.50069444444,5,0,5\n",
        "time,http_requests_total\n1700000000,100\n1700000060,72100\n1700000120,72400\n",
    ],
)
def test_times_and_rates_are_read_however_they_are_written(text, tmp_path):
    assert read_trace(saved(tmp_path, text), None) == [(0, 1200), (60, 5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,rps\n01/02/2024,1\n02/02/2024,2\n", "day first or month first"),
        ("time,rps\n1/2/2024 10:00,1\n1/2/2024 10:00,2\n", "time of an earlier one"),
        ("time,api\n0,5 ms\n60,6 ms\n", "not a request rate"),
        ("time,rps\n0,5\n", "two times"),
        ('{"status": "success", "data": {"resultType": "vector", "result": []}}', "single instant"),
        ('{"status": "error", "errorType": "bad_data", "error": "parse error"}', "parse error"),
    ],
)
def test_an_unclear_series_is_refused(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_trace(saved(tmp_path, text), None)


@pytest.mark.parametrize(
    "text",
    [
        "12.5ms\n2s\n",
        "12,5 ms\n2 s\n",
        "latency_ms\n12.5\n\n2000\n",
        "Latency (ms)\n12,5\n2000\n",
        "Tuesday\nid;status;duration (s)\n1;200;0,0125\n2;200;2\nTotal;;2,0125\n",
        "iteration,ms\n1,12.5\n2,2000\n",
    ],
)
def test_durations_take_their_unit_from_cells_or_heading(text, tmp_path):
    assert read_durations(saved(tmp_path, text)) == [0.0125, 2]


def test_a_raw_log_gives_the_durations_of_its_successes():
    assert read_durations(FILES / "k6-log.json") == [0.01, 0.02, 0.06]
    assert len(read_durations(RAW / "hey-requests.csv")) == 2194


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("12\n13\n", "no unit"),
        ("1,109.3\n2,110.3\n", "no unit"),
        ("a_ms,b_ms\n1,2\n", "several"),
        ("", "no dur"),
    ],
)
def test_unclear_durations_are_refused(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_durations(saved(tmp_path, text))
