"""Request rates over time, as monitoring tools and spreadsheets export them."""

import json

import pytest
from importers.importer_files import FILES, saved

from sim.importers.rates import read_trace
from sim.scaffold.contents import read_contents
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


def table(heading, *rows, start=1_700_000_000, step=60):
    return f"time,{heading}\n" + "".join(f"{start + step * n},{row}\n" for n, row in enumerate(rows))


def answer(*series, step=60, **others):
    """A Prometheus answer of (labels, values) pairs. None is a step with no sample."""
    result = [
        {
            "metric": labels,
            "values": [[1e9 + step * n, str(v)] for n, v in enumerate(values) if v is not None],
        }
        for labels, values in series
    ]
    return json.dumps({"status": "success", "data": {"resultType": "matrix", "result": result}, **others})


def rates_of(folder, text, series=None, name="saved"):
    return [rate for _, rate in read_trace(saved(folder, text, name), series)]


CLOUDWATCH = (
    "Id,m1\nStatusCode,Complete\nMessages,\nFull label,AWS/ApplicationELB app/shop RequestCount {} 60\n"
    "Label,RequestCount\n2026/03/01 10:00:00,6000\n2026/03/01 10:01:00,3000\n"
)
DATADOG = "query,group,time,value\n" + "".join(
    f"sum:trace.http.request.hits{{*}} by {{service}}.as_count(),service:{name},2026-03-01 10:0{n},{count}\n"
    for name in ("user-api", "web")
    for n, count in enumerate((3000, 1500))
)
HISTOGRAM = [
    ({"__name__": f"http_request_duration_seconds_{part}", **labels}, [0, 6000, 9000])
    for part, labels in (("bucket", {"le": "1"}), ("bucket", {"le": "+Inf"}), ("sum", {}), ("count", {}))
]
HUNDRED_THEN_FIFTY = {
    "per hour": table("requests per hour", 360_000, 180_000),
    "per five minutes": table("req/5min", 30_000, 15_000),
    "per day": table("calls_per_day", 8_640_000, 4_320_000),
    "thousands": table("rps (thousands)", 0.1, 0.05),
    "krps": table("krps", 0.1, 0.05),
    "thousands a minute": table("Requests per minute (k)", 6, 3),
    "a row of units": "time,api\n,req/min\n0,6000\n60,3000\n",
    "a sum for each interval": table("RequestCount Sum", 30_000, 15_000, step=300),
    "a count for each interval": table("count", 3000, 1500, step=30),
    "CloudWatch": CLOUDWATCH.format("Sum"),
    "Datadog": DATADOG,
    "a target": table("target rps,rps", "120,100", "60,50", start=0),
    "pods and latency": table("traffic,pods,latency", "100,5,80", "50,9,90"),
    "a dashboard": table("Request rate,Response time", "100,80", "50,90", step=300),
    "a load test over time": table("users,rps,p95_ms", "10,100,80", "5,50,90", start=0),
    "a rate for each pod": table("rps,rps per pod,error rate", "100,20,1", "50,10,2"),
    "a total": table("api rps,users rps,total rps", "60,40,100", "30,20,50"),
    "a part": table("rps,5xx rps", "100,7", "50,3"),
    "last week": table("rps,rps last week", "100,7", "50,3"),
    "a value and a gauge": table("value,pods", "100,7", "50,3"),
    "remarks": table("rps,note", "100,start", "50,deploy"),
    "statuses": "time,code,rps\n0,200,90\n0,503,10\n60,200,50\n",
    "metrics by row": "time,metric,value\n0,cpu,3\n0,rps,100\n60,cpu,2\n60,rps,50\n",
    "different instants": "time,pod,value\n0,a,60\n1,b,40\n15,a,30\n16,b,20\n",
    "different instants in columns": "Time,a,b\n0,60,\n7,,40\n15,30,\n22,,20\n",
    "a pod that is replaced": "time,pod,value\n0,a,60\n1,b,40\n15,a,30\n17,c,20\n",
    "named pods": table("api-7d9f8b6c5d-x2kb4,api-7d9f8b6c5d-9ms7p", "60,40", "30,20"),
    "a counter that restarts": table("http_requests_total", 900_000, 906_000, 3000),
    "a histogram's count": answer(*HISTOGRAM),
    "an answer beside its query": answer(
        ({}, [30_000, 15_000]), query="sum(increase(http_requests_total[5m]))"
    ),
    "answers by name": f'{{"cpu": {answer(({}, [2, 1]))}, "rps": {answer(({}, [100, 50]))}}}',
    "an answer with its total": answer(({}, [100, 50]), ({"app": "a"}, [60, 30]), ({"app": "b"}, [40, 20])),
    "an answer in pieces": answer(({}, [100])) + "\n" + answer(({}, [100, 50])),
    "an answer cut out": json.dumps(json.loads(answer(({}, [100, 50])))["data"]["result"]),
}


