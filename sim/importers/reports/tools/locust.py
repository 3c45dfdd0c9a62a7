"""Locust: its statistics and history CSVs, its console tables and its `--json`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from statistics import fmean
from typing import Any

from sim.importers.documents import counts_at, number_at, object_at
from sim.importers.quantities import NUMBER, number, ratio, total, whole
from sim.importers.reports.console import Section, cut_off, sections
from sim.importers.reports.log import epoch_seconds
from sim.importers.reports.run import Run
from sim.importers.tables import Header, Numbers, Row, cell_at, check_width, find_header
from sim.schema.errors import InputError
from sim.schema.metrics import PERCENTILES

_TOTALS = ("aggregated", "total")
_LATENCIES = {"mean_ms": "Average", "p50_ms": "Median", "max_ms": "Max"}


def read_csv(text: str) -> Iterator[Run]:
    if header := find_header(text, "Timestamp", "User Count", "Total Request Count"):
        yield _read_history(header, list(header.rows(text.split("\n"))))
    elif header := find_header(text, "Name", "Average Response Time", "Requests/s") or find_header(
        text, "Name", "# requests", "50%"
    ):
        yield _read_statistics(header, list(header.rows(text.split("\n"))))
    elif header := find_header(text, "Method", "Name", "Error", "Occurrences"):
        raise InputError("this is Locust's list of failures; use the _stats.csv beside it", line=header.line)


def _totals(header: Header, rows: list[Row]) -> list[Row]:
    found = [row for row in rows if cell_at(row[1], header.column("Name")).lower().rstrip(".") in _TOTALS]
    if not found:
        raise cut_off("Locust", "the `Aggregated` row", header.line)
    check_width(header, found[-1])
    return found


def _number(numbers: Numbers, row: Row, column: int | None) -> float | None:
    read = None if column is None else numbers.read(row, column)
    return read[0] if read else None


def _read_row(header: Header, numbers: Numbers, row: Row, run: Run, prefix: str) -> None:
    requests = _number(numbers, row, header.column(f"{prefix}Request Count", "# requests", "# reqs"))
    failures = _number(numbers, row, header.column(f"{prefix}Failure Count", "# failures", "# fails"))
    run.requests, run.error_ratio = whole(requests), ratio(failures, requests)
    for name, word in _LATENCIES.items():
        setattr(run, name, _number(numbers, row, header.column(f"{prefix}{word} Response Time")))


def _read_statistics(header: Header, rows: list[Row]) -> Run:
    row, numbers = _totals(header, rows)[-1], Numbers(header, rows)
    run = Run("locust", "stats-csv", row[0], resolution_ms=1.0)
    _read_row(header, numbers, row, run, "")
    run.rps = _number(numbers, row, header.column("Requests/s"))
    _read_percentiles(header, numbers, row, run)
    return _without_users(run)


def _read_percentiles(header: Header, numbers: Numbers, row: Row, run: Run) -> None:
    for column, heading in enumerate(header.cells):
        if heading.endswith("%"):
            run.set_percentile(number(heading[:-1].strip()), _number(numbers, row, column))


def _finish(run: Run) -> Run:
    # From 100 ms Locust keeps two digits of a latency.
    run.mark_coarse(
        lambda value_ms: (
            0 if value_ms < 100 else 10 if value_ms < 1000 else 100 if value_ms < 10_000 else 1000
        )
    )
    run.set_seconds("duration", run.duration_s)
    run.cut_off_at_end()
    return run


def _without_users(run: Run) -> Run:
    run.duration_s = ratio(run.requests, run.rps)
    run.set_rate(run.rps, "the rate reached; the report does not state the users", "poisson")
    return _finish(run)


def _read_history(header: Header, rows: list[Row]) -> Run:
    totals, numbers = _totals(header, rows), Numbers(header, rows)
    run = Run("locust", "history-csv", totals[-1][0], resolution_ms=1.0)
    _read_row(header, numbers, totals[-1], run, "Total ")
    # With --csv-full-history, which adds a row for each endpoint, the percentiles are of the last seconds.
    if len(totals) == len(rows) and _number(numbers, totals[-1], header.column("50%")) == run.p50_ms:
        _read_percentiles(header, numbers, totals[-1], run)
    users = [_number(numbers, row, header.column("User Count")) or 0 for row in totals]
    run.concurrency = round(max(users)) or None
    active = [index for index, count in enumerate(users) if count] or [0]
    first, last = (
        epoch_seconds(_number(numbers, totals[index], header.column("Timestamp")))
        for index in (max(0, active[0] - 1), active[-1])
    )
    run.duration_s = last - first if first and last and last > first else None
    if rps := ratio(run.requests, run.duration_s):
        run.metrics["rps"] = rps
    run.set_mean_users(fmean(users[index] for index in active))
    return _finish(run)


def read_text(text: str) -> Iterator[Run | InputError]:
    """Locust prints its table every two seconds; a run's last one comes before the percentiles."""
    tables = list(sections(text, r"# reqs\s++# fails"))
    for section in tables:
        if section is tables[-1] or section.find(r"50%\s++66%"):
            yield _read_table(section)


