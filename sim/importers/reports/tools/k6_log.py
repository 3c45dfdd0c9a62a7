"""k6's `--out json` and `--out csv`: every sample of every metric."""

import re
from collections.abc import Iterator

from sim.importers.documents import at, number_at, object_at
from sim.importers.quantities import number
from sim.importers.reports.log import Log, cell_number, epoch_seconds
from sim.importers.reports.run import Run
from sim.importers.reports.tools import k6
from sim.importers.tables import Header, cell_at, find_header
from sim.importers.text import InputFile
from sim.schema.errors import InputError

_WANTED = (
    *("http_req_duration", "http_req_waiting", "http_req_receiving"),
    *("iteration_duration", "iterations", "dropped_iterations", "vus", "vus_max"),
)
_POINT = re.compile(r'"type": ?"Point"')
_METRIC = re.compile(r'"metric": ?"')

_Sample = tuple[str, float, float | None, str, str]
"""The metric, its value, its time in seconds, and the tags `expected_response` and `status`."""


def read_log(file: InputFile) -> Log | None:
    if _POINT.search(file.head, 0, 20_000) and _METRIC.search(file.head, 0, 20_000):
        log = Log(Run("k6", "json-lines"))
        samples = _json_samples(log, file)
    elif header := find_header(file.head, "metric_name", "timestamp", "metric_value"):
        log = Log(Run("k6", "csv", header.line))
        samples = _csv_samples(log, file, header)
    else:
        return None
    metrics: dict[str, k6.Statistics] = {}
    for name, value, ended_s, expected, status in samples:
        ok = expected.lower() == "true" if expected else not status or status[0] in "23"
        if name == "http_req_duration":
            log.add(value, ok, None if ended_s is None else ended_s - value / 1000)
            continue
        if name == "http_req_waiting":
            log.ttfb_ms.extend([value] if ok else [])
            continue
        statistics = metrics.setdefault(name, {"samples": 0, "count": 0, "min": value, "max": value})
        statistics["samples"] += 1
        statistics["count"] += value
        statistics["avg"] = statistics["count"] / statistics["samples"]
        statistics["min"], statistics["max"] = min(statistics["min"], value), max(statistics["max"], value)
    run = log.summarize("linear")
    run.duration_s = log.span_s if len(log.succeeded) > 1 else None
    k6.fill(run, metrics)
    return log


def _json_samples(log: Log, file: InputFile) -> Iterator[_Sample]:
    for line, point in log.objects(file, _WANTED):
        if at(point, "type") != "Point" or point.get("metric") not in _WANTED:
            continue
        value, tags = number_at(point, "data", "value"), object_at(point, "data", "tags")
        if value is None:
            raise InputError("this point has no value; correct or remove it", line=line)
        ended_s = epoch_seconds(at(point, "data", "time"))
        yield (
            point["metric"],
            value,
            ended_s,
            str(tags.get("expected_response", "")),
            str(tags.get("status", "")),
        )


def _csv_samples(log: Log, file: InputFile, header: Header) -> Iterator[_Sample]:
    name, time, value = (
        header.column(heading) or 0 for heading in ("metric_name", "timestamp", "metric_value")
    )
    expected, status = header.column("expected_response"), header.column("status")
    for row in log.rows(file.lines(), header, 1 + max(name, time, value, expected or 0, status or 0)):
        cells = row[1]
        if cells[name] in _WANTED:
            ended_s = epoch_seconds(number(cells[time]) or cells[time])
            yield (
                cells[name],
                cell_number(row, value, header),
                ended_s,
                cell_at(cells, expected),
                cell_at(cells, status),
            )
