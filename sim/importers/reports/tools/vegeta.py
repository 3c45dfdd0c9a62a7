"""vegeta: its text, JSON and hdrplot reports, and its logs in gob, CSV and JSON."""

import re
from collections.abc import Iterator

from sim.importers.documents import Object, at, counts_at, list_at, number_at, object_at
from sim.importers.quantities import DURATION, NUMBER, milliseconds, number, ratio, scaled, whole
from sim.importers.reports.console import Section, bad_statuses, cut_off, seconds_of, sections
from sim.importers.reports.log import Log, cell_number, epoch_seconds, starts_with_objects
from sim.importers.reports.run import Run
from sim.importers.reports.tools import gob
from sim.importers.tables import Header, cell_at, find_headers
from sim.importers.text import InputFile
from sim.schema.errors import InputError

_TIMEOUT_S = 30
_TIMED_OUT = re.compile("Client.Timeout|deadline exceeded|timeout awaiting")
_VALUE = rf"(?>{DURATION}|\d{{1,19}}(?:\.\d{{1,20}})?)"
_BINARY = b"\x01\x06Result\x01"


_Request = tuple[float | None, float, float, str]
"""When it was sent, its status, its latency in nanoseconds and its error."""


def read_text(text: str) -> Iterator[Run | InputError]:
    reports = list(sections(text, r"\bRequests\s++\[total"))
    yield from map(_read_report, reports)
    if not reports:
        yield from map(_read_plot, sections(text, r"Value\(ms\)\s++Percentile\s++TotalCount"))


def _row(section: Section, name: str) -> dict[str, str]:
    """A line's values by their bracketed labels; empty unless all are there."""
    match = section.find(rf"{name}\s++\[([\w, ]{{1,80}})\]\s*+({_VALUE}(?:,\s*+{_VALUE}){{0,12}})")
    labels, values = (re.split(r",\s*", part) for part in match.groups()) if match else ([], [])
    return dict(zip(labels, values, strict=True)) if len(labels) == len(values) else {}


def _read_report(section: Section) -> Run | InputError:
    counts, spans, latencies = (_row(section, name) for name in ("Requests", "Duration", "Latencies"))
    if not counts or not latencies:
        return cut_off("vegeta", f"a whole `{'Latencies' if counts else 'Requests'}` line", section.line)
    run = Run("vegeta", "text", section.line, section.title)
    run.requests, run.rps = whole(number(counts.get("total", ""))), number(counts.get("rate", ""))
    run.duration_s = scaled(milliseconds(spans.get("attack", "")), 1e-3)
    run.mean_ms, run.max_ms = (milliseconds(latencies.get(name, "")) for name in ("mean", "max"))
    for label, value in latencies.items():
        run.set_percentile(number(label), milliseconds(value))
    codes = section.find(r"\[code:count\]((?:\s*+\d{1,3}:\d{1,15})*)")
    statuses = {code: int(count) for code, count in re.findall(r"(\d+):(\d+)", codes[1] if codes else "")}
    _count(run, statuses, scaled(section.number(r"\[ratio\]", "%"), 0.01))
    timed_out = "0" in statuses and bool(_TIMED_OUT.search(section.text))
    _finish(run, number(counts.get("throughput", "")), timed_out, section.flags("attack"))
    return run


def _read_plot(section: Section) -> Run | InputError:
    run = Run("vegeta", "hdrplot", section.line, section.title)
    for value, rank, count in re.findall(
        rf"(?m)^\s*+({NUMBER}) ++([01]\.\d{{6}}) ++(\d{{1,15}}) ", section.text
    ):
        run.set_percentile(round(100 * float(rank), 4), number(value))
        if float(rank) == 1:
            run.max_ms, run.requests = number(value), int(count)
    if run.requests is None:
        return cut_off("vegeta", "its last row", section.line)
    run.warnings.append("an hdrplot states no rate and no errors; `vegeta report` does")
    return run


def read_json(document: Object) -> Iterator[Run]:
    latencies = object_at(document, "latencies")
    if "mean" not in latencies or not any(key.endswith("th") for key in latencies):
        return
    run = Run(
        "vegeta", "json", requests=whole(number_at(document, "requests")), rps=number_at(document, "rate")
    )
    run.duration_s = scaled(number_at(document, "duration"), 1e-9)
    run.mean_ms, run.max_ms = (scaled(number_at(latencies, name), 1e-6) for name in ("mean", "max"))
    for label, value in latencies.items():
        run.set_percentile(number(label.removesuffix("th")), scaled(number_at(value), 1e-6))
    _count(run, counts_at(document, "status_codes"), number_at(document, "success"))
    timed_out = any(_TIMED_OUT.search(str(error)) for error in list_at(document, "errors"))
    _finish(run, number_at(document, "throughput"), timed_out, {})
    yield run


