"""oha: its JSON, its CSV log, and what sets its summary apart from hey's."""

from collections.abc import Iterator

from sim.importers.documents import Object, counts_at, number_at, object_at
from sim.importers.quantities import number, ratio, scaled, whole
from sim.importers.reports.console import bad_statuses, seconds_of
from sim.importers.reports.log import Log, cell_number
from sim.importers.reports.run import Run
from sim.importers.tables import find_header
from sim.importers.text import InputFile

_ABORTED = "aborted due to deadline"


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
    """Counts from the statuses, since oha's `Success rate` takes a 503 for a success."""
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
    run.concurrency = whole(number(flags.get("c", ""))) or None
    if rate := number(flags.get("q", "")):
        run.set_rate(rate)
    else:
        run.set_closed_loop()
    run.set_seconds("duration", run.duration_s)
    run.set_seconds("timeout", seconds_of(flags.get("t")))
    if "disable-keepalive" in flags:
        run.set_load("keepAlive", False)


def read_log(file: InputFile) -> Log | None:
    names = ("request-start", "request-duration", "status")
    if (header := find_header(file.head, *names)) is None:
        return None
    log, columns = Log(Run("oha", "csv", header.line)), [header.column(name) or 0 for name in names]
    for row in log.rows(file, header, 1 + max(columns)):
        sent, latency, status = (cell_number(row, column, header) for column in columns)
        log.add(1000 * latency, 200 <= status < 400, sent)
    run = log.summarize("higher")
    run.duration_s, run.rps = log.span_s, ratio(run.requests, log.span_s)
    run.set_closed_loop()
    run.set_seconds("duration", run.duration_s)
    return log
