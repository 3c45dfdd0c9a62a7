"""oha: its JSON, its CSV log, and what sets its summary apart from hey's."""

import re
from collections.abc import Iterator

from sim.importers.documents import Object, counts_at, number_at, object_at
from sim.importers.quantities import NUMBER, number, ratio, scaled, whole
from sim.importers.reports.console import bad_statuses, seconds_of
from sim.importers.reports.log import Log, cell_number
from sim.importers.reports.run import Run
from sim.importers.tables import find_header
from sim.importers.text import InputFile

_ABORTED = "aborted due to deadline"
_TENS = re.compile(rf"(?<![\d.,])({NUMBER}) ++10 (sec|min)\b")
_CONNECTIONS = 50


def in_plain_units(text: str) -> str:
    """The text with `6.0002 10 sec` as `60.002 sec`. oha takes that unit from its slowest request."""
    if " 10 sec" not in text and " 10 min" not in text:
        return text
    return _TENS.sub(lambda found: f"{10 * (number(found[1]) or 0):.3f} {found[2]}", text)


def read_json(document: Object) -> Iterator[Run]:
    summary = object_at(document, "summary")
    if "requestsPerSec" not in summary:
        return
    run = Run("oha", "json", rps=number_at(summary, "requestsPerSec"), duration_s=number_at(summary, "total"))
    run.mean_ms = scaled(number_at(summary, "average"), 1000)
    run.max_ms = scaled(number_at(summary, "slowest"), 1000)
    for name, value in object_at(document, "latencyPercentiles").items():
        run.set_percentile(number(name[1:]), scaled(number_at(value), 1000))
    finish(run, counts_at(document, "statusCodeDistribution"), counts_at(document, "errorDistribution"), {})
    yield run


def finish(run: Run, statuses: dict[str, int], errors: dict[str, int], flags: dict[str, str]) -> None:
    """Completes the run. Errors come from the statuses, as oha's `Success rate` counts a 503 as good."""
    aborted = sum(
        count for message, count in errors.items() if _ABORTED.startswith(message.strip()[: len(_ABORTED)])
    )
    unanswered = sum(errors.values()) - aborted
    requests, sent = sum(statuses.values()) + unanswered, (run.rps or 0) * (run.duration_s or 0)
    if not requests or requests + aborted < 0.995 * sent - 2:
        run.warn_cut_off("status or error counts for some requests, so the error ratio is unknown")
    else:
        run.set_counts(requests, bad_statuses(statuses) + unanswered)
    if aborted:
        run.details["aborted"] = aborted
    _set_clients_or_rate(run, flags)
    waits = flags.keys() & {"w", "wait-ongoing-requests-after-deadline"}
    if aborted or ("z" in flags and not waits):
        run.cut_off_at_end()
    run.set_seconds("duration", run.duration_s)
    run.set_seconds("timeout", seconds_of(flags.get("t")))
    if "disable-keepalive" in flags:
        run.set_load("keepAlive", False)


def _set_clients_or_rate(run: Run, flags: dict[str, str]) -> None:
    connections, parallel = (whole(number(flags.get(flag, ""))) for flag in "cp")
    workers = connections or _CONNECTIONS
    is_http2 = "http2" in flags or flags.get("http-version", "1")[:1] in ("2", "3")
    if parallel and (is_http2 or (run.in_flight or 0) > 1.2 * workers):
        workers *= parallel
    run.concurrency = workers if connections else None
    if not (rate := number(flags.get("q", ""))):
        run.set_closed_loop()
    elif "latency-correction" in flags:
        run.set_rate(rate)
        run.fell_behind = (run.rps or rate) < 0.95 * rate or (run.in_flight or 0) > workers
    else:
        run.set_paced_workers(rate, workers)


def read_log(file: InputFile) -> Log | None:
    names = ("request-start", "request-duration", "status")
    if (header := find_header(file.head, *names)) is None:
        return None
    log, columns = Log(Run("oha", "csv", header.line)), [header.column(name) or 0 for name in names]
    for row in log.rows(file.lines(), header, 1 + max(columns)):
        sent, latency, status = (cell_number(row, column, header) for column in columns)
        log.add(1000 * latency, 200 <= status < 400, sent)
    run = log.summarize("higher")
    run.duration_s, run.rps = log.span_s, ratio(run.requests, log.span_s)
    run.warnings.append("oha's CSV has no rows for timeouts or socket errors, so they are not counted")
    run.set_closed_loop()
    run.set_seconds("duration", run.duration_s)
    return log
