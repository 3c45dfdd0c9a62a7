"""Plain tables of results."""

import pytest
from importers.importer_files import saved

from sim.importers.reports import read_runs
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


def test_tests_that_are_dated_are_still_a_test_on_each_row(tmp_path):
    text = "date,clients,rps\n2026-03-01,10,240\n2026-03-02,20,450\n2026-03-03,40,700\n"
    assert [run.concurrency for run in read_runs(saved(tmp_path, text))] == [10, 20, 40]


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