@pytest.mark.parametrize("case", HUNDRED_THEN_FIFTY)
def test_each_request_is_counted_once_and_in_its_unit(case, tmp_path):
    path = saved(tmp_path, HUNDRED_THEN_FIFTY[case])
    assert [rate for _, rate in read_contents(path).rates.trace] == pytest.approx([100, 50])


NOT_TRAFFIC = {
    "CPU": (table("cpu", 0.5, 0.4), "not a request rate"),
    "percentages": (table("api,web", "45%,3%", "50%,4%"), "not a request rate"),
    "throughput in bytes": (table("throughput (MB/s)", 5, 4), "not a request rate"),
    "a target alone": (table("target rps", 5, 4), "which is traffic"),
    "unnamed beside others": (table("api,web,pods", "5,4,1", "5,4,1"), "which is traffic"),
    "two statistics": (table("avg rps,max rps", "5,9", "4,8"), "twice"),
    "a total of more": (table("api,web,Total", "5,4,9", "5,4,18"), "not the sum"),
    "rate or count": (table("requests", 500, 400), "a rate or a count"),
    "a count with fractions": (table("Request count", 5.2, 4.7), "a rate or a count"),
    "an average count": (CLOUDWATCH.format("Average"), "which is traffic"),
    "buckets in columns": (table('"{le=""1""}","{le=""+Inf""}"', "5,9", "4,8"), "not a request rate"),
    "buckets in rows": ("time,le,value\n0,1,5\n0,+Inf,9\n60,1,4\n60,+Inf,8\n", "not a request rate"),
    "buckets": (answer(*HISTOGRAM[:2]), "not a request rate"),
    "rates of buckets": (answer(({"le": "1"}, [5, 4]), ({"le": "+Inf"}, [9, 8])), "not a request rate"),
    "a CPU counter": (
        answer(({"__name__": "container_cpu_usage_seconds_total"}, [1, 2, 3])),
        "not a request",
    ),
    "cores by pod": (answer(({"pod": "a"}, [0.5, 0.4]), ({"pod": "b"}, [1.2, 0.9])), "CPU cores"),
    "a CPU query": (
        answer(({}, [5, 4]), query="sum(rate(node_cpu_seconds_total[1m]))"),
        "not a request rate",
    ),
    "a gauge": (answer(({"__name__": "kube_deployment_status_observed_generation"}, [5, 4])), "is traffic"),
    "bytes": (answer(({}, [2.1e8, 2e8])), "too much"),
    "a summed counter": (answer(({}, [50_000, 56_000, 59_000])), "like a counter"),
    "a counter in a column": (table("api", *range(0, 600, 60)), "like a counter"),
    "two hops": (
        answer(
            *(
                ({"__name__": f"{hop}_request_count", "a": "b"}, [0, 9, 20])
                for hop in ("activator", "revision")
            )
        ),
        "twice",
    ),
    "elapsed minutes or hours": ("elapsed,rps\n0:00,100\n0:30,200\n1:00,300\n", "ambiguous"),
    "a row for each day": ("time,rps\n01/02/2024 00:00,1\n02/02/2024 00:00,2\n", "day first or month first"),
}