def _read_table(section: Section) -> Run | InputError:
    number_cell = rf"[\s|]++({NUMBER})"
    row = section.find(
        rf"(?:Aggregated|Total)\s++(\d{{1,15}})\s++(\d{{1,15}})\([\d.]++%\)((?:{number_cell}){{1,6}})\s"
    )
    numbers = [number(cell) for cell in re.findall(NUMBER, row[3])] if row else []
    # Before 0.12 the row of totals had the rate alone.
    if not row or (len(numbers) < 5 and "|" in row[3]):
        return cut_off("Locust", "the `Aggregated` row", section.line)
    run = Run("locust", "text", section.line, resolution_ms=1.0)
    run.set_counts(int(row[1]), int(row[2]))
    if len(numbers) >= 5:
        run.mean_ms, _, run.max_ms, run.p50_ms = numbers[:4]
    run.rps = numbers[4 if len(numbers) >= 5 else 0]
    if table := section.find(
        rf"(# reqs\s++)?(50%\s++66%[^\n]*+)(?s:.*?)(?:Aggregated|Total)((?:{number_cell})++)"
    ):
        cells = re.findall(rf"{NUMBER}(?=\s)", section.text[table.start(3) : table.end(3) + 1])[
            1 if table[1] else 0 :
        ]
        for percent, cell in zip(re.findall(rf"({NUMBER})%", table[2]), cells, strict=False):
            run.set_percentile(number(percent), number(cell))
    if run.p99_ms is None or (table and "99.9%" in table[2] and run.p999_ms is None):
        run.warn_cut_off("the percentiles that end a run, so its rate may be that of the last seconds")
    return _without_users(run)


def read_json(document: Any) -> Iterator[Run]:
    """The list that `--json` prints, with an entry for each endpoint."""
    entries = [e for e in document if object_at(e, "response_times")] if isinstance(document, list) else []
    if not (requests := total(number_at(entry, "num_requests") for entry in entries)):
        return
    run = Run("locust", "json", resolution_ms=1.0)
    run.set_counts(requests, total(number_at(entry, "num_failures") for entry in entries))
    run.mean_ms = sum(number_at(entry, "total_response_time") or 0 for entry in entries) / requests
    run.max_ms = max(number_at(entry, "max_response_time") or 0 for entry in entries)
    first = min(epoch_seconds(number_at(entry, "start_time")) or 0 for entry in entries)
    last = max(epoch_seconds(number_at(entry, "last_request_timestamp")) or 0 for entry in entries)
    run.rps = ratio(requests, last - first) if 0 < first < last else None
    histogram: Counter[float] = Counter()
    for entry in entries:
        for value, count in counts_at(entry, "response_times").items():
            histogram[number(value) or 0] += count
    values = sorted(histogram)
    ranks = list(accumulate(histogram[value] for value in values))
    for name, rank in PERCENTILES.items():
        setattr(
            run, name, next((v for v, n in zip(values, ranks, strict=True) if n > rank * ranks[-1]), None)
        )
    yield _without_users(run)
