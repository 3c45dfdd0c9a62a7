"""Request rates over time, as monitoring tools and spreadsheets export them."""

import pytest
from importers.importer_files import FILES, saved

from sim.importers.rates import read_trace
from sim.schema.errors import InputError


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