@pytest.mark.parametrize("case", NOT_TRAFFIC)
def test_what_cannot_be_told_to_be_traffic_is_refused(case, tmp_path):
    text, cause = NOT_TRAFFIC[case]
    with pytest.raises(InputError, match=cause):
        rates_of(tmp_path, text)


def test_the_title_of_a_panel_shows_that_its_series_are_not_requests(tmp_path):
    text = table("api,web", "60,40", "30,20")
    assert rates_of(tmp_path, text, name="Requests-data.csv") == [100, 50]
    with pytest.raises(InputError, match="name says"):
        rates_of(tmp_path, text, name="CPU Usage-data.csv")


def test_a_doubtful_series_can_be_chosen_but_cpu_cannot(tmp_path):
    text = table("target rps,rps,cpu", "120,100,3", "60,50,2")
    assert rates_of(tmp_path, text, "target rps") == [120, 60]
    with pytest.raises(InputError, match="no series of requests"):
        rates_of(tmp_path, text, "cpu")


def test_a_gap_in_an_answer_is_no_requests_and_its_warnings_are_shown(tmp_path):
    text = answer(({}, [9, 8, None, None, None, 7]), warnings=["store is down"])
    rates = read_contents(saved(tmp_path, text)).rates
    assert rates.trace == [(0, 9), (60, 8), (120, 0), (240, 0), (300, 7)]
    assert "store is down" in rates.warnings[0]


def test_a_rate_holds_between_the_rows_of_a_written_profile(tmp_path):
    assert rates_of(tmp_path, "time,rps\n0,9\n10,8\n20,7\n600,1\n") == [9, 8, 7, 1]


def test_a_series_that_starts_late_keeps_its_place_in_time(tmp_path):
    text = answer(({"app": "a"}, [9, 8, 7, 6]), ({"app": "b"}, [None, 5, 4, None]))
    assert read_trace(saved(tmp_path, text), "b") == [(0, 0), (60, 5), (120, 4), (180, 0)]


def test_a_counter_asked_for_more_often_than_it_is_scraped_has_no_false_peaks(tmp_path):
    text = answer(({"__name__": "http_requests_total"}, [0, 0, 3000, 3000, 6000]), step=15)
    assert rates_of(tmp_path, text) == [100] * 4


@pytest.mark.parametrize(
    ("heading", "first", "second", "seconds"),
    [
        ("elapsed (mm:ss)", "0:00", "0:30", 30),
        ("elapsed (hh:mm)", "0:00", "0:30", 1800),
        ("elapsed", "23:59:30", "24:00:30", 60),
        ("time", "9:00", "9:30", 1800),
        ("time", "11:59 PM", "12:01 AM", 120),
        ("date", "12/01/2024", "13/01/2024", 86_400),
        ("date", "45000", "45001", 86_400),
        ("time", "202603011059", "202603011100", 60),
        ("time", '"Mar 1, 2026 @ 10:59:30.000"', '"Mar 1, 2026 @ 11:00:00.500"', 30.5),
        ("time", "Sun Mar 29 2026 01:59:00 GMT+0100 (CET)", "Sun Mar 29 2026 03:00:00 GMT+0200 (CEST)", 60),
        ("time", "2026-03-01 10:59:00 PST", "2026-03-01 11:00:00 PST", 60),
        ("time", "2026年3月1日 23:59:00", "2026年3月2日 00:00:00", 60),
    ],
)
def test_times_are_read_in_each_spelling(heading, first, second, seconds, tmp_path):
    text = f"{heading},rps\n{first},2\n{second},1\n"
    assert read_trace(saved(tmp_path, text)) == [(0, 2), (seconds, 1)]