def _count(run: Run, statuses: dict[str, int], success: float | None) -> None:
    if run.requests and sum(statuses.values()) == run.requests:
        run.set_counts(run.requests, bad_statuses(statuses))
        return
    if success is not None and success <= 1:
        run.error_ratio = round(1 - success, 12)
    run.warn_cut_off("a status for every request")


def _finish(run: Run, throughput: float | None, timed_out: bool, flags: dict[str, str]) -> None:
    if throughput is not None:
        run.metrics["goodput"] = run.details["throughput"] = throughput
    # n sends span n - 1 gaps, so vegeta's rate is a little above the setting.
    gaps = run.requests - 1 if run.requests else None
    rate = ratio(gaps, run.duration_s) or run.rps
    if rate and run.rps and abs(rate / run.rps - 1) > 0.5:
        rate = run.rps
    workers = whole(number(flags.get("max-workers", "")))
    if workers and flags.get("rate") in ("0", "infinity"):
        run.concurrency = workers
        run.set_closed_loop()
    else:
        run.set_rate(round(rate) if rate and rate > 1 and abs(round(rate) / rate - 1) < 0.002 else rate)
    run.set_seconds("duration", ratio(run.requests, rate))
    if timeout := seconds_of(flags.get("timeout")):
        run.set_seconds("timeout", timeout)
    else:
        run.set_timeout(_TIMEOUT_S, timed_out)
    if flags.get("keepalive") == "false":
        run.set_load("keepAlive", False)


def read_log(file: InputFile) -> Log | None:
    is_binary = _BINARY in file.start[:32]
    start = [] if is_binary else file.head[:50_000].split("\n")[:20]
    if is_binary:
        log = Log(Run("vegeta", "gob"))
        requests = _binary_requests(log, file)
    elif starts_with_objects(file, "code", "timestamp", "latency", "bytes_in"):
        log = Log(Run("vegeta", "json-lines"))
        requests = _json_requests(log, file)
    elif first := next(find_headers(start, _is_encoded_row), None):
        log = Log(Run("vegeta", "csv", first.line))
        requests = _csv_requests(log, file, first)
    else:
        return None
    timed_out = False
    for sent_s, status, latency_ns, error in requests:
        log.add(latency_ns / 1e6, 200 <= status < 400, sent_s)
        timed_out = timed_out or bool(error and _TIMED_OUT.search(error))
    run = log.summarize("linear")
    if log.last_send_s > log.first_send_s:
        run.duration_s = log.last_send_s - log.first_send_s
    elif len(log.succeeded) > 1:
        run.warnings.append("the times are missing or all alike, as when a spreadsheet rounds them: no rate")
    run.rps = ratio(run.requests, run.duration_s)
    _finish(run, ratio(sum(log.succeeded), log.span_s) if run.rps else None, timed_out, {})
    return log


def _is_encoded_row(cells: list[str]) -> bool:
    numbers = [re.sub(r"[.,]0$|[,. ']", "", cell) for cell in cells[:5]]
    return len(cells) >= 6 and bool(
        re.fullmatch(r"(?:\d{19}|\d+E\+18) \d{1,3} \d+ \d+ \d+", " ".join(numbers))
    )


def _csv_requests(log: Log, file: InputFile, first: Header) -> Iterator[_Request]:
    for row in log.rows(file.lines(), first, 6, first.line):
        sent_ns, status, latency_ns = (cell_number(row, column, first) for column in range(3))
        yield sent_ns / 1e9, status, latency_ns, cell_at(row[1], 5)


def _json_requests(log: Log, file: InputFile) -> Iterator[_Request]:
    for line, result in log.objects(file):
        status, latency_ns = number_at(result, "code"), number_at(result, "latency")
        if status is None or latency_ns is None:
            raise InputError("this line has no `code` and `latency`; correct or remove it", line=line)
        yield epoch_seconds(at(result, "timestamp")), status, latency_ns, str(at(result, "error") or "")


def _binary_requests(log: Log, file: InputFile) -> Iterator[_Request]:
    try:
        for result in gob.read_structs(file.binary, last="Error"):
            status, latency_ns = number_at(result, "Code") or 0, number_at(result, "Latency") or 0
            yield gob.time_s(result.get("Timestamp")), status, latency_ns, str(result.get("Error", ""))
    except EOFError:
        log.run.warnings.append("the log is cut off; the results cover what comes before")
    except ValueError:
        raise InputError("this vegeta log is damaged; save it with `vegeta attack -output FILE`") from None
